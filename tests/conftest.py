import os

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees the developer's settings, runs or reports."""
    for name in list(os.environ):
        if name.startswith(("DEEP_RESEARCHER_", "OLLAMA_", "TAVILY_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DEEP_RESEARCHER_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
