"""The gradebook, in SQLite. Grading writes `assessments` only; the teacher's tables only grow."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.course.gradebook.records import Graded, Mark, Pairing, SetAside, Version
from grader.errors import UsageError
from grader.results import Assessment

FORMAT = 1
PATIENCE_SECONDS = 60
# Each record is JSON, so that a later release can add a field without converting anything.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS versions (id INTEGER PRIMARY KEY, group_name TEXT, record TEXT);
CREATE TABLE IF NOT EXISTS assessments (version INTEGER PRIMARY KEY, record TEXT, assessment TEXT);
CREATE TABLE IF NOT EXISTS marks (id INTEGER PRIMARY KEY, group_name TEXT, record TEXT);
CREATE TABLE IF NOT EXISTS set_asides (id INTEGER PRIMARY KEY, group_name TEXT, record TEXT);
CREATE TABLE IF NOT EXISTS pairings (id INTEGER PRIMARY KEY, record TEXT);
CREATE TABLE IF NOT EXISTS digests (signature TEXT PRIMARY KEY, digest TEXT);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_TABLES = {Version: "versions", Mark: "marks", SetAside: "set_asides"}

Record = TypeVar("Record", Version, Mark, SetAside)


class Gradebook:
    """One connection, for one thread. A write is committed at once, unless in `transaction`."""

    def __init__(self, connection: sqlite3.Connection, name_now: Callable[[str], str]) -> None:
        self._name_now = name_now
        self._run = connection.execute
        self._connection = connection

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, with no other writer in between."""
        self._run("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def records(self, kind: type[Record]) -> list[Record]:
        """Every version, mark or set-aside, oldest first, under its group's present name."""
        rows = self._run(f"SELECT record FROM {_TABLES[kind]} ORDER BY id")
        decoder = msgspec.json.Decoder(kind)
        stored = [decoder.decode(record) for (record,) in rows]
        stored = [r for r in stored if not (isinstance(r, Version) and r.misfiled)]
        names = {name: self._name_now(name) for name in {record.group for record in stored}}
        return [
            r if names[r.group] == r.group else replace(r, group=names[r.group]) for r in stored
        ]

    def add(self, record: Record) -> Record:
        """Give a record the next id, and keep it. Call it within a transaction."""
        table = _TABLES[type(record)]
        (last,) = self._run(f"SELECT max(id) FROM {table}").fetchone()
        record = replace(record, id=(last or 0) + 1)
        self._run(f"INSERT INTO {table} VALUES (?, ?, ?)", (record.id, record.group, _json(record)))
        return record

    def update(self, version: Version) -> None:
        self._run("UPDATE versions SET record = ? WHERE id = ?", (_json(version), version.id))

    def graded(self) -> dict[int, Graded]:
        """By the id of the version."""
        decoder = msgspec.json.Decoder(Graded)
        rows = self._run("SELECT version, record FROM assessments")
        return {version: decoder.decode(record) for version, record in rows}

    def assessment(self, version: int) -> Assessment | None:
        query = "SELECT assessment FROM assessments WHERE version = ?"
        row = self._run(query, (version,)).fetchone()
        return msgspec.json.decode(row[0], type=Assessment) if row else None

    def save_assessment(self, version: int, graded: Graded, assessment: Assessment) -> None:
        values = (version, _json(graded), _json(assessment))
        self._run("INSERT OR REPLACE INTO assessments VALUES (?, ?, ?)", values)

    def pairing(self) -> Pairing:
        row = self._run("SELECT record FROM pairings ORDER BY id DESC LIMIT 1").fetchone()
        return msgspec.json.decode(row[0], type=Pairing) if row else Pairing()

    def save_pairing(self, pairing: Pairing) -> None:
        if pairing != self.pairing():
            self._run("INSERT INTO pairings (record) VALUES (?)", (_json(pairing),))

    def digests(self) -> dict[str, str]:
        """What hand-ins hashed to, by their files' sizes and times. It only saves time."""
        return dict(self._run("SELECT signature, digest FROM digests"))

    def save_digests(self, digests: Mapping[str, str]) -> None:
        self._run("DELETE FROM digests")
        self._connection.executemany("INSERT INTO digests VALUES (?, ?)", digests.items())


@contextmanager
def open_gradebook(path: Path, name_now: Callable[[str], str]) -> Iterator[Gradebook]:
    try:
        connection = sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)
        try:
            (found,) = connection.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise UsageError(
                    f"{path} has format {found}, from a later release. Upgrade grader."
                )
            if not found:
                connection.executescript(_SCHEMA)
            yield Gradebook(connection, name_now)
        finally:
            connection.close()
    except sqlite3.DatabaseError as error:
        raise UsageError(f"{path}: {error}. What was saved before this is kept.") from error


@contextmanager
def locked(path: Path, wait: bool) -> Iterator[bool]:
    """Whether this caller alone holds the lock. SQLite's locks end with their process, anywhere."""
    try:
        connection = sqlite3.connect(path, timeout=0.1 * wait, isolation_level=None)
    except sqlite3.DatabaseError as error:
        raise UsageError(f"{path}: {error}.") from error
    try:
        # Short waits, since Ctrl-C is not heard during one.
        while not (is_held := _try_to_lock(connection, path)) and wait:
            continue
        yield is_held
    finally:
        connection.close()


def _try_to_lock(connection: sqlite3.Connection, path: Path) -> bool:
    try:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("BEGIN IMMEDIATE")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise UsageError(f"{path}: {error}.") from error
        return False
    return True


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
