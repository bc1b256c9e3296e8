"""A Debian package, made with debhelper's defaults, gives lintian nothing to hold against us."""

import re
import shutil
from pathlib import Path

from outside import ROOT, needs, run

PACKAGER = "Test Packager <packager@example.org>"
CONTROL = f"""\
Source: gts-bbox
Section: libs
Priority: optional
Maintainer: {PACKAGER}
Build-Depends: debhelper-compat (= 13), meson, pkg-config, libglib2.0-dev
Standards-Version: 4.6.2
Rules-Requires-Root: no

Package: libgts-bbox1
Architecture: any
Depends: ${{misc:Depends}}, ${{shlibs:Depends}}
Description: bounding-box trees and mesh queries
 This library replaces the bounding-box module of GTS, and answers queries
 on meshes.

Package: libgts-bbox-dev
Section: libdevel
Architecture: any
Depends: ${{misc:Depends}}, libgts-bbox1 (= ${{binary:Version}}), libglib2.0-dev
Description: bounding-box trees and mesh queries (development files)
 These are the headers of the library that replaces the bounding-box module
 of GTS.
"""


@needs("dh", "lintian")
def test_lintian_finds_nothing(repository):
    source = shutil.copytree(repository, "gts-bbox", ignore=shutil.ignore_patterns(".git"))
    [copyright_line] = re.findall(r"^Copyright .*", (ROOT / "README.md").read_text(), re.M)
    files = {
        "control": CONTROL,
        "changelog": "gts-bbox (1.0) unstable; urgency=medium\n\n  * Package the library.\n\n"
                     f" -- {PACKAGER}  Mon, 01 Jan 2024 00:00:00 +0000\n",
        "copyright": f"{copyright_line}\n\nSee /usr/share/common-licenses/LGPL-2.1.\n",
        "rules": "#!/usr/bin/make -f\n%:\n\tdh $@\n",
        "libgts-bbox1.install": "usr/lib/*/*.so.*\n",
        "libgts-bbox-dev.install": "usr/include\nusr/lib/*/*.so\nusr/lib/*/*.a\n"
                                   "usr/lib/*/cmake\nusr/lib/*/pkgconfig\n",
    }
    Path(source, "debian").mkdir()
    for name, text in files.items():
        Path(source, "debian", name).write_text(text)
    Path(source, "debian/rules").chmod(0o755)
    run("dpkg-buildpackage", "--build=binary", "--no-sign", cwd=source, timeout=None,
        env={"PKG_CONFIG_PATH": "", "LD_LIBRARY_PATH": ""})
    [changes] = Path().glob("*.changes")
    # Two ask for choices of the packager's own, and the third reads machine code as words.
    ignored = "no-symbols-control-file,hardening-no-bindnow,spelling-error-in-binary"
    report = run("lintian", "--display-info", "--pedantic", "--suppress-tags", ignored, changes)
    assert report.stdout == ""
