"""Narrows a row's passages to the few lines that may fill one of its cells.

The encoders are called directly, as the run's memo of their scores would grow with the table.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from deep_researcher.context import RunContext
from deep_researcher.evidence import Passage
from deep_researcher.reading.facts import Fact, facts_of
from deep_researcher.reading.pages import lines_in, scaled
from deep_researcher.search.screening import screened
from deep_researcher.sources.index.ranking import rank
from deep_researcher.state import Column
from deep_researcher.tables.subjects import Subject
from deep_researcher.tables.values import has_a_form, values_in
from deep_researcher.text.language import is_english
from deep_researcher.text.words import STOP_WORDS, covered, stem, stems, word_count, words

_PASSAGES, _SCANNED, _RERANKED = 8, 48, 12
_PAGE_LINES = 4
_WORDS_FOR_A_VALUE, _WORDS_FOR_A_DESCRIPTION = 70, 130
_BELOW_THE_BEST, _UNRELATED = 6.0, -9.0
_UNRELATED_TO_AN_ASPECT, _UNRELATED_TO_CUES = -14.0, -6.5
_IMPLIED = 0.3
_LONG_LINE, _START, _REACH = 55, 14, 18
_RUN_IN_HEADING = 6
_COSINE_WEIGHT, _TYPICAL_COSINE = 15, 0.45
_CROWD, _AMONG_RIVALS = 3, 5.0
_OPENING, _OPENING_BONUS = 3, 5.0
"""A document gives its own date in its first passages."""


@dataclass(frozen=True)
class Line:
    fact: Fact
    shown: str
    """After its run-in heading, and cut down if it is long."""
    merit: float = 0.0
    """A logit."""
    is_doubtful: bool = False
    """It is shown, as it may be what the reader is after, but no value is taken from it."""


def lines_in_document(column: Column, passages: Sequence[Passage], ctx: RunContext) -> list[Line]:
    """Best first."""
    name, query = column.name, column.question
    if covered(query, name) == 1:
        query = name  # "What is the…" would draw definitions.
    elif covered(name, query) < 1:
        query = f"{name}: {query}"
    wanted = {passage: facts for passage in passages if (facts := _possible(passage, column))}
    # A title is the same for a whole document, and would only blur what tells its passages apart.
    bare = {replace(passage, title="", heading=""): passage for passage in wanted}
    hits = rank(query, list(bare), ctx.embedder, _SCANNED)[:_PASSAGES]
    opening = [p for p in wanted if column.type == "date" and p.position < _OPENING]
    lines = [
        Line(fact, _shown(fact, query, column), _OPENING_BONUS * (passage in opening))
        for passage in screened([*opening, *(bare[hit.passage] for hit in hits)], (), ctx)
        for fact in wanted[passage]
    ]
    lines = _scored(query, {line: line.shown for line in lines}, ctx)
    lines = [line for line in lines if line.merit > _UNRELATED]
    # Of many periods one always seems to fit, and a small model takes it.
    is_crowded = column.type == "duration" and len(lines) >= _CROWD and ctx.reranker
    if is_crowded and ctx.llm:
        lines = [replace(line, is_doubtful=line.merit < _AMONG_RIVALS) for line in lines]
    return [] if all(line.is_doubtful for line in lines) else lines


def lines_on_subject(
    column: Column, passages: Mapping[Passage, float], subject: Subject, ctx: RunContext
) -> list[Line]:
    """Best first. Each passage comes with a logit in its favour."""
    query = column.cues or subject.masked(column.question)
    cues = set(map(stem, words(column.cues)))
    fits = {
        fact: fit + favour
        for passage, favour in passages.items()
        if passage.kind != "code"
        for fact in _possible(passage, column)
        if (fit := subject.fit(fact)) is not None
        and (not cues or _has_a_cue(fact, cues, in_an_overview=favour > 0))
    }
    own = list(dict.fromkeys(fact.passage for fact in fits))
    best = [hit.passage for hit in rank(query, own, ctx.embedder, _SCANNED)]
    best = screened([*best, *filter(passages.get, own)], (), ctx)
    lines = [
        Line(fact, _shown(fact, query, column), fits[fact])
        for fact in (lines_in(best) if column.suggested else fits)
        if fact in fits
        and fact.passage in best
        and not (column.suggested and fact.text[0].islower())
    ]
    texts = {line: subject.masked(line.shown) for line in lines}
    lines = _scored(subject.masked(column.question), texts, ctx, column.cues)
    if column.implies:
        verdicts = ctx.entailer.judge([(line.shown, column.implies) for line in lines])
        return [x for x, verdict in zip(lines, verdicts, strict=True) if verdict.entails > _IMPLIED]
    floor = _UNRELATED_TO_CUES if column.cues else _UNRELATED_TO_AN_ASPECT
    return [line for line in lines if line.merit > floor]


def _has_a_cue(fact: Fact, cues: set[str], *, in_an_overview: bool) -> bool:
    """So common a word as "also" is a cue only where every line is a main point."""
    own = set(map(stem, words(fact.text))) if in_an_overview else stems(fact.text)
    return bool(cues & own)


def _scored(query: str, texts: Mapping[Line, str], ctx: RunContext, cues: str = "") -> list[Line]:
    """The likeliest lines, each with the merit of its text added to what it had."""
    if not texts:
        return []
    vectors = ctx.embedder.embed([cues or query, *texts.values()])
    merits = {
        line: line.merit + _COSINE_WEIGHT * (cosine - _TYPICAL_COSINE)
        for line, cosine in zip(texts, (vectors[1:] @ vectors[0]).tolist(), strict=True)
    }
    near = sorted(texts, key=lambda x: -merits[x] - 4 * covered(cues or query, texts[x]))[
        :_RERANKED
    ]
    logits = (
        ctx.reranker.score(query, [texts[line] for line in near])
        if ctx.reranker
        else [10 * covered(query, texts[line]) - 8 for line in near]
    )
    if cues:  # An answer to so broad a question seldom has its words, which the reranker wants.
        logits = [logit / 3 for logit in logits]
    scored = [replace(x, merit=merits[x] + logit) for x, logit in zip(near, logits, strict=True)]
    return sorted(scored, key=lambda line: -line.merit)


def page_of(lines: Sequence[Line], column: Column, ctx: RunContext) -> list[Line]:
    """The best line, and those close behind it that fit."""
    room = scaled(_WORDS_FOR_A_DESCRIPTION if column.type == "text" else _WORDS_FOR_A_VALUE, ctx)
    page = list(lines[:1])
    for line in lines[1 : scaled(_PAGE_LINES, ctx)]:
        fits = sum(word_count(each.shown) for each in (*page, line)) <= room
        if fits and line.merit >= lines[0].merit - _BELOW_THE_BEST:
            page.append(line)
    return page


def _possible(passage: Passage, column: Column) -> list[Fact]:
    """A date can only come from a line that has one. Durations are known by English words."""
    facts = facts_of(passage)
    is_foreign = column.type == "duration" and not is_english(passage.text)
    if has_a_form(column.type) and not is_foreign:
        return [fact for fact in facts if values_in(fact.shown, column.type)]
    return [fact for fact in facts if not _is_a_heading(fact)]


def _is_a_heading(fact: Fact) -> bool:
    """As "Governing Law." before its clause. It matches a query best, and says nothing."""
    is_short = fact.size <= _RUN_IN_HEADING and fact.passage.kind == "prose"
    is_titled = not any(word.islower() and word not in STOP_WORDS for word in fact.text.split())
    leads_on = fact != facts_of(fact.passage)[-1] or fact.text.endswith((".", ":"))
    return is_short and is_titled and leads_on and ": " not in fact.text


def _shown(fact: Fact, query: str, column: Column) -> str:
    tokens = list(re.finditer(r"\S+", fact.shown))
    before = (f for f in facts_of(fact.passage) if f.index == fact.index - 1)
    heading = [f.text for f in before if _is_a_heading(f)]
    if len(tokens) <= _LONG_LINE:
        return " ".join([*heading, fact.shown])
    starts = [value.start for value in values_in(fact.shown, column.type)][:2]
    anchors = [sum(token.end() <= start for token in tokens) for start in starts]
    if not anchors:
        asked = stems(query)
        marks = [stems(token[0]) & asked for token in tokens]
        near = [set().union(*marks[max(0, n - 8) : n + 4]) for n in range(len(tokens))]
        anchors = [max(range(len(tokens)), key=lambda n: (len(near[n]), -n)) + _REACH // 2]
    # What a period applies to comes after it: "for two years the buyer shall not…".
    onward = 2 * _REACH if column.type == "duration" else _REACH
    kept = [
        n < _START or any(-_REACH <= n - anchor <= onward for anchor in anchors)
        for n in range(len(tokens))
    ]
    text = " ".join(token[0] if keep else "…" for token, keep in zip(tokens, kept, strict=True))
    return " ".join([*heading, re.sub(r"…(?: …)+", "…", text)])
