"""The few source sentences that the agent sees, and from which a calculation may draw."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deep_researcher.inquiry.judge import coverage
from deep_researcher.inquiry.names import names, roots
from deep_researcher.state import Kept
from deep_researcher.verify.figures import figures
from deep_researcher.workbench import Workbench
from deep_researcher.writing.facts import Fact
from deep_researcher.writing.pool import RELEVANT, Pool

_PASSAGES = 8
_REASON = re.compile(
    r"(?i)\b(?:because|due to|owing to|thanks to|reasons?|caus\w+|"
    r"in (?:response|order|an effort) to|"
    r"so (?:that|as)|, so|therefore|thus|hence|result\w*|le(?:d|ads?) to|enough to|convinc\w+|"
    r"prompt\w+|forced?|trigger\w+|to (?:avoid|prevent|ensure|reduce|allow|protect|save))\b"
)


def anchors(question: str) -> list[str]:
    """The names and years that an answer must be about."""
    return [*names(question), *dict.fromkeys(re.findall(r"\b(?:1\d|20)\d\d\b", question))]


def speaks_of(text: str, phrase: str) -> bool:
    """ "Japanese" speaks of Japan, and "United States" of the US."""
    bare = re.sub(r"^the |\.", "", phrase)
    if bare.isupper() and bare.isalpha():
        spelt = r"\w+ (?:of |and )?".join(bare)
        if re.search(rf"\b(?:{'[.]?'.join(bare)}\b|{spelt}[a-z])", text):
            return True
    held = set(roots(text))
    found = [
        root in held or (root.isalpha() and root[4:] and any(h.startswith(root) for h in held))
        for root in roots(phrase)
    ]
    return sum(map(bool, found)) > len(found) / 2


def in_context(fact: Fact) -> str:
    return f"{fact.passage.context}. {fact.text}"


def wide_pool(evidence: Sequence[Kept], bench: Workbench) -> Pool:
    """With near misses too: half of what a question needs scores low against the whole of it."""
    lifted = [replace(kept, score=max(kept.score, RELEVANT)) for kept in evidence]
    return Pool(lifted, bench.archive, bench.embedder)


def ranked_notes(
    question: str, evidence: Sequence[Kept], bench: Workbench, *, with_figures: bool = False
) -> list[Fact]:
    pool = wide_pool(evidence[:_PASSAGES], bench)
    facts = [fact for fact in pool.all if not with_figures or _has_figure(fact)]
    if not facts:
        return []
    merit = {
        fact: closeness + coverage(question, fact.text) + 0.5 * coverage(question, in_context(fact))
        for fact, closeness in zip(facts, pool.closeness(question, facts), strict=True)
    }
    return sorted(facts, key=lambda fact: -merit[fact])


def covering(question: str, notes: Sequence[Fact]) -> list[Fact]:
    """The best note, then the best for each name or year that is not spoken of yet."""
    chosen = list(notes[:1])
    for anchor in anchors(question):
        if not any(speaks_of(in_context(fact), anchor) for fact in chosen):
            chosen += [fact for fact in notes if speaks_of(in_context(fact), anchor)][:1]
    return chosen


def reasons_in(pool: Pool, question: str) -> dict[str, list[Fact]]:
    """The sentences on the question's subject that say why, by passage."""
    found = {
        key: [f for f in facts if _REASON.search(f.text) and _is_about(f, question)]
        for key, facts in pool.facts.items()
    }
    return {key: facts for key, facts in found.items() if facts}


def _is_about(fact: Fact, question: str) -> bool:
    return coverage(question, " ".join(link.text for link in fact.chain[-2:])) >= 0.6


def _has_figure(fact: Fact) -> bool:
    return any(not figure.idiomatic for figure in figures(fact.text))
