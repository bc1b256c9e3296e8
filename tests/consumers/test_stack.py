"""The stack that calls need, as docs/guarantees.md states it."""

from pathlib import Path

import pytest
from outside import compile_c, run


@pytest.mark.parametrize("isa", ["", "baseline"])
def test_calls_fit_the_stated_stack(isa):
    program = compile_c(Path(__file__).with_name("small_stack.c"), "gts-bbox", flags=["-pthread"])
    *index, classic = map(int, run(program, env={"GTS_BBOX_ISA": isa}).stdout.split())
    assert len(index) == 13
    assert max(index) <= 100 and classic <= 48


@pytest.mark.parametrize("kibibytes", [2000, 2030, 2048, 9000])
def test_helpers_have_their_stack_beside_the_hosts_thread_local_data(kibibytes):
    here = Path(__file__).parent
    program = compile_c(here / "thread_locals.c", "gts-bbox", flags=[f"-DKIBIBYTES={kibibytes}"])
    run("cc", "-shared", "-fPIC", here / "threads_started.c", "-o", "threads.so")
    assert "thread started" in run(program, env={"LD_PRELOAD": "./threads.so"}).stderr
