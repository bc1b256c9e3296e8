"""The rows of the benchmark tables."""

from typing import NamedTuple


class Row(NamedTuple):
    workload: str
    contender: str
    reference: str


LABELS = {
    "libgts": "libgts", "cgal": "CGAL", "cgal_sorted": "CGAL, sorted", "fastest_embree": "Embree",
    "embree": "Embree, one a call", "nanoflann": "nanoflann, sorted", "fcl": "FCL",
    "openvdb": "OpenVDB", "points": "point queries", "boxes": "box queries",
    "index": "the plain call",
}
# A reference that stands for whichever of several contenders is fastest.
FASTEST_OF = {"fastest_embree": ["embree", "embree_together"]}
WAYS = {
    "live": "live", "frozen": "frozen", "single": "one a call", "index_2_threads": "two threads",
    "built": "with the indexes built", "clearance": "by clearance",
    "moved": "of 20 parts after moving them",
}

BESIDE_A_BUILD = {
    "index_refit": "refit", "solid": "working out the solid", "open": "opening a saved index",
    "surface": "working out its surface",
}

WORDS = {
    "build": "building", "distance_volume": "distance, in the volume",
    "distance_near": "distance, near the surface", "distance_callback": "distance, by a callback",
    "overlap": "boxes that overlap a box", "stabbed": "boxes that a ray stabs",
    "inside": "inside tests", "surface_distance": "sampled surface distance",
    "traverse": "overlaps of two trees", "box_triangle": "a box against a triangle",
    "self_intersecting": "self-intersection",
    "self_intersecting_dented": "self-intersection, dented",
    "closest_volume": "closest point, in the volume",
    "closest_near": "closest point, near the surface",
    "closest_touching": "closest point, on the surface", "empty_call": "an empty call",
    "level_set": "a level set", "grid_occupancy": "a grid of inside tests",
    "grid_band": "a grid with a narrow band", "grid_field": "a full distance grid",
    "grid_surface": "surface voxels", "box_self_pairs": "pairs of boxes",
    "self_intersections": "intersecting faces", "section": "sections",
    "intersection": "intersection curves", "clashes": "clashes",
    "union_volume": "volume of two that overlap", "union_grid": "distance grid of two that overlap",
    "winding_with_holes": "winding numbers, with holes", "plain_arithmetic": "plain arithmetic",
    **{
        f"nearest_{k}_{cloud}": f"{k} nearest, {where}" for k in (1, 8, 32)
        for cloud, where in [("volume", "in a volume"), ("surface", "on a surface"),
                             ("off_surface", "off a surface")]
    },
    **{
        f"{query}_{rays}": f"{task} of {rays} rays{where}"
        for rays in ("random", "camera", "parallel")
        for query, task, where in [("first_hit", "first hit", ""), ("any_hit", "any hit", ""),
                                   ("scene_rays", "first hit", " in a scene")]
    },
    "first_hit_room": "a camera in a room, as one mesh",
    "scene_rays_room": "a camera in a room, as a scene",
    **{
        f"{query}_{pose}": f"{task}, {pose}" for pose in ("far", "near", "colliding")
        for query, task in [("collides", "collision"), ("clearance", "clearance")]
    },
}

DISTANCES = ["distance_volume", "distance_near", "distance_callback"]
FROZEN = [*DISTANCES, "overlap", "stabbed", "inside", "surface_distance"]
CROSSING = ["self_intersecting", "self_intersecting_dented"]
LIVE = ["build", *FROZEN, "traverse", "box_triangle", *CROSSING]
CLOSEST = ["closest_volume", "closest_near"]
HITS = ["first_hit", "any_hit"]
ROOMS = ["first_hit_room", "scene_rays_room"]
CLOUDS = ["volume", "surface", "off_surface"]
NEAREST = [f"nearest_{k}_{cloud}" for k in (1, 8, 32) for cloud in CLOUDS]
POSES = ["far", "near", "colliding"]


def _rows(workloads, contender, *references):
    return [Row(workload, contender, other) for other in references for workload in workloads]


def _each(queries, kinds):
    return [f"{query}_{kind}" for query in queries for kind in kinds]


CALLERS = [*_rows(["inside", *CROSSING], "live", "libgts"), Row("inside", "frozen", "libgts")]

TABLES = {
    "The classic API against libgts": [
        *_rows(LIVE, "live", "libgts"),
        *_rows(FROZEN, "frozen", "libgts"),
    ],
    "The index against its peers": [
        *_rows(["index_build"], "index", "cgal"),
        *_rows(CLOSEST, "index", "cgal_sorted", "embree"),
        *_rows(NEAREST, "index", "nanoflann"),
        *_rows(_each(HITS, ["random", "camera", "parallel"]), "index", "fastest_embree"),
        *_rows(_each(["scene_rays"], ["random", "camera"]) + ROOMS, "index", "fastest_embree"),
        *_rows(["first_hit_camera", "scene_rays_camera", *ROOMS], "index", "embree"),
        *_rows(["first_hit_random"], "single", "embree"),
        *_rows(["inside"], "index", "libgts"),
        *_rows(["level_set"], "index", "openvdb"),
        *_rows(_each(["collides", "clearance"], POSES), "index", "fcl"),
        *_rows(["box_self_pairs", "self_intersections"], "index", "cgal"),
        *_rows(["section", "intersection", "union_volume", "union_grid"], "index", "cgal"),
        Row("intersection", "built", "cgal"),
        Row("clashes", "index", "fcl"),
    ],
    "The index against itself": [
        *_rows(_each(["grid"], ["occupancy", "band", "field"]), "index", "points"),
        *_rows(["index_build"], "index_refit", "index"),
        *_rows(["index_build"], "solid", "index"),
        Row("index_build", "surface", "index"),
        Row("index_build", "open", "index"),
        Row("grid_surface", "index", "boxes"),
        Row("collides_colliding", "clearance", "index"),
        Row("clashes", "moved", "index"),
        *_rows(
            ["index_build", *CLOSEST, "first_hit_random", "inside", "plain_arithmetic"],
            "index_2_threads", "index",
        ),
    ],
    "Against the earlier release": [
        *_rows(LIVE, "live", "released_live"),
        *_rows(FROZEN, "frozen", "released_frozen"),
        *_rows(["index_build"], "index_refit", "released_refit"),
        *_rows(
            ["index_build", *CLOSEST, "first_hit_random", "any_hit_random", "first_hit_camera",
             "first_hit_room", "inside", "winding_with_holes", "grid_field", "closest_touching",
             "empty_call"],
            "index", "released",
        ),
    ],
}


def describe(row):
    """What was timed, and against what."""
    against = LABELS.get(row.reference, "the earlier release")
    if row.contender in BESIDE_A_BUILD:
        return BESIDE_A_BUILD[row.contender], "a build" if row.reference == "index" else against
    task = WORDS[row.workload.removeprefix("index_")]
    return f"{task}, {WAYS[row.contender]}" if row.contender in WAYS else task, against
