"""Each way to take the C library into another project, ending in a real query."""

import re
import shutil
from pathlib import Path

import pytest
from outside import (
    EXAMPLES, INDEX_EXAMPLE_OUTPUT, PREFIX, ROOT, compile_c, pkg_config, run,
    system_libgts_is_symbolic, takeover_line,
)

ON_ITS_OWN = {"PKG_CONFIG_PATH": "", "LD_LIBRARY_PATH": ""}

# The first calls the module itself, and the second reaches it only through libgts.
gts_programs = pytest.mark.parametrize("name", ["sample_segment.c", "inside_libgts.c"])


def assert_taken_over(program, source, is_static=False):
    result = run(program, env={**ON_ITS_OWN, "G_MESSAGES_DEBUG": "all"})
    assert re.fullmatch(takeover_line(is_static or not system_libgts_is_symbolic()), result.stderr)
    assert result.stdout == run(compile_c(source, "gts", name="stock")).stdout


def set_up(source, *options):
    """In the place and the way that lets ccache reuse the main build."""
    result = run("meson", "setup", source / "build", source, "--fatal-meson-warnings", *options)
    return result.stdout


def build_with_cmake(source, *packages, prefix=PREFIX):
    """With --as-needed, and libgts listed first."""
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\n"
        "project(user C)\n"
        "find_package(PkgConfig)\n"
        "find_package(gts-bbox 1.0 CONFIG REQUIRED)\n"
        f"add_executable(user {source})\n"
        f"target_include_directories(user PRIVATE {EXAMPLES})\n"
        + "".join(
            f"pkg_check_modules({name} REQUIRED IMPORTED_TARGET {name})\n"
            f"target_link_libraries(user PkgConfig::{name})\n" for name in packages
        )
        + "target_link_libraries(user gts-bbox::gts-bbox m)\n"
    )
    run("cmake", "-G", "Ninja", "-B", "user-build", f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--as-needed", env=ON_ITS_OWN)
    run("cmake", "--build", "user-build")
    return "user-build/user"


def test_from_the_dist_tarball(repository, tmp_path):
    run("meson", "setup", "for-dist", repository)
    run("meson", "dist", "-C", "for-dist", "--no-tests")
    [tarball] = Path("for-dist/meson-dist").glob("*.tar.xz")
    shutil.unpack_archive(tarball, "unpacked")
    [source] = Path("unpacked").iterdir()

    prefix = tmp_path / "prefix"
    log = set_up(source, f"--prefix={prefix}", "--libdir=lib")
    assert "dependency gts " not in log and "GTest" not in log
    assert "-O3" in (source / "build/compile_commands.json").read_text()
    run("meson", "install", "-C", source / "build")
    assert (prefix / "lib/libgts-bbox.a").exists()
    program = compile_c(
        EXAMPLES / "classic.c", "gts-bbox", env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    )
    assert run(program, env={"LD_LIBRARY_PATH": prefix / "lib"}).stdout == "ball 1 is 3 away\n"


def test_without_the_classic_api_only_the_index_header_is_installed(repository, tmp_path):
    source = shutil.copytree(repository, tmp_path / "source")
    set_up(source, f"--prefix={tmp_path}", "--libdir=lib", "-Dclassic=disabled")
    run("meson", "install", "-C", source / "build")
    assert {path.stem for path in Path("include").rglob("*.h*")} == {"index"}
    assert "glib" not in run("readelf", "--dynamic", "lib/libgts-bbox.so").stdout
    program = build_with_cmake(EXAMPLES / "index.c", prefix=tmp_path)
    assert run(program, env=ON_ITS_OWN).stdout == INDEX_EXAMPLE_OUTPUT


def test_as_a_meson_subproject(repository):
    Path("subprojects").mkdir()
    Path("subprojects/gts-bbox.wrap").write_text(
        f"[wrap-git]\nurl = {repository.as_uri()}\nrevision = main\n"
        "[provide]\ndependency_names = gts-bbox\n"
    )
    shutil.copy(EXAMPLES / "index.c", ".")
    Path("meson.build").write_text(
        "project('user', 'c')\n"
        "executable('user', 'index.c', dependencies: dependency('gts-bbox'))\n"
    )
    run("meson", "setup", "build", "--buildtype=plain", "--wrap-mode=forcefallback", env=ON_ITS_OWN)
    run("meson", "compile", "-C", "build")
    assert run("build/user", env=ON_ITS_OWN).stdout == INDEX_EXAMPLE_OUTPUT


@gts_programs
def test_from_cmake(name):
    source = ROOT / "tests/consumers" / name
    assert_taken_over(build_with_cmake(source, "gts"), source)


@gts_programs
def test_fully_static_with_libgts(name):
    source = ROOT / "tests/consumers" / name
    program = compile_c(source, "--static", "gts-bbox", "gts", flags=["-static"])
    assert_taken_over(program, source, is_static=True)


def test_from_cmake_through_pkg_config():
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\n"
        "project(user C)\n"
        "find_package(PkgConfig REQUIRED)\n"
        "pkg_check_modules(GTS_BBOX REQUIRED IMPORTED_TARGET gts-bbox)\n"
        f"add_executable(user {EXAMPLES / 'index.c'})\n"
        "target_link_libraries(user PkgConfig::GTS_BBOX)\n"
    )
    run("cmake", "-G", "Ninja", "-B", "build")
    run("cmake", "--build", "build")
    assert run("build/user").stdout == INDEX_EXAMPLE_OUTPUT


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
