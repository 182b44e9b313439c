"""Resolves what make installs, on each platform's oldest and newest Python.

Only wheels count, as users have no compiler. Nothing is installed or run.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.platforms import OLDEST, PLATFORMS, Platform

ROOT = Path(__file__).resolve().parents[1]


def fault(platform: Platform, minor: int) -> str:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet"]
    command += ["--constraints", "constraints.txt", "--only-binary", ":all:"]
    command += ["--python-platform", platform.target, "--python-version", f"3.{minor}"]
    command += [f"--extra={extra}" for extra in platform.extras]
    env = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": platform.macos} if platform.macos else {})
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    return f"\n{done.stderr}" if done.returncode else ""


def main() -> int:
    cases = [(platform, minor) for platform in PLATFORMS for minor in (OLDEST, platform.newest)]
    with ThreadPoolExecutor(4) as pool:
        faults = list(pool.map(lambda case: fault(*case), cases))
    for (platform, minor), found in zip(cases, faults, strict=True):
        print(f"{'FAIL' if found else 'ok':<6}{platform.name}, Python 3.{minor}{found}")
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main())
