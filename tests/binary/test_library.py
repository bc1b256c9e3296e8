"""The shared library as the loader sees it."""

import platform
import re
from pathlib import Path

import pytest
from outside import BUILD, LIBRARY, PREFIX, ROOT, assert_nothing_runs_at_load, pkg_config, run

EXPORTS = set((Path(__file__).parent / "exports.txt").read_text().split())


def exports_of(library):
    symbols = run("nm", "--dynamic", "--defined-only", "--with-symbol-versions", library).stdout
    return {line.split()[-1] for line in symbols.splitlines()}


def test_exports_are_exactly_these_and_unversioned():
    assert exports_of(LIBRARY) == EXPORTS


def test_the_headers_declare_what_is_exported():
    headers = (ROOT / "include").rglob("*.h")
    text = "".join(header.read_text() for header in headers)
    assert set(re.findall(r"^(?!static)\w[\w *]*[ (](gts_\w+)\)?\(", text, re.M)) == EXPORTS


def test_of_libgts_names_it_has_the_whole_module_and_three_of_its_callers():
    libgts = exports_of(Path(*pkg_config("--variable=libdir", "gts")) / "libgts.so")
    module = {name for name in libgts if name.startswith("gts_bb")}
    assert len(module) == 30
    assert EXPORTS & libgts == module | {
        "gts_point_is_inside_surface", "gts_surface_distance", "gts_surface_is_self_intersecting",
    }


def test_soname_and_needed_libraries():
    dynamic = run("readelf", "--dynamic", LIBRARY).stdout
    assert "[libgts-bbox.so.1]" in dynamic
    assert "NODELETE" in dynamic
    needed = set(re.findall(r"\(NEEDED\).*\[(?:lib)?(.+?)\.so", dynamic))
    run_time = {"stdc++", "m", "gcc_s", "c", "dl", "pthread"}
    assert {name for name in needed - run_time if not name.startswith("ld-")} == {"glib-2.0"}


def test_nothing_runs_at_load_or_exit():
    assert_nothing_runs_at_load(LIBRARY)
    assert "atexit" not in run("nm", "--dynamic", "--undefined-only", LIBRARY).stdout


@pytest.mark.skipif(platform.machine() != "x86_64", reason="AVX2 is an x86-64 extension")
def test_avx2_code_shares_no_function_with_baseline_code():
    symbols = run("nm", "--extern-only", "--defined-only", "-j", BUILD / "src/libavx2.a").stdout
    functions = [name for name in symbols.split() if name.startswith("_Z")]
    assert functions and [name for name in functions if "4avx2" not in name] == []


def test_the_archive_has_no_other_names_that_could_clash():
    symbols = run("nm", "--extern-only", "--defined-only", PREFIX / "lib/libgts-bbox.a").stdout
    strong = set(re.findall(r"^\w+ [BDRTW] (\S+)$", symbols, re.M))
    assert {name for name in strong if not name.startswith("_Z")} == EXPORTS
    # Weak ones may also be the standard library's templates, which are the same in every program.
    kinds = re.findall(r"^\w+ ([A-Za-z]) (_Z\S+)$", symbols, re.M)
    foreign = [(kind, name) for kind, name in kinds if not re.search("gts_bbox|GtsBB", name)]
    assert kinds and [
        name for kind, name in foreign
        if kind not in "VW" or not re.match(r"_Z[A-Z]*(St|Sa|9__gnu_cxx)", name)
    ] == []


@pytest.mark.skipif("avx2" not in Path("/proc/cpuinfo").read_text(), reason="the CPU has no AVX2")
def test_each_instruction_set_gives_the_same_results():
    digest = BUILD / "tests/digest"
    best, baseline = (run(digest, env={"GTS_BBOX_ISA": name}) for name in ("", "baseline"))
    assert (best.stderr, baseline.stderr) == ("avx2\n", "baseline\n")
    assert best.stdout == baseline.stdout != ""
