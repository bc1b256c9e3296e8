"""One index against another, or against itself."""

from __future__ import annotations

import math
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._call import Call, Progress
from ._core import AnyIndex, handle_of
from ._results import DistanceStats, Hausdorff, Integers, Penetration, Separation


class Comparisons(AnyIndex):
    def penetration(
        self, other: AnyIndex, poses: Optional[ArrayLike] = None,
        tolerance: Optional[float] = None, *, threads: int = 0, progress: Progress = None,
    ) -> Penetration:
        """The depth of the clash of two solids in each pose, in bounds at most `tolerance` apart.

        The depth is the greatest sum of a point's distances to the two surfaces, over all points
        that are in both. It is 0 for parts that only touch, and no shorter move can part them.
        The default tolerance is 1e-4 of the narrower part's width.
        """
        matrices, call = posed_call(poses, None, threads, progress)
        inputs = self._handle, handle_of(other), matrices, _arrays.tolerance(tolerance)
        depth: Penetration = call.result(_native.index_penetration, inputs, Penetration)
        return depth

    def separation(
        self, other: AnyIndex, poses: Optional[ArrayLike] = None,
        tolerance: Optional[float] = None, *, solid: Optional[bool] = None,
        threads: int = 0, progress: Progress = None,
    ) -> Separation:
        """A shift of `other` in each pose, after which the two at most touch.

        No shorter move in its direction would do. For convex parts it is the shortest of all, to
        within `tolerance`, which is that of `penetration`. `solid` is that of `collides`.
        """
        matrices, call = posed_call(poses, solid, threads, progress)
        inputs = self._handle, handle_of(other), matrices, _arrays.tolerance(tolerance)
        way_out: Separation = call.result(_native.index_separation, inputs, Separation)
        return way_out

    def pairs(
        self, other: AnyIndex, *, pose: Optional[ArrayLike] = None, exact: bool = False,
        margin: float = 0.0, threads: int = 0, progress: Progress = None,
    ) -> Integers:
        """Rows (i, j) of a primitive here and one of `other` whose boxes are within `margin`.

        With `exact`, the primitives themselves must be. One `pose` may place `other`.
        """
        call = Call((len(self),), threads, progress)
        if pose is not None:
            call.options["pose"] = _arrays.poses("pose", pose)[0]
        inputs = self._handle, handle_of(other), bool(exact), _arrays.real("margin", margin)
        return _pairs(*call.columns(_native.index_pairs_with_margin, inputs))

    def self_pairs(
        self, *, exact: bool = False, margin: float = 0.0,
        threads: int = 0, progress: Progress = None,
    ) -> Integers:
        """As `pairs`, with i < j. With `exact` and no margin, mere neighbours do not count."""
        call = Call((len(self),), threads, progress)
        inputs = self._handle, bool(exact), _arrays.real("margin", margin)
        return _pairs(*call.columns(_native.index_self_pairs_with_margin, inputs))

    def distance_stats(
        self, other: AnyIndex, spacing: Optional[float] = None, *,
        threads: int = 0, progress: Progress = None,
    ) -> DistanceStats:
        """Statistics of the distance from these triangles to `other`, weighted by area.

        Samples are at most `spacing` apart; by default, 1/200 of this index's diagonal.
        """
        if spacing is None:
            spacing = self._diagonal() / 200 or 1.0
        inputs = self._handle, handle_of(other), _arrays.real("spacing", spacing)
        call = Call((len(self),), threads, progress)
        return DistanceStats(*call.run(_native.index_distance_stats, inputs))

    def hausdorff(
        self, other: AnyIndex, tolerance: Optional[float] = None, *,
        threads: int = 0, progress: Progress = None,
    ) -> Hausdorff:
        """The greatest distance from any point of these triangles to `other`.

        The bounds are guaranteed, and at most `tolerance` apart; by default, 1e-4 of this index's
        diagonal. For the symmetric distance, ask both ways and take the greater.
        """
        if tolerance is None:
            tolerance = self._diagonal() * 1e-4 or 1.0
        inputs = self._handle, handle_of(other), _arrays.real("tolerance", tolerance)
        call = Call((len(self),), threads, progress)
        lower, upper, point, *ids = call.run(_native.index_hausdorff, inputs)
        return Hausdorff(lower, upper, np.array(point), *ids)

    def _diagonal(self) -> float:
        return math.dist(*self.bounds) if len(self) > 0 else 0.0


def posed_call(
    poses: Optional[ArrayLike], solid: Optional[bool], threads: int, progress: Progress
) -> tuple[Any, Call]:
    matrices, shape = (None, ()) if poses is None else _arrays.poses("poses", poses)
    call = Call(shape, threads, progress)
    call.count_insides(solid)
    return matrices, call


def _pairs(offsets: Integers, partners: Integers) -> Integers:
    if len(partners) == 0:
        return np.empty((0, 2), np.int64)
    rows = np.arange(len(offsets) - 1, dtype=np.int64)
    pairs = np.repeat(np.column_stack([rows, rows]), np.diff(offsets), axis=0)
    pairs[:, 1] = partners
    return pairs
