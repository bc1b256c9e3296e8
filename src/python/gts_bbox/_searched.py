"""The queries that an index and a scene share."""

from __future__ import annotations

import math
from typing import Any, Callable, ClassVar, Generic, Optional, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._call import Call, Progress
from ._comparisons import posed_call
from ._core import AnyIndex, handle_of
from ._rays import Cull, ray_call
from ._results import Clearance, Closest, Flags, Hit, Sweep

ClosestT = TypeVar("ClosestT", bound=Closest)
HitT = TypeVar("HitT", bound=Hit)
ClearanceT = TypeVar("ClearanceT", bound=Clearance)
SweepT = TypeVar("SweepT", bound=Sweep)


class Searched(Generic[ClosestT, HitT, ClearanceT, SweepT]):
    _handle: object
    _QUERIES: ClassVar[dict[str, tuple[Callable[..., Any], type]]]
    """For each query, its function and the type of its result."""

    def closest(
        self, points: ArrayLike, max_distance: ArrayLike = math.inf, *, signed: bool = False,
        skip: Optional[ArrayLike] = None, threads: int = 0, progress: Progress = None,
    ) -> ClosestT:
        """The nearest primitive within `max_distance`. Ties go to the lowest id.

        With `signed`, which only an index takes, the distance is that of `signed_distance`.
        """
        query = "signed_distance" if signed else "closest"
        if query not in self._QUERIES:
            raise ValueError("only an Index gives signed distances")
        rows = _arrays.points("points", points)
        call = Call(rows.shape[:-1], threads, progress, skip)
        limit = call.limit("max_distance", max_distance)
        near: ClosestT = self._ask(query, call, _arrays.table(rows), limit)
        return near

    def contains(self, points: ArrayLike, *, threads: int = 0, progress: Progress = None) -> Flags:
        """Whether each point is inside a solid or on a triangle.

        Flipped and doubled faces and cracks of rounding size are made good first. The answer is
        then exact for a closed mesh. With holes, the winding number decides.
        """
        rows = _arrays.points("points", points)
        call = Call(rows.shape[:-1], threads, progress)
        inside: Flags = self._ask("contains", call, _arrays.table(rows))
        return inside

    def raycast(
        self, origins: ArrayLike, directions: Optional[ArrayLike] = None, *,
        ends: Optional[ArrayLike] = None, t_min: float = 0.0, t_max: Optional[ArrayLike] = None,
        skip: Optional[ArrayLike] = None, cull: Cull = None,
        threads: int = 0, progress: Progress = None,
    ) -> HitT:
        """The first triangle that each ray hits, at origin + t * direction.

        Origins and directions broadcast. Give `ends` instead of directions for segments. Hits have
        t_min <= t <= t_max, which is inf for rays and 1 for segments unless given. `cull` names the
        side of the triangles that rays pass through.
        """
        call, rays = ray_call(
            origins, directions, ends, t_min, t_max, skip, cull, threads, progress
        )
        hit: HitT = self._ask("raycast", call, rays)
        return hit

    def collides(
        self, other: AnyIndex, poses: Optional[ArrayLike] = None, *, margin: ArrayLike = 0.0,
        solid: Optional[bool] = None, threads: int = 0, progress: Progress = None,
    ) -> Flags:
        """Whether `other`, in each pose, meets or touches this, or is within `margin` of it.

        Poses are matrices of shape (..., 4, 4) or (..., 3, 4) that place `other` in these
        coordinates. They may scale and mirror. Without them, it is taken as it lies.

        A part within the other counts too, unless the outer one faces inward, as a room does.
        `solid=True` counts every inside, and `solid=False` compares the surfaces alone.
        """
        matrices, call = posed_call(poses, solid, threads, progress)
        limit = call.limit("margin", margin)
        is_hit: Flags = self._ask("collides", call, handle_of(other), matrices, limit)
        return is_hit

    def clearance(
        self, other: AnyIndex, poses: Optional[ArrayLike] = None,
        max_distance: ArrayLike = math.inf, *, tolerance: float = 0.0, solid: Optional[bool] = None,
        threads: int = 0, progress: Progress = None,
    ) -> ClearanceT:
        """The least distance to `other` in each pose. Poses and `solid` are those of `collides`.

        It may stop at a pair that is within `tolerance` of the least, which ends the search
        between parallel faces, and between parts that collide.
        """
        matrices, call = posed_call(poses, solid, threads, progress)
        limits = call.limit("max_distance", max_distance), _arrays.real("tolerance", tolerance)
        gap: ClearanceT = self._ask("clearance", call, handle_of(other), matrices, *limits)
        return gap

    def sweep(
        self, other: AnyIndex, starts: ArrayLike, ends: ArrayLike, margin: ArrayLike = 0.0,
        tolerance: Optional[float] = None, *, deeper_than: Optional[ArrayLike] = None,
        solid: Optional[bool] = None, threads: int = 0, progress: Progress = None,
    ) -> SweepT:
        """When `other` first comes within `margin`, as it moves from each start to its end.

        As t goes from 0 to 1, its origin moves in a straight line, and it turns evenly by the
        shorter way. `t` is never too late, and at `t` the two are within margin + tolerance.
        The default tolerance is 1e-6 of the narrower part's width. With `deeper_than`, it is the
        first moment at which `Scene.clashes` would list the pair, so a resting part may slide.
        """
        *paths, shape = _arrays.paths(_arrays.poses("starts", starts), _arrays.poses("ends", ends))
        call = Call(shape, threads, progress)
        call.count_insides(solid)
        if deeper_than is None:
            query, length = "sweep", call.limit("margin", margin)
        elif np.any(margin):
            raise ValueError("give either a margin or deeper_than")
        else:
            query, length = "sweep_deeper_than", call.limit("deeper_than", deeper_than)
        limits = length, _arrays.tolerance(tolerance)
        contact: SweepT = self._ask(query, call, handle_of(other), *paths, *limits)
        return contact

    def _ask(self, query: str, call: Call, *inputs: Any) -> Any:
        function, result = self._QUERIES[query]
        if result is bool:
            return call.column(function, (self._handle, *inputs), bool)
        return call.result(function, (self._handle, *inputs), result)
