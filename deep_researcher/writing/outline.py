"""Groups paragraphs into sections of one subject each, in an order that a reader can follow."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from deep_researcher.evidence import Passage
from deep_researcher.protocols import Embedder
from deep_researcher.state import Paragraph
from deep_researcher.text.words import natural_order, word_count

_SECTION_WORDS = 340
_ONE_SUBJECT = 0.12


def group_paragraphs(
    paragraphs: Sequence[Paragraph],
    origins: Sequence[Passage],
    embedder: Embedder,
    parts: Sequence[str],
    *,
    by_relevance: bool,
) -> list[list[int]]:
    """`origins` holds the passage that each paragraph began from. `parts` are the user's."""
    if not paragraphs:
        return []
    affinity = _affinity(paragraphs, origins, embedder, parts)
    sizes = [word_count(paragraph.text) for paragraph in paragraphs]
    groups = [[index] for index in range(len(paragraphs))]
    while True:
        options = [
            (float(affinity[np.ix_(first, second)].mean()), first, second)
            for first, second in combinations(groups, 2)
            if sum(sizes[i] for i in first + second) <= _SECTION_WORDS
        ]
        # A stray sentence or two joins its nearest neighbour rather than getting a heading.
        options = [
            (score, first, second)
            for score, first, second in options
            if score >= _ONE_SUBJECT or min(sum(sizes[i] for i in g) for g in (first, second)) < 20
        ]
        if not options:
            break
        _, first, second = max(options)
        groups.remove(second)
        first += second
    place = {index: rank for rank, index in enumerate(_reading_order(origins))}
    part = [parts.index(p.question) if p.question in parts else len(parts) for p in paragraphs]

    def position(group: list[int]) -> tuple[int, float]:
        within = min(group) if by_relevance else float(np.median([place[i] for i in group]))
        return min(part[i] for i in group), within

    return [sorted(group, key=place.__getitem__) for group in sorted(groups, key=position)]


def _affinity(
    paragraphs: Sequence[Paragraph],
    origins: Sequence[Passage],
    embedder: Embedder,
    parts: Sequence[str],
) -> NDArray[np.float32]:
    vectors = embedder.embed([paragraph.text for paragraph in paragraphs])
    # Everything here is about the topic. What is left without it is each paragraph's own subject.
    vectors = vectors - vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    affinity = vectors @ vectors.T + 1 / len(paragraphs)
    order = _reading_order(origins)
    for i, j in combinations(range(len(paragraphs)), 2):
        first, second = origins[i], origins[j]
        bonus = 0.0
        if first.title == second.title:
            # An author keeps a subject together, so what stands between two paragraphs parts them.
            bonus += 0.1 if abs(order.index(i) - order.index(j)) == 1 else -0.15
        if first.source == second.source:
            bonus += 0.08 * (abs(first.position - second.position) <= 1)
            bonus += 0.3 * (
                first.heading == second.heading and first.heading not in ("", first.title)
            )
        asked = {paragraphs[i].question, paragraphs[j].question}
        bonus -= 0.3 * (len(asked) == 2 and asked <= set(parts))
        affinity[i, j] = affinity[j, i] = affinity[i, j] + bonus
    return np.asarray(affinity, np.float32)


def _reading_order(origins: Sequence[Passage]) -> list[int]:
    """Authors put things in order, so each work keeps its own. The work cited first comes first."""
    works = list(dict.fromkeys(origin.title for origin in origins))

    def key(index: int) -> tuple[int, str, int]:
        origin = origins[index]
        return works.index(origin.title), natural_order(origin.source), origin.position

    return sorted(range(len(origins)), key=key)
