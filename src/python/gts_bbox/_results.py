"""What queries return. For a single point or ray, the fields are scalars or single rows."""

from dataclasses import dataclass
from typing import Any, ClassVar, Optional

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
_Names = tuple[str, ...]


class _WithIds:
    """An id counts primitives from 0, in the order given."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored_as = {"index": "id", "other_index": "other_id"}  # by releases up to 1.2
        vars(self).update({stored_as.get(name, name): value for name, value in state.items()})


@dataclass(frozen=True, eq=False)
class Closest(_WithIds):
    """The nearest primitive to each point; or inf, NaN and -1 where there is none."""

    distance: Floats
    point: Floats
    id: Integers
    barycentric: Floats
    """The weights of the primitive's corners in `point`, padded with zeros."""

    _OUTPUTS: ClassVar[_Names] = ("distance", "id", "point", "barycentric")


@dataclass(frozen=True, eq=False)
class Nearest(_WithIds):
    """The k nearest primitives along the last axis, nearest first, padded with inf and -1."""

    distance: Floats
    id: Integers


@dataclass(frozen=True, eq=False)
class Hit(_WithIds):
    """The first hit of each ray; or inf, -1 and NaN for a miss."""

    t: Floats
    id: Integers
    barycentric: Floats
    normal: Floats
    """Of length 1, on the front of the face."""

    _OUTPUTS: ClassVar[_Names] = ("t", "id", "barycentric", "normal")

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Releases up to 1.2 stored no normals.
        super().__setstate__({"normal": np.full_like(state["barycentric"], np.nan), **state})


@dataclass(frozen=True, eq=False)
class Lists(_WithIds):
    """Any number of primitives for each query. `lists[i]` gives those of query i, in C order."""

    offsets: Integers
    """Query i has the entries from offsets[i] up to offsets[i + 1]."""
    id: Integers
    counts: Integers
    """The number of entries for each query, shaped like the queries."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, query: int) -> Integers:
        return self.id[self.offsets[:-1][query]:self.offsets[1:][query]]


@dataclass(frozen=True, eq=False)
class NeighborLists(Lists):
    """Lists with the distance of each entry, nearest first."""

    distance: Floats


@dataclass(frozen=True, eq=False)
class HitLists(Lists):
    """Lists with the ray parameter of each entry, in rising order."""

    t: Floats
    facing: NDArray[np.int8]
    """1 where the ray enters through a front, -1 where it leaves, and 0 where it grazes."""


@dataclass(frozen=True, eq=False)
class Clearance(_WithIds):
    """The nearest pair of primitives in each pose; or inf, NaN and -1 where there is none.

    Both points are in the coordinates of the index that was asked.
    """

    distance: Floats
    point: Floats
    other_point: Floats
    id: Integers
    other_id: Integers

    _OUTPUTS: ClassVar[_Names] = ("distance", "id", "other_id", "point", "other_point")


@dataclass(frozen=True)
class Report:
    """What a mesh is like, and what its inside is taken to be."""

    rule: str
    """The chosen rule; or for "auto", one of "closed", "nesting", "parity" or "winding"."""
    is_exact: bool
    """False if the inside is a judgement."""
    reason: str
    """The rule in words, and what was assumed."""
    shells: int
    cavities: int
    boundary_edges: int
    cracked_edges: int
    """Those that were open only by rounding."""
    non_manifold_edges: int
    flipped_faces: int
    doubled_faces: int
    degenerate_faces: int


@dataclass(frozen=True, eq=False)
class Measures:
    """The size of a solid. Overlapping parts count once, and buried faces not at all."""

    volume: float
    area: float
    centroid: Floats
    """The centre of the volume; NaN if there is none."""


@dataclass(frozen=True)
class DistanceStats:
    """Distances over the samples of a surface. The last three of them are weighted by area."""

    min: float
    max: float
    mean: float
    rms: float
    stddev: float
    area: float
    samples: int


@dataclass(frozen=True, eq=False)
class Hausdorff(_WithIds):
    """Bounds between which the true distance lies, and where the lower one is reached."""

    lower: float
    upper: float
    point: Floats
    id: int
    """The triangle that `point` lies on."""
    other_id: int
    """The primitive of the other index that is nearest to it."""


@dataclass(frozen=True, eq=False)
class Penetration:
    """Bounds between which the depth lies in each pose."""

    lower: Floats
    upper: Floats
    point: Floats
    """In both solids, with distances to their surfaces that add up to `lower`; or NaN."""

    _OUTPUTS: ClassVar[_Names] = ("lower", "upper", "point")


@dataclass(frozen=True, eq=False)
class Separation:
    """The way out of each clash."""

    shift: Floats
    """What to add to the second part's position; 0 if the two at most touch."""

    _OUTPUTS: ClassVar[_Names] = ("shift",)


@dataclass(frozen=True, eq=False)
class Sweep(_WithIds):
    """The first contact on each path, with its nearest points; or inf, NaN and -1 if it is free."""

    t: Floats
    point: Floats
    other_point: Floats
    id: Integers
    other_id: Integers

    _OUTPUTS: ClassVar[_Names] = ("t", "id", "other_id", "point", "other_point")


@dataclass(frozen=True, eq=False)
class Curves(_WithIds):
    """Polylines. `curves[i]` gives the points of one. A closed one does not repeat its first."""

    offsets: Integers
    """Curve i has the points from offsets[i] up to offsets[i + 1]."""
    points: Floats
    closed: Flags
    plane: Optional[Integers]
    """For each curve of a section, the place of its offset."""
    id: Integers
    """For each point, the face of the segment that starts there; -1 at an open curve's end."""
    other_id: Optional[Integers]
    """The same for the other mesh of an intersection."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, curve: int) -> Floats:
        return self.points[self.offsets[:-1][curve]:self.offsets[1:][curve]]


@dataclass(frozen=True, eq=False)
class SceneClosest(Closest):
    """A `Closest`, and the part that each row is on; -1 where there is none."""

    part: Integers

    _OUTPUTS: ClassVar[_Names] = (*Closest._OUTPUTS, "part")


@dataclass(frozen=True, eq=False)
class SceneHit(Hit):
    """A `Hit`, and the part that each row is on; -1 where there is none."""

    part: Integers

    _OUTPUTS: ClassVar[_Names] = (*Hit._OUTPUTS, "part")


@dataclass(frozen=True, eq=False)
class SceneClearance(Clearance):
    """A `Clearance`, and the part that each row is on; -1 where there is none."""

    part: Integers

    _OUTPUTS: ClassVar[_Names] = (*Clearance._OUTPUTS, "part")


@dataclass(frozen=True, eq=False)
class SceneSweep(Sweep):
    """A `Sweep`, and the part that each row is on; -1 where there is none."""

    part: Integers

    _OUTPUTS: ClassVar[_Names] = (*Sweep._OUTPUTS, "part")


@dataclass(frozen=True, eq=False)
class LinkClearance(SceneClearance):
    """A `Clearance` from `link` to `other_link` or to `part`, of which the other is -1."""

    link: Integers
    other_link: Integers

    _OUTPUTS: ClassVar[_Names] = (*SceneClearance._OUTPUTS, "link", "other_link")


@dataclass(frozen=True, eq=False)
class LinkSweep(SceneSweep):
    """A `Sweep` from `link` to `other_link` or to `part`, of which the other is -1."""

    link: Integers
    other_link: Integers

    _OUTPUTS: ClassVar[_Names] = (*SceneSweep._OUTPUTS, "link", "other_link")
