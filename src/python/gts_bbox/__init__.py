"""Fast, exact queries on meshes. Start with `Index`, or with `Scene` for many placed parts."""

from . import _native
from ._index import Index
from ._results import (
    Clearance,
    Closest,
    Curves,
    DistanceStats,
    Hausdorff,
    Hit,
    HitLists,
    Lists,
    Measures,
    Nearest,
    NeighborLists,
    Penetration,
    Report,
    SceneClearance,
    SceneClosest,
    SceneHit,
    SceneSweep,
    Sweep,
)
from ._scene import Scene

__version__: str = _native.version
__all__ = [
    "Clearance",
    "Closest",
    "Curves",
    "DistanceStats",
    "Hausdorff",
    "Hit",
    "HitLists",
    "Index",
    "Lists",
    "Measures",
    "Nearest",
    "NeighborLists",
    "Penetration",
    "Report",
    "Scene",
    "SceneClearance",
    "SceneClosest",
    "SceneHit",
    "SceneSweep",
    "Sweep",
]
