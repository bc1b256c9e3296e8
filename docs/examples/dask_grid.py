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

SIZE, REACH = 64, 1.5


def measure(x: NDArray[Any], y: NDArray[Any], z: NDArray[Any], index: Index) -> NDArray[Any]:
    # Dask already keeps every core busy.
    return index.signed_distance(np.stack([x, y, z], axis=-1), threads=1)


def main(client: Any) -> None:
    # The index travels as its input arrays, and each worker builds it once.
    index = client.scatter(Index.from_triangles(*ring()), broadcast=True)
    axis = da.linspace(-REACH, REACH, SIZE, chunks=SIZE // 2)
    x, y, z = da.meshgrid(axis, axis, axis, indexing="ij")
    grid = da.map_blocks(measure, x, y, z, index, meta=np.empty((0, 0, 0)))

    cell_volume = (2 * REACH / (SIZE - 1)) ** 3
    print(f"volume {(grid <= 0).sum().compute() * cell_volume:.2f}")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        with Client(sys.argv[1]) as remote:
            main(remote)
    else:
        with LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster, Client(cluster) as local:
            main(local)
