"""Runs the benchmarks, checks that all contenders agree, and prints the ratios as Markdown."""

import argparse
import json
import math
import tarfile
from collections import defaultdict
from pathlib import Path
from statistics import median

import programs
from matplotlib.figure import Figure
from outside import BUILD, run

BENCH = BUILD / "tests/bench/bench"

# name: (file, subdivisions, what to leave out)
MESHES = {
    "bunny": ("bunny00.off", 0, "nothing"),
    "large": ("bunny00.off", 2, "nothing"),
    "cad": ("fandisk_large.off", 0, "nothing"),
    "cube": ("cube.off", 0, "cgal|embree|index|refit"),
}
HEADINGS = {"bunny": "Bunny, 75k", "large": "Bunny, 1.2M", "cad": "CAD, 32k", "cube": "Cube, 12"}
NAMES = {
    "libgts": "libgts", "cgal": "CGAL", "cgal_sorted": "CGAL, sorted", "embree": "Embree",
    "index": "one thread",
}

DISTANCES = ["distance_volume", "distance_near", "distance_callback"]
CLOSEST = ["closest_volume", "closest_near"]
# (workload, contender, reference)
ROWS = [
    *((name, "live", "libgts") for name in [
        "build", *DISTANCES, "overlap", "stabbed", "traverse", "box_triangle", "surface_distance",
    ]),
    *((name, "frozen", "libgts") for name in [
        *DISTANCES, "overlap", "stabbed", "surface_distance",
    ]),
    *((name, "index", peer) for peer in ["cgal", "cgal_sorted", "embree"] for name in CLOSEST),
    ("index_build", "index", "cgal"),
    ("first_hit", "index", "embree"),
    ("inside", "index", "libgts"),
    ("index_build", "refit", "index"),
    *((name, "index_2_threads", "index") for name in [
        *CLOSEST, "first_hit", "inside", "plain_arithmetic",
    ]),
]


def unpack(archive, name):
    path = BUILD / "meshes" / name
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        with tarfile.open(archive) as meshes:
            path.write_bytes(meshes.extractfile(f"data/meshes/{name}").read())
    return path


def measure(path, subdivisions, left_out, rounds):
    """For each (workload, contender), its time in each round, in ns for each item."""
    result = run(
        BENCH, path, subdivisions, rounds, f"--benchmark_filter=-({left_out})",
        "--benchmark_format=json", timeout=None,
    )
    times = defaultdict(list)
    for entry in json.loads(result.stdout)["benchmarks"]:
        times[tuple(entry["name"].split("/")[:2])].append(entry["real_time"])
    return times


def ratio(times, workload, contender, reference):
    """The median over the rounds; NaN if either side did not run."""
    rounds = zip(times[workload, reference], times[workload, contender])
    return median([theirs / ours for theirs, ours in rounds] or [math.nan])


def describe(workload, contender, reference):
    if contender == "refit":
        return "refit", "a build"
    way = "two threads" if contender == "index_2_threads" else contender
    return f"{way}: {workload.removeprefix('index_')}", NAMES[reference]


def print_table(headings, rows):
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def print_ratios(results):
    first_mesh, first_times = next(iter(results.items()))
    rows = []
    for row in ROWS:
        ratios = [ratio(times, *row) for times in results.values()]
        cells = ["" if math.isnan(x) else f"{x:.2f}" if x < 3 else f"{x:.1f}" for x in ratios]
        if any(cells):
            nanoseconds = median(first_times[row[:2]] or [math.nan])
            rows.append([*describe(*row), *cells, f"{nanoseconds:,.0f}"])
    meshes = [HEADINGS[name] for name in results]
    print_table(["Workload", "Against", *meshes, f"ns ({HEADINGS[first_mesh]})"], rows)


def draw(results, path):
    rows = [row for row in ROWS if row[2] not in ("index", "cgal_sorted")][::-1]
    meshes = [name for name in results if name != "cube"]
    figure = Figure(figsize=(8, 8), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="times as fast")
    for i, name in enumerate(meshes):
        lengths = [ratio(results[name], *row) - 1 for row in rows]
        places = [y + 0.27 * (1 - i) for y in range(len(rows))]
        axes.barh(places, lengths, 0.27, left=1, label=HEADINGS[name])
    axes.set_yticks(range(len(rows)), ["{} / {}".format(*describe(*row)) for row in rows])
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
    options = parser.parse_args()

    results = {}
    for name in options.meshes:
        file, subdivisions, left_out = MESHES[name]
        print(f"Measuring {HEADINGS[name]}", flush=True)
        rounds = math.ceil(options.rounds / 3) if subdivisions else options.rounds
        results[name] = measure(unpack(options.archive, file), subdivisions, left_out, rounds)
    print()
    print_ratios(results)
    draw(results, options.chart)

    bunny = unpack(options.archive, MESHES["bunny"][0])
    print_table(
        ["Program", "Stock", "Preloaded", "Frozen"],
        programs.whole_programs(BENCH, bunny, math.ceil(options.rounds / 2)),
    )
    overhead = programs.python_overhead(bunny, options.rounds)
    print(f"A million closest points take {overhead:.2f} times as long from Python as from C.")
    print(f"All answers agree. The chart is in {options.chart}")


if __name__ == "__main__":
    main()
