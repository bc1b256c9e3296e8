"""Whole programs, stock, preloaded and frozen; and the Python package beside plain C calls."""

import math
import re
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from timeit import timeit

import meshio
import numpy as np
from outside import LIBRARY, ROOT, has_gerris, pkg_config, run

from gts_bbox import Index, _arrays, _library

HERE = Path(__file__).parent
TIMING = r"seconds in (\w+): (.*)\n"


def _race(folder, command, extra_preload, rounds):
    """A row for the whole program, and one for each function that reports its time."""
    modes = [("", 0), (LIBRARY, 0), (LIBRARY, 1)]
    times = defaultdict(lambda: [[] for _ in modes])
    outputs = set()
    for _ in range(rounds):
        for mode, (preload, freeze) in enumerate(modes):
            env = {"LD_PRELOAD": f"{extra_preload} {preload}", "GTS_BBOX_FREEZE": freeze}
            start = time.perf_counter()
            result = run(*command, cwd=folder, env=env)
            parts = [(f"`{command[0]}`", time.perf_counter() - start)]
            parts += [(f"of that, `{f}`", float(t)) for f, t in re.findall(TIMING, result.stderr)]
            for name, seconds in parts:
                times[name][mode].append(seconds)
            outputs.add(result.stdout + re.sub(TIMING, "", result.stderr))
    assert len(outputs) == 1, f"{command} printed different results:\n" + "\n".join(outputs)
    medians = {name: map(median, by_mode) for name, by_mode in times.items()}
    return [
        [name, f"{stock:.2f} s", *(f"{value:.2f} s ({stock / value:.1f}×)" for value in ours)]
        for name, (stock, *ours) in medians.items()
    ]


def whole_programs(bench, mesh, rounds):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run(bench, mesh, 0, folder / "a.gts", folder / "b.gts")
        run("cc", "-shared", "-fPIC", HERE / "time_distance.c", *pkg_config("--cflags", "gts"),
            "-o", folder / "timer.so")
        rows = _race(folder, ["gtscompare", "a.gts", "b.gts", 0.005], "./timer.so", rounds)
        if has_gerris():
            solid = run("transform", "--scale", 0.6, input=(folder / "a.gts").read_text()).stdout
            (folder / "solid.gts").write_text(solid)
            case = (ROOT / "tests/consumers/solid.gfs").read_text().replace("? 6", "? 7")
            (folder / "solid.gfs").write_text(case)
            rows += _race(folder, ["gerris3D", "solid.gfs"], "", rounds)
    return rows


def python_overhead(mesh_path, rounds):
    """The time of Index.closest on a million points, over that of the bare C call."""
    mesh = meshio.read(mesh_path)
    index = Index.from_triangles(mesh.points, mesh.cells_dict["triangle"])
    points = np.random.default_rng(1).uniform(*index.bounds, (1_000_000, 3))
    outputs = [np.ones((len(points), width)) for width in (1, 1, 3, 3)]
    arguments = [index._handle, _arrays.points("points", points).c_array, math.inf, None]
    calls = [
        lambda: index.closest(points),
        lambda: _library.library.gts_bb_index_closest(
            *arguments, *(output.ctypes.data for output in outputs)
        ),
    ]
    times = [[timeit(call, number=1) for call in calls] for _ in range(rounds)]
    return median(from_python / from_c for from_python, from_c in times)
