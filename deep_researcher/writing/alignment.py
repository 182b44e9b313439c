"""Which word of a rewording stands for which word of its source."""

import re
from dataclasses import dataclass
from itertools import takewhile

from deep_researcher.text.words import STOP_WORDS, stem


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    aside: bool
    """Whether it stands in brackets."""

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def telling(self) -> bool:
        return self.lower not in STOP_WORDS


class Alignment:
    """The longest shared runs are paired first, and no word is paired twice."""

    def __init__(self, draft: str, source: str) -> None:
        self.draft, self.source = draft, source
        self.own, self.theirs = _words(draft), _words(source)
        self.origin: dict[int, int] = {}
        """From a word's place in the draft to its place in the source."""
        self.copy: dict[int, int] = {}
        """The other way round."""
        self._roots = [[stem(word.lower) for word in side] for side in (self.own, self.theirs)]
        own, theirs = self._roots
        starts = [(i, j) for i, one in enumerate(own) for j, two in enumerate(theirs) if one == two]
        while runs := [run for start in starts if (run := self._run(*start))]:
            for i, j in max(runs, key=self._merit):
                self.origin[i], self.copy[j] = j, i

    @property
    def kept(self) -> list[int]:
        """The places in the draft of the telling words that come from the source."""
        return [i for i in sorted(self.origin) if self.own[i].telling]

    def dropped(self, start: int, end: int) -> list[Word]:
        """The telling words between two places of the source that the draft has left out."""
        return [
            w
            for j, w in enumerate(self.theirs[start:end], start)
            if w.telling and j not in self.copy
        ]

    def _run(self, i: int, j: int) -> list[tuple[int, int]]:
        own, theirs = self._roots

        def pairs(place: tuple[int, int]) -> bool:
            a, b = place
            return own[a] == theirs[b] and a not in self.origin and b not in self.copy

        run = list(takewhile(pairs, zip(range(i, len(own)), range(j, len(theirs)), strict=False)))
        return run if any(self.own[a].telling for a, _ in run) else []

    def _merit(self, run: list[tuple[int, int]]) -> tuple[int, int]:
        """Of two runs as long, the one that follows on from what is paired already."""
        i, j = run[0]
        before = max((a for a in self.origin if a < i), default=None)
        expected = i if before is None else self.origin[before] + i - before
        return len(run) + 2 * sum(self.own[a].telling for a, _ in run), -abs(j - expected)


def _words(text: str) -> list[Word]:
    return [
        Word(
            found[0],
            *found.span(),
            text.count("(", 0, found.end()) > text.count(")", 0, found.end()),
        )
        for found in re.finditer(r"\w+", text)
    ]
