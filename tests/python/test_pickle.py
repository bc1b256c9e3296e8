"""Pickles. A stored one of each format version must load in every later release."""

import copy
import pickle
from pathlib import Path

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


def test_a_later_version_is_refused(cube):
    with pytest.raises(ValueError, match="format 2; upgrade"):
        Index.__new__(Index).__setstate__({**cube.__getstate__(), "version": 2})
