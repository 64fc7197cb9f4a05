"""The attempt log: one learner's append-only record, in one SQLite file.

It uses SQLite's rollback journal, because WAL does not work on network file systems.
"""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tutor.attempt.log.events import Event, Outcome
from tutor.errors import TutorError

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"OLSt")
_BUSY_SECONDS = 10
# All that a grade is read from. An index holds a copy, so that a gradebook never reads the answers.
SCORE_KINDS = "kind IN ('start', 'score', 'hand_in', 'override', 'excuse', 'query', 'query_reply', 'hand')"
SCORE_COLUMNS = "id, kind, lesson, step, time, credit, reason, wrong, hints, worked"
# No column has a default: a format 1 tutor that is still running must fail, not add answers with no score.
_EVENTS = (
    """CREATE TABLE events (
        id INTEGER PRIMARY KEY, time REAL NOT NULL, lesson TEXT NOT NULL, run INTEGER NOT NULL,
        kind TEXT NOT NULL, step TEXT NOT NULL, part TEXT NOT NULL, quantity TEXT NOT NULL,
        data TEXT NOT NULL, typed TEXT NOT NULL, value REAL, expected REAL, verdict TEXT NOT NULL,
        mistake TEXT NOT NULL, outcome TEXT NOT NULL, choice TEXT NOT NULL, digits INTEGER,
        marker INTEGER NOT NULL, edition INTEGER NOT NULL, credit REAL, reason TEXT NOT NULL,
        wrong INTEGER NOT NULL, hints INTEGER NOT NULL, worked REAL NOT NULL, target INTEGER NOT NULL,
        author TEXT NOT NULL, detail TEXT NOT NULL, message TEXT NOT NULL, working TEXT NOT NULL)""",
    "CREATE INDEX by_run ON events (lesson, run)",
    "CREATE INDEX outcomes ON events (lesson, run, step, outcome) WHERE outcome != ''",
    f"CREATE INDEX scores ON events ({SCORE_COLUMNS}) WHERE {SCORE_KINDS}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_SCHEMA = (
    *_EVENTS,
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
)
_WRITTEN = Event._fields[:-1]
_INSERT = f"INSERT INTO events ({', '.join(_WRITTEN)}) VALUES ({', '.join('?' * len(_WRITTEN))})"
_TROUBLES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "the disk would not take it; it may be full. Free some space and try again",
    sqlite3.SQLITE_READONLY: "it is read-only. Allow writing to it and its folder, or set OLSTUTOR_HOME",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that its folder is writable, or set OLSTUTOR_HOME",
    sqlite3.SQLITE_BUSY: "another program has it locked. Close that program and try again",
    sqlite3.SQLITE_CORRUPT: "it is damaged. Restore a backup, or move it aside to start afresh",
    sqlite3.SQLITE_NOTADB: "it is damaged. Restore a backup, or move it aside to start afresh",
}


class StoreError(TutorError):
    """The record could not be read or written. Nothing in it was changed."""


