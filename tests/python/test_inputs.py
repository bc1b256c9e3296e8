"""What callers really hold works, and anything else is told why not."""

import dataclasses
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gts_bbox import Index

GRID = np.random.default_rng(1).integers(-3, 4, (4, 5, 3)).astype(float)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    raw = np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1)
    return raw.reshape(array.shape)


FORMS = {
    "list": lambda a: a.tolist(),
    "fortran": np.asfortranarray,
    "every other row": lambda a: np.repeat(a, 2, axis=0)[::2],
    "every other column": lambda a: np.repeat(a, 2, axis=-1)[..., ::2],
    "first columns": lambda a: np.concatenate([a, a], axis=-1)[..., :3],
    "backward": lambda a: a[::-1].copy()[::-1],
    "read-only": read_only,
    "unaligned": unaligned,
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder(">")),
    "int8": lambda a: a.astype(np.int8),
    "int32": lambda a: a.astype(np.int32),
    "masked, but nowhere": np.ma.array,
}

QUERIES = {
    "closest": lambda index, p: index.closest(p),
    "nearest": lambda index, p: index.nearest(p, 2),
    "contains": lambda index, p: index.contains(p),
    "signed_distance": lambda index, p: index.signed_distance(p),
    "winding_number": lambda index, p: index.winding_number(p),
    "raycast": lambda index, p: index.raycast(p, [1, 0.25, 0]),
    "raycast_any": lambda index, p: index.raycast_any([0.5, 0.5, 0.5], ends=p),
    "within": lambda index, p: index.within(p, 2).counts,
    "raycast_all": lambda index, p: index.raycast_all(p, [1, 0.25, 0]).counts,
}


def fields(result):
    return dataclasses.astuple(result) if dataclasses.is_dataclass(result) else (result,)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(form, cube, vertices, faces):
    change = FORMS[form]
    index = Index.from_triangles(change(vertices), change(faces))
    for query in QUERIES.values():
        for actual, expected in zip(fields(query(index, change(GRID))), fields(query(cube, GRID))):
            assert_array_equal(actual, expected)


@pytest.mark.parametrize("real", [np.float16, np.float32, np.longdouble])
@pytest.mark.parametrize("integer", [np.uint8, np.uint32, np.uint64])
def test_each_number_type(real, integer, cube, vertices, faces):
    index = Index.from_triangles(vertices.astype(real), faces.astype(integer))
    assert_array_equal(index.signed_distance(GRID.astype(real)), cube.signed_distance(GRID))


@pytest.mark.parametrize("name", QUERIES)
def test_results_are_shaped_like_the_input(name, cube):
    query = QUERIES[name]
    for whole, one, none, empty_grid in zip(
        *(fields(query(cube, points)) for points in (GRID, GRID[2, 3], [], GRID[:, :0]))
    ):
        assert whole.shape[:2] == (4, 5)
        assert_array_equal(one, whole[2, 3])
        assert np.shape(one) == whole.shape[2:]
        assert none.shape == (0,) + whole.shape[2:]
        assert empty_grid.shape == (4, 0) + whole.shape[2:]


def test_an_empty_index_and_a_nan_row(cube):
    empty = Index.from_triangles([], [])
    assert empty.closest([0, 0, 0]).id == -1
    assert np.isnan(empty.hausdorff(cube).upper)
    assert_array_equal(cube.signed_distance([[np.nan, 0, 0], [2, 0, 0]]), [np.nan, 1])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_suitable_arrays_are_not_copied(cube, dtype):
    table = np.zeros((200_000, 5), dtype)
    tracemalloc.start()
    cube.contains(table[::2, 1:4])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 100_000


