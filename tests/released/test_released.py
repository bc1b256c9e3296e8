"""Programs built against the headers of each release, which are kept here unchanged."""

from pathlib import Path

import pytest
from outside import STRICT, compile_c, pkg_config, run

HERE = Path(__file__).parent


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0", "current"])
def test_a_program_of_the_first_release(release):
    program = compile_c(HERE / "program.c", "gts-bbox", flags=[f"-I{HERE / release}"])
    assert run(program).stdout == "distance 2, hits at 2 and 2.5, 2 reports, diagonal 3\n"


@pytest.mark.parametrize("release", ["1.1.0", "current"])
def test_a_cpp_program_of_the_second_release(release):
    run("c++", "-std=c++17", *STRICT, f"-I{HERE / release}", HERE / "program.cpp",
        *pkg_config("--cflags", "--libs", "gts-bbox"))
    assert run("./a.out").stdout == (
        "rule 0, 1 shell, 35 cells, hit 0 at 2, clearance 2 from face 0, collides 0 1, 4 pairs\n"
    )
