"""pip, from a git URL. The tests in python/ all run on the wheel."""

import shutil
import sys

import pytest
from outside import run

pytest.importorskip("mesonpy")
pytestmark = pytest.mark.trial

QUERY = """
import gts_bbox
print(gts_bbox.Index.from_points([[0, 3, 4]]).closest([0, 0, 0]).distance, gts_bbox.__file__)
"""


def query_after_installing(tmp_path, *what):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    python = tmp_path / "venv/bin/python"
    alone = {"PYTHONPATH": "", "LD_LIBRARY_PATH": ""}
    run(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", *what, env=alone)
    return run(python, "-c", QUERY, env=alone).stdout.split()


def test_from_a_git_url(repository, tmp_path):
    distance, location = query_after_installing(tmp_path, f"git+{repository.as_uri()}")
    assert distance == "5.0"
    assert location.startswith(str(tmp_path / "venv"))


def test_editable(repository, tmp_path):
    pytest.importorskip("mesonpy", minversion="0.13")
    source = shutil.copytree(repository, tmp_path / "source")
    distance, location = query_after_installing(tmp_path, "--editable", source)
    assert distance == "5.0"
    assert location.startswith(str(source / "src/python"))
