"""Pickles. A stored one of each format version must load in every later release."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gts_bbox import Index

POINTS = [[0.25, 0.5, 3], [-1, 0.25, 0.125]]


def test_each_kind_comes_back_with_the_same_answers(vertices, faces):
    for index in (
        Index.from_triangles(vertices.astype("float32"), faces),
        Index.from_triangles(vertices[faces]),
        Index.from_segments(vertices, faces[:, :2]),
        Index.from_points(vertices),
        Index.from_boxes(vertices.reshape(4, 6)),
    ):
        for twin in pickle.loads(pickle.dumps(index)), copy.deepcopy(index):
            assert repr(twin) == repr(index)
            assert_array_equal(twin.closest(POINTS).point, index.closest(POINTS).point)


def test_a_pickle_follows_refits_but_not_the_callers_arrays(cube, vertices, faces):
    vertices += 1
    cube.refit(vertices)
    vertices += 1
    faces[:] = 0
    assert_array_equal(pickle.loads(pickle.dumps(cube)).bounds, [[1, 1, 1], [2, 2, 2]])


def test_version_1_still_loads():
    stored = (Path(__file__).parent / "version-1.pickle").read_bytes()
    assert b"_index" not in stored
    indexes = pickle.loads(stored)
    assert {kind: index.closest([0, 0, 3]).distance for kind, index in indexes.items()} == {
        "triangles": 2, "segments": 2, "points": 2, "boxes": 1
    }


def test_version_2_still_loads():
    """A cube that was welded, and then refitted so that its seams would no longer weld."""
    index = pickle.loads((Path(__file__).parent / "version-2.pickle").read_bytes())
    assert index.is_closed and index.bounds.max() == pytest.approx(1e6)


def test_version_3_and_a_scene_still_load():
    """Two parts that share an edge, of a cube within a cube under the parity rule."""
    scene = pickle.loads((Path(__file__).parent / "version-3.pickle").read_bytes())
    assert scene.clashes().tolist() == [[0, 2]]
    assert scene.contains([[0.5, 0.5, 0.5], [1.5, 0.5, 0.5]]).tolist() == [False, True]


def test_version_1_of_a_mechanism_still_loads():
    """Four links in a row, of which the last slides, and may pass through the first."""
    stored = pickle.loads((Path(__file__).parent / "mechanism-1.pickle").read_bytes())
    assert stored.poses([-1])[:, 0, 3].tolist() == [0, 2, 4, 5]
    assert stored.collides([[0], [-4], [-6]]).tolist() == [False, True, False]


def test_results_that_release_1_2_pickled_still_load():
    gap, hits = pickle.loads((Path(__file__).parent / "results-1.2.pickle").read_bytes())
    assert (gap.distance, gap.id, gap.other_id) == (2, 1, 0)
    assert hits[0].tolist() == [1]
    assert pickle.loads(pickle.dumps(gap)).id == 1


def test_a_weld_survives_a_refit_and_a_pickle(vertices, faces):
    soup = vertices[faces] + np.random.default_rng(1).uniform(0, 1e-10, (12, 3, 3))
    index = Index.from_triangles(soup, weld=1e-9)
    index.refit(1e6 * soup)
    twin = pickle.loads(pickle.dumps(index))
    assert twin.is_closed
    assert_array_equal(twin.closest(POINTS).point, index.closest(POINTS).point)


def test_a_later_version_is_refused(cube):
    with pytest.raises(ValueError, match="format 4; upgrade"):
        Index.__new__(Index).__setstate__({**cube.__getstate__(), "version": 4})
