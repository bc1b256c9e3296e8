"""meson-python, with the right tag on a wheel that keeps to the stable ABI.

Its own setting for that is unknown to 0.12, and fails on every Python without the stable ABI.
"""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import mesonpy

STABLE_TAG = "cp311-abi3"


def __getattr__(hook: str) -> Any:
    return getattr(mesonpy, hook)


def build_wheel(wheel_directory: str, *arguments: Any, **keywords: Any) -> str:
    built = Path(wheel_directory, mesonpy.build_wheel(wheel_directory, *arguments, **keywords))
    with ZipFile(built) as wheel:
        files = {entry: wheel.read(entry) for entry in wheel.infolist()}
    entries = {Path(entry.filename).name: entry for entry in files}
    if "_native.abi3.so" not in entries:
        return built.name
    name, version, *_, platform = built.stem.split("-")
    description = re.sub(
        "Tag: .*", f"Tag: {STABLE_TAG}-{platform}", files[entries["WHEEL"]].decode()
    ).encode()
    digest = base64.urlsafe_b64encode(hashlib.sha256(description).digest()).rstrip(b"=")
    files[entries["WHEEL"]] = description
    files[entries["RECORD"]] = re.sub(
        rb"/WHEEL,[^\r\n]*", b"/WHEEL,sha256=%s,%d" % (digest, len(description)),
        files[entries["RECORD"]],
    )
    built.unlink()
    tagged = built.with_name(f"{name}-{version}-{STABLE_TAG}-{platform}.whl")
    with ZipFile(tagged, "w") as wheel:
        for entry, data in files.items():
            wheel.writestr(entry, data)
    return tagged.name
