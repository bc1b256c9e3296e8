"""The public headers, and which way the private ones point."""

import re
from pathlib import Path

import pytest
from outside import EXAMPLES, PREFIX, ROOT, STRICT, compile_c, pkg_config, run

USES_THE_MACROS = """
int uses(GtsBBox* box, GtsPoint* p) {
    return GTS_IS_BBOX(box) && gts_bbox_point_is_inside(GTS_BBOX(box), p) &&
           GTS_BBOX_CLASS(box->object.klass) == gts_bbox_class();
}
"""

LAYOUTS = {
    "GtsObject": "klass reserved flags",
    "GtsColor": "r g b",
    "GtsObjectClassInfo": "name object_size class_size class_init_func object_init_func "
                          "arg_set_func arg_get_func",
    "GtsObjectClass": "info parent_class clone destroy read write color attributes",
    "GtsRange": "min max sum sum2 mean stddev n",
    "GtsPoint": "object x y z",
    "GtsVertex": "p segments",
    "GtsSegment": "object v1 v2",
    "GtsEdge": "segment triangles",
    "GtsTriangle": "object e1 e2 e3",
    "GtsFace": "triangle surfaces",
    "GtsSurface": "object faces face_class edge_class vertex_class keep_faces",
    "GtsBBox": "object bounded x1 y1 z1 x2 y2 z2",
    "GtsBBoxClass": "parent_class",
}

MAY_INCLUDE = {
    "runtime": set(),
    "geometry": {"runtime"},
    "topology": {"geometry", "runtime"},
    "batch": {"geometry", "runtime"},
    "bvh": {"topology", "geometry", "runtime"},
    "solid": {"bvh", "topology", "geometry", "runtime"},
    "contact": {"model", "solid", "bvh", "geometry", "runtime"},
    "curves": {"contact", "solid", "bvh", "geometry", "runtime"},
    "model": {"solid", "bvh", "geometry", "runtime"},
    "scene": {"model", "contact", "bvh", "geometry", "runtime"},
    "mechanism": {"scene", "contact", "geometry"},
    "index": {
        "mechanism", "scene", "model", "curves", "contact", "solid", "batch", "bvh", "geometry",
        "runtime",
    },
    "gts": {"index", "batch", "topology", "bvh", "geometry", "runtime"},
}


@pytest.mark.parametrize("compiler", ["cc -xc -std=c99", "c++ -xc++ -std=c++11"])
@pytest.mark.parametrize(
    "lines",
    [
        "#include <gts-bbox.h>",
        "#include <gts.h>\n#include <gts-bbox.h>",
        "#include <gts-bbox.h>\n#include <gts.h>",
        "#define GTS_BBOX_STANDALONE\n#include <gts-bbox.h>\n#ifdef __GTS_H__\n#error\n#endif",
    ],
)
def test_the_header_compiles_cleanly(compiler, lines):
    run(*compiler.split(), *STRICT, "-fsyntax-only", *pkg_config("--cflags", "gts-bbox"), "-",
        input=lines + USES_THE_MACROS)


def test_a_gts_h_that_uses_deprecated_glib_macros_draws_no_warning():
    Path("gts.h").write_text("#include <glib.h>\nG_INLINE_FUNC int old(void) { return 0; }\n")
    run("cc", "-xc", *STRICT, "-fsyntax-only", "-I.", *pkg_config("--cflags", "gts-bbox"), "-",
        input="#include <gts-bbox.h>\nint uses(void) { return old(); }")


def test_the_version_macros():
    [version] = pkg_config("--modversion", "gts-bbox")
    major, minor, micro = map(int, version.split("."))
    Path("version.c").write_text(f"""#include <gts-bbox/index.h>
        #include <stdio.h>
        #if !GTS_BBOX_CHECK_VERSION({major}, {minor}, {micro}) || !GTS_BBOX_CHECK_VERSION(1, 0, 9)
        #error too old
        #elif GTS_BBOX_CHECK_VERSION({major}, {minor}, {micro + 1})
        #error too new
        #endif
        int main(void) {{ return puts(gts_bb_version()) < 0; }}
    """)
    assert run(compile_c("version.c", "gts-bbox")).stdout.strip() == version


def test_the_index_header_needs_no_glib():
    run("cc", "-xc", "-std=c99", *STRICT, "-fsyntax-only", f"-I{PREFIX}/include", "-",
        input="#include <gts-bbox/index.h>")


def test_a_program_builds_where_there_is_no_gts_h():
    Path("include").mkdir()
    for entry in Path("/usr/include").iterdir():
        if not entry.name.startswith("gts"):
            (Path("include") / entry.name).symlink_to(entry)
    folders = [
        run("cc", "-print-file-name=include").stdout.strip(),
        "include/" + run("cc", "-print-multiarch").stdout.strip(),
        "include",
    ]
    flags = ["-nostdinc", *(f"-isystem{folder}" for folder in folders), "-MD", "-MF", "read"]
    program = compile_c(EXAMPLES / "classic.c", "gts-bbox", flags=flags)
    assert "layouts.h" in Path("read").read_text()
    assert run(program).stdout == "ball 1 is 3 away\n"


def test_each_layout_matches_gts_h():
    declared = re.findall(
        r"^(?:typedef )?struct _(\w+) \{", (ROOT / "include/gts-bbox/layouts.h").read_text(), re.M
    )
    assert set(declared) == set(LAYOUTS)
    values = ["GTS_DESTROYED", "GTS_USER_FLAG"]
    for name, fields in LAYOUTS.items():
        values.append(f"sizeof({name})")
        for field in fields.split():
            values += [f"offsetof({name}, {field})", f"sizeof((({name}*)0)->{field})"]
    prints = "".join(f'printf("{value} %d\\n", (int){value});\n' for value in values)
    Path("layouts.c").write_text(f"#include <gts-bbox.h>\nint main(void) {{\n{prints}}}\n")

    def layouts(*flags):
        return run(compile_c("layouts.c", "gts-bbox", flags=flags)).stdout.splitlines()

    assert layouts("-DGTS_BBOX_STANDALONE") == layouts("-include", "gts.h")


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_includes_point_one_way(layer):
    text = "".join(path.read_text() for path in (ROOT / "src" / layer).rglob("*.?pp"))
    assert set(re.findall(r'#include "(\w+)/', text)) - {layer} <= MAY_INCLUDE[layer]
    assert bool(re.search(r"#include <(glib|gts-bbox\.h)", text)) == (layer == "gts")
    assert "#include <gts.h>" not in text
