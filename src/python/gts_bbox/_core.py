"""What every kind of query needs of an index."""

import numpy as np

from . import _native
from ._results import Floats


class Core:
    _handle: object
    _count: int

    def __len__(self) -> int:
        return self._count

    @property
    def bounds(self) -> Floats:
        """The low and high corners of the box around all primitives; NaN if there are none."""
        corners = np.empty((2, 3))
        _native.bounds(self._handle, corners)
        return corners
