"""Runs on this machine: one private folder for each, with a small JSON file that describes it."""

from __future__ import annotations

import json
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import filelock

from deep_researcher.atomic import write_atomically
from deep_researcher.errors import StoreError, UsageError
from deep_researcher.protocols import Notify, Progress, silent

if TYPE_CHECKING:
    from deep_researcher.runs.database import RunDatabase

FORMAT = 1


def now() -> str:
    return datetime.now(UTC).isoformat()


@dataclass(frozen=True)
class RunInfo:
    run: str
    topic: str
    status: str = "running"
    """A report's status, or "interrupted"."""
    created: str = field(default_factory=now)
    out: str = ""
    """The absolute path that the report goes to."""
    settings: dict[str, Any] = field(default_factory=dict)
    """As they were when the run began, without keys."""
    kind: str = "run"
    """Or "fork", or "refresh"."""
    parent: str = ""
    """The run that was forked or refreshed."""
    read_at: str = field(default_factory=now)
    """No source was read earlier than this."""
    own_sources: int = 0
    """How many LangChain sources it was given, which cannot be stored."""


def new_run_id() -> str:
    # Random first, so that a short prefix is unique.
    return f"{secrets.token_hex(4)}-{time.strftime('%y%m%d')}"


def check_run_id(run_id: str) -> None:
    if run_id == "last" or not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", run_id):
        raise UsageError(
            f"{run_id!r} cannot be a run's id; use up to 64 letters, digits, - and _, "
            'and not "last"'
        )


def described(info: RunInfo) -> bytes:
    return json.dumps({"format": FORMAT, **asdict(info)}, indent=1).encode()


def info_from(description: bytes, run_id: str) -> RunInfo:
    """Raises `ValueError`, `KeyError` or `TypeError` for one that is damaged."""
    stored = json.loads(description)
    if stored["format"] > FORMAT:
        raise StoreError(f"run {run_id} is from a newer Deep Researcher; upgrade to open it")
    info = RunInfo(**{f.name: stored[f.name] for f in fields(RunInfo) if f.name in stored})
    for name, sound in vars(RunInfo("", "")).items():
        if type(sound) is not type(vars(info)[name]):
            raise ValueError(f"bad {name}")
    if info.run != run_id:
        raise ValueError(f"it describes run {info.run}, so its folder must have that name")
    return info


def resolve(reference: str, ids: Sequence[str]) -> str:
    """For "last", `ids` must have the newest first."""
    if reference == "last":
        if ids:
            return ids[0]
        raise UsageError("there are no runs yet; start one with `deep-researcher run TOPIC`")
    matches = [run_id for run_id in ids if reference and run_id.startswith(reference)]
    if reference in matches:
        return reference
    if not matches:
        raise UsageError(f"there is no run {reference!r}; `deep-researcher runs` lists them")
    if len(matches) > 1:
        shown = ", ".join(matches[:5]) + (" and more" if matches[5:] else "")
        raise UsageError(f"{reference!r} matches {shown}; give more of the id")
    return matches[0]


def claimed_elsewhere(run_id: str) -> StoreError:
    return StoreError(f"run {run_id} is being worked on by another process; wait for it or stop it")


class Catalog:
    def __init__(self, home: Path, notify: Notify = silent) -> None:
        self._root = home.absolute() / "runs"
        self._notify = notify

    def folder(self, run_id: str) -> Path:
        return self._root / run_id

    def save(self, info: RunInfo) -> None:
        with self._writing(info.run) as folder:
            write_atomically(folder / "run.json", described(info), private=True)

    def get(self, run_id: str) -> RunInfo | None:
        return self._current(run_id) if (self.folder(run_id) / "run.json").exists() else None

    def find(self, reference: str) -> RunInfo:
        return self._current(self._resolve(reference))

    def all(self) -> list[RunInfo]:
        """A damaged run is reported and does not hide the others."""
        found = []
        for run_id in self._ids():
            try:
                found.append(self._current(run_id))
            except StoreError as error:
                self._notify(Progress(str(error), warning=True))
        return sorted(found, key=lambda info: info.created, reverse=True)

    @contextmanager
    def claim(self, run_id: str) -> Iterator[None]:
        with self._writing(run_id):
            lock = self._lock(run_id)
            try:
                # Long enough to outlast a listing, which holds the lock for a moment.
                lock.acquire(timeout=0.5)
            except filelock.Timeout:
                raise claimed_elsewhere(run_id) from None
        try:
            yield
        finally:
            lock.release()
            if not (self.folder(run_id) / "run.json").exists():
                # It never came to be a run, so no command could ever remove it.
                shutil.rmtree(self.folder(run_id), ignore_errors=True)

    def open(self, run_id: str) -> AbstractContextManager[RunDatabase]:
        from deep_researcher.runs.database import open_database

        return open_database(self.folder(run_id))

    def delete(self, reference: str) -> str:
        run_id = self._resolve(reference)
        with self.claim(run_id), self._writing(run_id) as folder:
            # The description goes last, so that a delete that was cut short can be repeated.
            for path in sorted(folder.iterdir(), key=lambda path: path.name == "run.json"):
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                elif path.name != "lock":
                    path.unlink()
        return run_id

    @contextmanager
    def _writing(self, run_id: str) -> Iterator[Path]:
        try:
            for folder in (self._root.parent, self._root, self.folder(run_id)):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            yield folder
        except OSError as error:
            raise StoreError(
                f"cannot write to {self._root}: {error.strerror}; free some space, "
                "or set DEEP_RESEARCHER_HOME to a folder that you can write"
            ) from error

    def _lock(self, run_id: str) -> filelock.BaseFileLock:
        return filelock.FileLock(self.folder(run_id) / "lock", mode=0o600, thread_local=False)

    def _ids(self) -> list[str]:
        return sorted(path.parent.name for path in self._root.glob("*/run.json"))

    def _resolve(self, reference: str) -> str:
        return resolve(
            reference, [r.run for r in self.all()] if reference == "last" else self._ids()
        )

    def _current(self, run_id: str) -> RunInfo:
        """The system frees a lock when its process dies, so a free lock tells of a killed run."""
        info = self._load(run_id)
        if info.status == "running":
            # `Timeout` is an OSError: the run is claimed, or on a disk where nobody can tell.
            with suppress(OSError), self._lock(run_id).acquire(timeout=0):
                info = self._load(run_id)
                return replace(info, status="interrupted") if info.status == "running" else info
        return info

    def _load(self, run_id: str) -> RunInfo:
        path = self.folder(run_id) / "run.json"
        try:
            return info_from(path.read_bytes(), run_id)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise StoreError(
                f"{path} is damaged ({error}); restore it from a backup, "
                f"or run `deep-researcher delete {run_id}`"
            ) from error
