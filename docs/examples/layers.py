"""Slice a dented ring into layers, and draw them.

Usage: layers.py OUT.png
"""

import sys
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from shapes import ring

from gts_bbox import Index

THICKNESS = 0.04


def main(picture: str) -> None:
    heights = np.arange(-0.5, 0.5, THICKNESS) + THICKNESS / 2
    curves = Index.from_triangles(*ring(dents=0.06)).section([0, 0, 1], heights)

    figure = Figure(figsize=(9, 3.8))
    stack: Any = figure.add_axes((-0.08, -0.25, 0.75, 1.5), projection="3d")
    plan = figure.add_axes((0.58, 0.02, 0.41, 0.96), aspect="equal")
    area = 0.0
    for i in range(len(curves)):
        x, y, z = curves[i].T
        if curves.closed[i]:  # A mesh with holes also gives open lines, which have no area.
            x, y, z = np.concatenate([curves[i], curves[i][:1]]).T
            area += np.sum(x[:-1] * y[1:] - x[1:] * y[:-1]) / 2  # inner loops come out negative
        colour = colormaps["viridis"](z[0] + 0.5)
        stack.plot(x, y, z, color=colour, linewidth=0.8)
        if z[0] > 0:
            plan.plot(x, y, color=colour, linewidth=0.8)
    print(f"{len(curves)} curves, volume {area * THICKNESS:.2f}")
    stack.set_aspect("equal")
    stack.set_axis_off()
    plan.set_axis_off()
    figure.savefig(picture)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
