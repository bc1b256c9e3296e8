"""Checks mechanisms against Pinocchio with coal on two arms, and prints the ratios as Markdown.

It runs in an environment with conda-forge's pinocchio and example-robot-data.
"""

import sys
from pathlib import Path
from statistics import median
from timeit import timeit

import coal
import numpy as np
import pinocchio as pin
import urdf
from shapes import cube

from gts_bbox import Index, Scene

SHARE = Path(sys.prefix, "share")
ARMS = {"UR5": "ur_description/urdf/ur5_robot.urdf", "Panda": "panda_description/urdf/panda.urdf"}
ROWS = 2000


def obstacles(random):
    """The sizes and poses of 20 boxes around the arm, which leave its base free."""
    for _ in range(20):
        angle, reach = random.uniform(0, 2 * np.pi), random.uniform(0.45, 0.9)
        place = np.array([reach * np.cos(angle), reach * np.sin(angle), random.uniform(-0.3, 1)])
        yield random.uniform(0.02, 0.2, 3), pin.SE3(pin.exp3(random.normal(size=3)), place)


class Rivals:
    """One arm among the same obstacles, with the same pairs, in both libraries."""

    def __init__(self, file, random):
        self.robot = urdf.read(file)
        self.model = pin.buildModelFromUrdf(str(file))
        self.shapes = pin.buildGeomFromUrdf(
            self.model, str(file), pin.COLLISION, package_dirs=str(SHARE)
        )
        links = [self.robot.links.index(self.model.frames[each.parentFrame].name)
                 for each in self.shapes.geometryObjects]
        self.order = np.argsort([self.model.idx_qs[self.model.getJointId(joint)]
                                 for joint in self.robot.joints])
        self.ignore_pairs_that_mostly_collide(random)
        for j, second in enumerate(links):
            for i, first in enumerate(links[:j]):
                if first != second and self.counts(first, second):
                    self.shapes.addCollisionPair(pin.CollisionPair(i, j))
        self.scene = Scene()
        for size, pose in obstacles(random):
            corners = (np.take(*cube(), axis=0) - 0.5) * size
            self.scene.add(Index.from_triangles(corners), pose.homogeneous)
            box = self.shapes.addGeometryObject(pin.GeometryObject("", 0, pose, coal.Box(*size)))
            for i in range(len(links)):
                self.shapes.addCollisionPair(pin.CollisionPair(i, box))
        self.data, self.shape_data = self.model.createData(), pin.GeometryData(self.shapes)

    def ignore_pairs_that_mostly_collide(self, random):
        """As an SRDF file would."""
        self.ignored = set()
        q = self.configurations(random, 200)
        while True:
            gap = self.robot.mechanism.clearance(q, max_distance=1e-3)
            pairs, counts = np.unique(np.c_[gap.link, gap.other_link], axis=0, return_counts=True)
            counts[pairs[:, 0] < 0] = 0
            if counts.max() < 60:
                return
            self.ignored.add(tuple(pairs[counts.argmax()]))
            self.robot.mechanism.ignore(pairs[counts.argmax()])

    def counts(self, first, second):
        frames = self.model.frames

        def parent(link):
            joint = frames[frames[self.model.getBodyId(self.robot.links[link])].parentFrame]
            return frames[joint.parentFrame].name

        names = self.robot.links
        return not (parent(first) == names[second] or parent(second) == names[first]
                    or tuple(sorted((first, second))) in self.ignored)

    def configurations(self, random, count):
        limits = self.robot.limits.clip(-np.pi, np.pi)
        return random.uniform(*limits, (count, len(self.order)))

    def ours(self, q, **options):
        return self.robot.mechanism.collides(q, self.scene, threads=1, **options)

    def theirs(self, q):
        state = self.model, self.data, self.shapes, self.shape_data
        return np.array([pin.computeCollisions(*state, row, True) for row in q[:, self.order]])


def check_poses(rivals, q):
    for row, poses in zip(q, rivals.robot.mechanism.poses(q)):
        pin.framesForwardKinematics(rivals.model, rivals.data, row[rivals.order])
        for name, pose in zip(rivals.robot.links, poses):
            theirs = rivals.data.oMf[rivals.model.getBodyId(name)].homogeneous
            assert np.allclose(pose, theirs, atol=1e-12), name


def check_sweeps(rivals, starts, ends, t):
    """The peer finds no collision on the way to `t`."""
    for start, end, latest in zip(starts, ends, np.minimum(t, 1)):
        steps = np.linspace(0, latest, 50, endpoint=False)[:, None]
        assert not rivals.theirs(start + steps * (end - start)).any()


def ratio(first, second):
    return median(timeit(first, number=1) / timeit(second, number=1) for _ in range(5))


def race(name, file):
    random = np.random.default_rng(1)
    rivals = Rivals(SHARE / "example-robot-data/robots" / file, random)
    arm, scene = rivals.robot.mechanism, rivals.scene
    q = rivals.configurations(random, ROWS)
    check_poses(rivals, q[:50])
    hits = rivals.ours(q)
    # The peer takes a box as a solid, but a mesh as a surface.
    theirs = rivals.theirs(q)
    assert (rivals.ours(q, solid=False) <= theirs).all() and (theirs <= hits).all()

    starts = q[~hits]
    ends = starts + 0.25 * (rivals.configurations(random, len(starts)) - starts)
    t = arm.sweep(starts, ends, scene).t
    check_sweeps(rivals, starts[:200], ends[:200], t[:200])
    starts, ends = starts[np.isinf(t)], ends[np.isinf(t)]
    samples = ratio(lambda: arm.sweep(starts, ends, scene, threads=1),
                    lambda: rivals.ours((starts + ends) / 2))
    speed = ratio(lambda: rivals.theirs(q), lambda: rivals.ours(q))
    each = timeit(lambda: rivals.ours(q), number=1) / ROWS
    print(f"| {name} | {hits.mean():.0%} | {speed:.1f} | {1e9 * each:,.0f} | {samples:.0f} |")


if __name__ == "__main__":
    print("| Arm | Configurations that collide | `collides` against Pinocchio | ns |"
          " A free sweep, in configurations |\n| --- | --- | --- | --- | --- |")
    for arm in ARMS.items():
        race(*arm)
