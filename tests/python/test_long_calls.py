"""Progress, Ctrl-C, the GIL and memory."""

import contextlib
import io
import pickle
import resource
import signal
import sys
import threading

import numpy as np
import pytest
from outside import run

from gts_bbox import Index


RANDOM = np.random.default_rng(1)


@pytest.fixture
def endless_query():
    """Every point nearly ties with every primitive, so this would take hours."""
    sphere = RANDOM.normal(size=(100_000, 3))
    index = Index.from_points(sphere / np.linalg.norm(sphere, axis=1, keepdims=True))
    return index, lambda **keywords: index.closest(np.zeros((5_000_000, 3)), **keywords)


@contextlib.contextmanager
def ctrl_c(after):
    def interrupt(*_):
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGPROF, interrupt)
    try:
        signal.setitimer(signal.ITIMER_PROF, after)
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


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
        assert 0 <= step < 5_000_000
        assert threading.current_thread() is threading.main_thread()
        index.refit(np.ones((100_000, 3)))

    with pytest.raises(RuntimeError, match="while it is being queried"):
        query(progress=interfere)
    index.refit(np.full((100_000, 3), 2))
    assert index.bounds.max() == 2


def test_ctrl_c(endless_query):
    index, query = endless_query
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        query()
    signal.signal(signal.SIGINT, previous)
    assert index.closest([0, 0, 0]).distance == pytest.approx(1)


TWO_CTRL_CS = """
import os, signal, threading
import numpy as np
from gts_bbox import Index

def compare():
    soup = np.random.default_rng(1).random((2, 30_000, 3, 3))
    return Index.from_triangles(soup[0]).pairs(Index.from_triangles(soup[1]), exact=True)

signal.signal(signal.SIGINT, signal.default_int_handler)
for delay in 1, 1.001:
    threading.Timer(delay, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    try:
        compare()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
except KeyboardInterrupt:
    print("interrupted")
"""


def test_two_ctrl_cs_while_the_other_index_is_a_temporary():
    assert run(sys.executable, "-c", TWO_CTRL_CS).stdout == "interrupted\n"


def test_ctrl_c_stops_a_build():
    points, built = RANDOM.random((3_000_000, 3)), []
    with pytest.raises(KeyboardInterrupt), ctrl_c(0.1):
        built.append(Index.from_points(points))
    assert not built


@pytest.mark.parametrize("delay", [0.001, 0.01, 0.05])
def test_after_ctrl_c_in_a_refit_the_pickle_is_the_index(delay):
    points = RANDOM.random((500_000, 3))
    index = Index.from_points(points)
    with pytest.raises(KeyboardInterrupt), ctrl_c(delay):
        for shift in range(1, 10**6):
            index.refit(points[::(-1) ** shift] + shift)
    assert (pickle.loads(pickle.dumps(index)).bounds == index.bounds).all()


def test_lists_of_many_lengths_are_freed_and_outlive_their_index():
    index = Index.from_points([[x, 0, 0] for x in range(6000)])
    kept = index.within([0, 0, 0], 2).id

    def resident_after(radii):
        for radius in radii:
            index.within([0, 0, 0], radius)
        return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()

    before = resident_after(range(5000, 6000))
    assert resident_after(range(5000)) - before < 2**22
    index = None
    assert list(kept) == [0, 1, 2]


def test_python_may_exit_under_a_daemon_thread_that_queries():
    script = """import threading, time, numpy as np, gts_bbox
sphere = np.random.default_rng(1).normal(size=(100_000, 3))
index = gts_bbox.Index.from_points(sphere / np.linalg.norm(sphere, axis=1, keepdims=True))
threading.Thread(target=index.closest, args=[np.zeros((10**6, 3))], daemon=True).start()
time.sleep(0.2)
print("done")"""
    assert run(sys.executable, "-c", script).stdout == "done\n"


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
