"""Fast, exact queries on meshes. Start with `Index`."""

from . import _native
from ._index import Index
from ._results import (
    Clearance,
    Closest,
    DistanceStats,
    Hausdorff,
    Hit,
    HitLists,
    Lists,
    Nearest,
    NeighborLists,
    Report,
)

__version__: str = _native.version

__all__ = [
    "Clearance",
    "Closest",
    "DistanceStats",
    "Hausdorff",
    "Hit",
    "HitLists",
    "Index",
    "Lists",
    "Nearest",
    "NeighborLists",
    "Report",
]
