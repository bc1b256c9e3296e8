"""Programs built against the headers of each release, which are kept here unchanged."""

from pathlib import Path

import pytest
from outside import compile_c, run

HERE = Path(__file__).parent


@pytest.mark.parametrize("headers", [[f"-I{HERE / '1.0.0'}"], []], ids=["1.0.0", "current"])
def test_a_program_of_the_first_release(headers):
    program = compile_c(HERE / "program.c", "gts-bbox", flags=headers)
    assert run(program).stdout == "distance 2, hits at 2 and 2.5, 2 reports, diagonal 3\n"
