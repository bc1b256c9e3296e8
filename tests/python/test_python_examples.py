"""The Python examples, and the code in the manual."""

import math
import os
import re
import sys
from pathlib import Path

import pytest
from outside import EXAMPLES, ROOT, run


@pytest.mark.trial
def test_comparing_an_stl_with_an_obj(vertices, faces):
    meshio = pytest.importorskip("meshio")
    pytest.importorskip("matplotlib")
    meshio.write("a.stl", meshio.Mesh(vertices, [("triangle", faces)]))
    quads = [[0, 1, 3, 2], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3], [4, 6, 7, 5]]
    meshio.write("b.obj", meshio.Mesh(3 * vertices - 1, [("quad", quads)]))
    result = run(sys.executable, EXAMPLES / "compare_meshes.py", "out.png", "a.stl", "b.obj")
    assert result.stdout == "mean distance 1.000\nHausdorff distance 1.732\n"
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.trial
def test_the_clearance_along_a_path():
    pytest.importorskip("matplotlib")
    result = run(sys.executable, EXAMPLES / "clearance_path.py", "out.png")
    # The part reaches 0.56 from its centre, which stays 0.6 from the large ring.
    assert result.stdout.startswith("least clearance 0.04,")
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.trial
def test_the_clash_report():
    pytest.importorskip("matplotlib")
    assert run(sys.executable, EXAMPLES / "clash_report.py", "out.png").stdout.splitlines() == [
        "11 pairs touch, and 3 clash",
        "0.15 front beam and duct; move 0.15", "0.08 column B and cabinet; move 0.08",
        "0.03 column D and back beam; move 0.03",
    ]


@pytest.mark.trial
def test_a_robot_is_read_and_its_path_checked():
    pytest.importorskip("matplotlib")
    pytest.importorskip("meshio")
    output = run(sys.executable, EXAMPLES / "robot_path.py", "out.png").stdout
    assert re.fullmatch(r"upper arm hits the wall at t = 0\.4\d\n", output)


@pytest.mark.trial
def test_the_layers_add_up_to_the_volume():
    pytest.importorskip("matplotlib")
    volume = run(sys.executable, EXAMPLES / "layers.py", "out.png").stdout.split()[-1]
    assert float(volume) == pytest.approx(2 * math.pi**2 * (0.4**2 + 0.06**2 / 4), rel=0.01)


@pytest.mark.trial
def test_overlapping_parts_have_one_outline():
    pytest.importorskip("matplotlib")
    output = run(sys.executable, EXAMPLES / "distance_field.py", "out.png").stdout
    assert output.startswith("3 loops")


@pytest.mark.trial
def test_a_grid_on_a_dask_cluster():
    pytest.importorskip("distributed")
    output = run(sys.executable, EXAMPLES / "dask_grid.py").stdout
    shared, own, volume = map(float, re.findall(r"[\d.]+", output))
    assert own < 0.05 * shared
    assert volume == pytest.approx(2 * math.pi**2 * 0.4**2, rel=0.02)


@pytest.mark.trial
def test_the_dask_example_survives_a_restart_of_its_workers(cube):
    pytest.importorskip("distributed")
    cube.save("cube")
    Path("restart.py").write_text("""if __name__ == "__main__":
        from dask_grid import *
        with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0",
                          local_directory="scratch") as cluster, Client(cluster) as client:
            client.register_worker_plugin(SharedIndex(Path("cube").read_bytes()))
            Path("cube").unlink()
            client.restart()
            print(volume())
    """)
    paths = f"{EXAMPLES}:{os.environ['PYTHONPATH']}"
    output = run(sys.executable, "restart.py", env={"PYTHONPATH": paths}).stdout
    assert float(output) == pytest.approx(1, rel=0.1)


@pytest.mark.parametrize("page", [
    "README.md", "docs/python.md", "docs/collision.md", "docs/solids.md", "docs/scenes.md",
    "docs/curves.md", "docs/saving.md", "docs/robots.md",
])
def test_the_manual_prints_what_it_says(page):
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S))
    promised = re.findall(r"^print\(.*\) +# (.*)$", code, re.M)
    assert promised
    assert run(sys.executable, "-c", code).stdout.splitlines() == promised
