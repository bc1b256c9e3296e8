"""The `Mechanism` class."""

from __future__ import annotations

import math
from typing import Any, Literal, Optional, Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native, _pickling
from ._arrays import Array, Shape
from ._call import Call, Progress
from ._core import handle_of
from ._index import Index
from ._results import Flags, Floats, LinkClearance, LinkSweep
from ._scene import Scene

Kind = Literal["revolute", "prismatic", "fixed"]
_KINDS = ("revolute", "prismatic", "fixed")


class Mechanism:
    """A tree of links, such as a robot.

    Each link is an `Index` in its own coordinates, or None. It has a parent or -1, an origin, an
    axis, and a kind of joint, which is "revolute" unless given. As in URDF, a link's pose is its
    parent's, times its origin, times the joint's motion about or along its axis.

    `q` has shape (..., joint_count), with a number for each joint that moves, in the order of the
    links. Queries cover the links among themselves, and against a `scene`; but never a link and
    its parent. Many threads may query at once. A mechanism can be pickled.
    """

    def __init__(
        self, links: Sequence[Optional[Index]], parents: ArrayLike, origins: ArrayLike,
        axes: ArrayLike, kinds: Optional[Sequence[Kind]] = None,
    ) -> None:
        links = list(links)
        kinds = ["revolute"] * len(links) if kinds is None else list(kinds)
        codes = [_arrays.choice(f"kinds[{i}]", kind, _KINDS) for i, kind in enumerate(kinds)]
        parents = _arrays.integers("parents", parents).reshape(-1).copy()
        if len(parents) != len(links):
            raise ValueError(f"there are {len(links)} links, but {len(parents)} parents")
        matrices, axes = _arrays.poses("origins", origins)[0], _arrays.points("axes", axes)
        self._handle = _native.mechanism_new(
            parents[:, None], matrices, _arrays.table(axes), np.array(codes, np.int64)[:, None]
        )
        for link, index in enumerate(links):
            if index is not None:
                _native.mechanism_set_link(self._handle, link, handle_of(index, f"links[{link}]"))
        self._definition = links, parents, np.array(origins), axes.copy(), kinds
        self._ignored: list[Array] = []
        self._joint_count = sum(kind != "fixed" for kind in kinds)

    def __len__(self) -> int:
        return len(self._definition[0])

    def __repr__(self) -> str:
        return f"<gts_bbox.Mechanism of {len(self)} links and {self.joint_count} moving joints>"

    @property
    def joint_count(self) -> int:
        """The number of joints that move."""
        return self._joint_count

    def ignore(self, pairs: ArrayLike) -> None:
        """Leave these pairs of links, of shape (..., 2), out of all later queries."""
        rows = _arrays.pairs(pairs).reshape(-1, 2).astype(np.int64, order="C")
        _native.mechanism_ignore(self._handle, rows)
        self._ignored.append(rows)

    def poses(self, q: ArrayLike, *, threads: int = 0, progress: Progress = None) -> Floats:
        """Each link's 4 by 4 matrix, with shape (..., links, 4, 4)."""
        rows, shape = self._rows("q", q)
        matrices = np.empty((*shape, len(self), 4, 4))
        Call(shape, threads, progress).run(_native.mechanism_poses, (self._handle, rows), matrices)
        return matrices

    def collides(
        self, q: ArrayLike, scene: Optional[Scene] = None, *, margin: ArrayLike = 0.0,
        solid: Optional[bool] = None, threads: int = 0, progress: Progress = None,
    ) -> Flags:
        """Whether `Index.collides` holds for any pair, in each configuration."""
        rows, shape = self._rows("q", q)
        call = Call(shape, threads, progress)
        call.count_insides(solid)
        inputs = self._handle, rows, _handle_of(scene), call.limit("margin", margin)
        is_hit: Flags = call.column(_native.mechanism_collides, inputs, bool)
        return is_hit

    def clearance(
        self, q: ArrayLike, scene: Optional[Scene] = None, max_distance: ArrayLike = math.inf, *,
        tolerance: float = 0.0, solid: Optional[bool] = None,
        threads: int = 0, progress: Progress = None,
    ) -> LinkClearance:
        """The nearest pair in each configuration. The arguments are those of `Index.clearance`."""
        rows, shape = self._rows("q", q)
        call = Call(shape, threads, progress)
        call.count_insides(solid)
        limits = call.limit("max_distance", max_distance), _arrays.real("tolerance", tolerance)
        inputs = self._handle, rows, _handle_of(scene), *limits
        gap: LinkClearance = call.result(_native.mechanism_clearance, inputs, LinkClearance)
        return gap

    def sweep(
        self, starts: ArrayLike, ends: ArrayLike, scene: Optional[Scene] = None,
        margin: ArrayLike = 0.0, tolerance: Optional[float] = None, *,
        solid: Optional[bool] = None, threads: int = 0, progress: Progress = None,
    ) -> LinkSweep:
        """The first contact along the straight line in joint space from each start to its end.

        `t` is never too late, and at `t` the pair is within margin + tolerance.
        """
        *paths, shape = _arrays.paths(self._rows("starts", starts), self._rows("ends", ends))
        call = Call(shape, threads, progress)
        call.count_insides(solid)
        limits = call.limit("margin", margin), _arrays.tolerance(tolerance)
        inputs = self._handle, *paths, _handle_of(scene), *limits
        contact: LinkSweep = call.result(_native.mechanism_sweep, inputs, LinkSweep)
        return contact

    def __getstate__(self) -> dict[str, Any]:
        own = "_handle", "_definition", "_ignored", "_joint_count"
        return {
            "version": 1, "definition": self._definition, "ignored": list(self._ignored),
            **_pickling.attributes_of(self, own),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        _pickling.check_format("Mechanism", state, (1,))
        Mechanism.__init__(self, *state["definition"])
        for pairs in state["ignored"]:
            Mechanism.ignore(self, pairs)
        _pickling.restore_attributes(self, state)

    def _rows(self, name: str, q: ArrayLike) -> tuple[Array, Shape]:
        array = _arrays.with_width(name, _arrays.reals(name, q), self._joint_count)
        shape = array.shape[:-1]
        if self._joint_count == 0:
            return np.zeros((math.prod(shape), 1)), shape  # rows need a size to be counted
        return _arrays.table(array.reshape(-1, self._joint_count)), shape


def _handle_of(scene: Optional[Scene]) -> object:
    if scene is not None and not isinstance(scene, Scene):
        raise TypeError(f"scene must be a Scene, not {type(scene).__name__}")
    return None if scene is None else scene._handle


Mechanism.__module__ = "gts_bbox"
