"""Chooses what the summary says: the answer to a question, or the opening account of a subject."""

import re
from collections.abc import Sequence

from deep_researcher.protocols import Reranker
from deep_researcher.text.sentences import asks_for_an_account
from deep_researcher.text.terms import heading_term
from deep_researcher.text.words import word_count
from deep_researcher.writing.facts import Fact
from deep_researcher.writing.pool import Pool, is_short
from deep_researcher.writing.repetition import Said
from deep_researcher.writing.selection import Brief

_CANDIDATE_PASSAGES = 4
_FEWEST_WORDS = 12


def lead_brief(
    pool: Pool, questions: Sequence[str], reranker: Reranker | None, words: int
) -> Brief | None:
    """`questions` are the user's own, and are empty when the topic is a subject."""
    if not pool.facts:
        return None
    if not questions:
        best_few = list(pool.facts.values())[:_CANDIDATE_PASSAGES]
        opening = min(best_few, key=lambda facts: facts[0].passage.kind == "row")
        return Brief(_padded([], _with_sequel(opening, pool), words))
    answers: list[Fact] = []
    for question in questions:
        best = _best_fact(pool, question, reranker)
        if best.text not in Said(fact.text for fact in answers):
            answers += [*best.chain, *_route_to(best, pool)]
    answers = list(dict.fromkeys(answers))
    following = [f for f in pool.facts[answers[0].passage.id] if f.index > answers[0].index]
    facts = _padded(answers, following[:2], words) if len(questions) == 1 else answers
    spans = [pool.kept[fact.passage.id].answer for fact in answers]
    return Brief(facts, questions[0], len(answers), list(filter(is_short, spans)))


def _with_sequel(opening: list[Fact], pool: Pool) -> list[Fact]:
    """An introduction of a few words goes on with the next passage of its document."""
    first = opening[0].passage
    later = [
        facts
        for facts in pool.facts.values()
        if facts[0].passage.source == first.source and facts[0].passage.position > first.position
    ]
    if not later or Brief(opening).words >= _FEWEST_WORDS:
        return opening
    return [*opening, *min(later, key=lambda facts: facts[0].passage.position)]


def _best_fact(pool: Pool, question: str, reranker: Reranker | None) -> Fact:
    own = [key for key in pool.facts if pool.kept[key].question == question]
    keys = list(dict.fromkeys([*own[:2], *pool.facts]))
    if account := asks_for_an_account(question):
        # A manual's entries match any question on their subject, and explain only their own term.
        named = re.findall(r"[\w.-]*\w", question)
        keys.sort(key=lambda key: heading_term(pool.passages[key].heading) not in ("", *named))
    keys = keys[:_CANDIDATE_PASSAGES]
    facts = [fact for key in keys for fact in pool.facts[key]]
    if reranker:
        texts = [f"{f.passage.context}. " + " ".join(c.text for c in f.chain[-2:]) for f in facts]
        scores = reranker.score(question[:400], texts)
    else:
        scores = [15 * close for close in pool.closeness(question, facts)]

    def merit(index: int) -> float:
        kept = pool.kept[facts[index].passage.id]
        holds_answer = bool(kept.answer) and kept.answer in facts[index].quote
        # An account that starts in the middle of a passage starts in the middle of a thought.
        bonus = 2 * (facts[index].chain[0].index == 0) if account else 3 * holds_answer
        return scores[index] + bonus + 3 * kept.score - 0.3 * len(facts[index].chain)

    return facts[max(range(len(facts)), key=merit)]


def _route_to(fact: Fact, pool: Pool) -> list[Fact]:
    """The sentences that link an answer found by following leads back to the question."""
    route: list[Fact] = []
    while (via := pool.kept[fact.passage.id].via) in pool.facts and len(route) < 4:
        closeness = pool.closeness(fact.passage.context or fact.text, pool.facts[via])
        fact = pool.facts[via][closeness.index(max(closeness))]
        route += fact.chain
    return route


def _padded(chosen: list[Fact], more: Sequence[Fact], words: int) -> list[Fact]:
    for fact in more:
        wider = list(dict.fromkeys([*chosen, *fact.chain]))
        if chosen and sum(word_count(f.text) for f in wider) > words:
            break
        chosen = wider
    return chosen
