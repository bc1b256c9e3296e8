"""One index against another, or against itself."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._call import Call, Progress
from ._core import Core
from ._results import Clearance, DistanceStats, Flags, Hausdorff, Integers

if TYPE_CHECKING:
    from ._index import Index


class Comparisons(Core):
    def collides(
        self, other: Index, poses: Optional[ArrayLike] = None, *, margin: ArrayLike = 0.0,
        solid: bool = False, threads: int = 0, progress: Progress = None,
    ) -> Flags:
        """Whether `other`, in each pose, meets or touches this, or is closer than `margin`.

        Poses are rigid matrices of shape (..., 4, 4) or (..., 3, 4) that place `other` in this
        index's coordinates. Without them, the two are taken as they lie. With `solid`, a part that
        is wholly inside the other counts too.
        """
        matrices, call = _posed(poses, threads, progress)
        if solid:
            call.options["solid"] = 1
        inputs = self._handle, _handle_of(other), matrices, call.limit("margin", margin)
        is_hit: Flags = call.column(_native.collides, inputs, bool)
        return is_hit

    def clearance(
        self, other: Index, poses: Optional[ArrayLike] = None, max_distance: ArrayLike = math.inf,
        *, threads: int = 0, progress: Progress = None,
    ) -> Clearance:
        """The least distance to `other` in each pose, which are those of `collides`."""
        matrices, call = _posed(poses, threads, progress)
        distance = np.empty(call.shape)
        index, other_index = (np.empty(call.shape, np.int64) for _ in range(2))
        point, other_point = (np.empty((*call.shape, 3)) for _ in range(2))
        inputs = self._handle, _handle_of(other), matrices, call.limit("max_distance", max_distance)
        call.run(_native.clearance, inputs, distance, index, other_index, point, other_point)
        return Clearance(distance[()], point, other_point, index[()], other_index[()])

    def pairs(
        self, other: Index, *, pose: Optional[ArrayLike] = None, exact: bool = False,
        threads: int = 0, progress: Progress = None,
    ) -> Integers:
        """Rows (i, j) of a primitive here and one of `other` whose bounding boxes overlap.

        With `exact`, of the primitives that really intersect. One `pose` may place `other`.
        """
        call = Call((len(self),), threads, progress)
        if pose is not None:
            call.options["pose"] = _arrays.poses("pose", pose)[0]
        return _pairs(*call.columns(_native.pairs, (self._handle, _handle_of(other), bool(exact))))

    def self_pairs(
        self, *, exact: bool = False, threads: int = 0, progress: Progress = None
    ) -> Integers:
        """As `pairs`, with i < j. With `exact`, sharing a vertex or an edge does not count."""
        call = Call((len(self),), threads, progress)
        return _pairs(*call.columns(_native.self_pairs, (self._handle, bool(exact))))

    def distance_stats(
        self, other: Index, spacing: Optional[float] = None, *,
        threads: int = 0, progress: Progress = None,
    ) -> DistanceStats:
        """Statistics of the distance from these triangles to `other`, weighted by area.

        Samples are at most `spacing` apart; by default, 1/200 of this index's diagonal.
        """
        if spacing is None:
            spacing = self._diagonal() / 200 or 1.0
        inputs = self._handle, _handle_of(other), _arrays.real("spacing", spacing)
        call = Call((len(self),), threads, progress)
        return DistanceStats(*call.run(_native.distance_stats, inputs))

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
        inputs = self._handle, _handle_of(other), _arrays.real("tolerance", tolerance)
        call = Call((len(self),), threads, progress)
        lower, upper, point, index, other_index = call.run(_native.hausdorff, inputs)
        return Hausdorff(lower, upper, np.array(point), index, other_index)

    def _diagonal(self) -> float:
        return math.dist(*self.bounds) if len(self) > 0 else 0.0


def _handle_of(other: Core) -> object:
    if not isinstance(other, Core):
        raise TypeError(f"other must be an Index, not {type(other).__name__}")
    return other._handle


def _posed(poses: Optional[ArrayLike], threads: int, progress: Progress) -> tuple[Any, Call]:
    matrices, shape = (None, ()) if poses is None else _arrays.poses("poses", poses)
    return matrices, Call(shape, threads, progress)


def _pairs(offsets: Integers, partners: Integers) -> Integers:
    rows = np.searchsorted(offsets, np.arange(len(partners)), "right") - 1
    return np.column_stack((rows, partners))
