"""A person's say: the two pauses, and turning what they ask for into research and prose."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, TypedDict

from langgraph.types import interrupt

from deep_researcher.graph.summarize import open_writer, summarize
from deep_researcher.inquiry.judge import PUBLISHED, as_score, relevance, similarity
from deep_researcher.inquiry.queries import query_for
from deep_researcher.memory.candidates import wishes_in, without_requests
from deep_researcher.state import Kept, Query, Question, Review, SummaryState
from deep_researcher.workbench import Workbench

Stage = Literal["plan", "draft"]
_WORDS_FOR_A_REQUEST = 150
_HELD_PASSAGES = 8
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:please|also|now|and|could you|can you|i(?:'d| would)? (?:like|want|need)(?: to)?|"
    r"add|cover|include|say|write|explain|look (?:into|at|for)|find(?: out)?|research|"
    r"focus on|tell me|(?:some )?more(?: details?)?|on|about)\b[\s,:]*)+"
)


class Decision(TypedDict):
    """With no note, no questions and no rejection, it is an approval."""

    reject: bool
    note: str
    questions: list[str]


def waiting_for(state: SummaryState) -> Stage | None:
    """What a run under review must have approved before it goes on from here."""
    if state.node == "generate_query":
        return "plan"
    # A note that asks for no research is no approval either.
    sent_back = state.node == "review_draft" and state.reviews[-1].decision == "sent_back"
    drafted = state.node == "reflect" or sent_back
    return "draft" if drafted and state.stop_reason and state.evidence else None


def review_plan(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    return _decided(state, "plan", interrupt({"stage": "plan"}))


def review_draft(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    return _decided(state, "draft", interrupt({"stage": "draft"}))


def _decided(state: SummaryState, stage: Stage, decision: Decision) -> dict[str, Any]:
    note, edited = decision["note"], decision["questions"]
    if decision["reject"]:
        return {
            "reviews": [Review(stage, "rejected", note)],
            "status": "rejected",
            "stop_reason": f"the {stage} was rejected",
        }
    if not (note or edited):
        return {"reviews": [Review(stage, "approved")]}
    old = {question.text: question for question in state.questions}
    kept = [old[text] for text in edited if text in old] if edited else state.questions
    texts = [question.text for question in kept]
    waiting = [q for q in state.queries if stage == "plan" and (not edited or q.question in texts)]
    planned = {query.question for query in waiting} if stage == "plan" else set(texts)
    request = without_requests(note)
    wanted = [*([request] if request else []), *(text for text in edited if text not in planned)]
    queries = [Query(_query(text), "The reviewer asked for it.", text) for text in wanted]
    return {
        **directed(kept, [*queries, *waiting]),
        "preferences": [*state.preferences, *wishes_in(note)],
        "open_questions": [q for q in state.open_questions if not edited or q in texts],
        "reviews": [Review(stage, "sent_back" if note else "edited", note)],
    }


def directed(questions: Sequence[Question], queries: list[Query]) -> dict[str, Any]:
    """The change that makes these the next queries, each with its question on the list."""
    known = {"", *(question.text for question in questions)}
    new = dict.fromkeys(query.question for query in queries if query.question not in known)
    changes: dict[str, Any] = {"questions": [*questions, *(Question(q, "user") for q in new)]}
    if queries:
        changes |= {"queries": queries, "stop_reason": ""}
        changes |= {"search_query": queries[0].text, "rationale": queries[0].rationale}
    return changes


def _query(request: str) -> str:
    return query_for(_LEAD_IN.sub("", request).strip() or request)


def summarize_with_requests(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    """What a person asks for once there is a draft gets room, even if the draft is full."""
    loop = state.research_loop_count
    requests = {question.text for question in state.questions if question.origin == "user"}
    requests &= {result.question for result in state.web_research_results if result.loop == loop}
    requests -= {result.question for result in state.web_research_results if result.loop < loop}
    if not (requests and (state.summary or state.paragraphs)):
        return summarize(state, bench)
    found = [kept for request in sorted(requests) for kept in _bearing_on(request, state, bench)]
    writer = open_writer(replace(state, evidence=found), bench)
    before = writer.words
    if writer.pool.facts:
        writer.grow(before + _WORDS_FOR_A_REQUEST * len(requests))
    if writer.words == before:
        bench.journal.warn(f"The sources gave nothing new for: {'; '.join(sorted(requests))}")
    return writer.changes()


def _bearing_on(request: str, state: SummaryState, bench: Workbench) -> list[Kept]:
    """What its search found, and what the run held already but had no room for."""
    own = [kept for kept in state.evidence if kept.question == request]
    held = {bench.archive.passage(k.passage): k for k in state.evidence if k not in own}
    alike = dict(zip(held, similarity([_query(request)], list(held), bench), strict=True))
    nearest = sorted(held, key=lambda passage: -alike[passage])[:_HELD_PASSAGES]
    scores = map(as_score, relevance(_query(request), nearest, bench))
    return own + [
        replace(held[passage], question=request, score=score)
        for passage, score in zip(nearest, scores, strict=True)
        if min(score, held[passage].score) >= PUBLISHED
    ]
