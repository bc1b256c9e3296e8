"""The `Scene` class."""

from __future__ import annotations

import itertools
import operator
import os
import threading
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native, _pickling
from ._arrays import Array
from ._call import Call, Progress
from ._core import handle_of
from ._index import Index
from ._results import (
    Floats, Integers, Penetration, SceneClearance, SceneClosest, SceneHit, SceneSweep, Separation,
)
from ._searched import Searched

_PART = np.dtype([("id", np.int64), ("key", np.uint64), ("pose", float, (3, 4))])


class Scene(Searched[SceneClosest, SceneHit, SceneClearance, SceneSweep]):
    """Many parts, each of which is an `Index` in a pose.

    Parts share their index, which cannot be refitted while they do. Every result is that of trying
    each part on its moved vertices, and ties go to the lowest part. Queries are those of an
    index, but they refuse `skip`, and their results name the part. Many threads may query at once;
    it is a RuntimeError to edit meanwhile. A failed edit changes nothing. A scene can be pickled.
    """

    _QUERIES = {
        "closest": (_native.scene_closest, SceneClosest),
        "contains": (_native.scene_contains, bool),
        "raycast": (_native.scene_raycast_with_normals, SceneHit),
        "collides": (_native.scene_collides, bool),
        "clearance": (_native.scene_clearance, SceneClearance),
        "sweep": (_native.scene_sweep, SceneSweep),
        "sweep_deeper_than": (_native.scene_sweep_deeper_than, SceneSweep),
    }

    def __init__(self) -> None:
        self._handle = _native.scene_new()
        # By their keys, for pickling and for the memory that they keep alive. It has each index
        # from before its first part is added until after its last is removed.
        self._indexes: dict[int, Index] = {}
        self._removals = 0  # since `_indexes` was last cleared of idle ones
        self._locks: dict[int, threading.RLock] = {}

    def __len__(self) -> int:
        return self._facts()[0]

    def __repr__(self) -> str:
        return f"<gts_bbox.Scene of {len(self)} parts>"

    @property
    def nbytes(self) -> int:
        """The memory that it holds beyond its indexes."""
        return self._facts()[1]

    @property
    def parts(self) -> Integers:
        """The ids of all parts, in rising order."""
        return np.sort(self._parts()["id"])

    def index(self, part: int) -> Index:
        """The index that the part was added with."""
        key = np.empty((), np.uint64)
        with self._lock():
            _native.scene_key(self._handle, operator.index(part), key)
            return self._indexes[int(key)]

    def poses(self, parts: Optional[ArrayLike] = None) -> Floats:
        """The 4 by 4 matrix of each of these parts; by default, of all."""
        ids = self.parts if parts is None else _arrays.integers("parts", parts)
        matrices = np.empty((*ids.shape, 4, 4))
        _native.scene_poses(self._handle, _column(ids), matrices)
        return matrices

    def add(self, index: Index, poses: Optional[ArrayLike] = None) -> Any:
        """Add a part for each pose, or one as it lies, and give their ids.

        Ids count from 0, and are never used again. A single pose gives an int.
        """
        handle = handle_of(index, "index")
        matrices, shape = (None, ()) if poses is None else _arrays.poses("poses", poses)
        parts = np.empty(shape, np.int64)
        key = index._facts()[2]
        with self._lock():
            self._indexes[key] = index
            _native.scene_add(self._handle, handle, matrices, parts)
        return parts if shape else int(parts)

    def move(self, parts: ArrayLike, poses: ArrayLike) -> None:
        """Give each part its new pose."""
        _native.scene_move(self._handle, _column(parts), _arrays.poses("poses", poses)[0])

    def remove(self, parts: ArrayLike) -> None:
        """Take these parts out, for good."""
        rows = _column(parts)
        with self._lock():
            _native.scene_remove(self._handle, rows)
            # To look for idle indexes takes a pass over all parts, so it waits until that pays.
            self._removals += len(rows)
            if self._removals > len(self) // 4:
                keys = set(self._parts()["key"].tolist())
                self._indexes, self._removals = {key: self._indexes[key] for key in keys}, 0

    def ignore(self, pairs: ArrayLike) -> None:
        """Leave these pairs of parts, of shape (..., 2), out of all later clashes."""
        _native.scene_ignore(self._handle, _arrays.table(_arrays.pairs(pairs)))

    def clashes(
        self, parts: Optional[ArrayLike] = None, margin: float = 0.0, solid: Optional[bool] = None,
        deeper_than: Optional[float] = None, *, against: Optional[ArrayLike] = None,
        threads: int = 0, progress: Progress = None,
    ) -> Integers:
        """Sorted rows (i, j), with i < j, of the parts for which `Index.collides` holds.

        `parts` limits them to the pairs with one of those, and `against` limits its partner.
        `deeper_than` keeps the pairs whose depth is more than that; one less than 1% more may go
        either way. It also keeps a part that passes through a thin wall and reaches more than that
        beyond it on both sides, and a copy in the same place.
        """
        chosen = None if parts is None else _column(parts)
        others = None if against is None else _column(against, "against")
        call = Call((len(self) if chosen is None else len(chosen),), threads, progress)
        call.count_insides(solid)
        depth = -1.0 if deeper_than is None else _arrays.real("deeper_than", deeper_than)
        if deeper_than is not None and depth < 0:
            raise ValueError(f"deeper_than is {depth}, but must be 0 or more")
        inputs = self._handle, chosen, others, _arrays.real("margin", margin), depth
        return call.columns(_native.scene_clashes_against, inputs)[1].reshape(-1, 2)

    def penetration(
        self, pairs: ArrayLike, tolerance: Optional[float] = None, *,
        threads: int = 0, progress: Progress = None,
    ) -> Penetration:
        """`Index.penetration` for pairs of parts, of shape (..., 2), such as `clashes` gives."""
        rows = _arrays.pairs(pairs)
        inputs = self._handle, _arrays.table(rows), _arrays.tolerance(tolerance)
        call = Call(rows.shape[:-1], threads, progress)
        depth: Penetration = call.result(_native.scene_penetration, inputs, Penetration)
        return depth

    def separation(
        self, pairs: ArrayLike, tolerance: Optional[float] = None, *, solid: Optional[bool] = None,
        threads: int = 0, progress: Progress = None,
    ) -> Separation:
        """`Index.separation` for pairs of parts. Each shift is for the second of its pair."""
        rows = _arrays.pairs(pairs)
        inputs = self._handle, _arrays.table(rows), _arrays.tolerance(tolerance)
        call = Call(rows.shape[:-1], threads, progress)
        call.count_insides(solid)
        way_out: Separation = call.result(_native.scene_separation, inputs, Separation)
        return way_out

    def __getstate__(self) -> dict[str, Any]:
        with self._lock():
            parts, next_id = self._parts(), self._facts()[2]
            ignored = np.frombuffer(_native.scene_ignored(self._handle), np.int64)
            parts = parts[np.argsort(parts["id"])]
            keys, numbers = np.unique(parts["key"], return_inverse=True)
            indexes = [self._indexes[key] for key in keys.tolist()]
        return {
            "version": 1, "indexes": indexes, "ids": parts["id"].copy(), "index_of": numbers,
            "poses": parts["pose"].copy(), "next_id": next_id,
            "ignored": ignored.reshape(-1, 2).copy(),
            **_pickling.attributes_of(self, ("_handle", "_indexes", "_removals", "_locks")),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        _pickling.check_format("Scene", state, (1,))
        Scene.__init__(self)
        # A run of parts has one index, and ids without gaps.
        runs = zip(state["index_of"].tolist(), (state["ids"] - range(len(state["ids"]))).tolist())
        first = 0
        for (number, gaps), run in itertools.groupby(runs):
            end = first + sum(1 for _ in run)
            _native.scene_skip_ids(self._handle, first + gaps)
            Scene.add(self, state["indexes"][number], state["poses"][first:end])
            first = end
        _native.scene_skip_ids(self._handle, state["next_id"])
        Scene.ignore(self, state["ignored"])
        _pickling.restore_attributes(self, state)

    def _lock(self) -> threading.RLock:
        """Keeps `_indexes` in step with the parts. A forked child gets one that nobody holds."""
        return self._locks.setdefault(os.getpid(), threading.RLock())

    def _parts(self) -> Array:
        return np.frombuffer(_native.scene_parts(self._handle), _PART)

    def _facts(self) -> list[int]:
        facts = np.empty(3, np.uint64)
        _native.scene_facts(self._handle, facts)
        return [int(fact) for fact in facts]


def _column(parts: ArrayLike, name: str = "parts") -> Array:
    return _arrays.table(_arrays.integers(name, parts).reshape(-1, 1))


Scene.__module__ = "gts_bbox"
