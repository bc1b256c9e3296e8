"""Loads libgts as a Python extension module would: late, and with RTLD_LOCAL."""

from ctypes import CDLL, c_double, c_void_p

gts = CDLL("libgts-0.7.so.5")


def call(name, *arguments):
    function = getattr(gts, name)
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def sphere(order):
    classes = [call(f"gts_{name}_class") for name in ("surface", "face", "edge", "vertex")]
    return call("gts_surface_generate_sphere", call("gts_surface_new", *classes), order)


faces, boundary = (c_double * 7)(), (c_double * 7)()
call("gts_surface_distance", sphere(2), sphere(3), c_double(0.005), faces, boundary)
print(f"max {faces[1]:.12f} mean {faces[4]:.12f}")
