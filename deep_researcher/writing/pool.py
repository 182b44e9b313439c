"""All the sentences that the evidence offers, with what is needed to choose among them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from deep_researcher.evidence import Passage, Sentence
from deep_researcher.protocols import Archive, Embedder
from deep_researcher.state import Kept
from deep_researcher.text.words import word_count
from deep_researcher.writing.facts import Fact, facts_of, fragments_of
from deep_researcher.writing.references import leans_back

RELEVANT = 0.3
"""Passages that score lower are kept for the record, but nothing is written from them."""


def is_short(answer: str) -> bool:
    """Whether it is the very words that were asked for. A long one is just a matching sentence."""
    return 0 < word_count(answer) <= 8


class Pool:
    def __init__(self, evidence: Sequence[Kept], archive: Archive, embedder: Embedder) -> None:
        self._embedder = embedder
        self.kept = {kept.passage: kept for kept in evidence if kept.score >= RELEVANT}
        self.passages: dict[str, Passage] = {key: archive.passage(key) for key in self.kept}
        self.facts: dict[str, list[Fact]] = {}
        """By passage id, best passage first."""
        for key, passage in self.passages.items():
            facts = list(facts_of(passage))
            if not facts and passage.locator.startswith("slide"):
                facts = fragments_of(passage)
            answer = self.kept[key].answer
            if answer and not any(answer in fact.quote for fact in facts):
                # An answer is worth having even from a sentence that is less than well formed.
                holders = [fact for fact in fragments_of(passage) if answer in fact.quote]
                facts += [f for f in holders if is_short(answer) or not leans_back(f.text)][:1]
            if facts:
                self.facts[key] = sorted(facts, key=lambda fact: fact.index)
        if len(self.all) < 3:
            loose = {key: fragments_of(passage) for key, passage in self.passages.items()}
            self.facts = {key: self.facts.get(key, some) for key, some in loose.items() if some}

    @property
    def all(self) -> list[Fact]:
        return [fact for facts in self.facts.values() for fact in facts]

    def vectors(self, facts: Sequence[Fact]) -> NDArray[np.float32]:
        return self._embedder.embed([fact.text for fact in facts])

    def closeness(self, text: str, facts: Sequence[Fact]) -> list[float]:
        return [float(x) for x in self.vectors(facts) @ self._embedder.embed([text])[0]]

    def behind(self, sentence: Sentence) -> list[Fact]:
        """The facts that a sentence cites."""
        keys = dict.fromkeys(citation.passage for citation in sentence.citations)
        return [fact for key in keys for fact in self.facts.get(key, []) if fact.backs(sentence)]

    def listing_after(self, passage: Passage) -> Passage | None:
        place = (passage.source, passage.position + 1, "code")
        return next(
            (p for p in self.passages.values() if (p.source, p.position, p.kind) == place), None
        )
