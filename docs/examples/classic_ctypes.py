"""The classic API through ctypes, with a Python callback: the nearest of some balls."""

import math
from ctypes import CDLL, CFUNCTYPE, POINTER, Structure, byref, c_double, c_int, c_uint32, c_void_p
from typing import Any

OBJECT = [("klass", c_void_p), ("reserved", c_void_p), ("flags", c_uint32)]


class Point(Structure):
    _fields_ = [*OBJECT, ("xyz", c_double * 3)]


class Box(Structure):
    _fields_ = [*OBJECT, ("bounded", c_void_p), ("corners", c_double * 6)]


DistanceFunc = CFUNCTYPE(c_double, POINTER(Point), c_void_p)

library = CDLL("libgts-bbox.so.1")  # GLib's functions are found through it too
SIGNATURES: dict[str, list[Any]] = {
    "gts_bbox_class": [c_void_p],
    "gts_bbox_new": [c_void_p, c_void_p, c_void_p, *[c_double] * 6],
    "gts_bb_tree_new": [c_void_p, c_void_p],
    "gts_bb_tree_point_distance": [c_double, c_void_p, POINTER(Point), DistanceFunc, c_void_p],
    "gts_bb_tree_destroy": [None, c_void_p, c_int],
    "g_slist_prepend": [c_void_p, c_void_p, c_void_p],
    "g_slist_free": [None, c_void_p],
}
for name, (result, *arguments) in SIGNATURES.items():
    getattr(library, name).restype = result
    getattr(library, name).argtypes = arguments

balls = {1: ((0, 0, 0), 1), 2: ((5, 0, 0), 2), 3: ((0, 9, 0), 1)}


def distance_to_ball(point: Any, key: int) -> float:
    centre, radius = balls[key]
    return math.dist(point.contents.xyz, centre) - radius


boxes = None
for key, (centre, radius) in balls.items():
    corners = [x + side for side in (-radius, radius) for x in centre]
    box = library.gts_bbox_new(library.gts_bbox_class(), key, *corners)  # `bounded` is opaque
    boxes = library.g_slist_prepend(boxes, box)
tree = library.gts_bb_tree_new(boxes)
library.g_slist_free(boxes)

nearest = POINTER(Box)()
distance = library.gts_bb_tree_point_distance(
    tree, Point(xyz=(8, 4, 0)), DistanceFunc(distance_to_ball), byref(nearest)
)
print(f"ball {nearest.contents.bounded} is {distance:g} away")
library.gts_bb_tree_destroy(tree, True)
