"""What is near a point, or in a box."""

from __future__ import annotations

import math
from typing import Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._call import Call, Progress
from ._core import AnyIndex
from ._results import Lists, Nearest, NeighborLists


class DistanceQueries(AnyIndex):
    def nearest(
        self, points: ArrayLike, k: int, max_distance: ArrayLike = math.inf, *,
        skip: Optional[ArrayLike] = None, threads: int = 0, progress: Progress = None,
    ) -> Nearest:
        """The `k` nearest primitives within `max_distance`, in arrays of shape (..., k)."""
        rows = _arrays.points("points", points)
        call = Call(rows.shape[:-1], threads, progress, skip)
        k = _arrays.count("k", k)
        distance, ids = np.empty((*call.shape, k)), np.empty((*call.shape, k), np.int64)
        inputs = self._handle, _arrays.table(rows), k, call.limit("max_distance", max_distance)
        call.run(_native.index_nearest, inputs, distance, ids)
        return Nearest(distance, ids)

    def within(
        self, points: ArrayLike, radius: ArrayLike, *,
        skip: Optional[ArrayLike] = None, threads: int = 0, progress: Progress = None,
    ) -> NeighborLists:
        """All primitives no farther than `radius`, nearest first."""
        rows = _arrays.points("points", points)
        call = Call(rows.shape[:-1], threads, progress, skip)
        inputs = self._handle, _arrays.table(rows), call.limit("radius", radius)
        return NeighborLists(*call.lists(_native.index_within, inputs))

    def overlap(
        self, boxes: ArrayLike, *, exact: bool = False,
        skip: Optional[ArrayLike] = None, threads: int = 0, progress: Progress = None,
    ) -> Lists:
        """The primitives whose bounds meet each box; with `exact`, those that meet it themselves.

        Boxes have shape (..., 6) or (..., 2, 3), and may have infinite sides.
        """
        rows = _arrays.boxes("boxes", boxes)
        call = Call(rows.shape[:-1], threads, progress, skip)
        inputs = self._handle, _arrays.table(rows), bool(exact)
        return Lists(*call.lists(_native.index_overlap, inputs))
