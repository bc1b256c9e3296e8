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


def _revolved(radii: Any, heights: Any, sides: int = 24) -> NDArray[Any]:
    """The triangles that a profile makes around the z axis."""
    angles = np.arange(sides)[:, None] * 2 * np.pi / sides
    a = np.stack(np.broadcast_arrays(np.cos(angles) * radii, np.sin(angles) * radii, heights), -1)
    b = np.roll(a, -1, 0)
    corners = [a[:, :-1], b[:, :-1], b[:, 1:], a[:, :-1], b[:, 1:], a[:, 1:]]
    triangles: NDArray[Any] = np.stack(corners, -2).reshape(-1, 3, 3)
    return triangles


def cylinder() -> NDArray[Any]:
    """Of radius 1 and length 1, as triangles."""
    return _revolved([0, 1, 1, 0], [-0.5, -0.5, 0.5, 0.5])


def sphere() -> NDArray[Any]:
    """Of radius 1, as triangles."""
    heights = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 13))
    return _revolved(np.sqrt(1 - heights**2), heights)
