"""A signed-distance grid, block by block on a Dask cluster.

Usage: dask_grid.py [SCHEDULER_ADDRESS]
Without an address, it starts a small cluster on this machine.
"""

import sys
from typing import Any

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster
from numpy.typing import NDArray
from shapes import ring

from gts_bbox import Index

SIZE, ORIGIN, SPACING = 64, -1.5, 3 / 63


def measure(index: Index, block_info: Any) -> NDArray[Any]:
    # With `first`, a block gets the very bits that one call for the whole grid would give it.
    first = [start for start, _ in block_info[None]["array-location"]]
    shape = block_info[None]["chunk-shape"]
    # Dask already keeps every core busy.
    return index.signed_distance_grid(ORIGIN, SPACING, shape, first=first, threads=1)


def main(client: Any) -> None:
    # The index travels as its input arrays, and each worker builds it once.
    index = client.scatter(Index.from_triangles(*ring()), broadcast=True)
    chunks = ((SIZE // 2, SIZE // 2),) * 3
    grid = da.map_blocks(measure, index, chunks=chunks, dtype=float, meta=np.empty((0, 0, 0)))
    print(f"volume {(grid <= 0).sum().compute() * SPACING**3:.2f}")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        with Client(sys.argv[1]) as remote:
            main(remote)
    else:
        with LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster, Client(cluster) as local:
            main(local)
