"""What the interpreter, and the process around it, may do."""

import os
import pickle
import sys
import sysconfig

import pytest
from outside import run

from gts_bbox import Index

BUSY = """if True:
    import os, threading, time
    import numpy as np
    from gts_bbox import Index
    corners = np.random.default_rng(1).random((20_000, 1, 3)) + 0.01 * np.eye(3)
    index = Index.from_triangles(corners)

    def keep(work):
        def forever():
            while True:
                work()
        threading.Thread(target=forever, daemon=True).start()
        time.sleep(0.05)
"""


class Labelled(Index):
    pass


def test_a_subclass_keeps_its_attributes_and_its_state_is_a_copy(vertices, faces):
    index = Labelled.from_triangles(vertices, faces)
    index.label = "gear"
    index.__getstate__()["coordinates"][:] = 7
    twin = pickle.loads(pickle.dumps(index))
    assert (type(twin), twin.label, twin.bounds.max()) == (Labelled, "gear", 1)


def test_python_may_exit_while_a_daemon_thread_is_in_a_call():
    code = BUSY + "    keep(lambda: index.closest(corners[:300], progress=lambda *_: None))"
    for _ in range(3):
        assert run(sys.executable, "-X", "dev", "-c", code).stderr == ""


@pytest.mark.parametrize("work", ["index.closest(corners)", "index.refit(corners)"])
def test_a_forked_child_works_or_is_told_why_not(work):
    run(sys.executable, "-c", BUSY + f"""
    keep(lambda: {work})
    for _ in range(5):
        if os.fork() == 0:
            try:
                index.refit(corners)
                os._exit(int(index.closest(corners[7, 0]).distance != 0))
            except (ValueError, RuntimeError) as error:
                os._exit(int("refit" not in "{work}" or "forked" not in str(error)))
        assert os.wait()[1] == 0
    """, timeout=60)


def test_importing_leaves_the_gil_as_it_was():
    is_free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    assert getattr(sys, "_is_gil_enabled", lambda: True)() != is_free_threaded


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs two CPUs")
def test_a_host_that_binds_its_threads_still_gets_all_cpus():
    output = run(sys.executable, "-c", """if True:
        import ctypes, os
        ctypes.CDLL("libgomp.so.1")
        print(len(os.sched_getaffinity(0)))
        import numpy, gts_bbox
        points = numpy.random.default_rng(1).random((300_000, 3))
        masks = set()

        def look(step):
            masks.update(len(os.sched_getaffinity(int(t))) for t in os.listdir("/proc/self/task"))

        gts_bbox.Index.from_points(points).closest(points, progress=look)
        print(max(masks))
    """, env={"OMP_PROC_BIND": "true", "OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}).stdout
    assert output.split() == ["1", str(len(os.sched_getaffinity(0)))]
