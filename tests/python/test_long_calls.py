"""Progress, Ctrl-C, the GIL and memory."""

import io
import signal
import sys
import threading

import numpy as np
import pytest
from outside import run

from gts_bbox import Index


@pytest.fixture
def endless_query():
    """Every point ties with every triangle, so this would take hours."""
    index = Index.from_triangles(np.eye(3), np.tile([0, 1, 2], (100_000, 1)))
    return index, lambda **keywords: index.closest(np.zeros((5_000_000, 3)), **keywords)


@pytest.mark.parametrize("rows", [10, 500_000])
def test_progress_fits_tqdm(cube, rows):
    with pytest.importorskip("tqdm").tqdm(total=rows, file=io.StringIO()) as bar:
        cube.signed_distance(np.zeros((rows, 3)), progress=bar.update)
        assert bar.n == rows


def test_progress_between_meshes_counts_primitives(cube):
    steps = []
    cube.hausdorff(cube, progress=steps.append)
    assert sum(steps) == 12


def test_python_runs_during_a_query_and_may_stop_it(endless_query):
    index, query = endless_query

    def interfere(step):
        assert 0 < step < 5_000_000
        assert threading.current_thread() is threading.main_thread()
        index.refit(np.eye(3))

    with pytest.raises(RuntimeError, match="while it is being queried"):
        query(progress=interfere)
    index.refit(2 * np.eye(3))
    assert index.bounds.max() == 2


def test_ctrl_c(endless_query):
    index, query = endless_query
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        query()
    signal.signal(signal.SIGINT, previous)
    assert index.closest([1, 0, 0]).distance == 0


CAPPED = """
import resource
import numpy as np
from gts_bbox import Index

index = Index.from_points(np.zeros((100_000, 3)))
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**28, resource.RLIM_INFINITY))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
triangle = Index.from_triangles(np.eye(3))
for call in (
    lambda: index.within(np.zeros((100_000, 3)), 1),
    lambda: triangle.distance_stats(index, 1e-6),
):
    try:
        call()
    except (MemoryError, ValueError) as error:
        print(type(error).__name__, error)
print(index.closest([0, 0, 2]).distance)
"""


def test_under_a_cap_too_much_is_refused_and_the_index_lives_on():
    memory, limit, distance = run(sys.executable, "-c", CAPPED).stdout.splitlines()
    assert memory == "MemoryError out of memory"
    assert limit.startswith("ValueError") and "more than 2^32" in limit
    assert distance == "2.0"
