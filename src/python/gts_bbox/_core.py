"""What every kind of query needs of an index, whether it is the one asked or the other."""

import numpy as np

from . import _native
from ._results import Floats


class AnyIndex:
    _handle: object
    _count: int

    def __len__(self) -> int:
        return self._count

    @property
    def bounds(self) -> Floats:
        """The low and high corners of the box around all primitives; NaN if there are none."""
        corners = np.empty((2, 3))
        _native.index_bounds(self._handle, corners)
        return corners


def handle_of(index: AnyIndex, name: str = "other") -> object:
    if not isinstance(index, AnyIndex):
        raise TypeError(f"{name} must be an Index, not {type(index).__name__}")
    return index._handle
