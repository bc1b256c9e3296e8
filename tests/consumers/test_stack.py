"""The stack that calls need, as docs/guarantees.md states it."""

from pathlib import Path

from outside import compile_c, run


def test_calls_fit_the_stated_stack():
    program = compile_c(Path(__file__).with_name("small_stack.c"), "gts-bbox", flags=["-pthread"])
    *index, classic = map(int, run(program).stdout.split())
    assert len(index) == 8
    assert max(index) <= 100 and classic <= 48
