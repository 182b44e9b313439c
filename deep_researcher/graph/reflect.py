"""Names the gaps in the evidence, and gives the next queries or a reason to stop."""

from typing import Any

from deep_researcher.errors import OutOfTime
from deep_researcher.inquiry import DEADLINE
from deep_researcher.inquiry.gaps import open_questions
from deep_researcher.inquiry.leads import WEAKEST
from deep_researcher.inquiry.reflection import Gap, find_gaps, next_queries, reason_to_stop
from deep_researcher.state import SummaryState
from deep_researcher.workbench import Workbench


def reflect(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    gaps = identify_knowledge_gaps(state, bench)
    found = {
        "knowledge_gap": "\n".join(map(str, gaps)),
        "open_questions": open_questions(state, bench),
        "queries": [],
    }
    try:
        reason = reason_to_stop(state, gaps, bench)
        queries = [] if reason else next_queries(state, gaps, bench)
    except OutOfTime:
        reason, queries = DEADLINE, []
    if queries:
        first = {"search_query": queries[0].text, "rationale": queries[0].rationale}
        return found | first | {"queries": queries, "stop_reason": ""}
    # Near misses show how far a question got. Where nothing came near, they show nothing.
    evidence = state.evidence if any(kept.score >= WEAKEST for kept in state.evidence) else []
    return found | {"stop_reason": reason or "there was no new query to try", "evidence": evidence}


def identify_knowledge_gaps(state: SummaryState, bench: Workbench) -> list[Gap]:
    """The user's questions that have no answer, then those that need more evidence."""
    return find_gaps(state, bench)
