"""Turning what callers hold into what the library reads, without a copy where possible."""

import numbers
import operator
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library


class Rows:
    """An array seen as rows of numbers. `shape` is its shape without those rows' own axis."""

    def __init__(self, array: NDArray[Any]) -> None:
        self.shape = array.shape[:-1]
        table = array.reshape(-1, array.shape[-1])
        row_bytes = table.shape[1] * table.itemsize
        if table.strides[1] != table.itemsize or table.strides[0] < row_bytes:
            table = table.copy()
        self.table = table
        self.c_array = _library.Array(
            table.ctypes.data,
            len(table),
            max(table.strides[0], row_bytes),
            _library.TYPE_CODES[table.dtype.name],
        )
        self.c_array.owner = table  # so that the pointer cannot outlive its memory

    def __len__(self) -> int:
        return len(self.table)

    def output(self, dtype: type, *row_shape: int) -> NDArray[Any]:
        """An uninitialised array with one entry of `row_shape` for each row."""
        return np.empty(self.shape + row_shape, dtype)


def _numbers(name: str, value: ArrayLike, kinds: str, description: str) -> NDArray[Any]:
    if isinstance(value, np.ma.MaskedArray) and value.mask.any():
        raise ValueError(f"{name} has masked entries; fill or remove them first")
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    if array.dtype.kind not in kinds and array.size > 0:
        raise TypeError(f"{name} must hold {description}, not {array.dtype}")
    return array


def _with_width(name: str, array: NDArray[Any], width: int) -> NDArray[Any]:
    if array.shape == (0,):
        return array.reshape(0, width)
    if array.shape[-1:] != (width,):
        raise ValueError(f"{name} must have shape (..., {width}), not {array.shape}")
    return array


def _reals(name: str, value: ArrayLike) -> NDArray[Any]:
    array = _numbers(name, value, "fiu", "real numbers")
    return array if array.dtype in (np.float32, np.float64) else array.astype(np.float64)


def points(name: str, value: ArrayLike) -> Rows:
    return Rows(_with_width(name, _reals(name, value), 3))


def boxes(name: str, value: ArrayLike) -> Rows:
    array = _reals(name, value)
    if array.shape[-2:] == (2, 3):
        array = array.reshape(array.shape[:-2] + (6,))
    return Rows(_with_width(name, array, 6))


def indices(name: str, value: ArrayLike, width: int) -> Rows:
    array = _numbers(name, value, "iu", "integers")
    if array.dtype not in (np.int32, np.uint32, np.int64, np.uint64):
        array = array.astype(np.int64)
    return Rows(_with_width(name, array, width))


class RayRows:
    """Origins with directions or end points, broadcast against each other."""

    def __init__(
        self,
        origins: ArrayLike,
        directions: Optional[ArrayLike],
        ends: Optional[ArrayLike],
        t_min: float,
        t_max: Optional[float],
    ) -> None:
        name, target = ("directions", directions) if ends is None else ("ends", ends)
        if target is None or (directions is not None and ends is not None):
            raise TypeError("give either directions or ends")
        starts = _with_width("origins", _reals("origins", origins), 3)
        targets = _with_width(name, _reals(name, target), 3)
        try:
            self.origins, self.targets = map(Rows, np.broadcast_arrays(starts, targets))
        except ValueError:
            raise ValueError(
                f"origins of shape {starts.shape} do not match {name} of shape {targets.shape}"
            ) from None
        usual_t_max = np.inf if ends is None else 1.0
        self.c_rays = _library.Rays(
            self.origins.c_array,
            self.targets.c_array,
            real("t_min", t_min),
            usual_t_max if t_max is None else real("t_max", t_max),
            _library.DIRECTIONS if ends is None else _library.END_POINTS,
        )
        self.c_rays.owner = self.origins, self.targets


def real(name: str, value: float) -> float:
    if not isinstance(np.asarray(value, dtype=object)[()], numbers.Real):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    return float(value)


def count(name: str, value: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not 0 <= number < 2**32:
        raise ValueError(f"{name} is {number}, but must be from 0 to 2**32 - 1")
    return number