class AttemptLog:
    def __init__(self, path: Path | None) -> None:
        """Open or create the log. With no path it is kept in memory, and records nothing."""
        self.path = path
        try:
            if path and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
        except OSError as error:
            raise StoreError(
                f"Cannot create the progress file {path}: {error.strerror}. "
                "Set OLSTUTOR_HOME to a folder that you can write to."
            ) from None
        with self._explained():
            self._db = sqlite3.connect(path or ":memory:", timeout=_BUSY_SECONDS, isolation_level=None)
        try:
            self._prepare()
        except StoreError:
            self.close()
            raise

    def _prepare(self) -> None:
        self.query("PRAGMA synchronous = FULL")
        self.query("PRAGMA journal_mode = PERSIST")
        is_empty = "SELECT count(*) = 0 FROM sqlite_master"
        if self.query(is_empty)[0][0]:
            with self.transaction():
                # Another copy may have won the race to create it.
                for statement in _SCHEMA if self.query(is_empty)[0][0] else ():
                    self.query(statement)
        if self.query("PRAGMA application_id")[0][0] != _APPLICATION_ID:
            raise StoreError(f"{self.path} is not an olstutor progress file. Move it aside to start afresh.")
        if (version := self._version()) > FORMAT_VERSION:
            raise StoreError(
                f"{self.path} was written by a newer olstutor (format {version}; this one reads "
                f"{FORMAT_VERSION}). Upgrade olstutor. The file is unchanged."
            )
        if version < FORMAT_VERSION:
            with self._explained():
                self._migrate_or_copy()

    def _version(self) -> int:
        return int(self.query("PRAGMA user_version")[0][0])

    def _migrate_or_copy(self) -> None:
        try:
            self._migrate()
        except sqlite3.Error as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                raise
            # A record in a read-only archive can still be read, from a copy in memory.
            stored, self._db = self._db, sqlite3.connect(":memory:", isolation_level=None)
            stored.backup(self._db)
            stored.close()
            self._migrate()
            self._db.execute("PRAGMA query_only = ON")

    def _migrate(self) -> None:
        """One transaction, which holds the version too, so a kill leaves the whole of either format."""
        from tutor.attempt.log.migration import FORMAT_1_COLUMNS, from_format_1

        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            # Another copy may have won the race to migrate it.
            if self._version() == FORMAT_VERSION:
                return
            rows = self._db.execute(f"SELECT {FORMAT_1_COLUMNS} FROM events ORDER BY id").fetchall()
            for statement in ("DROP TABLE events", *_EVENTS):
                self._db.execute(statement)
            events = from_format_1(Event(*row) for row in rows)
            self._db.executemany(_INSERT, (event[:-1] for event in events))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            trouble = _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"it is damaged ({error})")
            raise StoreError(f"Cannot use the progress file: {trouble}. ({self.path})") from None

    @contextmanager
    def transaction(self, writes: bool = True) -> Iterator[None]:
        """Many statements as one step, under one lock, with other copies of the tutor held off."""
        if self._db.in_transaction:
            yield
            return
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._explained():
            return self._db.execute(sql, parameters).fetchall()

    def append(self, event: Event) -> None:
        self.query(_INSERT, *event._replace(time=event.time or time.time())[:-1])

    def events(
        self, where: str = "1", *parameters: object, columns: Collection[str] = Event._fields
    ) -> list[Event]:
        """The events that meet an SQL condition, oldest first. Other fields than `columns` are left blank."""
        selected = ", ".join(name if name in columns else "''" for name in Event._fields)
        rows = self.query(f"SELECT {selected} FROM events WHERE {where} ORDER BY id", *parameters)
        return list(map(Event._make, rows))

    def latest_start(self, lesson: str) -> Event | None:
        last_run = "SELECT max(run) FROM events WHERE lesson = ? AND run > 0"
        first_event = f"SELECT min(id) FROM events WHERE lesson = ? AND run = ({last_run})"
        return next(iter(self.events(f"id = ({first_event})", lesson, lesson)), None)

    def outcomes(self, lesson: str, run: int) -> dict[str, str]:
        """How each finished question of a run ended."""
        finished = "SELECT step, outcome FROM events INDEXED BY outcomes"
        rows = self.query(
            f"{finished} WHERE lesson = ? AND run = ? AND outcome != '' ORDER BY id", lesson, run
        )
        return {question: ended for question, ended in dict(rows).items() if ended != Outcome.REOPENED}

    def lessons_scored_after(self, event_id: int) -> list[str]:
        """Those with a later event that a grade is read from."""
        rows = self.query(f"SELECT DISTINCT +lesson FROM events WHERE id > ? AND {SCORE_KINDS}", event_id)
        return [lesson for (lesson,) in rows]

    def last_worked_on(self, lessons: Iterable[str]) -> str | None:
        """Which of these the learner did anything in last. What staff add to the log has an author."""
        last_run = "SELECT max(run) FROM events WHERE lesson = wanted.value"
        own = f"SELECT max(id) FROM events WHERE lesson = wanted.value AND run = ({last_run}) AND author = ''"
        rows = self.query(f"SELECT ({own}), wanted.value FROM json_each(?) AS wanted", json.dumps([*lessons]))
        worked_on = [row for row in rows if row[0]]
        return str(max(worked_on)[1]) if worked_on else None

    def setting(self, name: str, default: str = "") -> str:
        rows = self.query("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0][0]) if rows else default

    def set_setting(self, name: str, value: str) -> None:
        self.query("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def close(self) -> None:
        self._db.close()
