"""Names the gaps in the outline, and gives new sections, the next queries or a reason to stop."""

from dataclasses import replace
from typing import Any

from deep_researcher.errors import OutOfTime
from deep_researcher.inquiry import DEADLINE
from deep_researcher.planning.outline import is_open_ended, with_new_sections
from deep_researcher.planning.reflection import Gap, find_gaps, next_queries, reason_to_stop
from deep_researcher.state import SummaryState
from deep_researcher.workbench import Workbench
from deep_researcher.writing.draft import Draft


def reflect(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    draft = Draft(state, bench)
    if is_open_ended(state) and draft.is_short and not draft.due():
        state = replace(state, questions=with_new_sections(state, draft.room, bench))
    gaps = identify_knowledge_gaps(state, bench)
    try:
        reason = reason_to_stop(state, gaps, bench)
        queries = [] if reason else next_queries(state, gaps, bench)
    except OutOfTime:
        reason, queries = DEADLINE, []
    if not (reason or queries or any(gap.kind == "unread" for gap in gaps)):
        reason = "there was no new query to try"
    return {
        "questions": state.questions,
        "knowledge_gap": "\n".join(map(str, gaps)),
        "queries": queries,
        "stop_reason": reason,
        **({"search_query": queries[0].text, "rationale": queries[0].rationale} if queries else {}),
    }


def identify_knowledge_gaps(state: SummaryState, bench: Workbench) -> list[Gap]:
    """The sections that have no answer, too little text, or candidates that are still unread."""
    return find_gaps(state, bench)
