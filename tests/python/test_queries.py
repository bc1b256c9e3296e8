"""Each query gives the C library's answer in the documented form."""

import dataclasses
import inspect
import re
import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from outside import ROOT

import gts_bbox
from gts_bbox import Index

POINTS = [[0.25, 0.5, 3], [0.5, 0.25, 0.125]]


def test_the_package_is_typed_documented_and_complete():
    package = Path(gts_bbox.__file__).parent
    assert (package / "py.typed").exists()
    assert f"version: '{gts_bbox.__version__}'" in (ROOT / "meson.build").read_text()
    for name, member in inspect.getmembers(Index) + inspect.getmembers(gts_bbox.Scene):
        assert name.startswith("_") or member.__doc__, name
    exported = (ROOT / "tests/binary/exports.txt").read_text()
    variants = "_one|_with_.*|_deeper_than|_against"
    for kind, others in {
        Index: "new_surface count bytes free describe open_mapped",
        gts_bbox.Scene: "new count bytes free",
    }.items():
        names = re.findall(f"gts_bb_{kind.__name__.lower()}_(.*?)(?:{variants})?$", exported, re.M)
        missing = {name for name in names if not hasattr(kind, name.replace("new_", "from_"))}
        assert missing == set(others.split())


def test_description(cube):
    assert (len(cube), cube.is_closed) == (12, True)
    assert repr(cube) == "<gts_bbox.Index of 12 triangles>"
    assert_array_equal(cube.bounds, [[0, 0, 0], [1, 1, 1]])
    assert cube.nbytes > 12 * 72


def test_closest(cube, vertices, faces):
    near = cube.closest(POINTS)
    assert_array_equal(near.distance, [2, 0.125])
    assert_array_equal(near.point, [[0.25, 0.5, 1], [0.5, 0.25, 0]])
    assert_array_equal(near.id, [9, 7])
    corners = vertices[faces[near.id]]
    assert_allclose(np.einsum("ij,ijk->ik", near.barycentric, corners), near.point)
    assert_array_equal(cube.closest(POINTS, max_distance=1).id, [-1, 7])


def test_nearest_and_within():
    line = Index.from_points([[x, 0, 0] for x in range(5)])
    near = line.nearest([[1.25, 0, 0]], 3, max_distance=1)
    assert_array_equal(near.distance, [[0.25, 0.75, math.inf]])
    assert_array_equal(near.id, [[1, 2, -1]])
    found = line.within([[9, 0, 0], [2.75, 0, 0]], 1)
    assert [list(row) for row in found] == [[], [3, 2]]
    assert_array_equal(found[-1], [3, 2])
    assert_array_equal(found.counts, [0, 2])
    assert_array_equal(found.distance, [0.25, 0.75])


def test_inside(cube):
    assert_array_equal(cube.contains(POINTS), [False, True])
    assert_array_equal(cube.signed_distance(POINTS), [2, -0.125])
    assert_array_equal(cube.signed_distance(POINTS, 0.1), [math.inf, -math.inf])
    assert_array_equal(cube.winding_number(POINTS), [0, 1])


def test_rays(cube):
    hit = cube.raycast(POINTS, [0, 0, 2])
    assert_array_equal(hit.t, [math.inf, 0.4375])
    assert_array_equal(hit.id, [-1, 8])
    assert_array_equal(hit.normal, [[math.nan] * 3, [0, 0, 1]])
    assert np.isnan(hit.barycentric[0]).all() and hit.barycentric[1].sum() == pytest.approx(1)
    assert_array_equal(cube.raycast_any(POINTS[0], ends=[[0.5, 0.5, 1], [0.5, 0.5, 1.5]]), [1, 0])
    assert_array_equal(cube.raycast_all(POINTS[0], [0, 0, -1]).t, [2, 3])
    assert_array_equal(cube.raycast_all(POINTS[0], [0, 0, -1], t_min=2.5).t, [3])
    assert_array_equal(cube.raycast_all(POINTS[0], [0, 0, -1], t_max=1).t, [])


def test_overlap_and_pairs(cube, vertices, faces):
    diagonal = Index.from_segments([[0, 0, 0], [4, 4, 0]], [[0, 1]])
    corner = [[3, 0, 0], [4, 1, 0]]
    assert diagonal.overlap(corner).counts == 1
    assert diagonal.overlap(corner, exact=True).counts == 0
    boxes = Index.from_boxes([[0, 0, 0, 1, 1, 1], [5, 5, 5, 6, 6, 6], [1, 1, 1, 5, 5, 5]])
    assert_array_equal(boxes.self_pairs(), [[0, 2], [1, 2]])
    assert_array_equal(boxes.pairs(diagonal), [[0, 0]])
    assert cube.self_pairs(exact=True).shape == (0, 2)
    needle = Index.from_triangles([[0.25, 0.5, 0.5], [0.25, 0.5, 2], [0.26, 0.5, 2]])
    assert_array_equal(cube.pairs(needle, exact=True), [[9, 0]])


def test_mesh_against_mesh(cube, vertices, faces):
    larger = Index.from_triangles(3 * vertices - 1, faces)
    stats = cube.distance_stats(larger)
    assert (stats.mean, stats.area) == pytest.approx((1, 6))
    assert cube.distance_stats(larger, spacing=9).samples == 12
    farthest = larger.hausdorff(cube, 1e-6)
    assert farthest.lower <= math.sqrt(3) <= farthest.upper <= farthest.lower + 1e-6
    assert_array_equal(abs(farthest.point - 0.5), [1.5] * 3)
    assert cube.hausdorff(larger).upper == pytest.approx(1, abs=2e-4)


