"""Reads the candidates of each open section, and writes it from the lines that were chosen."""

from dataclasses import replace
from typing import Any

from deep_researcher.graph.computing import computed
from deep_researcher.graph.tabulate import filled_tables
from deep_researcher.state import SummaryState
from deep_researcher.workbench import Workbench
from deep_researcher.writing.draft import Draft

_WORDS_IN_A_LOOP = 1500
"""A longer report is written over several loops, so that a kill loses little."""


def summarize(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    tables = filled_tables(state, bench)
    worked = computed(state, bench)
    results = [*state.web_research_results, *worked.get("web_research_results", ())]
    draft = Draft(replace(replace(state, **worked), web_research_results=results), bench)
    if state.research_loop_count < bench.settings.loops:
        draft.grow(_WORDS_IN_A_LOOP)
    else:
        draft.grow()
    return worked | draft.changes() | {"tables": tables}
