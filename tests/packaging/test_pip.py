"""pip, from a git URL. The tests in python/ all run on the wheel."""

import sys

import pytest
from outside import run

pytest.importorskip("mesonpy")

QUERY = """
import gts_bbox
print(gts_bbox.Index.from_points([[0, 3, 4]]).closest([0, 0, 0]).distance, gts_bbox.__file__)
"""


def test_from_a_git_url(repository, tmp_path):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    python = tmp_path / "venv/bin/python"
    alone = {"PYTHONPATH": "", "LD_LIBRARY_PATH": ""}
    run(python, "-m", "pip", "install", "--no-index", "--no-build-isolation",
        f"git+{repository.as_uri()}", env=alone)
    distance, location = run(python, "-c", QUERY, env=alone).stdout.split()
    assert distance == "5.0"
    assert location.startswith(str(tmp_path / "venv"))
