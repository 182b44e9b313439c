"""Long, cited research reports from a local model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deep_researcher.errors import ResearchError
    from deep_researcher.report.record import Report
    from deep_researcher.report.steps import Step
    from deep_researcher.researcher.api import Researcher, research
    from deep_researcher.settings import Settings
    from deep_researcher.state import SummaryState

__all__ = ["Report", "ResearchError", "Researcher", "Settings", "Step", "SummaryState", "research"]

# Loaded on first use, so that `--help` and the index's worker processes start at once.
_MODULES = {
    "Report": "report.record",
    "ResearchError": "errors",
    "Researcher": "researcher.api",
    "Settings": "settings",
    "Step": "report.steps",
    "SummaryState": "state",
    "research": "researcher.api",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
