"""Fast, exact queries on meshes. Start with `Index`, `Scene` or `Mechanism`."""

from . import _native
from ._index import Index
from ._mechanism import Mechanism
from ._results import (
    Clearance,
    Closest,
    Curves,
    DistanceStats,
    Hausdorff,
    Hit,
    HitLists,
    LinkClearance,
    LinkSweep,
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
    Separation,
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
    "LinkClearance",
    "LinkSweep",
    "Lists",
    "Measures",
    "Mechanism",
    "Nearest",
    "NeighborLists",
    "Penetration",
    "Report",
    "Scene",
    "SceneClearance",
    "SceneClosest",
    "SceneHit",
    "SceneSweep",
    "Separation",
    "Sweep",
]
