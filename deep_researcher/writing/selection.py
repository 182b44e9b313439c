"""Chooses the few source sentences from which each paragraph is written."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from deep_researcher.text.words import stems, word_count
from deep_researcher.writing.facts import Fact, specificity
from deep_researcher.writing.pool import Pool
from deep_researcher.writing.repetition import Said

_PARAGRAPH_WORDS = 100
_OPENING = 3
"""The passages at the start of a document that count as its introduction."""
_SAME_SUBJECT, _SAME_CLAIM = 0.62, 0.88


@dataclass(frozen=True)
class Brief:
    facts: list[Fact]
    question: str = ""
    required: int = 1
    """How many of the first facts must be published, in their own words if need be."""
    answers: Sequence[str] = ()
    """Words that were asked for. A true paraphrase can still leave them out."""

    @property
    def words(self) -> int:
        return sum(word_count(fact.text) for fact in self.facts)


class Selector:
    """`focus` is the user's question, when the topic is one: sentences must then bear on it."""

    def __init__(self, pool: Pool, spent: Collection[str], focus: str = "") -> None:
        self._pool = pool
        self._facts = pool.all
        self._row = {fact.id: row for row, fact in enumerate(self._facts)}
        self._taken = [fact for fact in self._facts if fact.id in spent]
        self._said = Said(fact.text for fact in self._taken)
        self._questions: Counter[str] = Counter(self._question(fact) for fact in self._taken)
        vectors = pool.vectors(self._facts) if self._facts else np.zeros((0, 1), np.float32)
        self._likeness = vectors @ vectors.T
        # Authors put the main point of a paragraph first.
        self._worth = {f.id: specificity(f.text) + 0.3 / (1 + f.index) for f in self._facts}
        for key, facts in pool.facts.items() if focus else ():
            closeness = pool.closeness(pool.kept[key].question or focus, facts)
            for fact, close in zip(facts, closeness, strict=True):
                self._worth[fact.id] = 0.25 * self._worth[fact.id] + close
        self._bias = {} if focus else _biases(pool)
        self._stale = {fact.id for fact in self._facts if self._is_stale(fact, self._taken)}

    def take(self, facts: Sequence[Fact]) -> None:
        self._taken += facts
        self._said = Said(fact.text for fact in facts)
        self._questions.update(self._question(fact) for fact in facts)
        self._stale |= {fact.id for fact in self._facts if self._is_stale(fact, facts)}

    def choose(self, words: int) -> list[Brief]:
        """Briefs of about this many source words in all, the most valuable first."""
        briefs: list[Brief] = []
        while words > 25:
            size = min(_PARAGRAPH_WORDS, max(words, 50))
            options = [own for key in self._pool.facts if (own := self._from_passage(key, size))]
            if not options:
                break
            facts = max(options, key=self._value)
            self.take(facts)
            while extra := self._from_elsewhere(facts, size):
                self.take([extra])
                facts.append(extra)
            briefs.append(Brief(facts, self._question(facts[0])))
            words -= briefs[-1].words
        return briefs

    def _from_passage(self, key: str, size: int) -> list[Fact]:
        fresh = [f for f in self._pool.facts[key] if all(c.id not in self._stale for c in f.chain)]
        if not fresh:
            return []
        # A passage's first sentence says what the rest is about.
        chosen = [fresh[0]]
        bar = 0.5 * max(self._worth[fact.id] for fact in fresh)
        for fact in sorted(fresh[1:], key=lambda fact: -self._mean_worth(fact.chain)):
            wider = list(dict.fromkeys([*chosen, *fact.chain]))
            fits = _length(wider) <= size * 1.1 and fact.text not in Said(f.text for f in chosen)
            if fits and self._worth[fact.id] >= (bar if len(chosen) > 2 else bar / 2):
                chosen = wider
        return sorted(chosen, key=lambda fact: fact.index)

    def _from_elsewhere(self, facts: list[Fact], size: int) -> Fact | None:
        """A sentence on the same subject from another passage."""
        rows = [self._row[fact.id] for fact in facts if fact.passage == facts[0].passage]
        room = size * 1.1 - _length(facts)
        options = [
            (float(np.sort(self._likeness[self._row[fact.id], rows])[-2:].mean()), fact)
            for fact in self._facts
            if fact.id not in self._stale
            and fact.antecedent is None
            and fact.passage != facts[0].passage
            and word_count(fact.text) <= room
            and not _set_apart(fact, facts[0])
        ]
        likeness, best = max(options, key=lambda option: option[0], default=(0.0, None))
        return best if likeness >= _SAME_SUBJECT else None

    def _value(self, facts: list[Fact]) -> float:
        relevance = self._pool.kept[facts[0].passage.id].score
        rows = [self._row[fact.id] for fact in facts]
        taken = [self._row[fact.id] for fact in self._taken]
        overlap = float(self._likeness[np.ix_(rows, taken)].max(axis=1).mean()) if taken else 0.0
        share = self._questions[self._question(facts[0])] / max(len(self._taken), 1)
        fullness = min(1.0, _length(facts) / 55)
        substance = self._mean_worth(facts) + 0.4 * fullness
        # Without its passage's opening, a paragraph starts in the middle of something.
        substance -= 0.2 * (facts[0].index > 0)
        substance += self._bias.get(facts[0].passage.id, 0.0)
        return 0.6 * relevance + substance - 0.3 * overlap - 0.15 * share

    def _mean_worth(self, facts: Sequence[Fact]) -> float:
        return sum(self._worth[f.id] * word_count(f.text) for f in facts) / max(_length(facts), 1)

    def _is_stale(self, fact: Fact, taken: Sequence[Fact]) -> bool:
        if not taken:
            return False
        likeness = self._likeness[self._row[fact.id], [self._row[other.id] for other in taken]]
        alike = fact.passage.kind == "prose" and float(likeness.max()) >= _SAME_CLAIM
        return alike or fact in taken or fact.text in self._said

    def _question(self, fact: Fact) -> str:
        return self._pool.kept[fact.passage.id].question


def _biases(pool: Pool) -> dict[str, float]:
    """What a passage is worth to a report on a subject, apart from its names and figures."""
    if not pool.passages:
        return {}
    lead, *_ = pool.passages.values()
    offered = Counter(passage.source for passage in pool.passages.values())
    bar = 0.7 * max(kept.score for kept in pool.kept.values())
    biases = {}
    for key, passage in pool.passages.items():
        # A weak match that is all its document offers most likely shares words and not a subject.
        strays = offered[passage.source] == 1 and pool.kept[key].score < bar
        # An introduction says what the subject is, and has few names or figures to show for it.
        introduces = passage.source == lead.source and lead.position <= passage.position < _OPENING
        # Rows are all names and figures, but where there is prose it makes the better report.
        biases[key] = (-0.7 if passage.kind == "row" else 0.6 * introduces) - 0.4 * strays
    return biases


def _set_apart(one: Fact, other: Fact) -> bool:
    """Under different headings, two sentences may share a manual's jargon and little else."""
    first, second = one.passage, other.passage
    if first.kind != second.kind:
        return True
    if first.heading == second.heading:
        return False
    return first.source == second.source or stems(first.context).isdisjoint(stems(second.context))


def _length(facts: Sequence[Fact]) -> int:
    return sum(word_count(fact.text) for fact in facts)
