"""The lines along which a mesh meets planes, or another mesh."""

from __future__ import annotations

from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._call import Call, Progress
from ._core import AnyIndex, handle_of
from ._results import Curves


class CurveQueries(AnyIndex):
    def section(
        self, normal: ArrayLike, offsets: ArrayLike, *, threads: int = 0, progress: Progress = None
    ) -> Curves:
        """The curves on the planes dot(normal, p) = offset, in order of plane.

        A plane acts as if it lay just beyond its offset. Seen from where the normal points, outer
        loops turn anticlockwise, and holes clockwise.
        """
        direction = np.array(_arrays.reals("normal", normal), float)
        if direction.shape != (3,):
            raise ValueError(f"normal must have shape (3,), not {direction.shape}")
        levels = _arrays.table(_arrays.reals("offsets", offsets).reshape(-1, 1))
        call = Call((len(levels),), threads, progress)
        return _curves(call.run(_native.index_section, (self._handle, direction, levels)))

    def intersection(
        self, other: AnyIndex, pose: Optional[ArrayLike] = None, *,
        threads: int = 0, progress: Progress = None,
    ) -> Curves:
        """The curves along which `other` crosses this, in this index's coordinates."""
        matrix = None if pose is None else _arrays.poses("pose", pose)[0]
        inputs = self._handle, handle_of(other), matrix
        call = Call((len(self),), threads, progress)
        return _curves(call.run(_native.index_intersection, inputs))


def _curves(columns: tuple[Any, ...]) -> Curves:
    dtypes: list[Any] = [np.int64, (float, 3), bool, np.int64, np.int64, np.int64]
    fields: list[Any] = [
        None if column is None else np.frombuffer(column, dtype)
        for column, dtype in zip(columns, dtypes)
    ]
    return Curves(*fields)
