"""What queries return. For a single point or ray, the fields are scalars or single rows."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Closest:
    """The nearest primitive to each point; or inf, NaN and -1 where there is none."""

    distance: Floats
    point: Floats
    index: Integers
    barycentric: Floats
    """The weights of the primitive's corners in `point`, padded with zeros."""


@dataclass(frozen=True, eq=False)
class Nearest:
    """The k nearest primitives along the last axis, nearest first, padded with inf and -1."""

    distance: Floats
    index: Integers


@dataclass(frozen=True, eq=False)
class Hit:
    """The first hit of each ray; or inf, -1 and NaN for a miss."""

    t: Floats
    index: Integers
    barycentric: Floats


@dataclass(frozen=True, eq=False)
class Lists:
    """Any number of primitives for each query. `lists[i]` gives those of query i, in C order."""

    offsets: Integers
    """Query i has the entries from offsets[i] up to offsets[i + 1]."""
    index: Integers
    counts: Integers
    """The number of entries for each query, shaped like the queries."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, query: int) -> Integers:
        return self.index[self.offsets[:-1][query]:self.offsets[1:][query]]


@dataclass(frozen=True, eq=False)
class NeighborLists(Lists):
    """Lists with the distance of each entry, nearest first."""

    distance: Floats


@dataclass(frozen=True, eq=False)
class HitLists(Lists):
    """Lists with the ray parameter of each entry, in rising order."""

    t: Floats
    facing: NDArray[np.int8] = field(default_factory=lambda: np.empty(0, np.int8))
    """1 where the ray enters through a front, -1 where it leaves, and 0 where it grazes."""


@dataclass(frozen=True, eq=False)
class Clearance:
    """The nearest pair of primitives in each pose; or inf, NaN and -1 where there is none.

    Both points are in the coordinates of the index that was asked.
    """

    distance: Floats
    point: Floats
    other_point: Floats
    index: Integers
    other_index: Integers


@dataclass(frozen=True)
class Report:
    """What a mesh is like, and what its inside is taken to be."""

    rule: str
    """One of "closed", "nesting", "parity" or "winding"; `reason` says it in words."""
    is_exact: bool
    """False if the inside is a judgement."""
    reason: str
    shells: int
    cavities: int
    boundary_edges: int
    cracked_edges: int
    """Those that were open only by rounding."""
    non_manifold_edges: int
    flipped_faces: int
    doubled_faces: int
    degenerate_faces: int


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
class Hausdorff:
    """Bounds between which the true distance lies, and where the lower one is reached."""

    lower: float
    upper: float
    point: Floats
    index: int
    """The triangle that `point` lies on."""
    other_index: int
    """The primitive of the other index that is nearest to it."""
