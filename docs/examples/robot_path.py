"""Swing a robot's first joint past a thin wall, find a detour that is free, and draw both.

Usage: robot_path.py OUT.png [ROBOT.urdf]
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import urdf
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from shapes import cube

from gts_bbox import Index, Scene


def main(picture: str, file: Any = Path(__file__).with_name("arm.urdf")) -> None:
    robot = urdf.read(Path(file))
    arm = robot.mechanism
    wall = np.take(*cube(), axis=0) * [0.6, 0.005, 0.7] + [0.35, 0, 0]
    scene = Scene()
    scene.add(Index.from_triangles(wall))

    # Each random start gets an end that differs in the first joint alone.
    low, high = robot.limits
    starts, detours = np.random.default_rng(1).uniform(low, high, (2, 2000, arm.joint_count))
    ends = starts.copy()
    starts[:, 0], ends[:, 0] = -1, 1
    direct = arm.sweep(starts, ends, scene)
    is_free = np.isinf(arm.sweep([starts, detours], [detours, ends], scene).t).all(axis=0)
    lengths = np.linalg.norm([detours - starts, ends - detours], axis=-1).sum(axis=0)
    (usable,) = np.nonzero(is_free & (direct.part == 0))
    if len(usable) == 0:
        sys.exit("no swing both hits the wall and has a free detour")
    row = usable[lengths[usable].argmin()]
    print(f"{robot.links[direct.link[row]]} hits the wall at t = {direct.t[row]:.2f}")

    stop = starts[row] + direct.t[row] * (ends[row] - starts[row])
    paths = {
        "The straight swing stops at the wall": np.linspace(starts[row], stop, 4),
        "A detour, checked to be free": np.concatenate([
            np.linspace(starts[row], detours[row], 4), np.linspace(detours[row], ends[row], 4)[1:],
        ]),
    }
    figure = Figure(figsize=(9, 4), layout="constrained")
    for column, (title, path) in enumerate(paths.items()):
        view: Any = figure.add_subplot(1, 2, column + 1, projection="3d", title=title)
        view.add_collection3d(Poly3DCollection(wall, color="gray", alpha=0.3, lw=0))
        for step, poses in enumerate(arm.poses(path)):
            moved = [t @ pose[:3, :3].T + pose[:3, 3] for t, pose in zip(robot.triangles, poses)]
            opacity = 0.7 if step == len(path) - 1 else 0.15
            view.add_collection3d(Poly3DCollection(np.concatenate(moved), alpha=opacity, lw=0))
        view.set(xlim=(0, 0.7), ylim=(-0.35, 0.35), zlim=(0, 0.7), aspect="equal")
        view.view_init(25, -25)
        view.set_axis_off()
        if column == 0:
            view.scatter(*direct.point[row], color="red", s=40)
    figure.savefig(picture)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
