"""The examples in other languages, against the installed library."""

import sys

from outside import EXAMPLES, INDEX_EXAMPLE_OUTPUT, compile_c, pkg_config, run


def test_c_index():
    assert run(compile_c(EXAMPLES / "index.c", "gts-bbox")).stdout == INDEX_EXAMPLE_OUTPUT


def test_c_classic_without_libgts():
    result = run(compile_c(EXAMPLES / "classic.c", "gts-bbox"), env={"G_MESSAGES_DEBUG": "all"})
    assert result.stdout == "ball 1 is 3 away\n"
    assert result.stderr.endswith("libgts not found\n")


def test_fortran():
    run("gfortran", "-std=f2018", "-Wall", "-Werror", EXAMPLES / "index.f90",
        *pkg_config("--libs", "gts-bbox"))
    assert run("./a.out").stdout.split() == ["distances", "2.000", "-0.125"]


def test_rust():
    run("rustc", "--edition", "2021", "-D", "warnings", EXAMPLES / "index.rs",
        "-L", *pkg_config("--variable=libdir", "gts-bbox"))
    assert run("./index").stdout == "inside [false, true]\n"


def test_python_ctypes():
    assert run(sys.executable, EXAMPLES / "classic_ctypes.py").stdout == "ball 2 is 3 away\n"
