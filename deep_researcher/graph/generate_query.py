"""Turns the request into a brief, an outline and the first queries."""

from dataclasses import replace
from typing import Any

from deep_researcher.planning.coverage import with_documents
from deep_researcher.planning.outline import is_open_ended, outline_of, previewed, waiting_queries
from deep_researcher.state import SummaryState
from deep_researcher.tables.plan import brief_and_tables, row_queries
from deep_researcher.text.language import language_of
from deep_researcher.workbench import Workbench


def generate_query(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    request, entries = state.research_topic, bench.settings.outline
    brief, tables = brief_and_tables(request, bench)
    brief = brief if entries else with_documents(brief, request, bench)
    state = replace(state, brief=brief, questions=outline_of(brief, entries), tables=tables)
    state = replace(state, queries=[*waiting_queries(state), *row_queries(state, bench)])
    if is_open_ended(state) and not bench.journal.out_of_time:
        state = replace(state, questions=previewed(state, bench))
    return {
        "language": bench.settings.language or language_of(request),
        "brief": brief,
        "tables": tables,
        "questions": state.questions,
        "queries": state.queries,
        "search_query": state.queries[0].text if state.queries else "",
        "rationale": state.queries[0].rationale if state.queries else "Each document is read.",
    }
