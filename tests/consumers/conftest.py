"""The programs run on both kinds of libgts."""

import os

import pytest
from outside import make_symbolic_libgts, system_libgts_is_symbolic


@pytest.fixture(params=["open", "symbolic"])
def is_symbolic(request, tmp_path, monkeypatch):
    """Whether the libgts that programs now get binds its own calls."""
    if request.param == "symbolic":
        make_symbolic_libgts(tmp_path)
        monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=os.pathsep)
    elif system_libgts_is_symbolic():
        pytest.skip("this system's libgts binds its own calls")
    return request.param == "symbolic"
