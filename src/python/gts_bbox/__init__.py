"""Fast, exact queries on meshes. Start with `Index`."""

from . import _library
from ._index import Index
from ._results import (
    Closest,
    DistanceStats,
    Hausdorff,
    Hit,
    HitLists,
    Lists,
    Nearest,
    NeighborLists,
)

__version__: str = _library.library.gts_bb_version().decode()

__all__ = [
    "Closest",
    "DistanceStats",
    "Hausdorff",
    "Hit",
    "HitLists",
    "Index",
    "Lists",
    "Nearest",
    "NeighborLists",
]
