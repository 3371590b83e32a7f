"""The gradebook, in SQLite. Grading writes `assessments` and `doubts`, and never a decision."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.course.gradebook.records import (
    Collection,
    Decision,
    Graded,
    Hold,
    Mark,
    Pairing,
    Place,
    Sender,
    SetAside,
    Version,
    brief_of,
)
from grader.findings import Finding
from grader.results import Assessment
from grader.wording import WordedError

FORMAT = 2
PATIENCE_SECONDS = 60
# Each record is JSON, so that a later release can add a field without converting anything.
# Format 2 only adds tables, so this script is also the migration from format 1.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS versions (id INTEGER PRIMARY KEY, group_name TEXT, record TEXT);
CREATE TABLE IF NOT EXISTS assessments (version INTEGER PRIMARY KEY, record TEXT, assessment TEXT);
CREATE TABLE IF NOT EXISTS marks (id INTEGER PRIMARY KEY, group_name TEXT, record TEXT);
CREATE TABLE IF NOT EXISTS set_asides (id INTEGER PRIMARY KEY, group_name TEXT, record TEXT);
CREATE TABLE IF NOT EXISTS pairings (id INTEGER PRIMARY KEY, record TEXT);
CREATE TABLE IF NOT EXISTS digests (signature TEXT PRIMARY KEY, digest TEXT);
CREATE TABLE IF NOT EXISTS collections (id INTEGER PRIMARY KEY, record TEXT);
CREATE TABLE IF NOT EXISTS holds (id INTEGER PRIMARY KEY, group_name TEXT, record TEXT);
CREATE TABLE IF NOT EXISTS decisions (id INTEGER PRIMARY KEY, group_name TEXT, record TEXT);
CREATE TABLE IF NOT EXISTS comments (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS doubts (version INTEGER PRIMARY KEY, record TEXT);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_WITH_DOUBTS = "FROM assessments LEFT JOIN doubts USING (version)"
_TABLES = {
    Version: "versions",
    Mark: "marks",
    SetAside: "set_asides",
    Hold: "holds",
    Decision: "decisions",
}

Record = TypeVar("Record", Version, Mark, SetAside, Hold, Decision)
OfAGroup = TypeVar("OfAGroup", Version, Mark, SetAside, Hold, Decision, Sender, Place)


class Gradebook:
    """One connection, for one thread. A write is committed at once, unless in `transaction`."""

    def __init__(self, connection: sqlite3.Connection, name_now: Callable[[str], str]) -> None:
        self._name_now = cache(name_now)
        self._run = connection.execute
        self._connection = connection

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, with no other writer in between."""
        self._run("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def records(self, kind: type[Record]) -> list[Record]:
        """Every record of a kind, oldest first, under its group's present name."""
        rows = self._run(f"SELECT record FROM {_TABLES[kind]} ORDER BY id")
        decoder = msgspec.json.Decoder(kind)
        return [self._renamed(decoder.decode(record)) for (record,) in rows]

    def versions(self) -> list[Version]:
        """Those that count."""
        return [one for one in self.records(Version) if not (one.misfiled or one.taken_back)]

    def marks(self) -> list[Mark]:
        """A mark follows its hand-in when that is taken back and collected again."""
        heirs, marks = self._heirs(), self.records(Mark)
        for at, mark in enumerate(marks):
            if mark.version in heirs or mark.comment_version in heirs:
                version, about = (
                    heirs.get(one or 0, one) for one in (mark.version, mark.comment_version)
                )
                rests = mark.version is not None and version is None
                marks[at] = replace(mark, version=version, comment_version=about, rests=rests)
        return marks

    def decisions(self) -> list[Decision]:
        """They follow their hand-in as marks do, and are left out while it is taken back."""
        heirs = self._heirs()
        return [
            replace(one, version=heirs.get(one.version or 0, one.version))
            for one in self.records(Decision)
            if heirs.get(one.version or 0, True)
        ]

    def _heirs(self) -> dict[int, int | None]:
        """For each version that was taken back, the one with the same files that counts."""
        stored = self.records(Version)
        live = {
            (v.group, v.slot, v.digest): v.id for v in stored if not (v.taken_back or v.misfiled)
        }
        return {v.id: live.get((v.group, v.slot, v.digest)) for v in stored if v.taken_back}

    def _renamed(self, record: OfAGroup) -> OfAGroup:
        name = self._name_now(record.group)
        return record if name == record.group else replace(record, group=name)

    def last_id(self, kind: type[Record]) -> int:
        return int(self._run(f"SELECT max(id) FROM {_TABLES[kind]}").fetchone()[0] or 0)

    def add(self, record: Record) -> Record:
        """Give a record the next id, and keep it. Call it within a transaction."""
        table = _TABLES[type(record)]
        record = replace(record, id=self.last_id(type(record)) + 1)
        self._run(f"INSERT INTO {table} VALUES (?, ?, ?)", (record.id, record.group, _json(record)))
        return record

    def update(self, version: Version) -> None:
        self._run("UPDATE versions SET record = ? WHERE id = ?", (_json(version), version.id))

    def collections(self) -> list[Collection]:
        """Those that have not been undone, oldest first."""
        rows = self._run("SELECT id, record FROM collections ORDER BY id")
        stored = (replace(msgspec.json.decode(text, type=Collection), id=n) for n, text in rows)
        return [
            replace(
                one,
                places=tuple(self._renamed(place) for place in one.places),
                senders=tuple(self._renamed(sender) for sender in one.senders),
            )
            for one in stored
            if not one.undone
        ]

    def save_collection(self, collection: Collection) -> None:
        """One whose id is 0 is new."""
        values = (collection.id or None, _json(collection))
        self._run("INSERT OR REPLACE INTO collections VALUES (?, ?)", values)

    def graded(self) -> dict[int, Graded]:
        """By the id of the version."""
        decoder = msgspec.json.Decoder(Graded)
        rows = self._run(f"SELECT version, assessments.record, doubts.record {_WITH_DOUBTS}")
        found = {}
        for version, record, doubts in rows:
            one = decoder.decode(record)
            briefs = tuple(map(brief_of, _findings(doubts)))
            found[version] = replace(one, findings=one.findings + briefs) if briefs else one
        return found

    def assessment(self, version: int) -> Assessment | None:
        query = f"SELECT assessment, doubts.record {_WITH_DOUBTS} WHERE version = ?"
        if not (row := self._run(query, (version,)).fetchone()):
            return None
        found = msgspec.json.decode(row[0], type=Assessment)
        return replace(found, findings=found.findings + _findings(row[1]))

    def save_doubts(self, doubts: Mapping[int, Sequence[Finding]]) -> None:
        """Questions that come from holding hand-ins against each other, by the version's id."""
        self._run("DELETE FROM doubts")
        rows = ((version, _json(findings)) for version, findings in doubts.items())
        self._connection.executemany("INSERT INTO doubts VALUES (?, ?)", rows)

    def comments(self) -> dict[int, str]:
        """Those that are saved for reuse. A number is never given to another."""
        return dict(self._run("SELECT id, text FROM comments ORDER BY id"))

    def save_comment(self, text: str) -> None:
        if text not in self.comments().values():
            self._run("INSERT OR IGNORE INTO comments (text) VALUES (?)", (text,))

    def forget_comment(self, number: int) -> None:
        self._run("DELETE FROM comments WHERE id = ?", (number,))

    def save_assessment(self, version: int, graded: Graded, assessment: Assessment) -> None:
        values = (version, _json(graded), _json(assessment))
        self._run("INSERT OR REPLACE INTO assessments VALUES (?, ?, ?)", values)

    def pairing(self) -> Pairing:
        row = self._run("SELECT record FROM pairings ORDER BY id DESC LIMIT 1").fetchone()
        return msgspec.json.decode(row[0], type=Pairing) if row else Pairing()

    def save_pairing(self, pairing: Pairing) -> None:
        if pairing != self.pairing():
            self._run("INSERT INTO pairings (record) VALUES (?)", (_json(pairing),))

    def revision(self) -> str:
        """A digest of all that is on record but the assessments' details."""
        digest = hashlib.sha256()
        for table in (*_TABLES.values(), "assessments", "doubts", "pairings", "collections"):
            for (record,) in self._run(f"SELECT record FROM {table}"):
                digest.update(record.encode())
        return digest.hexdigest()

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
                raise WordedError("later-format", path=path, found=found)
            if found < FORMAT:
                connection.executescript(_SCHEMA)
            yield Gradebook(connection, name_now)
        finally:
            connection.close()
    except sqlite3.DatabaseError as error:
        raise WordedError("gradebook", path=path, detail=str(error)) from error


@contextmanager
def locked(path: Path, wait: bool) -> Iterator[bool]:
    """Whether this caller alone holds the lock. SQLite's locks end with their process, anywhere."""
    try:
        connection = sqlite3.connect(path, timeout=0.1 * wait, isolation_level=None)
    except sqlite3.DatabaseError as error:
        raise WordedError("gradebook", path=path, detail=str(error)) from error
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
            raise WordedError("gradebook", path=path, detail=str(error)) from error
        return False
    return True


def _findings(record: str | None) -> tuple[Finding, ...]:
    return msgspec.json.decode(record, type=tuple[Finding, ...]) if record else ()


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
