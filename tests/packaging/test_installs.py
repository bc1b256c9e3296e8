"""Each way to take the C library into another project, ending in a real query."""

import shutil
from pathlib import Path

from outside import EXAMPLES, INDEX_EXAMPLE_OUTPUT, PREFIX, compile_c, pkg_config, run

ON_ITS_OWN = {"PKG_CONFIG_PATH": "", "LD_LIBRARY_PATH": ""}


def test_from_the_dist_tarball(repository, tmp_path):
    run("meson", "setup", "for-dist", repository)
    run("meson", "dist", "-C", "for-dist", "--no-tests")
    [tarball] = Path("for-dist/meson-dist").glob("*.tar.xz")
    shutil.unpack_archive(tarball, "unpacked")
    [source] = Path("unpacked").iterdir()

    prefix = tmp_path / "prefix"
    log = run("meson", "setup", "build", source, f"--prefix={prefix}", "--libdir=lib").stdout
    assert "dependency gts " not in log and "GTest" not in log
    assert "-O3" in Path("build/compile_commands.json").read_text()
    run("meson", "install", "-C", "build")
    assert (prefix / "lib/libgts-bbox.a").exists()
    program = compile_c(
        EXAMPLES / "classic.c", "gts-bbox", env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    )
    assert run(program, env={"LD_LIBRARY_PATH": prefix / "lib"}).stdout == "ball 1 is 3 away\n"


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


def test_from_cmake():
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
    assert result.stderr.endswith("libgts found\n")
    assert result.stdout.startswith("distance: min")
