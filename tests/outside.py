"""Building and running programs against the installed library."""

import os
import re
import shlex
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PREFIX = BUILD / "installed"
LIBRARY = PREFIX / "lib/libgts-bbox.so"
EXAMPLES = ROOT / "docs/examples"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]

INDEX_EXAMPLE_OUTPUT = (
    "distance 2, hits face 0 at t = 2\ndistance -0.125, hits face 3 at t = 0.375\n"
)


def run(*command, env=None, status=0, timeout=600, **keywords):
    result = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        capture_output=True, text=True, timeout=timeout, **keywords,
    )
    assert result.returncode == status, f"{command}\n{result.stdout}\n{result.stderr}"
    return result


def pkg_config(*arguments, **keywords):
    return shlex.split(run("pkg-config", *arguments, **keywords).stdout)


def needs(*programs):
    """Marks a trial of other people's programs, which is skipped where they are missing."""
    missing = [name for name in programs if not shutil.which(name)]
    skip = pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")
    return lambda test: pytest.mark.trial(skip(test))


def assert_nothing_runs_at_load(library):
    dynamic = run("readelf", "--dynamic", library).stdout
    # Each array holds one entry, from the C run time's start files.
    assert re.findall(r"_ARRAYSZ\) +(\d+)", dynamic) == ["8", "8"]


def takeover_line(reaches_us=True):
    calls = "and its own calls reach gts-bbox" if reaches_us else "but its own calls stay inside it"
    return rf"gts-bbox \d+\.\d+\.\d+: instruction set (?:avx2|baseline), libgts found, {calls}\n"


def make_symbolic_libgts(folder):
    """A copy of libgts that binds its own calls, as with Ubuntu's -Bsymbolic-functions."""
    original = Path(*pkg_config("--variable=libdir", "gts")) / "libgts-0.7.so.5"
    listing = run("readelf", "--dynamic", original).stdout
    offset, count = re.search(r"offset (\w+) contains (\d+)", listing).groups()
    image = bytearray(original.read_bytes())
    # The last entry ends the list, and spare ones follow it.
    dt_symbolic = 16
    struct.pack_into("qq", image, int(offset, 16) + 16 * (int(count) - 1), dt_symbolic, 0)
    (Path(folder) / original.name).write_bytes(image)


def system_libgts_is_symbolic():
    libgts = Path(*pkg_config("--variable=libdir", "gts")) / "libgts.so"
    return "gts_bb_tree_new" not in run("readelf", "--wide", "--relocs", libgts).stdout


def has_gerris():
    """With its headers, which it needs to compile the expressions in a case."""
    return bool(shutil.which("gerris3D")) and not subprocess.call(["pkg-config", "gerris3D"])


def compile_c(source, *packages, flags=(), name="program", **keywords):
    """Link as Ubuntu does by default, with --as-needed."""
    run("cc", "-std=c99", *STRICT, "-Wl,--as-needed", f"-I{EXAMPLES}", source, *flags,
        *pkg_config("--cflags", "--libs", *packages, **keywords), "-lm", "-o", name)
    return Path(name).resolve()
