"""Mechanisms, and the ways out of clashes."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gts_bbox import Index, Mechanism, Scene


def shift(x, y=0, z=0):
    pose = np.eye(4)
    pose[:3, 3] = x, y, z
    return pose


@pytest.fixture
def slider(cube):
    """Its third link slides along x, and meets the first at q = -2."""
    return Mechanism([cube, None, cube], [-1, 0, 1], [shift(0), shift(1), shift(2)],
                     [[0, 0, 0], [0, 0, 0], [5, 0, 0]], ["fixed", "fixed", "prismatic"])


def test_configurations_have_any_leading_shape(slider):
    q = np.array([[[0.0], [-1.5]], [[-2.5], [3]]])
    assert slider.poses(q).shape == (2, 2, 3, 4, 4)
    assert slider.poses(q)[..., 2, 0, 3].tolist() == [[3, 1.5], [0.5, 6]]
    assert slider.collides(q).tolist() == [[False, False], [True, False]]
    gap = slider.clearance([-1.5])
    assert (gap.distance, gap.link, gap.other_link, gap.part) == (0.5, 0, 2, -1)
    assert slider.sweep([0], [[-4], [4]]).t == pytest.approx([0.5, np.inf], abs=1e-6)


def test_a_mechanism_may_have_no_joint_that_moves(cube):
    scene = Scene()
    scene.add(cube, shift(3))
    still = Mechanism([cube], [-1], [shift(0)], [[0, 0, 0]], ["fixed"])
    assert still.clearance(np.empty((2, 0)), scene).distance.tolist() == [2, 2]
    assert still.sweep([], [], scene).t == np.inf


def test_it_pickles_and_threads_share_it(slider):
    slider.name = "slider"
    q = np.linspace(-4, 0, 1000)[:, None]
    copy = pickle.loads(pickle.dumps(slider))
    with ThreadPoolExecutor(4) as pool:
        for hits in pool.map(copy.collides, [q] * 8):
            assert np.array_equal(hits, q[:, 0] <= -2)
    slider.ignore([2, 0])
    copy = pickle.loads(pickle.dumps(slider))
    assert (copy.collides(q).any(), copy.name) == (False, "slider")


def test_errors_name_the_link_or_the_row(cube, slider):
    origins, axes = [shift(0)] * 2, [[0, 0, 1]] * 2
    for arguments, words in [
        (([cube] * 2, [1, 0], origins, axes), "cycle: link"),
        (([cube] * 2, [-1], origins, axes), "2 links, but 1 parents"),
        (([cube] * 2, [-1, 0], origins[:1], axes), "but 1 origins"),
        (([cube] * 2, [-1, 0], origins, [[0, 0, 1], [0, 0, 0]]), "link 1 has a zero axis"),
        (([cube] * 2, [-1, 0], origins, axes, ["fixed", "ball"]), r"kinds\[1\]"),
    ]:
        with pytest.raises(ValueError, match=words):
            Mechanism(*arguments)
    with pytest.raises(ValueError, match=r"q\[1\] has nan"):
        slider.collides([[0], [np.nan]])
    with pytest.raises(ValueError, match=r"\(\.\.\., 1\)"):
        slider.poses([0, 0])
    with pytest.raises(TypeError, match="Scene"):
        slider.collides([0], cube)


def test_a_scene_is_read_back_and_its_clashes_resolved(cube, vertices, faces):
    small = Index.from_triangles(0.25 + vertices / 2, faces)
    scene = Scene()
    scene.add(cube, [shift(0), shift(9), shift(0.9, 0.2, 0.3)])
    scene.add(small)
    scene.remove(1)
    assert scene.parts.tolist() == [0, 2, 3]
    assert scene.index(3) is small and scene.index(2) is cube
    assert np.array_equal(scene.poses(), [shift(0), shift(0.9, 0.2, 0.3), shift(0)])
    assert scene.clashes().tolist() == [[0, 2], [0, 3]]
    assert scene.clashes(solid=False).tolist() == [[0, 2]]
    assert scene.clashes([2, 3], against=[3]).size == 0
    assert scene.penetration(scene.clashes()).lower == pytest.approx([0.1, 0.75], abs=1e-4)
    assert scene.separation([0, 2]).shift == pytest.approx([0.1, 0, 0])
    assert cube.separation(cube, [shift(0.9), shift(2)]).shift[:, 0] == pytest.approx([0.1, 0])
    pushed = scene.sweep(cube, shift(0, 0, -1), [shift(-5, 0, -1), shift(0)], deeper_than=0.01)
    assert pushed.t == pytest.approx([np.inf, 0.01], abs=1e-5)


def test_progress_can_cancel_one_long_row():
    corners = np.random.default_rng(1).normal(size=(3000, 3, 3))
    tangle = Index.from_triangles(corners)

    def cancel(step):
        assert step == 0
        raise InterruptedError

    with pytest.raises(InterruptedError):
        tangle.penetration(tangle, shift(0.1), 1e-9, progress=cancel)
