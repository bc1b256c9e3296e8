"""A signed-distance grid, block by block on a Dask cluster.

Usage: dask_grid.py [SCHEDULER_ADDRESS]
Without an address, it starts a small cluster on this machine. The workers on each machine
share one saved index, which reaches them through Dask, also when one restarts.
"""

import hashlib
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import psutil
from distributed import Client, LocalCluster, WorkerPlugin, get_worker
from numpy.typing import NDArray
from shapes import ring

from gts_bbox import Index

SIZE, ORIGIN, SPACING = 64, -1.5, 3 / 63


class SharedIndex(WorkerPlugin):  # type: ignore[misc]
    """Dask sets this up on every worker that it has or gets."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    def setup(self, worker: Any) -> None:
        # The workers of one machine have their own folders within a common one.
        own_folder = Path(worker.local_directory)
        path = own_folder.with_name(hashlib.sha256(self.data).hexdigest() + ".index")
        if not path.exists():
            (own_folder / "draft").write_bytes(self.data)
            try:
                os.link(own_folder / "draft", path)
            except FileExistsError:
                pass  # another worker was sooner
            (own_folder / "draft").unlink()
        del self.data
        before = psutil.Process().memory_info()
        worker.index, worker.index_path = Index.open(path, mmap=True), path
        after = psutil.Process().memory_info()
        worker.index_bytes = (after.rss - after.shared) - (before.rss - before.shared)


def measure(block_info: Any) -> NDArray[Any]:
    index: Index = get_worker().index
    # With `first`, a block gets the very bits that one call for the whole grid would give it.
    first = [start for start, _ in block_info[None]["array-location"]]
    shape = block_info[None]["chunk-shape"]
    # Dask already keeps every core busy.
    return index.signed_distance_grid(ORIGIN, SPACING, shape, first=first, threads=1)


def volume() -> float:
    chunks = ((SIZE // 2, SIZE // 2),) * 3
    grid = da.map_blocks(measure, chunks=chunks, dtype=float, meta=np.empty((0, 0, 0)))
    return float((grid <= 0).sum().compute() * SPACING**3)


def main(client: Any) -> None:
    index = Index.from_triangles(*ring(steps=500))
    index.signed_distance([0, 0, 0])  # so that the solid and its surface are saved too
    with tempfile.TemporaryDirectory() as folder:
        index.save(Path(folder, "ring.index"))
        data = Path(folder, "ring.index").read_bytes()
    client.register_worker_plugin(SharedIndex(data), name="index")
    own = max(client.run(lambda dask_worker: dask_worker.index_bytes).values())
    print(f"{len(data) / 1e6:.0f} MB are shared, and {own / 1e6:.1f} MB a worker not")
    print(f"volume {volume():.2f}")
    client.unregister_worker_plugin("index")
    client.run(lambda dask_worker: dask_worker.index_path.unlink(missing_ok=True))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        with Client(sys.argv[1]) as remote:
            main(remote)
    else:
        with LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster, Client(cluster) as local:
            main(local)
