"""Runs the benchmarks, checks that all contenders agree, and prints the ratios as Markdown."""

import argparse
import json
import math
import re
import tarfile
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

import programs
from matplotlib.figure import Figure
from outside import BUILD, ROOT, make_symbolic_libgts, run
from rows import CALLERS, FASTEST_OF, TABLES, describe

BENCH = BUILD / "tests/bench/bench"
WITH_EMBREE_4 = BUILD / "tests/bench/bench-embree4"


class Mesh(NamedTuple):
    heading: str
    file: str
    selection: str
    """A pattern for workload/contender; after a minus, of those to leave out."""
    subdivisions: int = 0


MESHES = {
    "bunny": Mesh("Bunny", "bunny00.off", "."),
    "elephant": Mesh("Elephant", "refined_elephant.off", "-^(cliff|clashes|scene|.*_room)"),
    "cad": Mesh("CAD", "fandisk_large.off", "-^(cliff|clashes|scene|.*_room)"),
    "large": Mesh(
        "Large", "bunny00.off", "-^(cl[iae]|collides|grid|level|scene|winding|union|.*_room)", 2,
    ),
    "cube": Mesh("Cube", "cube.off", "^[a-z_]*/(libgts|live|frozen)"),
}
PARTS = ["elephant.off", "fandisk.off", "knot1.off", "rotor.off"]


def unpack(archive, name):
    path = BUILD / "meshes" / name
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        with tarfile.open(archive) as meshes:
            path.write_bytes(meshes.extractfile(f"data/meshes/{name}").read())
    return path


def build_revision(revision):
    """The library of an earlier commit."""
    folder = BUILD / "earlier" / run("git", "rev-parse", revision, cwd=ROOT).stdout.strip()
    if not folder.exists():
        run("git", "clone", "--no-checkout", ROOT, folder)
        run("git", "checkout", folder.name, cwd=folder)
        run("meson", "setup", "build", cwd=folder)
    run("meson", "compile", "-C", "build", cwd=folder)
    return folder / "build/src/libgts-bbox.so"


def measure(path, mesh, rounds, env, program=BENCH):
    """For each (workload, contender), its time in each round, in ns for each item."""
    result = run(
        program, path, mesh.subdivisions, rounds, f"--benchmark_filter={mesh.selection}",
        "--benchmark_format=json", env=env, timeout=None,
    )
    times = defaultdict(list)
    for entry in json.loads(result.stdout)["benchmarks"]:
        times[tuple(entry["name"].split("/")[:2])].append(entry["real_time"])
    return times


def ratio(runs, workload, contender, reference):
    """The median over the rounds, in the run where it is least; NaN if either side did not run."""
    medians = [
        median(theirs / ours for theirs, ours in zip(times[workload, peer], own))
        for times in runs for peer in FASTEST_OF.get(reference, [reference])
        if (own := times.get((workload, contender))) and (workload, peer) in times
    ]
    return min(medians, default=math.nan)


def cell(ratio):
    return "" if math.isnan(ratio) else f"{ratio:.2f}" if ratio < 3 else f"{ratio:.1f}"


def print_table(title, headings, rows):
    if rows:
        print(f"## {title}\n")
        for row in [headings, ["---"] * len(headings), *rows]:
            print("| " + " | ".join(row) + " |")
        print()


def print_ratios(title, rows, results):
    first_times = next(iter(results.values()))[0]
    lines = []
    for row in rows:
        cells = {name: cell(ratio(runs, *row)) for name, runs in results.items()}
        if any(cells.values()):
            lines.append((row, cells))
    meshes = [name for name in results if any(cells[name] for _, cells in lines)]
    print_table(
        title, ["Workload", "Against", *(MESHES[name].heading for name in meshes), "ns"],
        [
            [*describe(row), *map(cells.get, meshes),
             f"{median(first_times.get(row[:2], [math.nan])):,.0f}"]
            for row, cells in lines
        ],
    )


def print_cliffs(times):
    rows = []
    for workload, contender in list(times):
        match = re.fullmatch(r"cliff (.*) <([\d.]+)", workload)
        if match and contender != "plain":
            name = match[1] + (", frozen" if contender == "frozen" else "")
            slowdown = ratio([times], workload, "plain", contender)
            rows.append([name, cell(slowdown), f"{float(match[2]):g}"])
    print_table("Awkward input", ["Case", "Time against the plain twin", "Goal"], sorted(rows))


def draw(results, path):
    rows = [row for table in list(TABLES.values())[:2] for row in table][::-1]
    meshes = [name for name in results if name not in ("cube", "large")]
    figure = Figure(figsize=(8, 15), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="times as fast")
    for i, name in enumerate(meshes):
        lengths = [ratio(results[name], *row) - 1 for row in rows]
        places = [y + 0.27 * (1 - i) for y in range(len(rows))]
        axes.barh(places, lengths, 0.27, left=1, label=MESHES[name].heading)
    axes.set_yticks(range(len(rows)), ["{} / {}".format(*describe(row)) for row in rows])
    ticks = [0.5, 1, 2, 5, 10, 20, 50]
    axes.set_xticks(ticks, map(str, ticks))
    axes.margins(y=0.01)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.legend()
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser("./run bench", description=__doc__)
    parser.add_argument("archive", help=argparse.SUPPRESS)
    parser.add_argument("--meshes", nargs="+", choices=MESHES, default=list(MESHES))
    parser.add_argument("--rounds", type=int, default=7, help="a third as many on the large mesh")
    parser.add_argument("--chart", type=Path, default=BUILD / "benchmarks.png")
    parser.add_argument("--earlier", metavar="COMMIT", help="race that commit's library too")
    options = parser.parse_args()
    env = {"GTS_BBOX_RELEASED": build_revision(options.earlier)} if options.earlier else {}

    symbolic = BUILD / "symbolic"
    symbolic.mkdir(exist_ok=True)
    make_symbolic_libgts(symbolic)

    for part in PARTS:
        unpack(options.archive, part)

    results, on_symbolic = {}, {}
    for name in sorted(options.meshes, key=list(MESHES).index):
        mesh = MESHES[name]
        print(f"Measuring {name}", flush=True)
        rounds = math.ceil(options.rounds / 3) if mesh.subdivisions else options.rounds
        path = unpack(options.archive, mesh.file)
        results[name] = [measure(path, mesh, rounds, env)]
        if cast := {load for load, peer in results[name][0] if peer == "embree_together"}:
            rays = mesh._replace(selection=f"^({'|'.join(cast)})/(index|single|embree[a-z_]*)/")
            results[name].append(measure(path, rays, rounds, {}, WITH_EMBREE_4))
        callers = mesh._replace(selection="^(inside|self_intersecting.*)/(libgts|live|frozen)")
        on_symbolic[name] = [measure(path, callers, rounds, {"LD_LIBRARY_PATH": symbolic})]
    print()
    for title, rows in TABLES.items():
        print_ratios(title, rows, results)
    print_ratios("Against a libgts that binds its own calls", CALLERS, on_symbolic)
    print_cliffs(results.get("bunny", [{}])[0])
    draw(results, options.chart)

    bunny = unpack(options.archive, MESHES["bunny"].file)
    print_table(
        "Whole programs", ["Program", "Stock", "Preloaded", "Frozen"],
        programs.whole_programs(BENCH, bunny, math.ceil(options.rounds / 2)),
    )
    print_table("Neighbour lists", *programs.neighbour_lists(bunny))
    print_table("Python", *programs.python_calls(bunny))
    print(f"All answers agree. The chart is in {options.chart}")


if __name__ == "__main__":
    main()
