"""The outline of a run: the user's questions, the model's, and a first query for each."""

from dataclasses import replace

from deep_researcher.errors import OutOfTime
from deep_researcher.inquiry.gather import Gathering
from deep_researcher.inquiry.judge import PUBLISHED
from deep_researcher.inquiry.parts import MOST_PARTS, split_topic
from deep_researcher.inquiry.queries import query_for, shortened, unasked
from deep_researcher.inquiry.questions import subject_of
from deep_researcher.inquiry.suggestions import anchored, sub_questions
from deep_researcher.state import Kept, Query, Question, SummaryState
from deep_researcher.workbench import Workbench


def plan(state: SummaryState, bench: Workbench) -> tuple[list[Question], list[Query]]:
    topic = state.research_topic
    parts = split_topic(topic)
    questions = [Question(topic), *(Question(part, "part") for part in parts)]
    queries = _first_queries(topic, parts)
    if bench.assistant and not bench.journal.out_of_time:
        preview = _preview(replace(state, questions=questions), queries, bench)
        if preview is not None:
            raised = _model_queries(topic, preview, queries, bench)
            questions += [Question(query.question, "model") for query in raised]
            queries += raised
    return questions, queries


def waiting_queries(state: SummaryState) -> list[Query]:
    """The queries for this loop, whatever a reviewer or a fork has made of the plan."""
    queries = [replace(query, text=shortened(query.text)) for query in state.queries]
    served = {q.question for q in queries} | {r.question for r in state.web_research_results}
    added = [q.text for q in state.questions if q.origin == "user" and q.text not in served]
    queries += [Query(query_for(text), "A reviewer's question.", text) for text in added]
    fresh = unasked(queries, state.searched)
    return fresh if fresh or state.searched else _first_queries(state.research_topic, [])


def _first_queries(topic: str, parts: list[str]) -> list[Query]:
    whole = Query(query_for(topic), "The topic as it was given.", topic)
    # Parts beyond these are gaps after the first loop, and are searched then.
    split = [Query(query_for(part), "One part of the topic.", part) for part in parts[:MOST_PARTS]]
    is_comparison = any(map(subject_of, parts))
    return unasked([*split, whole] if is_comparison or len(parts) < 2 else split, [])


def _preview(state: SummaryState, queries: list[Query], bench: Workbench) -> list[Kept] | None:
    """What a quick search finds, or `None` if that is nothing, and a plan would be a guess."""
    bench.journal.say("Looking at what the sources hold")
    gathering = Gathering(state, bench, preview=True)
    for query in queries:
        gathering.run([query])
        evidence = gathering.findings.ranked()
        if any(kept.score >= PUBLISHED for kept in evidence):
            return evidence
    return None if gathering.results else []


def _model_queries(
    topic: str, preview: list[Kept], planned: list[Query], bench: Workbench
) -> list[Query]:
    try:
        texts = sub_questions(topic, preview, bench)
    except OutOfTime:
        return []
    proposed = [Query(anchored(text, topic), "The model's question.", text) for text in texts or []]
    fresh = unasked(proposed, [topic, *(query.text for query in planned)])
    if texts is not None and not fresh:
        bench.journal.warn(
            "The model's plan had no new question, so a fallback derived by code was used."
        )
    return fresh
