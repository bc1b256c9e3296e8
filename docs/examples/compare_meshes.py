"""Compare two meshes, and plot the signed distance from the first to the second.

Usage: compare_meshes.py OUT.png [A.stl B.obj]
"""

import sys

import meshio
import numpy as np
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from shapes import Mesh, ring

from gts_bbox import Index


def read(path: str) -> Mesh:
    mesh = meshio.read(path)
    quads = mesh.get_cells_type("quad")
    faces = np.vstack([mesh.get_cells_type("triangle"), quads[:, :3], quads[:, [0, 2, 3]]])
    if len(faces) == 0:
        sys.exit(f"{path} has no triangles or quads")
    return mesh.points[:, :3], faces


def plot(mesh: Mesh, other: Index, path: str) -> None:
    vertices, faces = mesh
    distance = other.signed_distance(vertices[faces].mean(axis=1))
    surface = Poly3DCollection(vertices[faces], cmap="coolwarm", antialiased=False, linewidth=0)
    surface.set_array(distance)
    surface.set_clim(-abs(distance).max(), abs(distance).max())

    figure = Figure(figsize=(7, 3.4))
    axes = figure.add_axes((-0.15, -0.5, 1.1, 2), projection="3d")
    axes.add_collection3d(surface)
    axes.auto_scale_xyz(*vertices.T)
    axes.set_box_aspect(np.ptp(vertices, axis=0) + 1e-9, zoom=0.85)
    axes.set_axis_off()
    figure.colorbar(surface, figure.add_axes((0.83, 0.1, 0.025, 0.8)), label="signed distance")
    figure.savefig(path)


def main(picture: str, *paths: str) -> None:
    meshes = [read(path) for path in paths] or [ring(dents=0.06), ring()]
    a, b = (Index.from_triangles(*mesh) for mesh in meshes)
    print(f"mean distance {a.distance_stats(b).mean:.3f}")
    print(f"Hausdorff distance {max(a.hausdorff(b).upper, b.hausdorff(a).upper):.3f}")
    plot(meshes[0], b, picture)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
