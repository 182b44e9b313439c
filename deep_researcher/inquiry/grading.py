"""Scores what a search found against the question that it served."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from deep_researcher.evidence import Passage
from deep_researcher.inquiry.answers import answer_in, is_about_a_sibling
from deep_researcher.inquiry.judge import as_score, relevance
from deep_researcher.inquiry.names import bare_title, labels, mentions, names, roots, share, years
from deep_researcher.inquiry.questions import is_broad, is_yes_or_no
from deep_researcher.state import Lead
from deep_researcher.text.sentences import asks_for_an_account
from deep_researcher.text.terms import heading_term
from deep_researcher.text.words import word_count
from deep_researcher.workbench import Workbench

SURE = 0.7
"""The trust from which a lead's answer counts as the question's."""
GUESS = 0.5
"""What a lead of less trust finds is followed further, but not written from."""
_CLEARLY_RELEVANT = 1.0
_SLIGHT = 12
_READ_FOR_A_QUESTION = 10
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
    most = len(passages) * 2 // 3 if is_broad(question) else 0
    read = worth_reading(question, passages, max(_READ_FOR_A_QUESTION, most))
    framed = _with_implied_names(question, read)
    logits = [
        logit - 5 * is_about_a_sibling(question, passage)
        for passage, logit in zip(read, relevance(question, [*framed.values()], bench), strict=True)
    ]
    ranked = sorted(zip(read, logits, strict=True), key=lambda pair: -pair[1])
    best = max([bar, *logits])
    floor = min(best - 8, 0) if is_broad(question) or is_yes_or_no(question) else best - 4
    introduced = {""}
    grades = [Grade(p, 0.0, "it ranked too low to be read") for p in passages if p not in read]
    for rank, (passage, logit) in enumerate(ranked):
        looked = rank < _READ_FOR_ANSWERS and logit >= floor and not bench.journal.out_of_time
        answer = answer_in(question, framed[passage], logit, bench) if looked else ""
        label = named_label(question, passage)
        merit, reason = logit - 4 * _names_missing(question, framed[passage]), "relevant"
        if answer:
            merit, reason = max(logit, 3) + 1, "it answers the question"
        elif label not in introduced:
            merit, reason = max(logit + 3, 0), "the question names its subject"
        elif logit < floor:
            merit, reason = min(merit, logit - floor - 2.6), "far less relevant than the best"
        elif merit < -2.5:
            reason = "it does not bear on the question"
        introduced.add(label)
        if merit >= _CLEARLY_RELEVANT and asks_for_an_account(question):
            merit += _explains(question, passage)
        # What is refused keeps its order, as it may yet be a lead.
        grades.append(
            Grade(passage, max(as_score(merit), as_score(logit + 3) / 10), reason, answer)
        )
    return grades


def grade_lead(lead: Lead, passages: Sequence[Passage], bench: Workbench) -> list[Grade]:
    """A passage is a link in the chain if it has the name, and bears on what is left to ask."""
    links = {passage.id: _link(lead.name, passage) for passage in passages}
    linked = [passage for passage in passages if links[passage.id]]
    # First what is titled by the name, last what has only a part of it, else in the search's order.
    read = sorted(linked, key=lambda p: (links[p.id] < 1, links[p.id] < 0.4))[:_READ_FOR_A_LEAD]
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
        if lead.trust < GUESS:
            score = min(score, 0.2 + score / 8)
        grades.append(Grade(passage, score, f"it follows the lead {lead.name}", answer))
    return grades


def is_slight(passage: Passage) -> bool:
    """Code and one-line entries match a query well, but give a writer little."""
    return passage.kind == "code" or word_count(passage.text) < _SLIGHT


def worth_reading(question: str, passages: Sequence[Passage], most: int) -> list[Passage]:
    """The search's best, and those from further down whose title or heading the question names."""
    named = [passage for passage in passages if named_label(question, passage)][: most // 2]
    return list(dict.fromkeys([*named, *passages]))[:most]


def named_label(question: str, passage: Passage) -> str:
    """The passage's title or heading, if that is one of the question's names, not a part of one."""
    found = names(question)
    for label in reversed(labels(passage)):
        is_whole = any(share(name, label) > 0.6 for name in found) or not found
        if is_whole and roots(bare_title(label)) and mentions(question, bare_title(label)):
            return label
    return ""


def _explains(question: str, passage: Passage) -> float:
    """An account starts where a document does. A manual's entry explains only its own term."""
    if (term := heading_term(passage.heading)) and not mentions(question, term):
        return -2.0
    return 1.5 * (passage.position == 0 and not is_slight(passage))


def _with_implied_names(question: str, passages: Sequence[Passage]) -> dict[Passage, Passage]:
    """Each passage as it is judged. A manual seldom names its product, but its folder does.

    A folder's name may be chance, so the passages must bear it out, and no single fact rests on it.
    """
    framed = {passage: passage for passage in passages}
    for name in names(question) if is_broad(question) else ():
        filed = [
            passage for passage in passages if mentions(passage.source.replace("_", " "), name)
        ]
        silent = [passage for passage in filed if not mentions(passage.in_context, name)]
        for passage in silent if len(filed) - len(silent) >= 2 else ():
            framed[passage] = replace(passage, title=f"{name}: {framed[passage].title}")
    return framed


def _names_missing(question: str, passage: Passage) -> float:
    found = [*names(question), *years(question)]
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
