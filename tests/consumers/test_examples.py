"""The examples in other languages, against the installed library."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from outside import (
    EXAMPLES, INDEX_EXAMPLE_OUTPUT, PREFIX, STRICT, compile_c, needs, pkg_config, run,
)


def test_c_index():
    assert run(compile_c(EXAMPLES / "index.c", "gts-bbox")).stdout == INDEX_EXAMPLE_OUTPUT


@pytest.mark.parametrize("standard", ["c++17", "c++20"])
def test_cpp_index(standard):
    run("c++", f"-std={standard}", *STRICT, "-Wconversion", "-Wshadow", EXAMPLES / "index.cpp",
        *pkg_config("--cflags", "--libs", "gts-bbox"))
    assert run("./a.out").stdout == INDEX_EXAMPLE_OUTPUT


def test_c_classic_without_libgts():
    result = run(compile_c(EXAMPLES / "classic.c", "gts-bbox"), env={"G_MESSAGES_DEBUG": "all"})
    assert result.stdout == "ball 1 is 3 away\n"
    assert result.stderr.endswith("libgts not found\n")


@needs("gfortran")
def test_fortran():
    run("gfortran", "-std=f2018", "-Wall", "-Werror", EXAMPLES / "index.f90",
        *pkg_config("--libs", "gts-bbox"))
    assert run("./a.out").stdout.split() == ["distances", "2.000", "-0.125"]


@needs("rustc")
def test_rust():
    run("rustc", "--edition", "2021", "-D", "warnings", EXAMPLES / "index.rs",
        "-L", *pkg_config("--variable=libdir", "gts-bbox"))
    assert run("./index").stdout == "inside [false, true]\n"


@needs("rustc", "bindgen")
def test_rust_on_generated_bindings_without_libgts():
    source = Path(shutil.copy(EXAMPLES / "classic.rs", "."))
    commands = "\n".join(re.findall(r"^//! (.*)", source.read_text(), re.M)[1:])
    run("bash", "-ec", commands.replace("/usr/local", str(PREFIX)))
    result = run("./classic", env={"G_MESSAGES_DEBUG": "all"})
    assert result.stdout == "mean distance 2.000\n"
    assert result.stderr.endswith("libgts not found\n")
    assert Path("tree.oogl").read_text().count("OFF") == 3


def test_python_ctypes():
    assert run(sys.executable, EXAMPLES / "classic_ctypes.py").stdout == "ball 2 is 3 away\n"
