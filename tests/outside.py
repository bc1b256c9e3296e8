"""Building and running programs against the installed library."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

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


def has_gerris():
    """With its headers, which it needs to compile the expressions in a case."""
    return bool(shutil.which("gerris3D")) and not subprocess.call(["pkg-config", "gerris3D"])


def compile_c(source, *packages, flags=(), name="program", **keywords):
    """Link as Ubuntu does by default, with --as-needed."""
    run("cc", "-std=c99", *STRICT, "-Wl,--as-needed", f"-I{EXAMPLES}", source, *flags,
        *pkg_config("--cflags", "--libs", *packages, **keywords), "-lm", "-o", name)
    return Path(name).resolve()
