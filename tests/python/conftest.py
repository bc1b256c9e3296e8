"""These tests import gts_bbox from the wheel, which `./run test` builds and installs."""

import importlib.util

import pytest

MISSING = [name for name in ("numpy", "mesonpy") if importlib.util.find_spec(name) is None]

if not MISSING:
    import numpy as np

    from gts_bbox import Index


class SkippedModule(pytest.Module):
    def collect(self):
        pytest.skip(f"the wheel cannot be built without {' and '.join(MISSING)}")


def pytest_pycollect_makemodule(parent, module_path):
    return SkippedModule.from_parent(parent, path=module_path) if MISSING else None


@pytest.fixture
def vertices():
    return np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)


@pytest.fixture
def faces():
    return np.array([
        [0, 1, 3], [0, 3, 2], [0, 4, 5], [0, 5, 1], [2, 3, 7], [2, 7, 6],
        [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3], [4, 6, 7], [4, 7, 5],
    ])


@pytest.fixture
def cube(vertices, faces):
    return Index.from_triangles(vertices, faces)
