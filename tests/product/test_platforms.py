"""Which Python make takes. `make check-platforms` resolves the libraries."""

import sys

import pytest

from scripts.platforms import OLDEST, PLATFORMS, make_venv, newest_for
from scripts.update_docs import ROOT


@pytest.mark.parametrize("platform", PLATFORMS, ids=lambda platform: platform.name)
def test_the_manual_and_make_agree_with_what_is_resolved(platform):
    manual = (ROOT / "docs" / "getting-started.md").read_text(encoding="utf-8")
    assert f"| {platform.name} | 3.{OLDEST} to 3.{platform.newest} |" in manual
    machine = "arm64" if platform.target.startswith("aarch64") else "x86_64"
    assert newest_for(platform.macos, machine) == platform.newest


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
@pytest.mark.parametrize("own", [9, 15])
def test_an_unsuitable_python_hands_over_to_another_or_names_the_cure(own, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert f"needs Python 3.11 to 3.13, not 3.{own}" in make_venv("env", own, 13)
    for minor, body in {14: "", 13: "exit 127", 12: 'echo "$@" > made'}.items():
        (python := tmp_path / f"python3.{minor}").write_text(f"#!/bin/sh\n{body}\n")
        python.chmod(0o700)
    assert make_venv("env", own, 13) == 0
    assert (tmp_path / "made").read_text() == "-m venv env\n"
