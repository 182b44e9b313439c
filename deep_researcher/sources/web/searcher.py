"""Asking several engines at once, with retries, kept answers and their ranks fused."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from deep_researcher.errors import ReadError, SearchError
from deep_researcher.evidence import Skipped
from deep_researcher.sources.web.addresses import identity, page_url, shown
from deep_researcher.sources.web.engines.base import Engine, Result, Results, with_retries
from deep_researcher.sources.web.engines.queries import as_text
from deep_researcher.sources.web.keeping import DAY, Keeping
from deep_researcher.sources.web.network import Network
from deep_researcher.sources.web.store import Note, day_of
from deep_researcher.sources.web.threads import start_all

_FUSION = 60


@dataclass(frozen=True)
class Searched:
    results: list[Result] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Searcher:
    def __init__(self, engines: Sequence[Engine], keeping: Keeping, network: Network) -> None:
        self._engines = engines
        self._keeping = keeping
        self._network = network
        self._failed: dict[str, SearchError] = {}

    def search(self, query: str) -> Searched:
        if not any(map(str.isalnum, query := as_text(query, 400))):
            return Searched(warnings=["a query with no words in it was not searched"])
        answers, errors = {}, {}
        asked = start_all(lambda engine: self._answer(engine, query), self._engines)
        for engine, future in zip(self._engines, asked, strict=True):
            try:
                answers[engine.name] = future.result()
            except SearchError as error:
                errors[f"{engine.name}: {error}"] = error.permanent
        if not answers:
            raise SearchError(
                f"search failed: {' | '.join(errors)}", permanent=all(errors.values())
            )
        warnings = [f"search failed on {error}" for error in errors]
        warnings += [warning for answer in answers.values() for warning in answer.warnings]
        return Searched(*_fused(answers), warnings)

    def _answer(self, engine: Engine, query: str) -> Results:
        keeping, key = self._keeping, f"{engine.name} {engine.address} {query.casefold()}"
        kept = keeping.store.note("search", key)
        if kept and keeping.will_do(kept.at, DAY):
            return Results(_loaded(kept))
        if keeping.offline:
            raise SearchError("no results are kept for this query; run once without --offline")
        try:
            answer = self._ask(engine, query)
        except SearchError as error:
            if not kept or keeping.fresh:
                raise
            stale = f"search failed on {engine.name}, so its results of {day_of(kept.at)} were used"
            return Results(_loaded(kept), [f"{stale}: {error}"])
        text = json.dumps([asdict(result) for result in answer.results])
        keeping.store.keep_note("search", key, Note(self._network.now(), text))
        return answer

    def _ask(self, engine: Engine, query: str) -> Results:
        last = self._failed.get(engine.name)
        if last and last.permanent:
            raise last
        try:
            # An engine that failed last time gets one try, so that an outage does not slow the run.
            answer = with_retries(lambda: engine.search(query), self._network, retry=not last)
        except SearchError as error:
            self._failed[engine.name] = error
            raise
        self._failed.pop(engine.name, None)
        return answer


def _loaded(note: Note) -> list[Result]:
    return [Result(**fields) for fields in json.loads(note.text)]


def _fused(answers: dict[str, Results]) -> tuple[list[Result], list[Skipped]]:
    """Reciprocal rank fusion, and the hits that are no web page."""
    scores: dict[str, float] = {}
    results: dict[str, Result] = {}
    skipped = []
    for name, answer in answers.items():
        ranks: dict[str, int] = {}
        for result in answer.results:
            try:
                url = page_url(result.url)
            except ReadError as error:
                label = shown(result.url) or result.title or f"a result from {name}"
                skipped.append(Skipped(label, str(error) if result.url else "the hit has no URL"))
                continue
            ranks.setdefault(key := identity(url), len(ranks))
            if key not in results or result.text:
                results[key] = replace(result, url=str(url))
        for key, rank in ranks.items():
            scores[key] = scores.get(key, 0.0) + 1 / (_FUSION + rank)
    return [results[key] for key in sorted(scores, key=lambda key: -scores[key])], skipped
