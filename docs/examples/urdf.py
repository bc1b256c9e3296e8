"""Read the collision geometry of a URDF file as a `Mechanism`."""

from pathlib import Path
from typing import Any, NamedTuple, Optional
from xml.etree.ElementTree import Element, parse

import meshio
import numpy as np
from numpy.typing import NDArray
from shapes import cube, cylinder, sphere

from gts_bbox import Index, Mechanism

KINDS: dict[str, Any] = {
    "revolute": "revolute", "continuous": "revolute", "prismatic": "prismatic", "fixed": "fixed",
}
NOTHING = np.empty((0, 3, 3))


class Robot(NamedTuple):
    mechanism: Mechanism
    links: list[str]
    triangles: list[NDArray[Any]]
    """Of each link, in its own coordinates."""
    joints: list[str]
    """Those that move, in the order of a configuration. One that mimics another is its own."""
    limits: NDArray[Any]
    """The least configuration, and the greatest."""


def numbers(element: Optional[Element], name: str, default: str = "0 0 0") -> NDArray[Any]:
    return np.array((default if element is None else element.get(name, default)).split(), float)


def origin_of(element: Element) -> NDArray[Any]:
    pose = np.eye(4)
    for axis, angle in enumerate(numbers(element.find("origin"), "rpy")):
        turn, (i, j) = np.eye(4), ((axis + 1) % 3, (axis + 2) % 3)
        cosine, sine = np.cos(angle), np.sin(angle)
        turn[[i, i, j, j], [i, j, i, j]] = cosine, -sine, sine, cosine
        pose = turn @ pose
    pose[:3, 3] = numbers(element.find("origin"), "xyz")
    return pose


def find_mesh(name: str, urdf: Path) -> Path:
    """A package is sought in the folders above the file."""
    for folder in urdf.resolve().parents:
        if (path := folder / name.split("://")[-1]).exists():
            return path
    raise FileNotFoundError(f"{name}, which {urdf} names")


def triangles_of(collision: Element, urdf: Path) -> NDArray[Any]:
    (shape,) = collision.findall("geometry/*")
    radius = numbers(shape, "radius", "1")[0]
    if shape.tag == "mesh":
        mesh = meshio.read(find_mesh(shape.attrib["filename"], urdf))
        corners = mesh.points[mesh.cells_dict["triangle"]] * numbers(shape, "scale", "1 1 1")
        if numbers(shape, "scale", "1 1 1").prod() < 0:
            corners = corners[:, ::-1]  # or a mirrored link would face inward, as a room does
    elif shape.tag == "box":
        corners = (np.take(*cube(), axis=0) - 0.5) * numbers(shape, "size")
    elif shape.tag == "cylinder":
        corners = cylinder() * [radius, radius, numbers(shape, "length")[0]]
    else:
        corners = sphere() * radius
    pose = origin_of(collision)
    return np.asarray(corners @ pose[:3, :3].T + pose[:3, 3])


def read(urdf: Path) -> Robot:
    root = parse(urdf).getroot()
    links = [link.attrib["name"] for link in root.findall("link")]
    triangles = [
        np.concatenate([NOTHING, *(triangles_of(each, urdf) for each in link.findall("collision"))])
        for link in root.findall("link")
    ]
    by_child = {joint.findall("child")[0].get("link"): joint for joint in root.findall("joint")}
    joints = [by_child.get(link, Element("joint", type="fixed")) for link in links]
    parents = [joint.find("parent") for joint in joints]
    mechanism = Mechanism(
        [Index.from_triangles(corners) if len(corners) else None for corners in triangles],
        [-1 if parent is None else links.index(parent.attrib["link"]) for parent in parents],
        [origin_of(joint) for joint in joints],
        [numbers(joint.find("axis"), "xyz", "1 0 0") for joint in joints],
        [KINDS[joint.attrib["type"]] for joint in joints],
    )
    moving = [joint for joint in joints if joint.get("type") != "fixed"]
    limits = [
        [numbers(joint.find("limit"), end, str(default))[0] for joint in moving]
        for end, default in (("lower", -np.pi), ("upper", np.pi))
    ]
    return Robot(mechanism, links, triangles, [j.attrib["name"] for j in moving], np.array(limits))
