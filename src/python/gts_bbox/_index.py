"""The `Index` class."""

from __future__ import annotations

import ctypes
import math
import weakref
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _calls, _library
from ._calls import Progress
from ._library import check, library
from ._results import (
    Closest,
    DistanceStats,
    Flags,
    Floats,
    Hausdorff,
    Hit,
    HitLists,
    Integers,
    Lists,
    Nearest,
    NeighborLists,
)

_PICKLE_VERSION = 1
_CORNERS = {"triangles": 3, "segments": 2}
_QUERIES_OF_TWO = ("pairs", "distance_stats", "hausdorff")
# A call this small ends too soon for Ctrl-C to matter, even if it meets every primitive.
_QUICK_ROWS_TIMES_PRIMITIVES = 10**7


class Index:
    """A search structure over a copy of some triangles, segments, points or boxes.

    Make one with a `from_` method. It can be pickled, and queried from many threads at once.

    Queries take points of shape (..., 3) as any array-like of real numbers, and give results of
    shape (...). A point that holds NaN or infinity gets NaN, -1 or False, and spoils no other.
    Bad arguments raise ValueError or TypeError. Every query releases the GIL, can be stopped with
    Ctrl-C, and takes two keywords:

    threads: the most to use. 0 means all allowed cores.
    progress: called on the calling thread with the number of rows done since its last call, as
        `tqdm.update` expects. Between two meshes, the rows are this index's primitives.
    """

    _handle: ctypes.c_void_p

    def __init__(self) -> None:
        raise TypeError("use Index.from_triangles, from_segments, from_points or from_boxes")

    @classmethod
    def from_triangles(cls, vertices: ArrayLike, faces: Optional[ArrayLike] = None) -> Index:
        """Index `faces`, rows of three vertex numbers. Without them, three vertices make one."""
        return cls.__new__(cls)._build("triangles", vertices, faces)

    @classmethod
    def from_segments(cls, vertices: ArrayLike, edges: Optional[ArrayLike] = None) -> Index:
        """Index `edges`, rows of two vertex numbers. Without them, two vertices make one."""
        return cls.__new__(cls)._build("segments", vertices, edges)

    @classmethod
    def from_points(cls, points: ArrayLike) -> Index:
        """Index a point cloud."""
        return cls.__new__(cls)._build("points", points, None)

    @classmethod
    def from_boxes(cls, boxes: ArrayLike) -> Index:
        """Index solid boxes of shape (..., 6) or (..., 2, 3): a low corner, then a high one."""
        return cls.__new__(cls)._build("boxes", boxes, None)

    def refit(self, coordinates: ArrayLike) -> None:
        """Move the vertices, points or boxes, several times faster than building anew.

        A failure changes nothing. It is a RuntimeError to refit while a query runs.
        """
        rows = self._own_copy(coordinates)
        with self._guard.changing():
            check(library.gts_bb_index_refit(self._handle, rows.c_array, None))
            self._coordinates = rows.table

    def __len__(self) -> int:
        return int(library.gts_bb_index_count(self._handle))

    def __repr__(self) -> str:
        return f"<gts_bbox.Index of {len(self)} {self._kind}>"

    @property
    def nbytes(self) -> int:
        """The memory held, with the copy of the input that is kept for pickling."""
        with self._guard.querying():
            held = int(library.gts_bb_index_bytes(self._handle))
        return held + sum(a.nbytes for a in (self._coordinates, self._elements) if a is not None)

    @property
    def bounds(self) -> Floats:
        """The low and high corners of the box around all primitives; NaN if there are none."""
        corners = np.empty((2, 3))
        with self._guard.querying():
            check(library.gts_bb_index_bounds(self._handle, corners.ctypes.data))
        return corners

    @property
    def is_closed(self) -> bool:
        """Whether the triangles leave no hole. Vertices with equal coordinates count as one."""
        closed = ctypes.c_uint8()
        with self._guard.querying():
            check(library.gts_bb_index_is_closed(self._handle, ctypes.byref(closed)))
        return bool(closed.value)

    def closest(
        self, points: ArrayLike, max_distance: float = math.inf, *,
        threads: int = 0, progress: Progress = None,
    ) -> Closest:
        """The nearest primitive within `max_distance`. Ties go to the lowest index."""
        rows = _arrays.points("points", points)
        outputs = [rows.output(float), rows.output(np.int64)]
        outputs += [rows.output(float, 3), rows.output(float, 3)]
        inputs = [rows.c_array, _arrays.real("max_distance", max_distance)]
        distance, index, point, weights = self._fill(
            "closest", rows, inputs, outputs, threads, progress
        )
        return Closest(distance, point, index, weights)

    def nearest(
        self, points: ArrayLike, k: int, max_distance: float = math.inf, *,
        threads: int = 0, progress: Progress = None,
    ) -> Nearest:
        """The `k` nearest primitives within `max_distance`, in arrays of shape (..., k)."""
        rows = _arrays.points("points", points)
        k = _arrays.count("k", k)
        inputs = [rows.c_array, k, _arrays.real("max_distance", max_distance)]
        outputs = [rows.output(float, k), rows.output(np.int64, k)]
        return Nearest(*self._fill("nearest", rows, inputs, outputs, threads, progress))

    def within(
        self, points: ArrayLike, radius: float, *, threads: int = 0, progress: Progress = None
    ) -> NeighborLists:
        """All primitives no farther than `radius`, nearest first."""
        rows = _arrays.points("points", points)
        inputs = [rows.c_array, _arrays.real("radius", radius)]
        return NeighborLists(*self._lists("within", rows.shape, inputs, threads, progress))

    def contains(self, points: ArrayLike, *, threads: int = 0, progress: Progress = None) -> Flags:
        """Whether each point is inside the triangles or on them.

        This is exact for a closed mesh. With holes, the winding number decides.
        """
        rows = _arrays.points("points", points)
        inside: Flags = self._fill(
            "contains", rows, [rows.c_array], [rows.output(bool)], threads, progress
        )[0]
        return inside

    def signed_distance(
        self, points: ArrayLike, max_distance: float = math.inf, *,
        threads: int = 0, progress: Progress = None,
    ) -> Floats:
        """The distance to the triangles, negative inside; inf or -inf beyond `max_distance`."""
        rows = _arrays.points("points", points)
        inputs = [rows.c_array, _arrays.real("max_distance", max_distance)]
        outputs = [rows.output(float), None, None, None]
        distance: Floats = self._fill(
            "signed_distance", rows, inputs, outputs, threads, progress
        )[0]
        return distance

    def winding_number(
        self, points: ArrayLike, *, threads: int = 0, progress: Progress = None
    ) -> Floats:
        """The generalised winding number: 1 inside an outward mesh, and 0 outside.

        It is exact for a closed mesh, and otherwise typically good to 0.01.
        """
        rows = _arrays.points("points", points)
        winding: Floats = self._fill(
            "winding_number", rows, [rows.c_array], [rows.output(float)], threads, progress
        )[0]
        return winding

    def raycast(
        self, origins: ArrayLike, directions: Optional[ArrayLike] = None, *,
        ends: Optional[ArrayLike] = None, t_min: float = 0.0, t_max: Optional[float] = None,
        threads: int = 0, progress: Progress = None,
    ) -> Hit:
        """The first triangle that each ray hits, at origin + t * direction.

        Origins and directions broadcast. Give `ends` instead of directions for segments. Hits have
        t_min <= t <= t_max, which is inf for rays and 1 for segments unless given.
        """
        rays = _arrays.RayRows(origins, directions, ends, t_min, t_max)
        rows = rays.origins
        outputs = [rows.output(float), rows.output(np.int64), rows.output(float, 3)]
        return Hit(*self._fill("first_hit", rows, [rays.c_rays], outputs, threads, progress))

    def raycast_any(
        self, origins: ArrayLike, directions: Optional[ArrayLike] = None, *,
        ends: Optional[ArrayLike] = None, t_min: float = 0.0, t_max: Optional[float] = None,
        threads: int = 0, progress: Progress = None,
    ) -> Flags:
        """Whether each ray hits anything. The arguments are those of `raycast`."""
        rays = _arrays.RayRows(origins, directions, ends, t_min, t_max)
        rows = rays.origins
        is_hit: Flags = self._fill(
            "any_hit", rows, [rays.c_rays], [rows.output(bool)], threads, progress
        )[0]
        return is_hit

    def raycast_all(
        self, origins: ArrayLike, directions: Optional[ArrayLike] = None, *,
        ends: Optional[ArrayLike] = None, t_min: float = 0.0, t_max: Optional[float] = None,
        threads: int = 0, progress: Progress = None,
    ) -> HitLists:
        """All hits of each ray. A crossing through a shared edge or vertex counts once."""
        rays = _arrays.RayRows(origins, directions, ends, t_min, t_max)
        shape = rays.origins.shape
        return HitLists(*self._lists("all_hits", shape, [rays.c_rays], threads, progress))

    def overlap(
        self, boxes: ArrayLike, *, exact: bool = False, threads: int = 0, progress: Progress = None
    ) -> Lists:
        """The primitives whose bounding boxes, or which `exact`ly, overlap or touch each box.

        Boxes have shape (..., 6) or (..., 2, 3).
        """
        rows = _arrays.boxes("boxes", boxes)
        inputs = [rows.c_array, bool(exact)]
        return Lists(*self._lists("overlap", rows.shape, inputs, threads, progress))

    def pairs(
        self, other: Index, *, exact: bool = False, threads: int = 0, progress: Progress = None
    ) -> Integers:
        """Rows (i, j) of a primitive here and one of `other` whose bounding boxes overlap.

        With `exact`, of the triangles that really intersect.
        """
        with _checked(other)._guard.querying():
            return self._pairs("pairs", [other._handle, bool(exact)], threads, progress)

    def self_pairs(
        self, *, exact: bool = False, threads: int = 0, progress: Progress = None
    ) -> Integers:
        """As `pairs`, with i < j. With `exact`, sharing a vertex or an edge does not count."""
        return self._pairs("self_pairs", [bool(exact)], threads, progress)

    def distance_stats(
        self, other: Index, spacing: Optional[float] = None, *,
        threads: int = 0, progress: Progress = None,
    ) -> DistanceStats:
        """Statistics of the distance from these triangles to `other`, weighted by area.

        Samples are at most `spacing` apart; by default, 1/200 of this index's diagonal.
        """
        if spacing is None:
            spacing = self._diagonal() / 200 or 1.0
        out = _library.DistanceStats()
        self._compare("distance_stats", other, _arrays.real("spacing", spacing), out, threads,
                      progress)
        return DistanceStats(out.min, out.max, out.mean, out.rms, out.stddev, out.area, out.samples)

    def hausdorff(
        self, other: Index, tolerance: Optional[float] = None, *,
        threads: int = 0, progress: Progress = None,
    ) -> Hausdorff:
        """The greatest distance from any point of these triangles to `other`.

        The bounds are guaranteed, and at most `tolerance` apart; by default, 1e-4 of this index's
        diagonal. For the symmetric distance, ask both ways and take the greater.
        """
        if tolerance is None:
            tolerance = self._diagonal() * 1e-4 or 1.0
        out = _library.Hausdorff()
        self._compare("hausdorff", other, _arrays.real("tolerance", tolerance), out, threads,
                      progress)
        return Hausdorff(out.lower, out.upper, np.array(out.point), out.id, out.other_id)

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": _PICKLE_VERSION,
            "kind": self._kind,
            "coordinates": self._coordinates,
            "elements": self._elements,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != _PICKLE_VERSION:
            raise ValueError(
                f"this Index was pickled in format {state['version']}; upgrade gts_bbox to load it"
            )
        self._build(state["kind"], state["coordinates"], state["elements"])

    def _own_copy(self, coordinates: ArrayLike) -> _arrays.Rows:
        convert = _arrays.boxes if self._kind == "boxes" else _arrays.points
        name = "vertices" if self._kind in _CORNERS else self._kind
        return _arrays.Rows(convert(name, coordinates).table.copy())

    def _build(self, kind: str, coordinates: ArrayLike, elements: Optional[ArrayLike]) -> Index:
        self._kind = kind
        self._guard = _calls.UseGuard()
        rows = self._own_copy(coordinates)
        self._coordinates = rows.table
        self._elements: Optional[NDArray[Any]] = None
        arrays: list[Optional[_library.Array]] = [rows.c_array]
        if elements is not None:
            name = "faces" if kind == "triangles" else "edges"
            element_rows = _arrays.indices(name, elements, _CORNERS[kind])
            self._elements = element_rows.table.copy()
            arrays.append(element_rows.c_array)
        elif kind in _CORNERS:
            arrays.append(None)

        self._handle = ctypes.c_void_p()
        # At exit, a daemon thread may still be querying.
        weakref.finalize(self, library.gts_bb_index_free, self._handle).atexit = False
        construct = getattr(library, "gts_bb_index_new_" + kind)
        check(construct(*arrays, None, ctypes.byref(self._handle)))
        return self

    def _diagonal(self) -> float:
        return math.dist(*self.bounds) if len(self) > 0 else 0.0

    def _call(
        self, name: str, rows: int, inputs: list[Any], outputs: list[Any],
        threads: int, progress: Progress,
    ) -> None:
        function = getattr(library, "gts_bb_index_" + name)
        is_quick = name not in _QUERIES_OF_TWO and (
            rows <= 1 or rows * (len(self) + 100) < _QUICK_ROWS_TIMES_PRIMITIVES
        )
        with self._guard.querying():
            _calls.run(
                lambda options: int(function(self._handle, *inputs, options, *outputs)),
                rows, is_quick, threads, progress,
            )

    def _fill(
        self, name: str, rows: _arrays.Rows, inputs: list[Any], outputs: list[Any],
        threads: int, progress: Progress,
    ) -> list[Any]:
        # Each of these pointers keeps its array alive, even if a second Ctrl-C unwinds this frame.
        pointers = [None if a is None else a.ctypes.data_as(ctypes.c_void_p) for a in outputs]
        self._call(name, len(rows), inputs, pointers, threads, progress)
        return [array[()] for array in outputs if array is not None]

    def _lists(
        self, name: str, shape: tuple[int, ...], inputs: list[Any], threads: int, progress: Progress
    ) -> list[Any]:
        """The offsets, ids and counts; and the values, if there are any."""
        made = ctypes.POINTER(_library.List)()
        try:
            self._call(name, math.prod(shape), inputs, [ctypes.byref(made)], threads, progress)
            found = made.contents
            offsets = np.ctypeslib.as_array(found.offsets, (found.count + 1,)).copy()
            ids, *values = (
                np.ctypeslib.as_array(column, (int(offsets[-1]),)).copy()
                for column in (found.ids, found.values)
                if column
            )
            return [offsets, ids, np.diff(offsets).reshape(shape)[()], *values]
        finally:
            library.gts_bb_list_free(made)

    def _pairs(self, name: str, inputs: list[Any], threads: int, progress: Progress) -> Integers:
        _, partners, counts = self._lists(name, (len(self),), inputs, threads, progress)
        return np.column_stack((np.repeat(np.arange(len(self)), counts), partners))

    def _compare(
        self, name: str, other: Index, length: float, result: ctypes.Structure,
        threads: int, progress: Progress,
    ) -> None:
        with _checked(other)._guard.querying():
            inputs = [other._handle, length]
            self._call(name, len(self), inputs, [ctypes.byref(result)], threads, progress)


def _checked(other: Index) -> Index:
    if not isinstance(other, Index):
        raise TypeError(f"other must be an Index, not {type(other).__name__}")
    return other


# Pickles name the class by its public path, so that private modules are free to move.
Index.__module__ = "gts_bbox"
