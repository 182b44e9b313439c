"""One run's SQLite file: LangGraph's checkpoints, the passages it kept and its events."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from deep_researcher.errors import StoreError
from deep_researcher.evidence import Passage
from deep_researcher.state import STORED_TYPES

_SCHEMA = """
CREATE TABLE IF NOT EXISTS passages (id TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS events (step INTEGER PRIMARY KEY, records TEXT NOT NULL);
"""


class RunDatabase:
    def __init__(self, connection: sqlite3.Connection) -> None:
        allowed = [(kind.__module__, kind.__name__) for kind in STORED_TYPES]
        serde = JsonPlusSerializer(allowed_msgpack_modules=allowed)
        self.checkpointer = SqliteSaver(connection, serde=serde)
        self._passages: dict[str, Passage] = {}
        with self.checkpointer.cursor() as cursor:
            cursor.executescript(_SCHEMA)

    def keep(self, passages: Sequence[Passage]) -> None:
        rows = [(passage.id, json.dumps(asdict(passage))) for passage in passages]
        with self.checkpointer.cursor() as cursor:
            cursor.executemany("INSERT OR IGNORE INTO passages VALUES (?, ?)", rows)

    def passage(self, passage_id: str) -> Passage:
        if passage_id not in self._passages:
            row = self._one("SELECT record FROM passages WHERE id = ?", passage_id)
            if row is None:
                raise StoreError(f"the run has lost its passage {passage_id}; start it again")
            self._passages[passage_id] = Passage(**json.loads(row))
        return self._passages[passage_id]

    def log(self, step: int, events: Sequence[Mapping[str, Any]]) -> None:
        with self.checkpointer.cursor() as cursor:
            cursor.execute(
                "INSERT OR REPLACE INTO events VALUES (?, ?)", (step, json.dumps(events))
            )

    def events(self, step: int) -> list[dict[str, Any]]:
        return list(
            json.loads(self._one("SELECT records FROM events WHERE step = ?", step) or "[]")
        )

    def _one(self, query: str, key: object) -> str | None:
        with self.checkpointer.cursor(transaction=False) as cursor:
            row = cursor.execute(query, (key,)).fetchone()
        return row[0] if row else None


@contextmanager
def open_database(folder: Path) -> Iterator[RunDatabase]:
    path = folder / "run.sqlite"
    try:
        path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=30, check_same_thread=False)) as connection:
            yield RunDatabase(connection)
    except sqlite3.Error as error:
        raise StoreError(f"cannot use {path}: {error}; check the disk's free space") from error
