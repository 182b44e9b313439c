"""`doctor` in a process of its own, where one library is missing or broken."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

from deep_researcher.researcher.imports import EXTRAS
from scripts.update_docs import ROOT
from tests.servers import ModelServer

# None in sys.modules makes an import fail, and find_spec find nothing.
DOCTOR = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))
from deep_researcher.cli import main
main(["doctor", "--no-trial", "--json"])
"""
MARKERS = [modules[0] for modules in EXTRAS.values()]


def failures(*missing, model="none"):
    done = subprocess.run(
        [sys.executable, "-c", DOCTOR, *missing],
        env=os.environ | {"PYTHONPATH": f".{os.pathsep}{ROOT}", "DEEP_RESEARCHER_MODEL": model},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert "Traceback" not in done.stderr
    failed = {f["check"]: f["message"] for f in json.loads(done.stdout) if not f["ok"]}
    assert done.returncode == bool(failed)
    return failed


def test_absent_extras_are_no_fault_and_nor_is_an_engine_that_is_not_used(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        assert failures("xllamacpp", *MARKERS, model="ollama:fake") == {}


def test_an_absent_engine_is_a_fault_of_the_model_that_needs_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    done = cli("run", "Canals", "--docs", ".", "--model", "hf:o/gguf", "--offline")
    assert done.code == 1 and "llama.cpp is not installed" in done.err and "Ollama" in done.err


@pytest.mark.parametrize(
    "library",
    [
        pytest.param("orjson", id="that only another library imports"),
        pytest.param("jinja2", id="that another check needs"),
    ],
)
def test_a_missing_library_is_named_with_the_cure(library):
    message = failures(library, *MARKERS)["libraries"]
    assert library in message and "run `pip install .`" in message


def test_half_an_extra_and_a_missing_system_library_each_get_their_cure(tmp_path):
    cause = "libgomp.so.1: cannot open shared object file"
    (tmp_path / "xllamacpp.py").write_text(f"raise ImportError({cause!r})")
    failed = failures("docx", *(name for name in MARKERS if name != "typst"), model="hf:o/gguf")
    assert cause in failed["model"] and "package manager" in failed["model"]
    assert "docx" in failed["extras"] and 'pip install ".[export]"' in failed["extras"]


def test_every_extra_is_known():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(EXTRAS) == set(project["optional-dependencies"]) - {"dev"}
