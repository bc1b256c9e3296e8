"""One call of a query: its options, its progress and its outputs."""

import math
from typing import Any, Callable, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Array, Shape

Progress = Optional[Callable[[int], object]]
_FIELD_TYPES: dict[str, Any] = {
    **dict.fromkeys(("distance", "t", "lower", "upper"), np.dtype(float)),
    **dict.fromkeys(("id", "other_id", "part", "link", "other_link"), np.dtype(np.int64)),
    **dict.fromkeys(("point", "other_point", "barycentric"), np.dtype((float, 3))),
    **dict.fromkeys(("normal", "shift"), np.dtype((float, 3))),
}


class Call:
    """`shape` is that of the batch. `options` holds the fields of GtsBBOptions that are set."""

    __slots__ = ("shape", "options", "_progress", "_reported")

    def __init__(
        self, shape: Shape, threads: int, progress: Progress, skip: Optional[ArrayLike] = None
    ) -> None:
        self.shape = shape
        self.options: dict[str, Any] = {}
        self._progress = progress
        self._reported = 0
        if type(threads) is not int or threads != 0:
            self.options["threads"] = _arrays.count("threads", threads)
        if progress is not None and not callable(progress):
            raise TypeError(f"progress must be callable, not {type(progress).__name__}")
        if skip is not None:
            ids = _arrays.integers("skip", skip)
            several = ids.shape[-1:] if ids.ndim > len(shape) else ()
            if several != (0,):
                self.options["skip"] = _arrays.by_row("skip", ids, shape + several)

    def limit(self, name: str, value: Any) -> float:
        """The limit for the whole batch. An array becomes one for each row."""
        if _arrays.is_real(value):
            return float(value)
        if np.ndim(value) == 0:
            return _arrays.real(name, value)
        self.options["limits"] = _arrays.by_row(name, _arrays.reals(name, value), self.shape)
        return math.inf

    def count_insides(self, solid: Optional[bool]) -> None:
        if solid is not None:
            self.options["solid"] = 1 if solid else -1

    def run(self, function: Callable[..., Any], inputs: tuple[Any, ...], *outputs: Any) -> Any:
        if self._progress is None:
            return function(*inputs, self.options, *outputs)
        result = function(*inputs, {**self.options, "progress": self._report}, *outputs)
        if self._reported < math.prod(self.shape):
            self._report(1)
        return result

    def column(self, function: Callable[..., Any], inputs: tuple[Any, ...], dtype: type) -> Any:
        """For a query with one value for each row."""
        values: Array = np.empty(self.shape, dtype)
        self.run(function, inputs, values)
        return values[()]

    def result(self, function: Callable[..., Any], inputs: tuple[Any, ...], kind: Any) -> Any:
        """For a query that fills the fields of a result, in the order of its `_OUTPUTS`."""
        columns = {name: np.empty(self.shape, _FIELD_TYPES[name]) for name in kind._OUTPUTS}
        self.run(function, inputs, *columns.values())
        if not self.shape:
            columns = {name: column[()] for name, column in columns.items()}
        return kind(**columns)

    def lists(self, function: Callable[..., Any], inputs: tuple[Any, ...]) -> list[Any]:
        """The offsets, ids and counts; and the values and facings, if there are any."""
        offsets, ids, *others = self.columns(function, inputs)
        return [offsets, ids, (offsets[1:] - offsets[:-1]).reshape(self.shape)[()], *others]

    def columns(self, function: Callable[..., Any], inputs: tuple[Any, ...]) -> list[Array]:
        """Those of a list. They are the library's own memory."""
        typed = zip(self.run(function, inputs), (np.int64, np.int64, np.float64, np.int8))
        return [np.frombuffer(column, dtype) for column, dtype in typed if column is not None]

    def _report(self, fraction: float) -> None:
        """A step of 0 gives the function its chance to cancel a long row."""
        step = max(int(fraction * math.prod(self.shape)) - self._reported, 0)
        self._reported += step
        if self._progress is not None and (step > 0 or fraction < 1):
            self._progress(step)
