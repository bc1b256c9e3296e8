"""Whole programs, stock, preloaded and frozen; and calls from Python."""

import re
import tempfile
import time
from collections import defaultdict, deque
from pathlib import Path
from statistics import median
from timeit import repeat, timeit

import meshio
import numpy as np
from outside import LIBRARY, ROOT, has_gerris, make_symbolic_libgts, pkg_config, run
from scipy.spatial import cKDTree

from gts_bbox import Index

HERE = Path(__file__).parent
TIMING = r"seconds in (\w+): (.*)\n"


def _race(title, folder, command, rounds, timer="", **env):
    """A row for the whole program, and one for each function that reports its time."""
    modes = [("", 0), (LIBRARY, 0), (LIBRARY, 1)]
    times = defaultdict(lambda: [[] for _ in modes])
    outputs = set()
    for _ in range(rounds):
        for mode, (preload, freeze) in enumerate(modes):
            env.update(LD_PRELOAD=f"{timer} {preload}", GTS_BBOX_FREEZE=freeze)
            start = time.perf_counter()
            result = run(*command, cwd=folder, env=env)
            parts = [(title, time.perf_counter() - start)]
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
        compare = ["gtscompare", "a.gts", "b.gts", 0.005]
        rows = _race("`gtscompare`", folder, compare, rounds, "./timer.so")
        make_symbolic_libgts(folder)
        title = "`gtscompare`, where libgts binds its own calls"
        rows += _race(title, folder, compare, rounds, LD_LIBRARY_PATH=folder)
        if has_gerris():
            solid = run("transform", "--scale", 0.6, input=(folder / "a.gts").read_text()).stdout
            (folder / "solid.gts").write_text(solid)
            case = (ROOT / "tests/consumers/solid.gfs").read_text().replace("? 6", "? 7")
            (folder / "solid.gfs").write_text(case)
            rows += _race("`gerris3D`, refining", folder, ["gerris3D", "solid.gfs"], rounds)
            flow = ["gerris3D", ROOT / "tests/consumers/flow.gfs"]
            rows += _race("`gerris3D`, with time steps", folder, flow, rounds)
    return rows


def neighbour_lists(mesh_path):
    """All pairs among 200,000 points with about 30 neighbours each, without the builds."""
    mesh = meshio.read(mesh_path)
    random = np.random.default_rng(1)
    corners = random.choice(mesh.points[mesh.cells_dict["triangle"]], 200_000)
    on_surface = np.einsum("ij,ijk->ik", random.dirichlet([1, 1, 1], len(corners)), corners)
    rows = []
    for name, cloud in {"volume": random.random(on_surface.shape), "surface": on_surface}.items():
        tree, index = cKDTree(cloud), Index.from_points(cloud)
        radius = np.median(tree.query(cloud[:1000], 31)[0][:, -1])
        races = [
            lambda: tree.query_pairs(radius, output_type="ndarray"),
            lambda: index.self_pairs(margin=radius, exact=True, threads=1),
        ]
        theirs, ours = (race() for race in races)
        assert np.array_equal(theirs[np.lexsort(theirs.T[::-1])], ours)
        rounds = [[timeit(race, number=1) for race in races] for _ in range(5)]
        rows.append([name, f"{len(ours):,}", f"{median(a / b for a, b in rounds):.2f}"])
    return ["Cloud", "Pairs", "Against SciPy's `query_pairs`"], rows


def python_calls(mesh_path):
    """The headings and rows of a table of microseconds a call, near the surface."""
    mesh = meshio.read(mesh_path)
    index = Index.from_triangles(mesh.points, mesh.cells_dict["triangle"])
    random = np.random.default_rng(1)
    reach = 0.01 * np.linalg.norm(np.ptp(index.bounds, axis=0))
    points = random.choice(mesh.points, 10_000) + random.uniform(-reach, reach, (10_000, 3))
    queries = {
        "closest": index.closest, "signed_distance": index.signed_distance,
        "contains": index.contains, "raycast": lambda rows: index.raycast(rows, rows),
    }
    sizes = [1, 10, 100, 1000]

    def microseconds(query, size):
        batches = list(points if size == 1 else points.reshape(-1, size, 3))
        seconds = median(repeat(lambda: deque(map(query, batches), 0), number=1, repeat=7))
        return f"{1e6 * seconds / len(batches):.1f}"

    rows = [
        [f"`{name}`", *(microseconds(query, size) for size in sizes)]
        for name, query in queries.items()
    ]
    return ["Microseconds a call, by rows in it", *map(str, sizes)], rows