def test_refit(cube, vertices):
    cube.refit(vertices + [0, 0, 1])
    with pytest.raises(ValueError, match="built from 8"):
        cube.refit(vertices[:5])
    assert_array_equal(cube.signed_distance(POINTS), [1, 0.875])


def test_parameters_by_row(cube):
    line = Index.from_points([[x, 0, 0] for x in range(5)])
    points = [[[0, 0, 0], [2, 0, 0]]]
    found = line.within(points, [1, 2], skip=[0, 2])
    assert [list(row) for row in found] == [[1], [1, 3, 0, 4]]
    assert_array_equal(line.closest(points, np.float32([0.5, 1]), skip=[[0, 2]]).id, [[-1, 1]])
    assert_array_equal(line.nearest(points, 1, skip=np.uint8(0)).id, [[[1], [2]]])
    assert_array_equal(line.overlap([-np.inf] * 3 + [1, np.inf, np.inf], skip=0).id, [1])

    down = POINTS[0], [0, 0, -1]
    assert cube.raycast(*down, skip=9).t == cube.raycast(*down, cull="front").t == 3
    assert_array_equal(cube.raycast_all(*down, cull="back").t, [2])
    assert_array_equal(cube.raycast_all(*down).facing, [1, -1])
    assert_array_equal(cube.raycast_any([down[0]] * 2, ends=[0.25, 0.5, 2], t_max=[1, 2]), [0, 1])


def test_signs(cube):
    near = cube.closest(POINTS, signed=True)
    assert_array_equal(near.distance, [2, -0.125])
    assert_array_equal(near.id, [9, 7])
    sheet = Index.from_triangles([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    sides = [[0.25, 0.25, 0.1], [0.25, 0.25, -0.1]]
    assert_array_equal(sheet.signed_distance(sides, sign="normal"), [0.1, -0.1])


def test_inspect(vertices, faces):
    exported = np.vstack([faces[:1, ::-1], faces[1:-1], faces[5:7], [[0, 0, 1]]])
    report = Index.from_triangles(vertices, exported).inspect()
    assert dataclasses.replace(report, reason="") == gts_bbox.Report(
        rule="winding", is_exact=False, reason="", shells=1, cavities=0, boundary_edges=3,
        cracked_edges=0, non_manifold_edges=0, flipped_faces=1, doubled_faces=2, degenerate_faces=1,
    )
    assert "holes" in report.reason


def test_grids(cube):
    origin, spacing, shape = [-0.3, -0.2, -0.1], [0.3, 0.2, 0.1], (6, 7, 13)
    points = origin + np.moveaxis(np.indices(shape), 0, -1) * spacing
    assert_array_equal(cube.contains_grid(origin, spacing, shape), cube.contains(points))
    whole = cube.signed_distance_grid(origin, spacing, shape, 0.25)
    assert_array_equal(whole, cube.signed_distance(points, 0.25))
    out = np.empty((2, 2, 2), np.float32)
    assert cube.signed_distance_grid(origin, spacing, 2, 0.25, first=(3, 4, 5), out=out) is out
    assert_array_equal(out, whole[3:5, 4:6, 5:7].astype(np.float32))
    assert cube.signed_distance_grid(0, 1, 2, dtype="float32").dtype == np.float32


def test_collision(cube, vertices, faces):
    poses = np.tile(np.eye(4), (2, 3, 1, 1))
    poses[..., 0, 3] = [[0.5, 1, 1.5], [2, 2.5, 3]]
    assert_array_equal(cube.collides(cube, poses), [[1, 1, 0], [0, 0, 0]])
    assert_array_equal(cube.collides(cube, poses[..., :3, :], margin=1.25), [[1, 1, 1], [1, 0, 0]])
    gap = cube.clearance(cube, poses[1].astype(np.float32), max_distance=1.75)
    assert_array_equal(gap.distance, [1, 1.5, np.inf])
    assert_array_equal((gap.other_point - gap.point)[:2], [[1, 0, 0], [1.5, 0, 0]])
    assert (gap.id[0], gap.other_id[0], gap.id[2]) == (2, 0, -1)
    assert len(cube.pairs(cube, pose=poses[0, 1], exact=True)) > 0
    assert len(cube.pairs(cube, pose=poses[0, 2], exact=True)) == 0
    small = Index.from_triangles(0.25 + vertices / 2, faces)
    assert cube.collides(small) and not cube.collides(small, solid=False)
    assert cube.clearance(small, solid=False).distance == 0.25


def test_a_margin_counts_a_distance_equal_to_it(cube):
    pose = np.eye(4)
    pose[0, 3] = 1.5
    scene = gts_bbox.Scene()
    scene.add(cube, poses=[np.eye(4), pose])
    scene_of_one = gts_bbox.Scene()
    scene_of_one.add(cube)
    for margin, is_within in (0.5, True), (np.nextafter(0.5, 0), False):
        for searched in cube, scene_of_one:
            assert searched.collides(other=cube, poses=pose, margin=margin) == is_within
            assert searched.collides(cube, [pose], margin=[margin])[0] == is_within
            assert (searched.clearance(cube, pose, margin).id >= 0) == is_within
        assert (len(scene.clashes(margin=margin)) > 0) == is_within
        assert (len(cube.pairs(cube, pose=pose, exact=True, margin=margin)) > 0) == is_within


def test_a_scene_refuses_what_only_an_index_takes():
    with pytest.raises(ValueError, match="skip"):
        gts_bbox.Scene().closest([0, 0, 0], skip=0)
    with pytest.raises(ValueError, match="only an Index"):
        gts_bbox.Scene().closest([0, 0, 0], signed=True)
