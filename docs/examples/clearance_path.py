"""Move a small ring around a large one, and plot the clearance between them.

Usage: clearance_path.py OUT.png
"""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from shapes import Mesh, ring

from gts_bbox import Index

MARGIN = 0.1


def poses_at(angles: NDArray[Any]) -> NDArray[Any]:
    """The part starts in the hole, and tumbles as it circles the tube of the large ring."""
    poses = np.tile(np.eye(4), (len(angles), 1, 1))
    poses[:, 0, 0] = poses[:, 2, 2] = np.cos(1.5 * angles)
    poses[:, 0, 2], poses[:, 2, 0] = -np.sin(1.5 * angles), np.sin(1.5 * angles)
    poses[:, 0, 3], poses[:, 2, 3] = 1 - np.cos(angles), np.sin(angles)
    return poses


def draw_scene(axes: Any, fixed: Mesh, part: Mesh, poses: NDArray[Any]) -> None:
    axes.plot_trisurf(*fixed[0].T, triangles=fixed[1], color="silver", antialiased=False)
    for pose in poses[:len(poses) // 2 + 1:len(poses) // 6]:
        moved = part[0] @ pose[:3, :3].T + pose[:3, 3]
        axes.plot_trisurf(*moved.T, triangles=part[1], color="tab:blue", antialiased=False)
    axes.plot(*poses[:, :3, 3].T, color="black", linestyle=":", zorder=9)
    axes.set_aspect("equal")
    axes.view_init(35, -80)
    axes.set_axis_off()


def main(picture: str) -> None:
    fixed = vertices, faces = ring()
    part = 0.4 * vertices, faces
    a, b = Index.from_triangles(*fixed), Index.from_triangles(*part)

    degrees = np.arange(360)
    poses = poses_at(np.radians(degrees))
    clearance = a.clearance(b, poses).distance
    is_tight = a.collides(b, poses, margin=MARGIN)
    print(f"least clearance {clearance.min():.2f}, greatest {clearance.max():.2f}")

    figure = Figure(figsize=(9, 3.2))
    scene = figure.add_axes((-0.12, -0.3, 0.68, 1.55), projection="3d", computed_zorder=False)
    draw_scene(scene, fixed, part, poses)
    axes = figure.add_axes((0.53, 0.16, 0.45, 0.78), xlabel="degrees along the path")
    axes.plot(degrees, clearance, label="clearance")
    axes.plot(degrees[is_tight], clearance[is_tight], "r.", label=f"closer than {MARGIN}")
    axes.set_ylim(0, 1.4 * clearance.max())
    axes.legend()
    figure.savefig(picture)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
