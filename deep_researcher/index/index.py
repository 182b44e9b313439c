"""The index as its callers see it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from deep_researcher import readers
from deep_researcher.evidence import Hit, Passage
from deep_researcher.index import catalog, discovery
from deep_researcher.index.database import Database
from deep_researcher.index.parsing import Reader
from deep_researcher.index.searching import search
from deep_researcher.index.updating import IndexUpdate, Rules, Update
from deep_researcher.index.workers import Workers
from deep_researcher.protocols import Embedder, Notify, silent

if TYPE_CHECKING:
    from deep_researcher.settings import Settings


class Index:
    """Passages of local files, kept under `settings.home`. Threads and processes may share it."""

    def __init__(
        self,
        settings: Settings,
        embedder: Embedder,
        notify: Notify = silent,
        *,
        read: Reader | None = None,
    ) -> None:
        self._settings, self._embedder, self._notify = settings, embedder, notify
        self._limits = readers.Limits.of(settings)
        self._read = read or partial(readers.read_file, limits=self._limits)
        self._database = Database(settings.home.absolute() / "index")

    def update(self, paths: Sequence[Path]) -> IndexUpdate:
        """Read what is new or changed under these folders and files, and drop what is gone."""
        # Workers import this package, and would take twice as long to start with the settings.
        from deep_researcher.settings import cpu_count

        roots = discovery.resolve(paths)
        discovery.require(roots)
        finder = discovery.Finder(readers.SUFFIXES, self._settings.home)
        with Workers(self._read, self._settings.read_timeout, cpu_count()) as workers:
            return Update(self._database, workers, self._rules(), self._notify).run(roots, finder)

    def search(self, query: str, paths: Sequence[Path], k: int) -> list[Hit]:
        """The best `k` passages under these paths, as of their last update."""
        if k < 1 or not query.strip():
            return []
        roots = list(filter(discovery.is_unicode, discovery.resolve(paths)))
        return search(self._database, self._embedder, self._notify, query, roots, k)

    def documents(self, paths: Sequence[Path]) -> list[str]:
        """The files with any text under these paths, as of their last update."""
        with self._database.reading() as db:
            return catalog.paths(db, filter(discovery.is_unicode, discovery.resolve(paths)))

    def passages(self, source: str) -> list[Passage]:
        """A file's passages in order, as of its last update. Empty if it is not indexed."""
        with self._database.reading() as db:
            for path in filter(discovery.is_unicode, [source, *discovery.resolve([Path(source)])]):
                if entry := catalog.at(db, path):
                    return catalog.passages(db, entry)
        return []

    def close(self) -> None:
        self._database.close()

    def _rules(self) -> Rules:
        limits = f"{readers.fingerprint(self._limits)} {self._settings.read_timeout}"
        short = hashlib.sha256(limits.encode()).hexdigest()[:8]
        return Rules(str(readers.VERSION), short, self._settings.max_file_mb << 20)
