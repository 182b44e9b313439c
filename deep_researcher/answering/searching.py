"""The searches for one answer: a run's evidence first, then its sources, within a budget."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from deep_researcher.answering.notes import speaks_of
from deep_researcher.evidence import Found, Passage
from deep_researcher.index.ranking import rank
from deep_researcher.inquiry.clauses import inner_clause
from deep_researcher.inquiry.gaps import is_answered
from deep_researcher.inquiry.gather import Gathering
from deep_researcher.inquiry.judge import PUBLISHED, best_span
from deep_researcher.inquiry.names import roots, share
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


class Searches:
    """`fall_back` opens further sources, and is called only when the bench's own do not suffice.

    `focus` is what a follow-up turns to. Passages on the last question's subject match nearly all
    of its words, so only those that speak of the focus count.
    """

    def __init__(
        self, bench: Workbench, fall_back: Callable[[], Sequence[Source]], focus: Sequence[str] = ()
    ) -> None:
        self.queries: list[str] = []
        self._bench, self._fall_back, self._focus = bench, fall_back, focus
        self._found: dict[str, list[Kept]] = {}
        self._halfway: set[tuple[str, str]] = set()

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
        self._gather(query, self._bench)
        if not self.answers(query.question) and (more := self._fall_back()):
            self._gather(query, replace(self._bench, sources=more))

    def evidence(self, question: str) -> list[Kept]:
        """Best first, near misses included."""
        return [kept for kept in self._found.get(question, []) if self._is_in_focus(kept)]

    def everything(self) -> list[Kept]:
        found = sorted((k for some in self._found.values() for k in some), key=lambda k: k.score)
        return list({kept.passage: kept for kept in found}.values())

    def answers(self, question: str) -> bool:
        evidence = [
            kept
            for kept in self.evidence(question)
            if kept.score >= PUBLISHED and (question, kept.passage) not in self._halfway
        ]
        return bool(evidence) and is_answered(question, evidence, self._bench)

    def _gather(self, query: Query, bench: Workbench) -> None:
        question = query.question
        held = self._found.get(question, [])
        state = SummaryState(question, questions=[Question(question)], evidence=held)
        gathering = Gathering(state, bench)
        gathering.run([query])
        gathering.raise_if_all_failed()
        found = gathering.findings.ranked()
        self._halfway |= {(question, kept.passage) for kept in found if self._is_halfway(kept)}
        self._found[question] = [
            replace(kept, answer="") if (question, kept.passage) in self._halfway else kept
            for kept in found
        ]

    def _is_halfway(self, kept: Kept) -> bool:
        """Asked where a firm's founder was born, it names the founder and has no more."""
        if not kept.answer:
            return False
        passage = self._bench.archive.passage(kept.passage)
        asks, name = (kept.lead.asks, kept.lead.name) if kept.lead else (kept.question, "")
        clause = inner_clause(asks, passage, name)
        if not (clause and clause.nested and roots(clause.rest)):
            return False
        if share(clause.rest, passage.in_context) >= 0.5:
            return False
        span = best_span(clause.asks, passage, self._bench)
        return bool(span and share(span[0], kept.answer))

    def _is_in_focus(self, kept: Kept) -> bool:
        text = self._bench.archive.passage(kept.passage).in_context
        return bool(kept.via) or all(speaks_of(text, phrase) for phrase in self._focus)
