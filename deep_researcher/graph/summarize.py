"""Writes this loop's share of the report from the evidence that has not been used yet."""

from typing import Any

from deep_researcher.inquiry.questions import is_question
from deep_researcher.state import SummaryState
from deep_researcher.workbench import Workbench
from deep_researcher.writing.writer import Writer

_FULL_BY_LOOP = 3
"""However many loops there are, writing is done in few batches, as each has a fixed cost."""


def summarize(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    loop, loops = state.research_loop_count, bench.settings.loops
    share = 1.0 if loop >= loops else min(loop, _FULL_BY_LOOP - 1) / min(loops, _FULL_BY_LOOP)
    writer = open_writer(state, bench)
    writer.grow(round(share * bench.settings.words))
    return writer.changes()


def open_writer(state: SummaryState, bench: Workbench) -> Writer:
    parts = [question.text for question in state.questions if question.origin == "part"]
    whole = [state.research_topic] if is_question(state.research_topic) else []
    return Writer(state, bench, parts or whole)
