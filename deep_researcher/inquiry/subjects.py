"""Scores passages for a subject, where the report needs breadth and no one passage is the answer."""

import re
from collections.abc import Sequence

from deep_researcher.evidence import Passage
from deep_researcher.inquiry.grading import Grade
from deep_researcher.inquiry.judge import PUBLISHED, as_score, coverage, relevance, similarity
from deep_researcher.inquiry.names import bare_title, mentions, names, roots, share
from deep_researcher.text.sentences import split_sentences
from deep_researcher.workbench import Workbench

_READ_FOR_OVERVIEW = 6
_CORE = 4
_AKIN = 0.5
"""The similarity to the best passages from which another is on the same subject."""
_DEFINES = re.compile(r"\b(?:is|are|was|were|refers to|means|began)\b")


def grade_subject(
    subject: str, passages: Sequence[Passage], held: Sequence[Passage], bench: Workbench
) -> list[Grade]:
    """`held` is the evidence on this subject so far, best first."""
    titled = [passage for passage in passages if _is_titled(subject, passage)]
    others = [passage for passage in passages if passage not in titled]
    grades = _under_its_title(subject, titled, bool(held), bench)
    core = [*held, *(grade.passage for grade in grades)][:_CORE]
    # Each of these costs a reading, and the more there is under the title, the less they add.
    room = max(4, len(others) if len(titled) < len(others) else len(others) // 2)
    room = min(room, 8 if bench.journal.out_of_time else 40)
    grades += _on_their_merits(subject, others[:room], core, bench)
    known = {g.passage.source for g in grades if g.score >= 0.6}
    return grades + [_unread(subject, passage, known) for passage in others[room:]]


def _is_titled(subject: str, passage: Passage) -> bool:
    """ "Force" is what "Force (physics)" is about, but not "Royal Air Force"."""
    return any(
        share(subject, label) == 1 and share(bare_title(label), subject) > 0.5
        for label in (passage.title, passage.heading)
    )


def _under_its_title(
    subject: str, passages: Sequence[Passage], later: bool, bench: Workbench
) -> list[Grade]:
    """All are kept, in the search's order, after the one that best introduces the subject."""
    order = list(passages)
    if order and not later:
        read = sorted(order, key=lambda p: -_opens(subject, p))[:_READ_FOR_OVERVIEW]
        logits = dict(zip(read, relevance(subject, read, bench), strict=True))
        best = max(read, key=lambda p: logits[p] + _opens(subject, p))
        order.sort(key=lambda passage: passage != best)
    top = 0.7 if later else 0.9
    return [
        Grade(passage, 0.5 + (top - 0.5) * 0.95**rank + 0.09 * (rank == 0 and not later), reason)
        for rank, passage in enumerate(order)
        for reason in ["it stands under the subject's title"]
    ]


def _opens(subject: str, passage: Passage) -> float:
    """How much the passage reads like an introduction, as a bonus to its logit."""
    first = next(iter(split_sentences(passage.text)), "")
    opening = " ".join(first.split()[: len(subject.split()) + 3])
    leads = share(bare_title(subject), opening) == 1
    defines = leads and bool(_DEFINES.search(first))
    return (passage.position == 0) + leads + defines - 3 * (passage.kind != "prose")


def _on_their_merits(
    subject: str, passages: Sequence[Passage], core: Sequence[Passage], bench: Workbench
) -> list[Grade]:
    logits = relevance(subject, passages, bench)
    alike = similarity([subject], passages, bench)
    merits = {
        passage: _merit(subject, passage, logit, cosine, bench)
        for passage, logit, cosine in zip(passages, logits, alike, strict=True)
    }
    ceiling = 0.75 if core else 0.98
    strong = sorted((p for p in passages if merits[p] >= 0), key=lambda p: -merits[p])
    if not (core := [*core, *strong][:_CORE] if len(core) < 2 else core):
        return [Grade(p, min(as_score(merits[p]), 0.29), "not on the subject") for p in passages]
    homes = {passage.source for passage in (*core, *(p for p in strong if merits[p] >= 3))}
    kinship = similarity([passage.in_context for passage in core], passages, bench)
    grades = []
    for passage, akin in zip(passages, kinship, strict=True):
        merit, reason = merits[passage] - 30 * max(0.0, _AKIN - 0.1 - akin), "on the subject"
        if merit >= 0:
            score = ceiling * as_score(merit + _opens(subject, passage))
        elif akin >= _AKIN and (passage.source in homes or merit >= -2):
            score, reason = PUBLISHED + akin / 10, "close to the passages on the subject"
        else:
            score, reason = min(as_score(merit), 0.29), "not on the subject"
        grades.append(Grade(passage, max(score, PUBLISHED) if merit >= 0 else score, reason))
    return grades


def _merit(subject: str, passage: Passage, logit: float, cosine: float, bench: Workbench) -> float:
    """From 0 up, the passage is on the subject. A reranker alone is swayed by shared words."""
    text = passage.in_context
    is_one_name = len(roots(subject)) > 1 or " " in subject
    is_one_name = is_one_name and names(subject) == [subject]
    scattered = is_one_name and not mentions(text, subject)
    if not bench.reranker:
        return logit - 2 * scattered
    return logit + 1 + 10 * (cosine - 0.4) + 4 * (coverage(subject, text) - 1) - 2 * scattered


def _unread(subject: str, passage: Passage, known: set[str]) -> Grade:
    if passage.source in known and share(subject, passage.in_context) > 0.5:
        return Grade(passage, PUBLISHED + 0.02, "its words and its document are on the subject")
    return Grade(passage, 0.0, "ranked too low to be read")
