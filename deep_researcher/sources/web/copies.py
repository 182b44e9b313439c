"""Telling a copy from a second witness."""

import threading
from collections.abc import Iterable, Sequence

from deep_researcher.evidence import Hit, Passage
from deep_researcher.text.words import words

_RUN = 4
_SAME = 0.8


def _runs(text: str) -> set[int]:
    tokens = words(text)
    return {hash(tuple(tokens[i : i + _RUN])) for i in range(max(1, len(tokens) - _RUN + 1))}


class Originals:
    """The first page seen with each text, for as long as the source is open."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seen: dict[str, tuple[set[int], Sequence[Passage]]] = {}

    def of(self, passages: Sequence[Passage]) -> Sequence[Passage]:
        """These passages, or those of an earlier page that has nearly all of their text."""
        source = passages[0].source
        runs = _runs(" ".join(passage.text for passage in passages))
        with self._lock:
            if source not in self._seen:
                for earlier, original in self._seen.values():
                    if len(runs & earlier) >= _SAME * len(runs):
                        return original
            self._seen[source] = (runs, passages)
        return passages


def distinct(hits: Iterable[Hit]) -> list[Hit]:
    """Without passages that repeat better ones. One with a new number is no repeat."""
    kept = []
    seen: set[int] = set()
    numbers: set[str] = set()
    for hit in hits:
        runs = _runs(hit.passage.text)
        own = {word for word in words(hit.passage.text) if word.isdigit()}
        if len(runs & seen) < _SAME * len(runs) or not own <= numbers:
            kept.append(hit)
            seen |= runs
            numbers |= own
    return kept
