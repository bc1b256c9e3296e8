"""Turning what callers hold into what the library reads, without a copy where possible."""

import numbers
import operator
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]

_DOUBLE = np.dtype(np.float64)


def _advice(value: object, array: Array) -> str:
    if array.dtype.names:
        return (
            f"a structured array with the fields {', '.join(array.dtype.names)}; pass the columns"
            " you mean, as from numpy.lib.recfunctions.structured_to_unstructured"
        )
    if array.dtype != object or value is None:
        return str(array.dtype) if value is not None else "None"
    if array.ndim == 0:
        return f"a {type(value).__name__}; pass its array of them, such as .vertices or .faces"
    return "Python objects; convert them first, as with .astype(float) or .astype(int)"


def _numbers(name: str, value: ArrayLike, kinds: str, description: str) -> Array:
    if isinstance(value, np.ma.MaskedArray) and value.mask.any():
        raise ValueError(f"{name} has masked entries; fill or remove them first")
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    if array.dtype.kind not in kinds and array.size > 0:
        raise TypeError(f"{name} must hold {description}, not {_advice(value, array)}")
    return array


def reals(name: str, value: ArrayLike) -> Array:
    if type(value) is np.ndarray and value.dtype is _DOUBLE:
        return value
    array = _numbers(name, value, "fiu", "real numbers")
    return array if array.dtype in (_DOUBLE, np.float32) else array.astype(np.float64)


def integers(name: str, value: ArrayLike) -> Array:
    array = _numbers(name, value, "iu", "integers")
    is_readable = array.dtype in (np.int32, np.uint32, np.int64, np.uint64)
    return array if is_readable else array.astype(np.int64)


def with_width(name: str, array: Array, width: int) -> Array:
    if array.shape[-1:] == (width,):
        return array
    if array.shape == (0,):
        return array.reshape(0, width)
    raise ValueError(f"{name} must have shape (..., {width}), not {array.shape}")


def table(array: Array) -> Array:
    """The rows along the last axis, evenly spaced and each with its numbers adjacent."""
    if array.flags.c_contiguous:
        return array
    rows = array.reshape(-1, array.shape[-1])
    is_readable = rows.strides[1] == rows.itemsize and rows.strides[0] >= rows[:1].nbytes
    return rows if is_readable else rows.copy()


def points(name: str, value: ArrayLike) -> Array:
    return with_width(name, reals(name, value), 3)


def boxes(name: str, value: ArrayLike) -> Array:
    array = reals(name, value)
    if array.shape[-2:] == (2, 3):
        array = array.reshape(array.shape[:-2] + (6,))
    return with_width(name, array, 6)


def poses(name: str, value: ArrayLike) -> tuple[Array, Shape]:
    """A row of 12 or 16 numbers for each matrix, and the shape of the batch."""
    array = reals(name, value)
    if array.shape[-2:] not in ((4, 4), (3, 4)):
        raise ValueError(f"{name} must have shape (..., 4, 4) or (..., 3, 4), not {array.shape}")
    return table(array.reshape(-1, 4 * array.shape[-2])), array.shape[:-2]


def repeated(rows: Array, batch: Shape, shape: Shape) -> Array:
    """The rows of a batch, broadcast to a larger one."""
    width = rows.shape[-1:]
    return table(np.broadcast_to(rows.reshape(batch + width), shape + width).reshape(-1, *width))


def by_row(name: str, array: Array, shape: Shape) -> Array:
    """A column with one number for each query."""
    try:
        return table(np.broadcast_to(array, shape).reshape(-1, 1))
    except ValueError:
        raise ValueError(
            f"{name} has shape {array.shape}, which does not match queries of shape {shape}"
        ) from None


def is_real(value: object) -> bool:
    return type(value) is float or isinstance(
        value[()] if isinstance(value, np.ndarray) else value, numbers.Real
    )


def real(name: str, value: Any) -> float:
    if not is_real(value):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    return float(value)


def tolerance(value: Optional[float]) -> float:
    """The library takes 0 for its default."""
    if value is None:
        return 0.0
    if not real("tolerance", value) > 0:
        raise ValueError(f"tolerance is {value}, but must be more than 0")
    return float(value)


def paths(starts: tuple[Array, Shape], ends: tuple[Array, Shape]) -> tuple[Array, Array, Shape]:
    """The rows of two batches, broadcast to one shape."""
    try:
        shape = np.broadcast_shapes(starts[1], ends[1])
    except ValueError:
        raise ValueError(
            f"starts of shape {starts[1]} do not match ends of shape {ends[1]}"
        ) from None
    return repeated(*starts, shape), repeated(*ends, shape), shape


def pairs(value: ArrayLike) -> Array:
    return with_width("pairs", integers("pairs", value), 2)


def count(name: str, value: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not 0 <= number < 2**32:
        raise ValueError(f"{name} is {number}, but must be from 0 to 2**32 - 1")
    return number


def choice(name: str, value: object, choices: tuple[object, ...]) -> int:
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise ValueError(f"{name} is {value!r}, but must be one of {choices}")
    return choices.index(value)