@pytest.mark.parametrize(
    "call, error, cause",
    [
        (lambda i: i.closest([[1, 2]]), ValueError, r"points must have shape \(\.\.\., 3\)"),
        (lambda i: i.closest(5), ValueError, r"not \(\)"),
        (lambda i: i.closest([[1, 2, 3], [1]]), (ValueError, TypeError), "points"),
        (lambda i: i.closest(None), TypeError, "points must hold real numbers"),
        (lambda i: i.closest(["a", "b", "c"]), TypeError, "real numbers"),
        (lambda i: i.closest([1j, 0, 0]), TypeError, "complex"),
        (lambda i: i.closest(np.ma.masked_equal(GRID, 0)), ValueError, "masked"),
        (lambda i: i.closest(GRID, -1), ValueError, "max_distance is -1"),
        (lambda i: i.within(GRID, "far"), TypeError, "radius must be a real number"),
        (lambda i: i.within(GRID, [1, 2]), ValueError, r"radius has shape \(2,\)"),
        (lambda i: i.within(GRID, -np.ones(5)), ValueError, "limit of row 0 is -1"),
        (lambda i: i.closest(GRID, skip=0.5), TypeError, "skip must hold integers"),
        (lambda i: i.raycast(GRID, GRID, cull=True), ValueError, "cull is True"),
        (lambda i: i.signed_distance(GRID, sign="up"), ValueError, "sign is 'up'"),
        (lambda i: i.collides(i, np.eye(3)), ValueError, r"poses must have shape \(\.\.\., 4, 4"),
        (lambda i: i.clearance(i, np.diag([1, 0, 1, 1])), ValueError, r"poses\[0\].*singular"),
        (lambda i: i.contains_grid(0, [1, 1], 2), ValueError, "spacing must be one number or"),
        (lambda i: i.contains_grid(0, 1, 2, out=GRID), ValueError, "out must be an array of"),
        (lambda i: i.signed_distance_grid(0, 1, 2, dtype=int), TypeError, "float64 or float32"),
        (lambda i: Index.from_triangles(np.zeros((6, 4, 3))), ValueError, r"not \(6, 4, 3\)"),
        (lambda i: Index.from_segments(np.zeros((2, 3, 3))), ValueError, r"not \(2, 3, 3\)"),
        (lambda i: Index.from_triangles(np.eye(3), weld=-1), ValueError, "weld is -1"),
        (lambda i: Index.from_triangles(object()), TypeError, r"pass its array.*\.vertices"),
        (lambda i: i.closest(np.zeros(4, "f8,f8,f8")), TypeError, "structured_to_unstructured"),
        (lambda i: i.closest(GRID.astype(object)), TypeError, r"\.astype\(float\)"),
        (lambda i: i.nearest(GRID, 1.5), TypeError, "k must be an integer"),
        (lambda i: i.contains(GRID, threads=-1), ValueError, "threads is -1"),
        (lambda i: i.contains(GRID, progress=True), TypeError, "progress must be callable"),
        (lambda i: i.raycast(GRID), TypeError, "either directions or ends"),
        (lambda i: i.raycast(GRID, GRID, ends=GRID), TypeError, "either directions or ends"),
        (lambda i: i.raycast(GRID, GRID[:2]), ValueError, "do not match directions"),
        (lambda i: i.overlap(GRID), ValueError, r"boxes must have shape \(\.\.\., 6\)"),
        (lambda i: i.pairs(GRID), TypeError, "other must be an Index"),
        (lambda i: i.hausdorff(i, 0), ValueError, "tolerance is 0"),
        (lambda i: Index(), TypeError, "from_triangles"),
        (lambda i: Index.from_points(GRID).contains(GRID), TypeError, "needs triangles"),
        (lambda i: Index.from_points([[0, np.inf, 0]]), ValueError, r"points\[0\].*infinite"),
        (lambda i: Index.from_triangles(GRID, [[0.0, 1, 2]]), TypeError, "faces must hold integ"),
        (lambda i: Index.from_triangles(GRID, [[0, 1, 2, 3]]), ValueError, "faces must have"),
        (lambda i: Index.from_triangles(GRID, [[0, 1, -1]]), ValueError, "refers to vertex -1"),
    ],
)
def test_bad_input_names_the_cause(cube, call, error, cause):
    with pytest.raises(error, match=cause):
        call(cube)
