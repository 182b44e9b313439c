"""What the chat model adds to the search: sub-questions for the plan, and a query for a gap."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from deep_researcher.inquiry.judge import PUBLISHED, coverage
from deep_researcher.inquiry.names import roots, share
from deep_researcher.inquiry.queries import MOST_CHARACTERS, query_for, shortened
from deep_researcher.inquiry.questions import is_question
from deep_researcher.prompting.assistant import Prompt
from deep_researcher.state import Kept
from deep_researcher.text.markup import plain
from deep_researcher.text.sentences import split_sentences
from deep_researcher.text.words import one_line
from deep_researcher.workbench import Workbench

_QUESTIONS = 3
_EXCERPT = 150
_NOT_A_QUERY = re.compile(r"://|[<>{}]|\]\(")

# If it may, a small model closes an empty string or list, or opens an object inside a string.
# These bind the server alone: a reply of another form is still taken.
_Query = Annotated[str, Field(json_schema_extra={"minLength": 8})]
# A digit, a capital or a letter beyond ASCII, then plain text and any script's question mark.
_Question = Annotated[
    str, Field(json_schema_extra={"pattern": '^[0-9A-Z\xa1-\ud7a3][^{}?？؟;"\\\\]{3,140}[?？؟;]$'})
]


class Plan(BaseModel):
    questions: list[_Question] = Field(
        json_schema_extra={"minItems": _QUESTIONS, "maxItems": _QUESTIONS}
    )


class FollowUp(BaseModel):
    query: _Query


def sub_questions(topic: str, evidence: Sequence[Kept], bench: Workbench) -> list[str] | None:
    """`None` if the model gave no valid reply, which the assistant has then recorded."""
    assert bench.assistant
    values = {
        "topic": shortened(topic, 400),
        "count": _QUESTIONS,
        "excerpts": _excerpts(topic, evidence, 4, bench),
    }
    plan = bench.assistant.fill(Prompt("plan", values, 120, shrink="excerpts"), Plan)
    return [text for text in map(_cleaned, plan.questions) if text][:_QUESTIONS] if plan else None


def follow_up(
    gap: str, evidence: Sequence[Kept], searched: Sequence[str], bench: Workbench
) -> str | None:
    assert bench.assistant
    values = {
        "question": shortened(gap, 400),
        "excerpts": _excerpts(gap, evidence, 2, bench),
        "searched": [shortened(query, 100) for query in searched[-3:]],
    }
    reply = bench.assistant.fill(Prompt("reflect", values, 60, shrink="excerpts"), FollowUp)
    return _cleaned(reply.query) if reply else None


def anchored(text: str, topic: str) -> str:
    """A query that names the topic: "What were the causes?" alone would find anything."""
    subject = query_for(topic)
    if share(subject, text) > 0 or is_question(subject) or len(roots(subject)) > 6:
        return text
    return shortened(f"{subject} {text}")


def _cleaned(text: str) -> str:
    text = re.sub(r"^(?:[-*•]|\d{1,2}[.)])\s+", "", one_line(text))
    usable = roots(text) and len(text) <= MOST_CHARACTERS and not _NOT_A_QUERY.search(text)
    return text if usable and text.isprintable() else ""


def _excerpts(topic: str, evidence: Sequence[Kept], count: int, bench: Workbench) -> list[str]:
    good = [kept for kept in evidence if kept.score >= PUBLISHED]
    # A survey is planned from across what was found, a question from the best of it.
    step = 1 if is_question(topic) else max(1, len(good) // count)
    excerpts = []
    for kept in good[::step][:count]:
        sentences = split_sentences(plain(bench.archive.passage(kept.passage).text))
        best = max(sentences, key=lambda sentence: coverage(topic, sentence), default="")
        excerpts.append(best if len(best) <= _EXCERPT else best[:_EXCERPT].rsplit(" ", 1)[0] + " …")
    return excerpts
