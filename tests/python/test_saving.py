"""Saved indexes. A stored file of each format must open in every later release."""

import os
import re
import shutil
import struct
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from outside import run

from gts_bbox import Index

HERE = Path(__file__).parent
NOBODY = 65534
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
SAVE = "import gts_bbox, os, sys; index = gts_bbox.Index.from_points([[1, 2, 3]]); "


def access_of(path):
    """The owner, the group, the mode and the access control list."""
    return run("getfacl", "--numeric", path).stdout.split("\n", 1)[1]


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("name", ["format-1.index", "format-2.index"])
def test_each_format_still_opens(name, mmap, vertices, faces):
    """Two nested cubes, from loose triangles welded within 1e-9, under the parity rule."""
    index = Index.open(HERE / name, mmap=mmap)
    assert index.inspect().rule == "parity"
    assert index.contains([[0.5, 0.5, 0.5], [1.5, 0.5, 0.5]]).tolist() == [False, True]
    assert_array_equal(index.vertices[:36].round(6), vertices[faces].reshape(-1, 3))


def test_the_geometry_is_where_the_manual_says(cube, vertices, faces):
    cube.save("cube")
    data = Path("cube").read_bytes()
    assert struct.unpack_from("<8s4I2Qd", data) == (b"\x89GTSBB\r\n", 2, 2, 0, 1, 8, 12, 0)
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


def test_a_mapped_index_needs_little_memory_of_its_own():
    corners = np.random.default_rng(1).random((100_000, 1, 3)) + 1e-3 * np.eye(4)[:, :3]
    index = Index.from_triangles(corners[:, [[3, 1, 0], [3, 0, 2], [3, 2, 1], [0, 1, 2]]])
    index.signed_distance([0, 0, 0])
    index.save("grains")
    output = run(sys.executable, "-c", """if True:
        import numpy, gts_bbox
        points = numpy.linspace(0, 1, 300).reshape(-1, 3)
        print(open("/proc/self/status").read())
        index = gts_bbox.Index.open("grains", mmap=True)
        index.signed_distance(points)
        print(open("/proc/self/status").read())
    """).stdout
    before, after = (1024 * int(size) for size in re.findall(r"RssAnon:\s*(\d+)", output))
    assert after - before < 0.05 * Path("grains").stat().st_size


def test_damage_to_format_1_is_still_refused():
    data = bytearray((HERE / "format-1.index").read_bytes())
    data[64] ^= 1
    with pytest.raises(ValueError, match="checksum"):
        Index.open_memory(data)


@pytest.mark.parametrize("count", [0, 1, 3, 1000, 30_000])
def test_the_checksum_is_xxh64(count):
    Index.from_points(np.random.default_rng(count).random((count, 3))).save("cloud")
    data = Path("cloud").read_bytes()
    Path("body").write_bytes(data[:-64])
    expected = int(run("xxhsum", "-H1", "body").stdout.split()[0], 16)
    assert struct.unpack("<8Q", data[-64:]) == (expected, *[0] * 7)


@as_root
@pytest.mark.parametrize("entries", ["", "user:4321:rw-,group:4322:---"])
def test_nobody_gains_or_loses_access_at_any_moment(entries, cube):
    Path("folder").mkdir()
    cube.save("folder/part")
    os.chown("folder/part", 1234, 1235)
    os.chmod("folder/part", 0o640)
    if entries:
        run("setfacl", "--modify", entries, "folder/part")
    run("setfacl", "--default", "--modify", "user:4323:rwx", "folder")
    before = access_of("folder/part")
    log = run("strace", "-e", "trace=openat,fchown,write", "-e", "signal=none", sys.executable,
              "-c", SAVE + "index.save('folder/part')").stderr
    assert re.search(r'"\.gts-bbox-[^\n]*O_EXCL[^\n]*, 000\).*fchown.*write\(', log, re.S)
    assert access_of("folder/part") == before
    assert len(Index.open("folder/part")) == 1


@as_root
def test_a_file_whose_owner_cannot_be_kept_stays(cube):
    cube.save("part")
    os.chmod("part", 0o666)
    os.chmod(".", 0o777)
    result = run(sys.executable, "-c", SAVE + f"os.setuid({NOBODY}); index.save('part')", status=1)
    assert "PermissionError" in result.stderr and "owner" in result.stderr
    assert (len(Index.open("part")), os.listdir()) == (12, ["part"])


def test_links_are_followed_and_any_name_will_do(cube):
    Path("folder").mkdir()
    Path("folder/link").symlink_to("../last")
    Path("last").symlink_to("n" * 255)
    for _ in range(2):
        cube.save("folder/link")
        assert Path("folder/link").is_symlink() and Path("last").is_symlink()
        assert len(Index.open("n" * 255)) == 12
    Path("loop").symlink_to("loop")
    with pytest.raises(OSError, match="symbolic links"):
        cube.save("loop")


def test_the_file_and_then_its_folder_are_flushed():
    log = run("strace", "--decode-fds=path", "-e", "trace=fsync,/rename", "-e", "signal=none",
              sys.executable, "-B", "-c", SAVE + "index.save('part')").stderr
    folder = re.escape(str(Path.cwd()))
    assert re.match(rf"fsync\(\d+<{folder}/\.gts.*\nrename.*\nfsync\(\d+<{folder}>\)", log)


def test_copying_over_an_open_file_changes_nothing(cube):
    cube.save("part")
    index = Index.open("part")
    shutil.copyfile(HERE / "format-1.index", "part")
    assert index.signed_distance([0.5, 0.5, 3]) == 2
