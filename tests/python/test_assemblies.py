"""Scenes, depth, sweeps, curves and rules, as Python offers them."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gts_bbox import Index, Scene


def along_x(*shifts):
    poses = np.tile(np.eye(4), (len(shifts), 1, 1))
    poses[:, 0, 3] = shifts
    return poses


@pytest.fixture
def row(cube):
    scene = Scene()
    assert scene.add(cube) == 0
    assert_array_equal(scene.add(cube, along_x(1, 1.75, 9)), [1, 2, 3])
    return scene


def test_depth_and_sweeps_take_batches(cube):
    depth = cube.penetration(cube, along_x(1, 0.9, 0))
    assert_allclose([depth.lower, depth.upper], [[0, 0.1, 1]] * 2, atol=1e-4)
    assert depth.point.shape == (3, 3)
    assert_allclose(cube.sweep(cube, along_x(-6, 3), along_x(4, 2)).t, [0.5, np.inf], atol=1e-6)
    assert cube.clearance(cube, np.diag([3, 3, -3, 1]) + np.eye(4, k=3) * 4).distance == 3


def test_clashes_follow_edits(row):
    assert row.clashes().tolist() == [[0, 1], [1, 2]]
    assert row.clashes(deeper_than=0.1).tolist() == row.clashes([2]).tolist() == [[1, 2]]
    row.move(3, along_x(-1.25))
    row.remove([2])
    row.ignore([1, 0])
    assert row.clashes(margin=0.3).tolist() == [[0, 3]]
    with pytest.raises(ValueError, match="removed"):
        row.move(2, along_x(0))


def test_queries_name_the_part(row, cube):
    hit = row.raycast([20, 0.5, 0.25], [-1, 0, 0])
    assert (hit.t, hit.part) == (10, 3)
    assert row.closest([[-1, 0, 0], [4, 0, 0]]).part.tolist() == [0, 2]
    assert row.contains([[2.5, 0.5, 0.5], [5, 0.5, 0.5]]).tolist() == [True, False]
    assert row.collides(cube, along_x(4, 8.5)).tolist() == [False, True]
    assert row.clearance(cube, along_x(7)[0]).distance == 1
    assert row.sweep(cube, along_x(4), along_x(12)).part.tolist() == [3]


def test_a_scene_pickles_with_each_index_once(row, cube, vertices):
    row.remove(1)
    row.add(cube, along_x(9.5, 10.25))
    row.ignore([3, 4])
    assert len(row.__getstate__()["indexes"]) == 1
    twin = pickle.loads(pickle.dumps(row))
    assert twin.clashes().tolist() == row.clashes().tolist() == [[4, 5]]
    assert twin.add(cube) == 6
    with pytest.raises(ValueError, match="scene"):
        cube.refit(vertices)


def test_a_scene_outlives_the_name_of_its_index(vertices, faces):
    scene = Scene()
    scene.add(Index.from_triangles(vertices, faces))
    assert scene.contains([0.5, 0.5, 0.5])


def test_curves(cube, faces):
    curves = cube.section([0, 0, 1], [0.25, 3, 0.5])
    assert (len(curves), curves.plane.tolist(), curves.closed.all()) == (2, [0, 2], True)
    assert_array_equal(curves[1], curves.points[curves.offsets[1]:])
    assert set(curves[1][:, 2]) == {0.5} and len(set(curves.id)) == 8
    crossing = cube.intersection(cube, np.hstack([np.eye(3), np.full((3, 1), 0.25)]))
    [loop] = crossing
    assert np.linalg.norm(loop - np.roll(loop, 1, 0), axis=1).sum() == pytest.approx(4.5)
    with pytest.raises(ValueError, match="normal"):
        cube.section([0, 0, 0], 0)


@pytest.mark.parametrize("rule, is_inside", [("nonzero", 1), ("parity", 0), ("filled", 1)])
def test_a_rule_survives_a_refit_and_a_pickle(vertices, faces, rule, is_inside):
    nested = np.concatenate([vertices[faces], 3 * vertices[faces] - 1])
    index = Index.from_triangles(nested, rule=rule)
    index.refit(nested / 2)
    for each in index, pickle.loads(pickle.dumps(index)):
        assert (each.inspect().rule, each.contains([0.25, 0.25, 0.25])) == (rule, is_inside)


def test_neighbours_voxels_and_skips(cube, vertices):
    assert len(Index.from_points(vertices).self_pairs(margin=1, exact=True)) == 12
    assert cube.overlap_grid(1, -0.25, (5, 5, 5)).sum() == 5**3 - 3**3
    down = [0.5, 0.25, 3], [0, 0, -1]
    both = cube.raycast_all(*down).id
    assert cube.raycast(*down, skip=both[0]).id == both[1]
    assert cube.raycast(*down, skip=both).id == -1
