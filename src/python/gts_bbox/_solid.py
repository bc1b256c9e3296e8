"""Inside and outside, at points and on grids."""

from __future__ import annotations

import math
from typing import Any, Literal, Optional

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arrays, _native
from ._call import Call, Progress
from ._core import AnyIndex
from ._results import Flags, Floats, Measures, Report

Sign = Literal["solid", "normal"]

_SIGNS = ("solid", "normal")
RULES = ("closed", "nesting", "parity", "winding", "auto", "nonzero", "filled")
_TYPE_CODES = {np.dtype(np.float64): 1, np.dtype(np.float32): 2}


class SolidQueries(AnyIndex):
    @property
    def is_closed(self) -> bool:
        """Whether the triangles leave no hole: the report has no boundary edges."""
        return self.inspect().boundary_edges == 0

    def inspect(self, *, threads: int = 0, progress: Progress = None) -> Report:
        """What was found in working out the solid, and which rule defines its inside."""
        call = Call((len(self),), threads, progress)
        rule, is_exact, *rest = call.run(_native.index_inspect, (self._handle,))
        return Report(RULES[rule], bool(is_exact), *rest)

    def measure(self, *, threads: int = 0, progress: Progress = None) -> Measures:
        """The volume, area and centroid of the solid. With holes they are a judgement."""
        volume, area, centroid = outputs = np.empty(()), np.empty(()), np.empty(3)
        Call((len(self),), threads, progress).run(_native.index_measure, (self._handle,), *outputs)
        return Measures(float(volume), float(area), centroid)

    def signed_distance(
        self, points: ArrayLike, max_distance: ArrayLike = math.inf, *, sign: Sign = "solid",
        threads: int = 0, progress: Progress = None,
    ) -> Floats:
        """The distance to the surface, negative inside; inf or -inf beyond `max_distance`.

        Buried faces are no part of the surface. With `sign="normal"` all faces count, and it is
        negative behind the nearest face, edge or corner instead.
        """
        rows = _arrays.points("points", points)
        call = Call(rows.shape[:-1], threads, progress)
        call.options["sign"] = _arrays.choice("sign", sign, _SIGNS)
        inputs = self._handle, _arrays.table(rows), call.limit("max_distance", max_distance)
        distance: Floats = call.column(_native.index_signed_distance, inputs, float)
        return distance

    def winding_number(
        self, points: ArrayLike, *, threads: int = 0, progress: Progress = None
    ) -> Floats:
        """The generalised winding number of the triangles as given: 1 inside an outward mesh.

        It is good to 1e-9 with up to 1,024 open edges, and otherwise typically to 0.003.
        """
        rows = _arrays.points("points", points)
        call = Call(rows.shape[:-1], threads, progress)
        inputs = self._handle, _arrays.table(rows)
        winding: Floats = call.column(_native.index_winding_number, inputs, float)
        return winding

    def contains_grid(
        self, origin: ArrayLike, spacing: ArrayLike, shape: ArrayLike, *, first: ArrayLike = 0,
        out: Optional[Flags] = None, threads: int = 0, progress: Progress = None,
    ) -> Flags:
        """`contains` on a grid. Cell [i, j, k] lies at origin + (first + (i, j, k)) * spacing.

        A spacing may be negative. Each of the four is one number or three.
        Give `first` for a block of a larger grid, and
        `out` to fill an array of your own.
        """
        grid = _grid(origin, spacing, shape, first)
        inside = _cells(out, grid[2], np.dtype(bool))
        call = Call(grid[2], threads, progress)
        call.run(_native.index_contains_grid, (self._handle, grid), inside)
        return inside

    def overlap_grid(
        self, origin: ArrayLike, spacing: ArrayLike, shape: ArrayLike, *, first: ArrayLike = 0,
        out: Optional[Flags] = None, threads: int = 0, progress: Progress = None,
    ) -> Flags:
        """The cells of the grid of `contains_grid` that meet a primitive, of any kind.

        A cell is the closed box of size `spacing` around its point.
        """
        grid = _grid(origin, spacing, shape, first)
        marks = _cells(out, grid[2], np.dtype(bool))
        call = Call(grid[2], threads, progress)
        call.run(_native.index_overlap_grid, (self._handle, grid), marks)
        return marks

    def signed_distance_grid(
        self, origin: ArrayLike, spacing: ArrayLike, shape: ArrayLike,
        max_distance: float = math.inf, *, sign: Sign = "solid", first: ArrayLike = 0,
        dtype: Optional[DTypeLike] = None, out: Optional[NDArray[np.floating[Any]]] = None,
        threads: int = 0, progress: Progress = None,
    ) -> NDArray[np.floating[Any]]:
        """`signed_distance` on the grid of `contains_grid`, in float64 or float32."""
        grid = _grid(origin, spacing, shape, first)
        real = np.dtype(getattr(out, "dtype", float) if dtype is None else dtype)
        if real not in _TYPE_CODES:
            raise TypeError(f"distances come in float64 or float32, not {real}")
        distance = _cells(out, grid[2], real)
        call = Call(grid[2], threads, progress)
        call.options["sign"] = _arrays.choice("sign", sign, _SIGNS)
        inputs = self._handle, grid, _arrays.real("max_distance", max_distance), _TYPE_CODES[real]
        call.run(_native.index_signed_distance_grid, inputs, distance)
        return distance


def _three(name: str, array: NDArray[Any]) -> tuple[Any, ...]:
    if array.shape not in ((), (3,)):
        raise ValueError(f"{name} must be one number or three, not of shape {array.shape}")
    return tuple(np.broadcast_to(array, 3).tolist())


def _grid(
    origin: ArrayLike, spacing: ArrayLike, shape: ArrayLike, first: ArrayLike
) -> tuple[tuple[Any, ...], ...]:
    lengths = _three("shape", _arrays.integers("shape", shape))
    return (
        _three("origin", _arrays.reals("origin", origin)),
        _three("spacing", _arrays.reals("spacing", spacing)),
        tuple(_arrays.count("shape", length) for length in lengths),
        _three("first", _arrays.integers("first", first)),
    )


def _cells(out: Optional[NDArray[Any]], shape: _arrays.Shape, dtype: np.dtype[Any]) -> NDArray[Any]:
    if out is None:
        return np.empty(shape, dtype)
    if not (isinstance(out, np.ndarray) and (out.shape, out.dtype) == (shape, dtype)):
        raise ValueError(f"out must be an array of shape {shape} and type {dtype}")
    if not out.flags.carray:
        raise ValueError("out must be writeable, aligned and contiguous in C order")
    return out
