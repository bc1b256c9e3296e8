"""The declarations of gts-bbox/index.h, for ctypes."""

import ctypes
from ctypes import POINTER, c_double, c_int, c_int32, c_int64, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

OK = 0
EXCEPTIONS = {4: TypeError, 5: MemoryError}  # any other status is a ValueError

DIRECTIONS, END_POINTS = 0, 1
TYPE_CODES = {"float64": 1, "float32": 2, "int32": 3, "uint32": 4, "int64": 5, "uint64": 6}

ProgressFunc = ctypes.CFUNCTYPE(c_int, c_size_t, c_size_t, c_void_p)


class Array(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("count", c_size_t), ("stride", c_size_t), ("type", c_int32)]


class Options(ctypes.Structure):
    _fields_ = [
        ("size", c_uint32),
        ("threads", c_uint32),
        ("progress", ProgressFunc),
        ("progress_data", c_void_p),
    ]


class List(ctypes.Structure):
    _fields_ = [
        ("count", c_size_t),
        ("offsets", POINTER(c_int64)),
        ("ids", POINTER(c_int64)),
        ("values", POINTER(c_double)),
    ]


class Rays(ctypes.Structure):
    _fields_ = [
        ("origins", Array),
        ("targets", Array),
        ("t_min", c_double),
        ("t_max", c_double),
        ("form", c_int32),
    ]


class DistanceStats(ctypes.Structure):
    _fields_ = [
        *((name, c_double) for name in ("min", "max", "mean", "rms", "stddev", "area")),
        ("samples", ctypes.c_uint64),
    ]


class Hausdorff(ctypes.Structure):
    _fields_ = [
        ("lower", c_double),
        ("upper", c_double),
        ("point", c_double * 3),
        ("id", c_int64),
        ("other_id", c_int64),
    ]


def _load() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(Path(__file__).with_name("libgts-bbox.so")))
    index = out = c_void_p
    array, rays, options = POINTER(Array), POINTER(Rays), POINTER(Options)
    with_status: dict[str, list[Any]] = {
        "new_triangles": [array, array, options, out],
        "new_segments": [array, array, options, out],
        "new_points": [array, options, out],
        "new_boxes": [array, options, out],
        "refit": [index, array, options],
        "bounds": [index, out],
        "is_closed": [index, out],
        "closest": [index, array, c_double, options, out, out, out, out],
        "signed_distance": [index, array, c_double, options, out, out, out, out],
        "nearest": [index, array, c_size_t, c_double, options, out, out],
        "within": [index, array, c_double, options, out],
        "contains": [index, array, options, out],
        "winding_number": [index, array, options, out],
        "first_hit": [index, rays, options, out, out, out],
        "any_hit": [index, rays, options, out],
        "all_hits": [index, rays, options, out],
        "overlap": [index, array, c_int32, options, out],
        "pairs": [index, index, c_int32, options, out],
        "self_pairs": [index, c_int32, options, out],
        "distance_stats": [index, index, c_double, options, out],
        "hausdorff": [index, index, c_double, options, out],
    }
    signatures: dict[str, tuple[Any, list[Any]]] = {
        **{"index_" + name: (c_int, arguments) for name, arguments in with_status.items()},
        "index_count": (c_size_t, [index]),
        "index_bytes": (c_size_t, [index]),
        "index_free": (None, [index]),
        "list_free": (None, [POINTER(List)]),
        "last_error": (ctypes.c_char_p, []),
        "version": (ctypes.c_char_p, []),
    }
    for name, (result, arguments) in signatures.items():
        function = getattr(loaded, "gts_bb_" + name)
        function.restype, function.argtypes = result, arguments
    return loaded


library = _load()


def check(status: int) -> None:
    """Raise the error that `status` stands for. Call it on the thread that got the status."""
    if status != OK:
        _function, _, cause = library.gts_bb_last_error().decode().partition(": ")
        raise EXCEPTIONS.get(status, ValueError)(cause)
