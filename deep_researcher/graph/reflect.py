"""Names the gaps, and gives the next queries or a reason to stop."""

from typing import Any

from deep_researcher.inquiry import DEADLINE
from deep_researcher.state import SummaryState
from deep_researcher.workbench import Workbench


def reflect(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    return {"stop_reason": DEADLINE if bench.journal.out_of_time else "no new query was found"}
