"""Whether two sentences from different sources agree, conflict or are about different things.

An entailment model calls any two unrelated sentences a contradiction, so it is asked only about
pairs whose words already show the same subject and the same attribute.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from deep_researcher.protocols import Entailer
from deep_researcher.text.markup import plain
from deep_researcher.text.words import stems, words
from deep_researcher.verify.figures import Figure, figures
from deep_researcher.verify.lines import points_back, terms
from deep_researcher.verify.names import MONTHS, missing_names, names
from deep_researcher.verify.rules import is_negated

Relation = Literal["agree", "conflict", "unrelated"]

_SHARED = 0.6
_SURE = 0.8
_FILLER = stems(
    "not no never t cannot about around approximately roughly nearly almost over under more less "
    "least total only estimated according report reported said says"
)
_APPROXIMATE = frozenset("about around approximately roughly nearly almost some estimated".split())
_SETS_APART = [
    stems(group)
    for group in (
        "first second third fourth last final next previous former",
        "minimum maximum average median default",
        "north south east west northern southern eastern western upper lower",
        "men women male female boys girls children adults",
        "imports exports",
        "gross net",
        "before after",
        "began started opened founded born ended finished closed died",
        "daily weekly monthly annual",
        "monday tuesday wednesday thursday friday saturday sunday",
    )
]


@dataclass(frozen=True)
class _Statement:
    text: str
    topic: set[str]
    years: set[str]
    months: set[str]
    amounts: list[Figure]

    @classmethod
    def of(cls, sentence: str) -> "_Statement":
        text = plain(sentence)
        found = [figure for figure in figures(text) if not figure.idiomatic]
        months = [name.lower() for name in names(text) if name.lower() in MONTHS]
        spelt = stems(" ".join([*months, *(figure.text for figure in found)]))
        return cls(
            text,
            topic=terms(text) - {figure.value for figure in found} - spelt - _FILLER,
            years={figure.value for figure in found if figure.is_year},
            months={MONTHS[month] for month in months},
            amounts=[figure for figure in found if not figure.is_year],
        )


def compare(entailer: Entailer, pairs: Sequence[tuple[str, str]]) -> list[Relation]:
    read = {text: _Statement.of(text) for text in {text for pair in pairs for text in pair}}
    relations = [_suspected(read[first], read[second]) for first, second in pairs]
    asked = {
        n: (read[first].text, read[second].text)
        for n, (first, second) in enumerate(pairs)
        if relations[n] != "unrelated" and read[first].text != read[second].text
    }
    both_ways = [way for pair in asked.values() for way in (pair, pair[::-1])]
    results = entailer.judge(both_ways) if both_ways else []
    for n, forth, back in zip(asked, results[::2], results[1::2], strict=True):
        conflict = min(forth.contradicts, back.contradicts) >= _SURE
        agreement = max(forth.entails, back.entails) >= _SURE
        if not (conflict if relations[n] == "conflict" else agreement):
            relations[n] = "unrelated"
    return relations


def _suspected(one: _Statement, other: _Statement) -> Relation:
    shared = len(one.topic & other.topic)
    if shared < 2 or shared < _SHARED * min(len(one.topic), len(other.topic)):
        return "unrelated"
    if _different_subjects(one, other):
        return "unrelated"
    dates = _differ(one.years, other.years) or _differ(one.months, other.months)
    amounts = _amounts_differ(one, other)
    denial = is_negated(one.text) != is_negated(other.text)
    differences = dates + amounts + denial
    if not differences:
        return "agree"
    # Another year with another figure is another fact, and "it" may be anything.
    if differences > 1 or points_back(one.text) or points_back(other.text):
        return "unrelated"
    dated_alike = dates or bool(one.years) == bool(other.years) or denial
    return "conflict" if dated_alike else "unrelated"


def _different_subjects(one: _Statement, other: _Statement) -> bool:
    own, theirs = one.topic - other.topic, other.topic - one.topic
    if any(own & group and theirs & group for group in _SETS_APART):
        return True
    return _has_own_name(one, other) and _has_own_name(other, one)


def _has_own_name(one: _Statement, other: _Statement) -> bool:
    # With a word before it, the sentence's opening word can count as a name.
    missing = missing_names(f"and {one.text}", other.text)
    return any(stems(name) & one.topic - other.topic for name in missing)


def _differ(one: set[str], other: set[str]) -> bool:
    return bool(one - other and other - one)


def _amounts_differ(one: _Statement, other: _Statement) -> bool:
    rough = not _APPROXIMATE.isdisjoint(words(f"{one.text} {other.text}"))
    own, theirs = (
        {a.unit for a in left if not any(_same(a, b, rough) for b in right)}
        for left, right in ((one.amounts, other.amounts), (other.amounts, one.amounts))
    )
    return bool(own & theirs)


def _same(one: Figure, other: Figure, rough: bool) -> bool:
    if one.value == other.value or max(one.value.count("."), other.value.count(".")) > 1:
        return one.value == other.value
    first, second = float(one.value), float(other.value)
    return rough and abs(first - second) <= 0.05 * max(abs(first), abs(second))
