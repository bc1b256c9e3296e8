"""Saved indexes. A stored file of each format must open in every later release."""

import re
import struct
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from outside import run

from gts_bbox import Index

FORMAT_1 = Path(__file__).parent / "format-1.index"


def test_format_1_still_opens(vertices, faces):
    """Two nested cubes, from loose triangles welded within 1e-9, under the parity rule."""
    index = Index.open(FORMAT_1)
    assert index.inspect().rule == "parity"
    assert index.contains([[0.5, 0.5, 0.5], [1.5, 0.5, 0.5]]).tolist() == [False, True]
    assert_array_equal(index.vertices[:36].round(6), vertices[faces].reshape(-1, 3))


def test_the_geometry_is_where_the_manual_says(cube, vertices, faces):
    cube.save("cube")
    data = Path("cube").read_bytes()
    assert struct.unpack_from("<8s4I2Qd", data) == (b"\x89GTSBB\r\n", 1, 2, 0, 1, 8, 12, 0)
    assert_array_equal(np.frombuffer(data, "<f8", 24, 64), vertices.ravel())
    assert_array_equal(np.frombuffer(data, "<u4", 36, 256), faces.ravel())
    for index in Index.open(Path("cube")), Index.open_memory(data):
        assert_array_equal(index.faces, faces)
        assert not index.vertices.flags.writeable


def test_errors_name_the_file():
    with pytest.raises(OSError, match="absent"):
        Index.open("absent")
    Path("part.stl").write_text("solid part")
    with pytest.raises(ValueError, match="part.stl.* not a saved index"):
        Index.open("part.stl")


def test_an_opened_index_needs_little_memory_of_its_own():
    corners = np.random.default_rng(1).random((100_000, 1, 3)) + 1e-3 * np.eye(4)[:, :3]
    index = Index.from_triangles(corners[:, [[3, 1, 0], [3, 0, 2], [3, 2, 1], [0, 1, 2]]])
    index.inspect()
    index.save("grains")
    output = run(sys.executable, "-c", """if True:
        import numpy, gts_bbox
        points = numpy.linspace(0, 1, 300).reshape(-1, 3)
        print(open("/proc/self/status").read())
        index = gts_bbox.Index.open("grains")
        index.signed_distance(points)
        print(open("/proc/self/status").read())
    """).stdout
    before, after = (1024 * int(size) for size in re.findall(r"RssAnon:\s*(\d+)", output))
    assert after - before < 0.05 * Path("grains").stat().st_size
