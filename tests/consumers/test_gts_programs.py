"""Real GTS programs, stock against preloaded and relinked."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from outside import EXAMPLES, LIBRARY, compile_c, has_gerris, needs, pkg_config, run, takeover_line

HERE = Path(__file__).parent

pytestmark = pytest.mark.usefixtures("is_symbolic")
needs_two_cpus = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tools")
    run("cc", "-shared", "-fPIC", HERE / "threads_started.c", "-o", folder / "threads.so")
    write_ball = compile_c(HERE / "write_ball.c", "gts", name=folder / "write_ball")
    for name, ripples in {"a": [0.1], "b": [0.13], "both": [0.1, -0.07]}.items():
        (folder / f"{name}.gts").write_text(run(write_ball, *ripples).stdout)
    return folder


@pytest.fixture(params=["preloaded", "relinked", "frozen"])
def take_over(request, is_symbolic):
    """Runs an installed program on our library, and returns what it prints."""

    def run_on_ours(program, *arguments, makes_boxes=True, **keywords):
        env = {"G_MESSAGES_DEBUG": "all", "GTS_BBOX_FREEZE": int(request.param == "frozen")}
        if request.param == "relinked":
            program = shutil.copy(shutil.which(program), "./relinked")
            run("patchelf", "--add-needed", "libgts-bbox.so.1", program)
        else:
            env["LD_PRELOAD"] = LIBRARY
        result = run(program, *arguments, env=env, **keywords)
        errors, announcements = re.subn(takeover_line(not is_symbolic), "", result.stderr)
        assert announcements == int(makes_boxes)
        return result.stdout, errors

    return run_on_ours


def starts_threads(tools, *command, env=None):
    settings = {"LD_PRELOAD": f"{LIBRARY} {tools / 'threads.so'}", "GTS_BBOX_THREADS": 2}
    result = run(*command, env={**settings, **(env or {})})
    assert result.stdout == run(*command).stdout
    return "thread started" in result.stderr


def test_gtscompare(tools, take_over):
    command = ["gtscompare", "-s", tools / "a.gts", tools / "b.gts", 0.01]
    stock = run(*command)
    assert "Average" in stock.stderr + stock.stdout
    assert take_over(*command) == (stock.stdout, stock.stderr)


def test_a_refused_gtscompare_prints_no_figure(tools, take_over):
    output, errors = take_over("gtscompare", tools / "a.gts", tools / "b.gts", 0.000002)
    assert "more samples" in errors
    assert re.search(r"Average: *nan", output + errors)


def test_gtscheck(tools, take_over):
    def self_intersections(text):
        """The counts and the vertices. Their order depends on addresses."""
        header, *lines = text.splitlines()
        return header, sorted(lines[:int(header.split()[0])])

    mesh = (tools / "both.gts").read_text()
    stock = run("gtscheck", input=mesh, status=3).stdout
    ours, _ = take_over("gtscheck", input=mesh, status=3)
    assert len(stock) > 1000
    assert self_intersections(ours) == self_intersections(stock)


def test_boolean(take_over):
    program = compile_c(HERE / "boolean.c", "gts")
    stock = run(program).stdout
    assert stock.startswith("closed 1")
    assert take_over(program) == (stock, "")


@pytest.mark.parametrize("source", [EXAMPLES / "compare.c", HERE / "boolean.c"])
def test_relinking_by_pkg_config_needs_no_source_change(source, tools, is_symbolic):
    arguments = [tools / "a.gts", tools / "b.gts"]
    stock = run(compile_c(source, "gts"), *arguments)
    ours = run(compile_c(source, "gts-bbox", "gts"), *arguments, env={"G_MESSAGES_DEBUG": "all"})
    assert re.fullmatch(takeover_line(not is_symbolic), ours.stderr)
    assert ours.stdout.splitlines()[0] == stock.stdout.splitlines()[0]


@pytest.mark.parametrize(
    "domains, is_printed",
    [("", False), ("Gtk", False), ("Gtsx small", False), ("Gtk Gts", True), ("Gtk,all", True)],
)
def test_the_debug_line_comes_only_when_its_domain_is_listed(domains, is_printed):
    program = compile_c(HERE / "sample_segment.c", "gts-bbox", "gts")
    assert (run(program, env={"G_MESSAGES_DEBUG": domains}).stderr != "") == is_printed


def test_boxes_made_inside_libgts_have_the_one_class():
    assert run(compile_c(HERE / "one_class.c", "gts-bbox", "gts")).stdout == "1 1\n"


def test_a_plugin_and_a_thread_both_ask_for_the_class_first():
    source = HERE / "class_in_plugin.c"
    compile_c(source, "gts-bbox", "gts", flags=["-shared", "-fPIC", "-DPLUGIN"], name="plugin.so")
    program = compile_c(source, "gts-bbox", "gts", flags=["-pthread", "-rdynamic"])
    assert run(program, timeout=20, env={"G_MESSAGES_DEBUG": "all"}).stdout == "same 1\n"


@needs("valgrind")
def test_hand_made_nodes_need_no_header():
    program = compile_c(HERE / "hand_made.c", "gts-bbox")
    assert run("valgrind", "--error-exitcode=9", program).stdout == "2 overlap\n"


@needs_two_cpus
def test_gtscompare_takes_the_threaded_path(tools):
    command = ["gtscompare", tools / "a.gts", tools / "b.gts", 0.005]
    assert starts_threads(tools, *command)
    assert not starts_threads(tools, *command, env={"GTS_BBOX_THREADS": 1})


@needs_two_cpus
@pytest.mark.parametrize("flags", [[], ["-fno-pie", "-no-pie"]])
def test_libgts_own_distance_is_recognised(tools, flags):
    assert starts_threads(tools, compile_c(HERE / "sample_segment.c", "gts", flags=flags))


@needs_two_cpus
@pytest.mark.parametrize("flags", [[], ["-fno-pie", "-no-pie"]])
def test_our_own_distance_is_recognised(tools, flags):
    program = compile_c(HERE / "sample_segment.c", "gts-bbox", "gts", flags=["-DOURS", *flags])
    assert starts_threads(tools, program)


@needs_two_cpus
@pytest.mark.parametrize("place", ["program", "library"])
@pytest.mark.parametrize("name", ["triangle_distance", "triangle_distance2", "segment_distance2"])
def test_a_replaced_distance_stays_on_the_calling_thread(tools, name, place):
    Path("own.c").write_text(
        f"double gts_point_{name}(void* p, void* object) {{ return p != object ? 4 : 0; }}\n"
    )
    own = ["own.c"]
    if place == "library":
        run("cc", "-shared", "-fPIC", "own.c", "-o", "own.so")
        own = ["-Wl,--no-as-needed", "./own.so"]
    assert not starts_threads(tools, compile_c(HERE / "sample_segment.c", "gts", flags=own))


@needs_two_cpus
def test_libgts_arrives_later_through_python(tools):
    """An extension module brings it in late, and with RTLD_LOCAL."""
    module = compile_c(HERE / "surface_distance.c", "gts", flags=["-shared", "-fPIC"])
    script = f"import ctypes; ctypes.CDLL('{module}').main()"
    assert starts_threads(tools, sys.executable, "-c", script)


def test_a_static_libgts_is_found():
    source = HERE / "sample_segment.c"
    run("cc", f"-I{EXAMPLES}", source, *pkg_config("--cflags", "--libs", "gts-bbox"),
        *pkg_config("--libs-only-L", "gts"), "-l:libgts.a", "-lglib-2.0", "-lm", "-o", "static")
    result = run("./static", env={"G_MESSAGES_DEBUG": "all"})
    assert re.fullmatch(takeover_line(), result.stderr)
    assert result.stdout == run(compile_c(source, "gts")).stdout


@pytest.mark.trial
@pytest.mark.skipif(not has_gerris(), reason="Gerris is not installed")
@pytest.mark.parametrize("case", ["solid.gfs", "flow.gfs"])
def test_gerris(tools, take_over, case):
    with open(tools / "a.gts") as ball:
        Path("solid.gts").write_text(run("transform", "--scale", 0.2, stdin=ball).stdout)
    command = ["gerris3D", HERE / case]
    stock = run(*command).stdout
    assert "Solid volume fraction" in stock
    if case == "solid.gfs":
        assert take_over(*command)[0] == stock
        return
    # The flow only tests boxes of its own against triangles. Its sums follow addresses, so on
    # libgts too the forces that should be 0 are other noise in each run.
    ours = take_over(*command, makes_boxes=False)[0]
    assert len(ours.split()) == len(stock.split())
    for own, expected in zip(ours.split(), stock.split()):
        assert own == expected or abs(float(own)) + abs(float(expected)) < 1e-9


@needs("anytooff")
def test_geomview_loads_the_tree(tools):
    program = compile_c(EXAMPLES / "draw_tree.c", "gts-bbox", "gts")
    converted = run("anytooff", input=run(program, tools / "a.gts").stdout).stdout
    counts, *lines = filter(str.strip, converted.split("OFF")[1].split("}")[0].splitlines())
    vertices, faces, _ = map(int, counts.split())
    assert (vertices, faces) == (8 * 31, 6 * 31)
    colours = {tuple(line.split()[5:]) for line in lines[vertices:]}
    assert len(colours) == 5
