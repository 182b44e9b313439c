"""The user's folders and files as a source."""

import threading
from collections.abc import Sequence
from pathlib import Path

from deep_researcher.evidence import Found
from deep_researcher.index import Index, IndexUpdate


class LocalSource:
    """Brings the index up to date before its first search, unless `update` has been called."""

    remote = False

    def __init__(self, index: Index, paths: Sequence[Path]) -> None:
        self._index, self._paths = index, list(paths)
        self._last: IndexUpdate | None = None
        self._lock = threading.RLock()

    @property
    def name(self) -> str:
        return ", ".join(map(str, self._paths))

    def update(self) -> IndexUpdate:
        with self._lock:
            self._last = self._index.update(self._paths)
            return self._last

    def search(self, query: str, k: int) -> Found:
        with self._lock:
            skipped = (self._last or self.update()).skipped
        return Found(self._index.search(query, self._paths, k), list(skipped))
