"""Fixtures for the tests that use the library from outside. `./run test` installs it for them."""

import os
import shutil

import pytest
from outside import PREFIX, ROOT, run


@pytest.fixture(scope="session", autouse=True)
def installed_library():
    assert (PREFIX / "lib/libgts-bbox.so").exists(), "use ./run test, which installs the library"
    os.environ["PKG_CONFIG_PATH"] = str(PREFIX / "lib/pkgconfig")
    os.environ["LD_LIBRARY_PATH"] = str(PREFIX / "lib")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A copy of the source that is built here then finds the main build's objects.
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the working tree as it is now."""
    copy = tmp_path_factory.mktemp("source") / "gts-bbox"
    outputs = shutil.ignore_patterns(".git", "build", "build-*")
    shutil.copytree(
        ROOT, copy, ignore=lambda at, names: outputs(at, names) if at == str(ROOT) else []
    )
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "Snapshot"]):
        run("git", *command, cwd=copy)
    return copy
