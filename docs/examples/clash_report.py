"""Find the real clashes in a frame whose parts mostly touch on purpose, and rank them by depth.

Usage: clash_report.py OUT.png
"""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from numpy.typing import NDArray
from shapes import cube

from gts_bbox import Index, Scene

# Each part is the unit cube, stretched between two corners.
PARTS = {
    "slab": ([0, 0, -0.2], [6, 3, 0]),
    "column A": ([0, 0, 0], [0.4, 0.4, 3]),
    "column B": ([5.6, 0, 0], [6, 0.4, 3]),
    "column C": ([0, 2.6, 0], [0.4, 3, 3]),
    "column D": ([5.6, 2.6, 0], [6, 3, 3]),
    "front beam": ([0.4, 0, 2.6], [5.6, 0.4, 3]),
    "back beam": ([0.4, 2.6, 2.6], [5.63, 3, 3]),
    "duct": ([2, -0.8, 2.2], [2.8, 2.2, 2.75]),
    "cabinet": ([4.6, 0.32, 0], [5.8, 1.2, 1.6]),
}


def pose_of(low: Any, high: Any) -> NDArray[Any]:
    return np.column_stack([np.diag(np.subtract(high, low)), low])


def main(picture: str) -> None:
    names, poses = list(PARTS), np.array([pose_of(*corners) for corners in PARTS.values()])
    vertices, faces = cube()
    scene = Scene()
    scene.add(Index.from_triangles(vertices, faces), poses)
    clashes = scene.clashes(deeper_than=0.001)
    print(f"{len(scene.clashes())} pairs touch, and {len(clashes)} clash")

    placed = [vertices @ pose[:, :3].T + pose[:, 3] for pose in poses]
    depth, shifts = scene.penetration(clashes), scene.separation(clashes).shift
    report = [
        (lower, f"{names[i]} and {names[j]}", point, np.linalg.norm(shift))
        for (i, j), lower, point, shift in zip(clashes, depth.lower, depth.point, shifts)
    ]
    report.sort(key=lambda row: -float(row[0]))
    for lower, pair, _, length in report:
        print(f"{lower:.2f} {pair}; move {length:.2f}")

    figure = Figure(figsize=(9, 3.4))
    view: Any = figure.add_axes((-0.06, -0.12, 0.6, 1.25), projection="3d", computed_zorder=False)
    for part, corners in enumerate(placed):
        colour = "tab:orange" if part in clashes else "gray"
        view.add_collection3d(Poly3DCollection(corners[faces], color=colour, alpha=0.2, lw=0))
    depths, pairs, points, _ = zip(*report)
    view.scatter(*np.transpose(points), color="red", s=40, depthshade=False)
    view.set(xlim=(0, 6), ylim=(-1, 3), zlim=(0, 3), aspect="equal")
    view.view_init(20, -65)
    view.set_axis_off()
    chart = figure.add_axes((0.73, 0.25, 0.25, 0.55), xlabel="depth")
    chart.barh(pairs[::-1], depths[::-1], color="red")
    figure.savefig(picture)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
