"""The `Index` class: building, refitting and pickling. Its queries are in its bases."""

from __future__ import annotations

import threading
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import Array
from ._call import Call
from ._comparisons import Comparisons
from ._distances import DistanceQueries
from ._rays import RayQueries
from ._solid import SolidQueries

_CORNERS = {"triangles": 3, "segments": 2}


class Index(DistanceQueries, SolidQueries, RayQueries, Comparisons):
    """A search structure over a copy of some triangles, segments, points or boxes.

    Make one with a `from_` method. It can be pickled, and queried from many threads at once.

    Queries take points of shape (..., 3) as any array-like of real numbers, and give results of
    shape (...). A point that holds NaN or infinity gets NaN, -1 or False, and spoils no other.
    Bad arguments raise ValueError or TypeError. Every call releases the GIL and can be stopped with
    Ctrl-C. These arguments recur:

    max_distance, radius, t_max, margin: a number, or an array with one for each query.
    skip: for each query, the index of a primitive to ignore, or -1.
    threads: the most to use. 0 means all allowed cores.
    progress: called on the calling thread with the number of rows done since its last call, as
        `tqdm.update` expects. Between two meshes without poses, the rows are this index's
        primitives.
    """

    def __init__(self) -> None:
        raise TypeError("use Index.from_triangles, from_segments, from_points or from_boxes")

    @classmethod
    def from_triangles(
        cls, vertices: ArrayLike, faces: Optional[ArrayLike] = None, *,
        weld: float = 0.0, threads: int = 0,
    ) -> Index:
        """Index `faces`, rows of three vertex numbers. Without them, three vertices make one.

        Vertices that are no farther apart than `weld` become the first of them, for good.
        """
        return cls.__new__(cls)._build("triangles", vertices, faces, threads, weld)

    @classmethod
    def from_segments(
        cls, vertices: ArrayLike, edges: Optional[ArrayLike] = None, *, threads: int = 0
    ) -> Index:
        """Index `edges`, rows of two vertex numbers. Without them, two vertices make one."""
        return cls.__new__(cls)._build("segments", vertices, edges, threads)

    @classmethod
    def from_points(cls, points: ArrayLike, *, threads: int = 0) -> Index:
        """Index a point cloud."""
        return cls.__new__(cls)._build("points", points, None, threads)

    @classmethod
    def from_boxes(cls, boxes: ArrayLike, *, threads: int = 0) -> Index:
        """Index solid boxes of shape (..., 6) or (..., 2, 3): a low corner, then a high one."""
        return cls.__new__(cls)._build("boxes", boxes, None, threads)

    def refit(self, coordinates: ArrayLike, *, threads: int = 0) -> None:
        """Move the vertices, points or boxes, several times faster than building anew.

        A failure changes nothing. It is a RuntimeError to refit while a query runs.
        """
        rows = _own_rows(self._checked(coordinates))
        with self._refitting:
            Call((), threads, None).run(_native.refit, (self._handle, rows))

    def __repr__(self) -> str:
        return f"<gts_bbox.Index of {len(self)} {self._kind}>"

    @property
    def nbytes(self) -> int:
        """The memory held, with the copy of the input that is kept for pickling."""
        kept = {id(a): a.nbytes for a in self.__getstate__().values() if isinstance(a, np.ndarray)}
        return self._sizes()[1] + sum(kept.values())

    def __getstate__(self) -> dict[str, Any]:
        coordinates = _native.coordinates(self._handle)
        state = {"kind": self._kind, "coordinates": coordinates, "elements": self._elements}
        # Format 1 serves where it can, so that earlier releases can read it.
        return {"version": 2 if self._welding else 1, **state, **self._welding}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] not in (1, 2):
            raise ValueError(
                f"this Index was pickled in format {state['version']}; upgrade gts_bbox to load it"
            )
        first = state.get("welded_coordinates", state["coordinates"])
        self._build(state["kind"], first, state["elements"], 0, state.get("weld", 0.0))
        if first is not state["coordinates"]:
            self.refit(state["coordinates"])

    def _checked(self, coordinates: ArrayLike) -> Array:
        if self._kind == "boxes":
            return _arrays.boxes("boxes", coordinates)
        return _arrays.points("points" if self._kind == "points" else "vertices", coordinates)

    def _build(
        self, kind: str, coordinates: ArrayLike, elements: Optional[ArrayLike], threads: int,
        weld: float = 0.0,
    ) -> Index:
        self._kind = kind
        self._refitting = threading.RLock()
        given = self._checked(coordinates)
        rows = _own_rows(given)
        self._elements: Optional[Array] = None
        name, corners = "faces" if kind == "triangles" else "edges", _CORNERS.get(kind)
        if corners and elements is not None:
            numbers = _arrays.integers(name, elements)
            self._elements = _own_rows(_arrays.with_width(name, numbers, corners))
        elif corners and given.ndim > 2 and given.shape[-2] != corners:
            raise ValueError(
                f"without {name}, vertices must have shape (n, 3) or (..., {corners}, 3), "
                f"not {given.shape}"
            )

        call = Call((), threads, None)
        call.options["weld"] = weld = _arrays.real("weld", weld)
        self._welding = {"weld": weld, "welded_coordinates": rows} if weld > 0 else {}
        inputs = (rows, self._elements) if corners else (rows,)
        self._handle = call.run(getattr(_native, "new_" + kind), inputs, rows)
        self._count = self._sizes()[0]
        return self

    def _sizes(self) -> list[int]:
        sizes = np.empty(2, np.uint64)
        _native.sizes(self._handle, sizes)
        return [int(size) for size in sizes]


def _own_rows(array: Array) -> Array:
    return np.array(array, order="C").reshape(-1, array.shape[-1])


# Pickles name the class by its public path, so that private modules are free to move.
Index.__module__ = "gts_bbox"
