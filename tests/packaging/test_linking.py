"""A program that reaches the module only through libgts keeps us, however it is linked."""

import re
import shutil
from pathlib import Path

import pytest
import users
from outside import BUILD, EXAMPLES, INDEX_EXAMPLE_OUTPUT, PREFIX, ROOT, compile_c, pkg_config, run
from users import ON_ITS_OWN, assert_taken_over, is_linked

INSIDE_LIBGTS = ROOT / "tests/consumers/inside_libgts.c"
LINKERS = ["bfd", "gold", "lld", "mold"]


def install_without_our_flags(prefix):
    shutil.copytree(PREFIX, prefix, symlinks=True)
    for path, flags in [
        (prefix / "lib/pkgconfig/gts-bbox.pc", r"-Wl,--push-state\S*"),
        (prefix / "lib/cmake/gts-bbox/gts-bbox-config.cmake", r'LINKER:--push-state[^"]*'),
    ]:
        text, count = re.subn(flags, "", path.read_text())
        assert count == 1
        path.write_text(text)


def test_the_program_calls_nothing_that_we_export():
    run("cc", "-c", f"-I{EXAMPLES}", INSIDE_LIBGTS, *pkg_config("--cflags", "gts"), "-o", "user.o")
    called = set(run("nm", "--undefined-only", "--just-symbols", "user.o").stdout.split())
    assert "gts_surface_foreach_intersecting_face" in called
    assert not called & set((ROOT / "tests/binary/exports.txt").read_text().split())


@pytest.mark.parametrize(
    "tool", ["hand", "libtool", "meson", "cmake_package", "cmake_pkg_config"]
)
def test_each_linker_keeps_us_and_only_for_our_flags(tool, tmp_path, monkeypatch):
    build = getattr(users, f"by_{tool}")
    flags = [["-Wl,--as-needed", f"-fuse-ld={linker}"] for linker in LINKERS]
    for link_flags in flags:
        assert_taken_over(build(INSIDE_LIBGTS, link_flags), INSIDE_LIBGTS, env={})

    control = tmp_path / "control"
    install_without_our_flags(control)
    monkeypatch.setenv("PKG_CONFIG_PATH", str(control / "lib/pkgconfig"))
    shutil.rmtree("user-build", ignore_errors=True)
    Path("Makefile").unlink(missing_ok=True)
    where = {"prefix": control} if tool == "cmake_package" else {}
    for link_flags in flags:
        assert not is_linked(build(INSIDE_LIBGTS, link_flags, **where)), link_flags


def test_tools_that_read_only_the_names_of_libraries_still_find_us():
    assert "-lgts-bbox" in pkg_config("--libs-only-l", "gts-bbox")


def test_the_cmake_package_works_from_a_staged_install(tmp_path):
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path / "stage")
    moved = (tmp_path / "stage" / PREFIX.relative_to("/")).rename(tmp_path / "moved")
    program = users.by_cmake_package(EXAMPLES / "index.c", prefix=moved)
    assert str(PREFIX) not in Path("user-build/build.ninja").read_text()
    assert run(program, env=ON_ITS_OWN).stdout == INDEX_EXAMPLE_OUTPUT


@pytest.mark.parametrize("name", ["sample_segment.c", "inside_libgts.c"])
def test_fully_static_with_libgts(name):
    source = ROOT / "tests/consumers" / name
    program = compile_c(source, "--static", "gts-bbox", "gts", flags=["-static"])
    assert_taken_over(program, source, is_static=True)


def test_linked_statically():
    for example, output in ("index.c", INDEX_EXAMPLE_OUTPUT), ("classic.c", "ball 1 is 3 away\n"):
        program = compile_c(EXAMPLES / example, "--static", "gts-bbox", flags=["-static"])
        assert run(program, env=ON_ITS_OWN).stdout == output


def test_the_static_library_takes_over_from_a_shared_libgts():
    run("cc", EXAMPLES / "compare.c", "-Wl,--whole-archive", PREFIX / "lib/libgts-bbox.a",
        "-Wl,--no-whole-archive", *pkg_config("--cflags", "--libs", "gts"), "-lstdc++", "-lm")
    result = run("./a.out", env={**ON_ITS_OWN, "G_MESSAGES_DEBUG": "all"})
    assert "libgts found" in result.stderr
    assert result.stdout.startswith("distance: min")


@pytest.mark.parametrize(
    "wanted, is_found",
    [("1.0", True), ("1.0...{}", True), ("1.0...<2", True), ("1.0...<{}", False),
     ("1.0...1.2", False), ("99", False)],
)
def test_the_cmake_package_honours_a_range_of_versions(wanted, is_found):
    [version] = pkg_config("--modversion", "gts-bbox")
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.19)\nproject(user NONE)\n"
        f"find_package(gts-bbox {wanted.format(version)} CONFIG REQUIRED)\n"
    )
    run("cmake", "-B", "user-build", f"-Dgts-bbox_DIR={PREFIX}/lib/cmake/gts-bbox",
        status=int(not is_found))
