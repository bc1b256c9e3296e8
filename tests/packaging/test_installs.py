"""Building the library as others do, each time ending in a real query."""

import itertools
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import users
from outside import (
    BUILD, EXAMPLES, INDEX_EXAMPLE_OUTPUT, ROOT, assert_nothing_runs_at_load, compile_c, run,
)
from users import ON_ITS_OWN, assert_taken_over

INSIDE_LIBGTS = ROOT / "tests/consumers/inside_libgts.c"


@pytest.fixture
def source(repository, tmp_path):
    return shutil.copytree(repository, tmp_path / "source")


def install(source, prefix, *options, **env):
    """From the place that lets ccache reuse the main build. Returns what Meson said."""
    log = run("meson", "setup", source / "build", source, "--fatal-meson-warnings",
              f"--prefix={prefix}", "--libdir=lib", *options, env=env).stdout
    run("meson", "install", "-C", source / "build", timeout=None)
    return log


def test_from_the_dist_tarball(repository, tmp_path):
    run("meson", "setup", "for-dist", repository)
    run("meson", "dist", "-C", "for-dist", "--no-tests")
    [tarball] = Path("for-dist/meson-dist").glob("*.tar.xz")
    shutil.unpack_archive(tarball, "unpacked")
    [source] = Path("unpacked").iterdir()

    prefix = tmp_path / "prefix"
    log = install(source, prefix)
    assert "dependency gts " not in log and "GTest" not in log
    assert "-O3" in (source / "build/compile_commands.json").read_text()
    assert (prefix / "lib/libgts-bbox.a").exists()
    program = compile_c(
        EXAMPLES / "classic.c", "gts-bbox", env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    )
    assert run(program, env={"LD_LIBRARY_PATH": prefix / "lib"}).stdout == "ball 1 is 3 away\n"


def test_without_the_classic_api_only_the_index_header_is_installed(source, tmp_path):
    install(source, tmp_path, "-Dclassic=disabled")
    headers = {path.stem for path in Path("include").rglob("*.h*")}
    assert headers == {"index", "mechanism", "results", "scene", "searched", "types", "views"}
    assert "glib" not in run("readelf", "--dynamic", "lib/libgts-bbox.so").stdout
    program = users.by_cmake_package(EXAMPLES / "index.c", prefix=tmp_path)
    assert run(program, env=ON_ITS_OWN).stdout == INDEX_EXAMPLE_OUTPUT


def test_shared_alone_and_linked_with_fast_math(source, tmp_path):
    install(source, tmp_path, "-Ddefault_library=shared", LDFLAGS="-Ofast -ffast-math")
    assert not Path("lib/libgts-bbox.a").exists()
    assert_nothing_runs_at_load("lib/libgts-bbox.so")


def test_static_alone(source, tmp_path, monkeypatch):
    install(source, tmp_path, "-Ddefault_library=static")
    assert [path.name for path in Path("lib").glob("lib*")] == ["libgts-bbox.a"]
    monkeypatch.setenv("PKG_CONFIG_PATH", str(tmp_path / "lib/pkgconfig"))
    monkeypatch.delenv("LD_LIBRARY_PATH")
    for program in (
        users.by_hand(INSIDE_LIBGTS, []), users.by_cmake_package(INSIDE_LIBGTS, prefix=tmp_path)
    ):
        assert_taken_over(program, INSIDE_LIBGTS)


@pytest.mark.trial
def test_each_combination_of_options_builds_or_says_why_not(source):
    choices = {
        "classic": ["enabled", "disabled"], "fused": ["auto", "enabled"],
        "python": ["false", "true"], "tests": ["false", "true"], "benchmarks": ["false", "true"],
    }
    refusals = 0
    for values in itertools.product(*choices.values()):
        options = [f"-D{name}={value}" for name, value in zip(choices, values)]
        shutil.rmtree(source / "build", ignore_errors=True)
        result = subprocess.run(
            ["meson", "setup", "build", *options], cwd=source, capture_output=True, text=True
        )
        if result.returncode == 0:
            run("ninja", "-C", source / "build", timeout=None)
        else:
            assert re.search(r"ERROR: Problem encountered: .{40}", result.stdout), options
            refusals += 1
    assert refusals == 19


@pytest.mark.trial
def test_careless_flags_change_no_result(source, tmp_path):
    flags = "-Ofast -march=native -ffp-contract=fast -flto"
    flags += " -fvisibility=hidden -D_GLIBCXX_ASSERTIONS"
    install(source, tmp_path, "-Dtests=true", "--buildtype=plain", CXXFLAGS=flags)
    assert_nothing_runs_at_load("lib/libgts-bbox.so")
    assert run(source / "build/tests/digest").stdout == run(BUILD / "tests/digest").stdout
    run("meson", "test", "-C", source / "build", "parity", "parity-frozen")


@pytest.mark.trial
def test_meson_test_needs_no_network_and_no_root_and_installs_nothing(repository):
    with tempfile.TemporaryDirectory() as folder:
        source = shutil.copytree(repository, Path(folder) / "source")
        run("meson", "setup", "build", "-Dtests=true", f"--prefix={folder}/prefix", cwd=source)
        run("ninja", "-C", "build", cwd=source, timeout=None)
        offline = ["unshare", "--net", "--map-current-user"]
        if os.geteuid() == 0:
            run("chown", "--recursive", "nobody", folder)
            offline = ["unshare", "--net", "setpriv", "--reuid=nobody"]
        result = run(*offline, "meson", "test", "-C", "build", "--no-rebuild", cwd=source,
                     env={**ON_ITS_OWN, "GTS_BBOX_TEST_EFFORT": 0.2})
        assert re.search(r"^Ok: +[1-9]", result.stdout, re.M)
        assert not Path(folder, "prefix").exists()


@pytest.mark.trial
@pytest.mark.parametrize("kind", ["shared", "static"])
def test_as_a_meson_subproject(repository, kind):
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
    run("meson", "setup", "build", "--buildtype=plain", "--wrap-mode=forcefallback",
        f"-Dgts-bbox:default_library={kind}", env=ON_ITS_OWN)
    run("meson", "compile", "-C", "build")
    assert users.is_linked("build/user") == (kind == "shared")
    assert run("build/user", env=ON_ITS_OWN).stdout == INDEX_EXAMPLE_OUTPUT
