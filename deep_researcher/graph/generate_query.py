"""Plans the research: a quick search, then an outline of questions and their first queries."""

from typing import Any

from deep_researcher.inquiry.planning import plan
from deep_researcher.state import SummaryState
from deep_researcher.workbench import Workbench


def generate_query(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    questions, queries = plan(state, bench)
    return {
        "questions": questions,
        "queries": queries,
        "search_query": queries[0].text,
        "rationale": queries[0].rationale,
    }
