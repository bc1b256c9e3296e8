"""Meshes for the examples."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Mesh = tuple[NDArray[Any], NDArray[Any]]


def cube() -> Mesh:
    vertices = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
    sides = np.array([
        [0, 1, 3, 2], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3], [4, 6, 7, 5],
    ])
    return vertices, sides[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def ring(dents: float = 0.0, steps: int = 100) -> Mesh:
    """A closed torus of radii 1 and 0.4, with dents and bumps of that height."""
    u, v = np.meshgrid(*[np.linspace(0, 2 * np.pi, steps, endpoint=False)] * 2, indexing="ij")
    tube = 0.4 + dents * np.sin(5 * u) * np.cos(2 * v + u)
    reach = 1 + tube * np.cos(v)
    vertices = np.stack([reach * np.cos(u), reach * np.sin(u), tube * np.sin(v)], axis=-1)
    here = np.arange(steps * steps).reshape(steps, steps)
    ahead, above = np.roll(here, -1, 0), np.roll(here, -1, 1)
    across = np.roll(ahead, -1, 1)
    faces = np.stack([here, ahead, across, here, across, above], axis=-1)
    return vertices.reshape(-1, 3), faces.reshape(-1, 3)
