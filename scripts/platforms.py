"""The platforms that the manual names. Run, it makes a virtual environment that suits this one.

It has to run on the Python 3.9 that comes with macOS.
"""

from __future__ import annotations

import platform
import shutil
import subprocess
import sys
from typing import NamedTuple

OLDEST, NEWEST, NEWEST_ON_OLDER_MACS = 11, 14, 13
"""Minor versions of Python 3. ONNX Runtime's wheels set the upper bounds."""
_ALL_BUT_STUDIO = ("export", "mcp", "ocr", "otel", "queue", "serve", "zim")


class Platform(NamedTuple):
    name: str
    target: str
    newest: int = NEWEST
    macos: str = ""
    extras: tuple[str, ...] = ("dev",)


PLATFORMS = (
    Platform("Linux, x86-64", "x86_64-manylinux_2_28"),
    Platform("Linux, ARM64", "aarch64-manylinux_2_28"),
    Platform("Windows, x86-64", "x86_64-pc-windows-msvc"),
    Platform("macOS 14 or later, Apple silicon", "aarch64-apple-darwin", NEWEST, "14.0"),
    Platform("macOS 13, Apple silicon", "aarch64-apple-darwin", NEWEST_ON_OLDER_MACS, "13.0"),
    Platform(
        "macOS 13 or later, Intel",
        "x86_64-apple-darwin",
        NEWEST_ON_OLDER_MACS,
        "13.0",
        _ALL_BUT_STUDIO,
    ),
)


def newest_for(macos: str, machine: str) -> int:
    is_older_mac = macos and (machine != "arm64" or int(macos.partition(".")[0]) < 14)
    return NEWEST_ON_OLDER_MACS if is_older_mac else NEWEST


def make_venv(folder: str, own: int, newest: int) -> str | int:
    """With this Python if it will do, or else the newest on PATH that will."""
    if OLDEST <= own <= newest:
        return subprocess.call([sys.executable, "-m", "venv", folder])
    for minor in range(newest, OLDEST - 1, -1):
        # A pyenv shim is on PATH even where it runs nothing.
        other = shutil.which(f"python3.{minor}")
        if other and not subprocess.run([other, "-V"], capture_output=True).returncode:
            print(f"Using {other}, as the libraries have no wheels for Python 3.{own} here.")
            return subprocess.call([other, "-m", "venv", folder])
    return (
        f"This machine needs Python 3.{OLDEST} to 3.{newest}, not 3.{own}. "
        f"Install one, and if it is not on PATH, run: make PYTHON=/path/to/python3.{newest}"
    )


if __name__ == "__main__":
    newest = newest_for(platform.mac_ver()[0], platform.machine())
    sys.exit(make_venv(sys.argv[1], sys.version_info.minor, newest))
