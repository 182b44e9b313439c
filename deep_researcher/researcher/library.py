"""What can be done with the user's documents and no chat model: index, search and check."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from deep_researcher.errors import UsageError
from deep_researcher.evidence import Hit, Passage, Skipped, Verdict
from deep_researcher.index import IndexUpdate
from deep_researcher.protocols import Progress, Source
from deep_researcher.report.readback import is_our_report
from deep_researcher.researcher.locations import Locations
from deep_researcher.researcher.parts import Parts
from deep_researcher.settings import Settings
from deep_researcher.text.words import words

_PASSAGES_FOR_A_CLAIM = 5
_MOST_HITS = 1_000_000_000
_NEEDS_NO_INDEX = "an archive or a URL needs no index; give it to --docs as it is"
_FOREIGN = (
    "Some sentences are in a language that the entailment model does not know, "
    "so only their numbers, names and wording were checked."
)


class Library:
    def __init__(self, settings: Settings, parts: Parts) -> None:
        self._settings = settings.replace(web=())
        self._parts = parts
        self._open = ExitStack()
        self._sources: list[Source] = []

    def index(self) -> IndexUpdate:
        places = Locations.of(self._settings.docs)
        files = places.files
        unindexed = [Skipped(name, _NEEDS_NO_INDEX) for name in places.all[len(files) :]]
        if unindexed and not files:
            return IndexUpdate(skipped=unindexed)
        if not files:
            raise UsageError("there is nothing to index; give a folder or a file")
        with self._parts.index(self._settings) as index:
            update = index.update(files)
        return replace(update, skipped=[*update.skipped, *unindexed])

    def search(self, query: str, k: int) -> list[Hit]:
        if not words(query):
            raise UsageError("the query is empty; give some words to search for")
        if not 1 <= k <= _MOST_HITS:
            raise UsageError(f"k = {k}: should be at least 1 and at most {_MOST_HITS:,}")
        rankings = []
        for source in self._opened():
            found = source.search(query, k)
            self._tell(found.skipped, found.warnings)
            rankings.append(found.hits)
        if len(rankings) == 1:
            return rankings[0]
        from deep_researcher.index.ranking import rank

        passages = [hit.passage for hits in rankings for hit in hits]
        return rank(query, passages, self._parts.encoders(self._settings).embedder, k)

    def check(self, markdown: str, draft: Path | None = None) -> list[Verdict]:
        """`draft` is the text's own file, which is no evidence for it unless `docs` names it."""
        from deep_researcher.verify.checker import Checker
        from deep_researcher.verify.draft import check_draft

        encoders = self._parts.encoders(self._settings)
        checker_with = partial(Checker, languages=self._settings.entailment_languages)
        own = draft.resolve() if draft else None
        named = own in Locations.of(self._settings.docs).files
        sources_of = partial(self._sources_of, None if named else own)
        markdown = markdown.replace("\r\n", "\n")
        if is_our_report(markdown):
            from deep_researcher.researcher.audit import Audit

            checker = checker_with(encoders.entailer)
            return Audit(self._settings, self._parts, checker, sources_of).check(markdown)
        self._opened()
        checker = checker_with(encoders.draft_entailer())
        verdicts = check_draft(markdown, sources_of, checker)
        if not all(checker.knows(verdict.text) for verdict in verdicts):
            self._tell([], [_FOREIGN])
        return verdicts

    def close(self) -> None:
        self._open.close()
        self._sources = []

    def _sources_of(self, draft: Path | None, claim: str) -> list[Passage]:
        k = _PASSAGES_FOR_A_CLAIM
        while True:
            hits = self.search(claim, k)
            others = [hit.passage for hit in hits if not _is_file(hit.passage.source, draft)]
            if len(others) >= _PASSAGES_FOR_A_CLAIM or len(hits) < k:
                return others[:_PASSAGES_FOR_A_CLAIM]
            k *= 2

    def _opened(self) -> list[Source]:
        if not self._sources:
            self._sources, skipped = self._open.enter_context(self._parts.sources(self._settings))
            self._tell(skipped, [])
        if not self._sources:
            raise UsageError("there are no documents to search; give --docs a folder or a file")
        return self._sources

    def _tell(self, skipped: list[Skipped], warnings: list[str]) -> None:
        for message in (*(f"Skipped {s.source}: {s.reason}" for s in skipped), *warnings):
            self._parts.notify(Progress(message, warning=True))


def _is_file(source: str, path: Path | None) -> bool:
    return path is not None and Path(source).is_absolute() and Path(source).resolve() == path
