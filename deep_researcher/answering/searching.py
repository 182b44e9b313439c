"""The searches for one answer: a run's evidence first, then its sources, within a budget."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from deep_researcher.evidence import Found, Passage
from deep_researcher.index.ranking import rank
from deep_researcher.inquiry.gather import Gathering
from deep_researcher.inquiry.queries import signature
from deep_researcher.protocols import Embedder, Source
from deep_researcher.state import Kept, Query, Question, SummaryState
from deep_researcher.workbench import Workbench

MOST_SEARCHES = 6


class Scratch:
    """An archive that lasts for one answer, so that asking never changes a run."""

    def __init__(self) -> None:
        self._passages: dict[str, Passage] = {}

    def keep(self, passages: Sequence[Passage]) -> None:
        self._passages.update((passage.id, passage) for passage in passages)

    def passage(self, passage_id: str) -> Passage:
        return self._passages[passage_id]

    def log(self, step: int, events: Sequence[Mapping[str, Any]]) -> None:
        """An answer has no steps to inspect."""

    def events(self, step: int) -> list[dict[str, Any]]:
        return []


class RunEvidence:
    """The passages that a run kept, as a source."""

    remote = False

    def __init__(self, run_id: str, passages: Sequence[Passage], embedder: Embedder) -> None:
        self.name = f"the evidence of run {run_id}"
        self._passages, self._embedder = passages, embedder

    def search(self, query: str, k: int) -> Found:
        return Found(rank(query, self._passages, self._embedder, k))


class AskedOnce:
    """An engine whose results are kept, as a reading may follow a calculation that failed."""

    remote = True

    def __init__(self, inner: Source) -> None:
        self.name, self._inner = inner.name, inner
        self._found: dict[frozenset[str], Found] = {}

    def search(self, query: str, k: int) -> Found:
        if (key := signature(query)) not in self._found:
            self._found[key] = self._inner.search(query, k)
        return self._found[key]


def asked_once(sources: Sequence[Source]) -> list[Source]:
    return [AskedOnce(source) if source.remote else source for source in sources]


class Searches:
    """For a calculation's figures. `fall_back` opens further sources, if the bench's lack them."""

    def __init__(self, bench: Workbench, fall_back: Callable[[], Sequence[Source]]) -> None:
        self.queries: list[str] = []
        self._bench, self._fall_back = bench, fall_back
        self._found: dict[str, list[Kept]] = {}

    @property
    def left(self) -> int:
        late = self.queries and self._bench.journal.out_of_time
        return (
            0 if late else (self._bench.settings.max_searches or MOST_SEARCHES) - len(self.queries)
        )

    def is_new(self, query: str) -> bool:
        return signature(query) not in {frozenset(), *map(signature, self.queries)}

    def run(self, query: Query) -> None:
        if self.left <= 0 or (self.queries and not self.is_new(query.text)):
            return
        self.queries.append(query.text)
        if not self._gather(query, self._bench) and (more := self._fall_back()):
            self._gather(query, replace(self._bench, sources=more))

    def evidence(self, question: str) -> list[Kept]:
        """Best first, near misses included."""
        return self._found.get(question, [])

    def everything(self) -> list[Kept]:
        found = sorted((k for some in self._found.values() for k in some), key=lambda k: k.score)
        return list({kept.passage: kept for kept in found}.values())

    def _gather(self, query: Query, bench: Workbench) -> bool:
        """Whether it found enough."""
        question = query.question
        state = SummaryState(question, questions=[Question(question)])
        gathering = Gathering(replace(state, evidence=self.evidence(question)), bench)
        gathering.run([query])
        gathering.raise_if_all_failed()
        self._found[question] = gathering.findings.ranked()
        return gathering.findings.suffice_for(query)
