"""The `Index` class: building, refitting and pickling. Its queries are in its bases."""

from __future__ import annotations

import os
from typing import Any, Callable, Literal, Optional, Union

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native, _pickling
from ._arrays import Array
from ._call import Call, Progress
from ._comparisons import Comparisons
from ._curves import CurveQueries
from ._distances import DistanceQueries
from ._rays import RayQueries
from ._results import Clearance, Closest, Floats, Hit, Integers, Sweep
from ._searched import Searched
from ._solid import RULES, SolidQueries

Rule = Literal["auto", "nonzero", "parity", "filled"]
Path = Union[str, bytes, "os.PathLike[Any]"]
_KINDS = ("points", "segments", "triangles", "boxes")
_CORNERS = {"triangles": 3, "segments": 2}
_OWN_ATTRIBUTES = ("_handle", "_count", "_kind", "_rows", "_memory")


class Index(
    Searched[Closest, Hit, Clearance, Sweep],
    DistanceQueries, SolidQueries, RayQueries, Comparisons, CurveQueries,
):
    """A search structure over a copy of some triangles, segments, points or boxes.

    Make one with a `from_` method, or `open` a saved one. It can be pickled, and queried from many
    threads at once.

    Queries take points of shape (..., 3) as any array-like of real numbers, and give results of
    shape (...). A point that holds NaN or infinity gets NaN, -1 or False, and spoils no other.
    Bad arguments raise ValueError or TypeError. Every call releases the GIL and can be stopped with
    Ctrl-C. These arguments recur:

    - `max_distance`, `radius`, `t_max`, `margin`: a number; or where the call has a batch of
      points, rays or poses, an array with one for each.
    - `skip`: for each query, the id of a primitive to ignore, or -1. With one more axis, it holds
      several for each.
    - `threads`: the most to use. 0 means all allowed cores.
    - `progress`: called on the calling thread with the number of rows done since its last call, as
      `tqdm.update` expects. Where a call has no batch, the rows are this index's primitives.
    """

    _QUERIES = {
        "closest": (_native.index_closest, Closest),
        "signed_distance": (_native.index_signed_distance, Closest),
        "contains": (_native.index_contains, bool),
        "raycast": (_native.index_raycast_with_normals, Hit),
        "collides": (_native.index_collides, bool),
        "clearance": (_native.index_clearance_with_tolerance, Clearance),
        "sweep": (_native.index_sweep, Sweep),
        "sweep_deeper_than": (_native.index_sweep_deeper_than, Sweep),
    }

    def __init__(self) -> None:
        raise TypeError("use Index.from_triangles, from_segments, from_points or from_boxes")

    @classmethod
    def from_triangles(
        cls, vertices: ArrayLike, faces: Optional[ArrayLike] = None, *, rule: Rule = "auto",
        weld: float = 0.0, threads: int = 0, progress: Progress = None,
    ) -> Index:
        """Index `faces`, rows of three vertex numbers. Without them, three vertices make one.

        Vertices that are no farther apart than `weld` become the first of them, for good. `rule`
        says what is inside: "auto" is the union of the shells less their cavities, with damage
        made good; "nonzero" is where the faces as given wind around a point at all; "parity" is
        behind an odd number of faces; and "filled" is all that any shell encloses.
        """
        _arrays.choice("rule", rule, ("auto", "nonzero", "parity", "filled"))
        return cls.__new__(cls)._build("triangles", vertices, faces, threads, progress, weld, rule)

    @classmethod
    def from_segments(
        cls, vertices: ArrayLike, edges: Optional[ArrayLike] = None, *,
        threads: int = 0, progress: Progress = None,
    ) -> Index:
        """Index `edges`, rows of two vertex numbers. Without them, two vertices make one."""
        return cls.__new__(cls)._build("segments", vertices, edges, threads, progress)

    @classmethod
    def from_points(
        cls, points: ArrayLike, *, threads: int = 0, progress: Progress = None
    ) -> Index:
        """Index a point cloud."""
        return cls.__new__(cls)._build("points", points, None, threads, progress)

    @classmethod
    def from_boxes(cls, boxes: ArrayLike, *, threads: int = 0, progress: Progress = None) -> Index:
        """Index solid boxes of shape (..., 6) or (..., 2, 3): a low corner, then a high one."""
        return cls.__new__(cls)._build("boxes", boxes, None, threads, progress)

    @classmethod
    def open(
        cls, path: Path, *, mmap: bool = False, threads: int = 0, progress: Progress = None
    ) -> Index:
        """Read a saved index. A file that is damaged, or no index at all, is a ValueError.

        With `mmap`, processes share the file's pages. Nothing may then write to the file while it
        is open, but `save` may replace it. The progress counts to 1.
        """
        read = _native.index_open_mapped if mmap else _native.index_open
        handle = Call((), threads, progress).run(read, (_encoded(path),))
        return cls.__new__(cls)._adopt(handle)

    @classmethod
    def open_memory(cls, data: Any, *, threads: int = 0, progress: Progress = None) -> Index:
        """As `open`, for a buffer with the bytes of a saved index, which must not change."""
        return cls.__new__(cls)._read(memoryview(data), Call((), threads, progress))

    def save(self, path: Path, *, threads: int = 0, progress: Progress = None) -> None:
        """Write the index, with what is worked out of its solid. It replaces `path` atomically."""
        call = Call((len(self),), threads, progress)
        call.run(_native.index_save, (self._handle, _encoded(path)))

    def refit(self, coordinates: ArrayLike, *, threads: int = 0, progress: Progress = None) -> None:
        """Move the vertices, points or boxes, several times faster than building anew.

        A failure changes nothing. It is a RuntimeError to refit while a query runs, and a
        ValueError while a scene uses the index.
        """
        rows = _arrays.table(_checked(self._kind, coordinates))
        Call((len(self),), threads, progress).run(_native.index_refit, (self._handle, rows))

    def __repr__(self) -> str:
        return f"<gts_bbox.Index of {len(self)} {self._kind}>"

    @property
    def kind(self) -> str:
        """One of "points", "segments", "triangles" or "boxes"."""
        return self._kind

    @property
    def vertices(self) -> Floats:
        """A read-only copy of the vertices, points or boxes, as last built or refitted from."""
        return self._copy(_native.index_vertices, (self._rows, 6 if self._kind == "boxes" else 3))

    @property
    def faces(self) -> Optional[Integers]:
        """A read-only copy of the faces or edges as given; None for points and boxes."""
        if self._kind not in _CORNERS:
            return None
        return self._copy(_native.index_faces, (len(self), _CORNERS[self._kind]), np.int64)

    @property
    def nbytes(self) -> int:
        """The memory that it holds, or maps."""
        return self._facts()[1]

    def __getstate__(self) -> dict[str, Any]:
        state = {"version": 3, "saved": _native.index_geometry(self._handle)}
        return {**state, **_pickling.attributes_of(self, _OWN_ATTRIBUTES)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _pickling.check_format("Index", state, (1, 2, 3))
        if state["version"] == 3:
            self._read(memoryview(state["saved"]), Call((), 0, None))
            del self._memory  # which had no tree to use
        else:
            first = state.get("welded_coordinates", state["coordinates"])
            self._build(state["kind"], first, state["elements"], 0, None, state.get("weld", 0.0))
            if first is not state["coordinates"]:
                self.refit(state["coordinates"])
        _pickling.restore_attributes(self, state)

    def _build(
        self, kind: str, coordinates: ArrayLike, elements: Optional[ArrayLike], threads: int,
        progress: Progress, weld: float = 0.0, rule: str = "auto",
    ) -> Index:
        given = _checked(kind, coordinates)
        name, corners = "faces" if kind == "triangles" else "edges", _CORNERS.get(kind)
        count = given.size // given.shape[-1] // (corners or 1)
        numbers = None
        if corners and elements is not None:
            numbers = _arrays.with_width(name, _arrays.integers(name, elements), corners)
            numbers, count = _arrays.table(numbers), numbers.size // corners
        elif corners and given.ndim > 2 and given.shape[-2] != corners:
            raise ValueError(
                f"without {name}, vertices must have shape (n, 3) or (..., {corners}, 3), "
                f"not {given.shape}"
            )
        call = Call((count,), threads, progress)
        call.options["weld"] = _arrays.real("weld", weld)
        inputs = (_arrays.table(given), numbers) if corners else (_arrays.table(given),)
        if kind != "triangles":
            return self._adopt(call.run(getattr(_native, "index_new_" + kind), inputs))
        build = _native.index_new_triangles_with_rule
        return self._adopt(call.run(build, (*inputs, RULES.index(rule))))

    def _read(self, memory: memoryview, call: Call) -> Index:
        self._memory = memory
        return self._adopt(call.run(_native.index_open_memory, (memory, memory.nbytes)))

    def _adopt(self, handle: object) -> Index:
        self._handle = handle
        kind, rows = np.empty((), np.int32), np.empty((), np.uintp)
        _native.index_describe(handle, kind, rows)
        self._kind, self._rows, self._count = _KINDS[int(kind)], int(rows), self._facts()[0]
        return self

    def _facts(self) -> list[int]:
        facts = np.empty(3, np.uint64)
        _native.index_facts(self._handle, facts)
        return [int(fact) for fact in facts]

    def _copy(self, fill: Callable[..., Any], shape: _arrays.Shape, dtype: type = float) -> Array:
        values: Array = np.zeros(shape, dtype)
        fill(self._handle, values)
        values.flags.writeable = False
        return values


def _checked(kind: str, coordinates: ArrayLike) -> Array:
    if kind == "boxes":
        return _arrays.boxes("boxes", coordinates)
    return _arrays.points("points" if kind == "points" else "vertices", coordinates)


def _encoded(path: Path) -> bytes:
    name = os.fsencode(path)
    if 0 in name:
        raise ValueError("path has a null byte")
    return name + b"\0"


# Pickles name the class by its public path, so that private modules are free to move.
Index.__module__ = "gts_bbox"
