"""Plans the research."""

from typing import Any

from deep_researcher.state import Query, Question, SummaryState
from deep_researcher.workbench import Workbench


def generate_query(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    topic = state.research_topic
    query = Query(" ".join(topic.split()[:32]), "The topic as it was given.", topic)
    return {
        "questions": [Question(topic)],
        "queries": [query],
        "search_query": query.text,
        "rationale": query.rationale,
    }
