"""Keeps a paragraph readable after sentences have been replaced or taken out."""

from collections.abc import Sequence

from deep_researcher.evidence import Sentence
from deep_researcher.journal import Journal
from deep_researcher.writing.facts import Fact
from deep_researcher.writing.references import leans_back
from deep_researcher.writing.repetition import Said


def mend(
    sentences: Sequence[Sentence], facts: Sequence[Fact], said: Said, journal: Journal
) -> list[Sentence]:
    """Drops what was said before, and gives each "this" or "he" its antecedent. Adds to `said`."""
    kept: list[Sentence] = []
    for sentence in sentences:
        own = next((fact for fact in facts if fact.backs(sentence)), None)
        if sentence.text in said:
            journal.note("sentence", text=sentence.text, kept=False, reason="said already")
            continue
        added = [sentence] if own is None else _with_antecedent(sentence, own, facts, kept)
        if any(new.text in said for new in added):
            journal.note("sentence", text=sentence.text, kept=False, reason="points at nothing")
            continue
        for new in added:
            said.add(new.text)
        kept += added
    return kept


def without(sentences: Sequence[Sentence], gone: Sequence[Fact]) -> list[Sentence]:
    """Leaves out what rests on these facts, and what then has nothing to point at."""
    kept = []
    dropped = False
    for sentence in sentences:
        orphaned: bool = dropped and leans_back(sentence.text)
        dropped = orphaned or any(fact.backs(sentence) for fact in gone)
        if not dropped:
            kept.append(sentence)
    return kept


def _with_antecedent(
    sentence: Sentence, own: Fact, facts: Sequence[Fact], before: list[Sentence]
) -> list[Sentence]:
    previous = before[-1] if before else None
    if previous and own.backs(previous):
        return [sentence]
    if own.antecedent is None:
        # The model's own pronoun can only mean the sentence that it had just written.
        place = facts.index(own)
        follows = previous and place and facts[place - 1].backs(previous)
        return [sentence if follows or not leans_back(sentence.text) else own.quoted]
    near = before[-1:] if leans_back(sentence.text) else before
    if any(own.antecedent.backs(other) for other in near):
        return [sentence]
    return [*_with_antecedent(own.antecedent.quoted, own.antecedent, facts, before), sentence]
