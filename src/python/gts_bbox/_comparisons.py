"""One index against another, or against itself."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Callable, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._call import Call, Progress
from ._core import Core, handle_of
from ._results import Clearance, DistanceStats, Flags, Hausdorff, Integers, Penetration, Sweep

if TYPE_CHECKING:
    from ._index import Index


class Comparisons(Core):
    def collides(
        self, other: Index, poses: Optional[ArrayLike] = None, *, margin: ArrayLike = 0.0,
        solid: bool = False, threads: int = 0, progress: Progress = None,
    ) -> Flags:
        """Whether `other`, in each pose, meets or touches this, or is closer than `margin`.

        Poses are matrices of shape (..., 4, 4) or (..., 3, 4) that place `other` in this index's
        coordinates. They may scale and mirror. Without them, the two are taken as they lie. With
        `solid`, a part that is wholly inside the other counts too.
        """
        matrices, call = posed_call(poses, solid, threads, progress)
        inputs = self._handle, handle_of(other), matrices, call.limit("margin", margin)
        is_hit: Flags = call.column(_native.index_collides, inputs, bool)
        return is_hit

    def clearance(
        self, other: Index, poses: Optional[ArrayLike] = None, max_distance: ArrayLike = math.inf,
        *, tolerance: float = 0.0, solid: bool = False, threads: int = 0, progress: Progress = None,
    ) -> Clearance:
        """The least distance to `other` in each pose. Poses and `solid` are those of `collides`.

        It may stop at a pair that is within `tolerance` of the least, which ends the search
        between parallel faces, and between parts that collide.
        """
        matrices, call = posed_call(poses, solid, threads, progress)
        limits = call.limit("max_distance", max_distance), _arrays.real("tolerance", tolerance)
        inputs = self._handle, handle_of(other), matrices, *limits
        return Clearance(*contacts(call, _native.index_clearance_with_tolerance, inputs))

    def penetration(
        self, other: Index, poses: Optional[ArrayLike] = None, tolerance: float = 1e-4, *,
        threads: int = 0, progress: Progress = None,
    ) -> Penetration:
        """The depth of the clash of two solids in each pose, in bounds at most `tolerance` apart.

        The depth is the greatest sum of a point's distances to the two surfaces, over all points
        that are in both. It is 0 for parts that only touch, and no shorter move can part them.
        """
        matrices, call = posed_call(poses, False, threads, progress)
        lower, upper, point = call.outputs("ssp")
        inputs = self._handle, handle_of(other), matrices, _arrays.real("tolerance", tolerance)
        call.run(_native.index_penetration, inputs, lower, upper, point)
        return Penetration(lower[()], upper[()], point)

    def sweep(
        self, other: Index, starts: ArrayLike, ends: ArrayLike, margin: ArrayLike = 0.0,
        tolerance: float = 1e-6, *, threads: int = 0, progress: Progress = None,
    ) -> Sweep:
        """When `other` first comes within `margin`, as it moves from each start to its end.

        As t goes from 0 to 1, its origin moves in a straight line, and it turns evenly by the
        shorter way. `t` is never too late, and at `t` the two are within margin + tolerance.
        """
        call, inputs = sweep_call(other, starts, ends, margin, tolerance, threads, progress)
        return Sweep(*contacts(call, _native.index_sweep, (self._handle, *inputs)))

    def pairs(
        self, other: Index, *, pose: Optional[ArrayLike] = None, exact: bool = False,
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
        self, other: Index, spacing: Optional[float] = None, *,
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
        self, other: Index, tolerance: Optional[float] = None, *,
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
        lower, upper, point, index, other_index = call.run(_native.index_hausdorff, inputs)
        return Hausdorff(lower, upper, np.array(point), index, other_index)

    def _diagonal(self) -> float:
        return math.dist(*self.bounds) if len(self) > 0 else 0.0


def posed_call(
    poses: Optional[ArrayLike], solid: bool, threads: int, progress: Progress
) -> tuple[Any, Call]:
    matrices, shape = (None, ()) if poses is None else _arrays.poses("poses", poses)
    call = Call(shape, threads, progress)
    if solid:
        call.options["solid"] = 1
    return matrices, call


def sweep_call(
    other: Index, starts: ArrayLike, ends: ArrayLike, margin: ArrayLike, tolerance: float,
    threads: int, progress: Progress,
) -> tuple[Call, tuple[Any, ...]]:
    first, first_shape = _arrays.poses("starts", starts)
    last, last_shape = _arrays.poses("ends", ends)
    try:
        shape = np.broadcast_shapes(first_shape, last_shape)
    except ValueError:
        raise ValueError(
            f"starts of shape {first_shape} do not match ends of shape {last_shape}"
        ) from None
    call = Call(shape, threads, progress)
    first = _arrays.repeated(first, first_shape, shape)
    last = _arrays.repeated(last, last_shape, shape)
    limits = call.limit("margin", margin), _arrays.real("tolerance", tolerance)
    return call, (handle_of(other), first, last, *limits)


def contacts(
    call: Call, function: Callable[..., Any], inputs: tuple[Any, ...], more: str = ""
) -> list[Any]:
    """The fields of a `Clearance` or a `Sweep`, and then those of the outputs in `more`."""
    value, index, other_index, point, other_point, *rest = outputs = call.outputs("siipp" + more)
    call.run(function, inputs, *outputs)
    return [column[()] for column in (value, point, other_point, index, other_index, *rest)]


def _pairs(offsets: Integers, partners: Integers) -> Integers:
    if len(partners) == 0:
        return np.empty((0, 2), np.int64)
    rows = np.arange(len(offsets) - 1, dtype=np.int64)
    pairs = np.repeat(np.column_stack([rows, rows]), np.diff(offsets), axis=0)
    pairs[:, 1] = partners
    return pairs
