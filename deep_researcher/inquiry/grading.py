"""Scores what a search found against the question that it served."""

from collections.abc import Sequence
from dataclasses import dataclass

from deep_researcher.evidence import Passage
from deep_researcher.inquiry.answers import answer_in
from deep_researcher.inquiry.judge import as_score, relevance
from deep_researcher.inquiry.names import bare_title, mentions, names, roots, share
from deep_researcher.inquiry.questions import is_broad
from deep_researcher.state import Lead
from deep_researcher.workbench import Workbench

SURE = 0.7
"""The trust from which a lead's answer counts as the question's."""
_READ_FOR_ANSWERS = 3
_READ_FOR_A_LEAD = 4


@dataclass(frozen=True)
class Grade:
    passage: Passage
    score: float
    reason: str
    answer: str = ""


def grade_question(
    question: str, passages: Sequence[Passage], bench: Workbench, *, bar: float = -99.0
) -> list[Grade]:
    """`bar` is the best relevance that earlier searches reached for this question."""
    logits = relevance(question, passages, bench)
    ranked = sorted(zip(passages, logits, strict=True), key=lambda pair: -pair[1])
    floor = max([bar, *logits]) - (8 if is_broad(question) else 4)
    titles: set[str] = set()
    grades = []
    for rank, (passage, logit) in enumerate(ranked):
        looked = rank < _READ_FOR_ANSWERS and not bench.journal.out_of_time
        answer = answer_in(question, passage, logit, bench) if looked else ""
        merit, reason = logit - 4 * _names_missing(question, passage), "relevant"
        if answer:
            merit, reason = max(logit, 3) + 1, "it answers the question"
        elif passage.title not in titles and is_named_in(question, passage):
            merit, reason = max(logit + 3, 0), "the question names its subject"
        elif logit < floor:
            merit, reason = min(merit, logit - floor - 2.6), "far less relevant than the best"
        elif merit < -2.5:
            reason = "it does not bear on the question"
        titles.add(passage.title)
        grades.append(Grade(passage, as_score(merit), reason, answer))
    return grades


def grade_lead(lead: Lead, passages: Sequence[Passage], bench: Workbench) -> list[Grade]:
    """A passage is a link in the chain if it has the name, and bears on what is left to ask."""
    links = {passage.id: _link(lead.name, passage) for passage in passages}
    linked = [passage for passage in passages if links[passage.id]]
    read = sorted(linked[: _READ_FOR_A_LEAD + 2], key=lambda p: -links[p.id])[:_READ_FOR_A_LEAD]
    logits = relevance(lead.asks, read, bench)
    grades = [
        Grade(p, 0.0, f"it says too little of {lead.name}") for p in passages if p not in read
    ]
    for rank, (passage, logit) in enumerate(
        sorted(zip(read, logits, strict=True), key=lambda p: -p[1])
    ):
        looked = rank < 2 and lead.trust >= SURE and not bench.journal.out_of_time
        answer = answer_in(lead.asks, passage, logit, bench) if looked else ""
        merit = logit + 4 * links[passage.id] + 2 * bool(answer) - rank
        score = as_score(merit) * lead.trust**0.5
        grades.append(Grade(passage, score, f"it follows the lead {lead.name}", answer))
    return grades


def is_named_in(question: str, passage: Passage) -> bool:
    """Whether the passage's title is one of the question's names, and not just a part of one."""
    title = bare_title(passage.title)
    found = names(question)
    return (
        bool(roots(title))
        and mentions(question, title)
        and (any(share(name, passage.title) > 0.6 for name in found) or not found)
    )


def _names_missing(question: str, passage: Passage) -> float:
    found = names(question)
    return 1 - max(share(name, passage.in_context) for name in found) if found else 0.0


def _link(name: str, passage: Passage) -> float:
    title = bare_title(passage.title)
    if share(name, title) == 1 == share(title, name):
        return 1.0
    if mentions(passage.context, name):
        return 0.7
    if mentions(passage.text, name):
        return 0.4
    return 0.1 if share(name, passage.in_context) >= 0.5 else 0.0
