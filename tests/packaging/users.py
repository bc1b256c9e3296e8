"""Small projects that use the installed library, one for each build tool."""

import re
import shutil
from pathlib import Path

from outside import EXAMPLES, PREFIX, compile_c, run, system_libgts_is_symbolic, takeover_line

ON_ITS_OWN = {"PKG_CONFIG_PATH": "", "LD_LIBRARY_PATH": ""}


def assert_taken_over(program, source, is_static=False, env=ON_ITS_OWN):
    result = run(program, env={**env, "G_MESSAGES_DEBUG": "all"})
    if is_static or not system_libgts_is_symbolic():
        assert re.fullmatch(takeover_line(), result.stderr)
    else:
        assert is_linked(program)
    assert result.stdout == run(compile_c(source, "gts", name="stock")).stdout


def is_linked(program):
    return "[libgts-bbox.so.1]" in run("readelf", "--dynamic", program).stdout


def by_hand(source, link_flags):
    return compile_c(source, "gts-bbox", "gts", flags=link_flags)


def by_libtool(source, link_flags):
    """It configures once in a folder, and links anew on each call."""
    if not Path("Makefile").exists():
        shutil.copy(source, "user.c")
        Path("configure.ac").write_text(
            "AC_INIT([user], [1])\nAM_INIT_AUTOMAKE([foreign no-dependencies])\nLT_INIT\n"
            "PKG_CHECK_MODULES([GTS], [gts-bbox gts])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"
        )
        Path("Makefile.am").write_text(
            f"bin_PROGRAMS = user\nuser_CPPFLAGS = -I{EXAMPLES} $(GTS_CFLAGS)\n"
            "user_LDADD = $(GTS_LIBS) -lm\n"
        )
        run("autoreconf", "--install")
        run("./configure")
    run("make", "mostlyclean", "all", f"LDFLAGS={' '.join(link_flags)}")
    return Path("user").resolve()


def by_meson(source, link_flags):
    Path("meson.build").write_text(
        "project('user', 'c')\n"
        f"executable('user', '{source}', c_args: '-I{EXAMPLES}', link_args: {[*link_flags, '-lm']},"
        " dependencies: [dependency('gts-bbox'), dependency('gts')])\n"
    )
    run("meson", "setup", "user-build", *["--reconfigure"] * Path("user-build").exists())
    run("ninja", "-C", "user-build")
    return Path("user-build/user").resolve()


def _by_cmake(source, link_flags, find, targets, *settings):
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nfind_package(PkgConfig)\n"
        f"{find}\nadd_executable(user {source})\n"
        f"target_include_directories(user PRIVATE {EXAMPLES})\n"
        f"target_link_libraries(user {targets} m)\n"
    )
    run("cmake", "-G", "Ninja", "-B", "user-build", "-U", "*GTS*", "-U", "*pkg*GTS*", *settings,
        f"-DCMAKE_EXE_LINKER_FLAGS={' '.join(link_flags)}")
    run("cmake", "--build", "user-build")
    return Path("user-build/user").resolve()


def by_cmake_package(source, link_flags=(), prefix=PREFIX):
    """With libgts listed first."""
    find = "find_package(gts-bbox 1.0 CONFIG REQUIRED)\npkg_check_modules(GTS IMPORTED_TARGET gts)"
    return _by_cmake(source, link_flags, find, "PkgConfig::GTS gts-bbox::gts-bbox",
                     f"-DCMAKE_PREFIX_PATH={prefix}")


def by_cmake_pkg_config(source, link_flags):
    find = "pkg_check_modules(GTS REQUIRED IMPORTED_TARGET gts-bbox gts)"
    return _by_cmake(source, link_flags, find, "PkgConfig::GTS")
