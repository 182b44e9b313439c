"""What can be done with the user's documents and no chat model: index, search and check."""

from contextlib import ExitStack
from dataclasses import replace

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
        if k < 1:
            raise UsageError(f"k = {k}: should be at least 1")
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

    def check(self, markdown: str) -> list[Verdict]:
        from deep_researcher.verify.checker import Checker
        from deep_researcher.verify.draft import check_draft

        entailer = self._parts.encoders(self._settings).entailer
        checker = Checker(entailer, languages=self._settings.entailment_languages)
        markdown = markdown.replace("\r\n", "\n")
        if is_our_report(markdown):
            from deep_researcher.researcher.audit import Audit

            return Audit(self._settings, self._parts, checker, self._sources_of).check(markdown)
        self._opened()
        verdicts = check_draft(markdown, self._sources_of, checker)
        if not all(checker.knows(verdict.text) for verdict in verdicts):
            self._tell([], [_FOREIGN])
        return verdicts

    def close(self) -> None:
        self._open.close()
        self._sources = []

    def _sources_of(self, claim: str) -> list[Passage]:
        return [hit.passage for hit in self.search(claim, _PASSAGES_FOR_A_CLAIM)]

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
