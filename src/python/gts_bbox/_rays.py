"""Rays and segments against triangles."""

from __future__ import annotations

import math
from typing import Any, Literal, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._call import Call, Progress
from ._core import AnyIndex
from ._results import Flags, HitLists

Cull = Optional[Literal["back", "front"]]


class RayQueries(AnyIndex):
    def raycast_any(
        self, origins: ArrayLike, directions: Optional[ArrayLike] = None, *,
        ends: Optional[ArrayLike] = None, t_min: float = 0.0, t_max: Optional[ArrayLike] = None,
        skip: Optional[ArrayLike] = None, cull: Cull = None,
        threads: int = 0, progress: Progress = None,
    ) -> Flags:
        """Whether each ray hits anything. The arguments are those of `raycast`."""
        call, rays = ray_call(
            origins, directions, ends, t_min, t_max, skip, cull, threads, progress
        )
        is_hit: Flags = call.column(_native.index_raycast_any, (self._handle, rays), bool)
        return is_hit

    def raycast_all(
        self, origins: ArrayLike, directions: Optional[ArrayLike] = None, *,
        ends: Optional[ArrayLike] = None, t_min: float = 0.0, t_max: Optional[ArrayLike] = None,
        skip: Optional[ArrayLike] = None, cull: Cull = None,
        threads: int = 0, progress: Progress = None,
    ) -> HitLists:
        """All hits of each ray. A crossing through a shared edge or vertex counts once."""
        call, rays = ray_call(
            origins, directions, ends, t_min, t_max, skip, cull, threads, progress
        )
        return HitLists(*call.lists(_native.index_raycast_all, (self._handle, rays)))


def ray_call(
    origins: ArrayLike, directions: Optional[ArrayLike], ends: Optional[ArrayLike], t_min: float,
    t_max: Optional[ArrayLike], skip: Optional[ArrayLike], cull: Cull,
    threads: int, progress: Progress,
) -> tuple[Call, tuple[Any, ...]]:
    name, target = ("directions", directions) if ends is None else ("ends", ends)
    if target is None or (directions is not None and ends is not None):
        raise TypeError("give either directions or ends")
    starts, targets = _arrays.points("origins", origins), _arrays.points(name, target)
    if starts.shape != targets.shape:
        try:
            starts, targets = np.broadcast_arrays(starts, targets)
        except ValueError:
            raise ValueError(
                f"origins of shape {starts.shape} do not match {name} of shape {targets.shape}"
            ) from None
    call = Call(starts.shape[:-1], threads, progress, skip)
    if cull is not None:
        call.options["cull"] = _arrays.choice("cull", cull, (None, "back", "front"))
    if t_max is None:
        t_max = math.inf if ends is None else 1.0
    t_range = _arrays.real("t_min", t_min), call.limit("t_max", t_max)
    return call, (_arrays.table(starts), _arrays.table(targets), *t_range, ends is not None)
