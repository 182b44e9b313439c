"""The list of runs: one private folder for each, with a small JSON file that describes it."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import filelock

from deep_researcher.atomic import write_atomically
from deep_researcher.errors import StoreError, UsageError
from deep_researcher.protocols import Notify, Progress, silent

FORMAT = 1


@dataclass(frozen=True)
class RunInfo:
    run: str
    topic: str
    status: str = "running"
    created: str = field(default_factory=lambda: datetime.now(UTC).isoformat())
    out: str = ""
    """The absolute path that the report goes to."""
    settings: dict[str, Any] = field(default_factory=dict)
    """As they were when the run began, without keys."""


def new_run_id() -> str:
    # Random first, so that a short prefix is unique.
    return f"{secrets.token_hex(4)}-{time.strftime('%y%m%d')}"


class Catalog:
    def __init__(self, home: Path, notify: Notify = silent) -> None:
        self._root = home / "runs"
        self._notify = notify

    def folder(self, run_id: str) -> Path:
        return self._root / run_id

    def save(self, info: RunInfo) -> None:
        try:
            for folder in (self._root.parent, self._root, self.folder(info.run)):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            text = json.dumps({"format": FORMAT, **asdict(info)}, indent=1)
            write_atomically(self.folder(info.run) / "run.json", text.encode(), private=True)
        except OSError as error:
            raise StoreError(
                f"cannot save the run in {self._root}: {error.strerror}; free some space, "
                "or set DEEP_RESEARCHER_HOME to a folder that you can write"
            ) from error

    def all(self) -> list[RunInfo]:
        """Newest first. A damaged run is reported and does not hide the others."""
        found = []
        for run_id in self._ids():
            try:
                found.append(self._load(run_id))
            except StoreError as error:
                self._notify(Progress(str(error), warning=True))
        return sorted(found, key=lambda info: info.created, reverse=True)

    def find(self, reference: str) -> RunInfo:
        """By id, by a unique prefix of one, or "last"."""
        if reference == "last":
            if runs := self.all():
                return runs[0]
            raise UsageError("there are no runs yet; start one with `deep-researcher run TOPIC`")
        matches = [run_id for run_id in self._ids() if reference and run_id.startswith(reference)]
        if not matches:
            raise UsageError(f"there is no run {reference!r}; `deep-researcher runs` lists them")
        if len(matches) > 1:
            raise UsageError(f"{reference!r} matches {', '.join(matches)}; give more of the id")
        return self._load(matches[0])

    @contextmanager
    def claim(self, run_id: str) -> Iterator[None]:
        """One process at a time drives a run. The system frees the lock when a process dies."""
        lock = filelock.FileLock(self.folder(run_id) / "lock", mode=0o600, thread_local=False)
        try:
            lock.acquire(timeout=0.5)
        except filelock.Timeout:
            raise StoreError(
                f"run {run_id} is being worked on by another process; wait for it or stop it"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def _ids(self) -> list[str]:
        return sorted(path.parent.name for path in self._root.glob("*/run.json"))

    def _load(self, run_id: str) -> RunInfo:
        path = self.folder(run_id) / "run.json"
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise StoreError(
                    f"run {run_id} is from a newer Deep Researcher; upgrade to open it"
                )
            return RunInfo(**{f.name: stored[f.name] for f in fields(RunInfo) if f.name in stored})
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise StoreError(
                f"{path} is damaged ({error}); restore it from a backup or delete its folder"
            ) from error
