"""What the interpreter, and the process around it, may do."""

import mmap
import os
import pickle
import shutil
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from outside import run

import gts_bbox
from gts_bbox import Index, Scene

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


def test_a_subclass_keeps_its_attributes(vertices, faces):
    index = Labelled.from_triangles(vertices, faces)
    index.label = "gear"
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


def test_threads_may_add_remove_and_pickle_parts_of_one_scene(cube):
    cube.save("cube")
    scene = Scene()

    def edit(turn):
        try:
            part = scene.add(Index.open_memory(mmap_of("cube")))
            if turn % 8 == 0:
                pickle.dumps(scene)
            scene.remove(part)
        except RuntimeError:
            return 1
        return 0

    def mmap_of(name):
        """Its pages go when the index that holds it does."""
        with open(name, "rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(3) as pool:
        refusals = sum(pool.map(edit, range(3000)))
    sys.setswitchinterval(interval)
    assert len(pickle.loads(pickle.dumps(scene))) == len(scene) <= refusals


def test_a_progress_function_may_fork():
    run(sys.executable, "-c", BUSY + """
    points = np.random.default_rng(2).random((400_000, 3))
    children = []
    fork_once = lambda _: children or children.append(os.fork())
    found = index.closest(points, threads=3, progress=fork_once)
    assert np.array_equal(found.id, index.closest(points).id)
    assert children == [0] or os.wait()[1] == 0
    """, timeout=60)


def library_path(name):
    return run(sys.executable, "-c", f"""if True:
        import ctypes
        ctypes.CDLL("{name}")
        print(next(line for line in open("/proc/self/maps") if "{name.split(".")[0]}" in line))
    """).stdout.split()[-1]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs two CPUs")
@pytest.mark.parametrize(
    "name, is_started_by_loading", [("libgomp.so.1", True), ("libomp.so.5", False)]
)
def test_a_host_that_binds_its_threads_still_gets_all_cpus(name, is_started_by_loading):
    renamed = shutil.copy(library_path(name), "./" + name.replace(".", "-a34b3233.", 1))
    run("patchelf", "--set-soname", renamed[2:], renamed)
    output = run(sys.executable, "-c", f"""if True:
        import ctypes, os
        ctypes.CDLL("{renamed}")
        import numpy, gts_bbox
        points = numpy.random.default_rng(1).random((300_000, 3))
        masks = []
        def look(step):
            masks.append([len(os.sched_getaffinity(int(t))) for t in os.listdir("/proc/self/task")])
        gts_bbox.Index.from_points(points).closest(points, progress=look)
        print(len(os.sched_getaffinity(0)), max(map(len, masks)), max(map(max, masks)))
    """, env={"OMP_PROC_BIND": "true", "OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}).stdout
    cpus = len(os.sched_getaffinity(0))
    assert list(map(int, output.split())) == [1 if is_started_by_loading else cpus, 2, cpus]


def test_asking_an_openmp_that_has_not_started_binds_no_thread():
    """The system is made to seem larger than the process's share, as under taskset."""
    Path("many.c").write_text("""#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <unistd.h>
        long sysconf(int name) {
            long (*real)(int) = dlsym(RTLD_NEXT, "sysconf");
            return real(name) + (name == _SC_NPROCESSORS_ONLN);
        }""")
    run("cc", "-shared", "-fPIC", "many.c", "-o", "many.so")
    output = run(sys.executable, "-c", f"""if True:
        import ctypes, os, numpy, gts_bbox
        ctypes.CDLL("{library_path("libomp.so.5")}")
        gts_bbox.Index.from_points(numpy.random.default_rng(1).random((300_000, 3)))
        print(len(os.sched_getaffinity(0)))
    """, env={"OMP_PROC_BIND": "true", "LD_PRELOAD": Path("many.so").resolve()}).stdout
    assert int(output) == len(os.sched_getaffinity(0))


def test_the_wheel_claims_the_stable_abi_just_where_it_keeps_to_it():
    folder = Path(gts_bbox.__file__).parent
    [description] = folder.parent.glob("gts_bbox-*.dist-info/WHEEL")
    [module] = folder.glob("_native*.so")
    assert ("-abi3-" in description.read_text()) == (".abi3." in module.name)
