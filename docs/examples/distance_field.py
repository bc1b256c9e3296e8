"""Draw the distance field through parts that overlap, and the outline of their union.

Usage: distance_field.py OUT.png
"""

import sys

import numpy as np
from matplotlib.figure import Figure
from shapes import cube, ring

from gts_bbox import Index

STEP = 0.01


def main(picture: str) -> None:
    (hoop, hoop_faces), (block, block_faces) = ring(), cube()
    parts = [
        hoop[hoop_faces],
        (hoop + [2.1, 0, 0])[hoop_faces],
        (block * [2.6, 0.5, 1] + [-2.2, -0.25, -0.5])[block_faces],
        (block * [0.6, 1.6, 1] + [-2.8, -0.8, -0.5])[block_faces],
    ]
    index = Index.from_triangles(np.concatenate(parts))
    level, shape = 0.01, (700, 340, 1)
    field = index.signed_distance_grid([-3.2, -1.7, level], STEP, shape)[..., 0]

    figure = Figure(figsize=(9, 4.4))
    axes = figure.add_axes((0, 0, 1, 1), aspect="equal")
    x, y = -3.2 + STEP * np.arange(shape[0]), -1.7 + STEP * np.arange(shape[1])
    axes.contourf(x, y, field.T, np.linspace(-0.6, 0.6, 19), cmap="RdBu", extend="both")
    for part in parts:
        own = Index.from_triangles(part).section([0, 0, 1], level)
        for i in range(len(own)):
            axes.fill(*own[i].T[:2], fill=False, linestyle=":", linewidth=0.8)
    outline = index.section([0, 0, 1], level)
    for i in range(len(outline)):
        axes.fill(*outline[i].T[:2], fill=False, linewidth=1.5)
    axes.set_axis_off()
    figure.savefig(picture)
    print(f"{len(outline)} loops, volume {index.measure().volume:.3f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
