"""A signed-distance grid, block by block on a Dask cluster.

Usage: dask_grid.py [SCHEDULER_ADDRESS]
Without an address, it starts a small cluster on this machine. The workers must see the current
folder, in which they share one saved index.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import psutil
from distributed import Client, LocalCluster, get_worker
from numpy.typing import NDArray
from shapes import ring

from gts_bbox import Index

SIZE, ORIGIN, SPACING = 64, -1.5, 3 / 63


def open_on_worker(path: Path, dask_worker: Any) -> int:
    """Gives the memory that this worker then holds for itself alone."""
    before = psutil.Process().memory_info()
    dask_worker.index = Index.open(path)
    after = psutil.Process().memory_info()
    return int((after.rss - after.shared) - (before.rss - before.shared))


def measure(block_info: Any) -> NDArray[Any]:
    index: Index = get_worker().index
    # With `first`, a block gets the very bits that one call for the whole grid would give it.
    first = [start for start, _ in block_info[None]["array-location"]]
    shape = block_info[None]["chunk-shape"]
    # Dask already keeps every core busy.
    return index.signed_distance_grid(ORIGIN, SPACING, shape, first=first, threads=1)


def main(client: Any) -> None:
    index = Index.from_triangles(*ring(steps=500))
    index.inspect()  # so that the solid is saved too
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder:
        path = Path(folder, "ring.index")
        index.save(path)
        own = max(client.run(open_on_worker, path).values())
        print(f"{path.stat().st_size / 1e6:.0f} MB are shared, and {own / 1e6:.1f} MB a worker not")
        chunks = ((SIZE // 2, SIZE // 2),) * 3
        grid = da.map_blocks(measure, chunks=chunks, dtype=float, meta=np.empty((0, 0, 0)))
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
