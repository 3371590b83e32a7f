"""Keeping every version of a hand-in, with the current one in submissions/ or oppositions/.

Whatever changes files here is called with the course's lock held. A version is copied before it
is recorded, and recorded before it is put in place, so a kill at any point loses nothing.
"""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from grader.course.config import Kind
from grader.course.folder import Course
from grader.course.gradebook.database import Gradebook
from grader.course.gradebook.records import Version, slot_of
from grader.course.layout import FOLDERS, VERSIONS, Slot
from grader.course.names import file_name
from grader.course.times import now
from grader.handin.archives import MOST_PATH_PARTS, Allowance, is_clutter
from grader.handin.files import shown
from grader.settings import MEGABYTE

# A file that changed this lately could change again without a new time stamp.
SETTLED_SECONDS = 2
SCRATCH = ".scratch"
LONGEST_PATH = 1000
LARGEST_KEPT = Allowance.megabytes * MEGABYTE


def current_versions(versions: Iterable[Version]) -> dict[tuple[str, Slot], Version]:
    """Each group's latest. A corrected report stays ahead of a report that is collected later."""
    ordered = sorted(versions, key=lambda version: (version.kind == "corrected", version.id))
    return {(version.group, slot_of(version.kind)): version for version in ordered}


def refresh(course: Course) -> None:
    """Take note of what was put in submissions/ by hand, unless another command is at work."""
    with course.lock(wait=False) as is_held, course.gradebook() as book:
        if is_held:
            take_stock(course, book)


def take_stock(course: Course, book: Gradebook) -> None:
    """Finish what an interrupted collect began, and keep a version of each new or changed entry."""
    shutil.rmtree(course.folder / SCRATCH, ignore_errors=True)
    place_current(course, book)
    digests: dict[str, str] = {}
    added = []
    for version in unrecorded(course, book, digests):
        entry, home = course.folder / version.path, new_home(course, version.group, version.kind)
        kept = home if _is_folder(entry) else home / shown(entry.name)
        _copy(entry, kept)
        added.append(replace(version, path=kept.relative_to(course.folder).as_posix()))
    if added or digests != book.digests():
        with book.transaction():
            book.save_digests(digests)
            for version in added:
                book.add(version)


def unrecorded(course: Course, book: Gradebook, digests: dict[str, str]) -> list[Version]:
    """A version for each entry that is new or changed, with the entry as its path.

    `digests` is filled with what is worth remembering for the next time.
    """
    current, known, found = current_versions(book.versions()), book.digests(), list[Version]()
    first = book.last_id(Version) + 1
    for slot in FOLDERS:
        for group, entry in course.entries(slot).items():
            signature = _signature(entry)
            digest = known.get(signature) or digest_of(entry)
            if signature:
                digests[signature] = digest
            before = current.get((group, slot))
            if not before or before.digest != digest:
                kind, path = before.kind if before else slot, entry.relative_to(course.folder)
                found.append(
                    Version(first + len(found), group, kind, path.as_posix(), digest, now())
                )
    return found


def new_home(course: Course, group: str, kind: Kind) -> Path:
    """An empty folder for a group's next version."""
    parent = course.folder / VERSIONS / file_name(group)
    parent.mkdir(parents=True, exist_ok=True)
    numbers = [name.partition("-")[0] for name in os.listdir(parent)]  # noqa: PTH208
    home = parent / f"{max((int(n) for n in numbers if n.isdecimal()), default=0) + 1}-{kind}"
    home.mkdir()
    return home


def place_current(course: Course, book: Gradebook) -> None:
    """Put a copy of each newly collected version where the teacher looks for it."""
    versions = book.versions()
    waiting = {key: v for key, v in current_versions(versions).items() if not v.placed}
    if not waiting:
        return
    standing = current_versions(version for version in versions if version.placed)
    entries = {slot: course.entries(slot) for slot in FOLDERS}
    with scratch_folder(course) as scratch:
        for (group, slot), version in waiting.items():
            kept, fresh = course.folder / version.path, scratch / f"new-{version.id}"
            target = course.folder / FOLDERS[slot] / file_name(group)
            target.parent.mkdir(exist_ok=True)
            if original := next(_original_home(course, version).glob("*"), None):
                fresh, target = original, target.with_name(original.name)
            else:
                _copy(kept, fresh if kept.is_dir() else fresh / kept.name)
                fresh.mkdir(exist_ok=True)
            if old := entries[slot].get(group):
                put_away(course, group, old, standing.get((group, slot)), scratch)
            fresh.rename(target)
        with book.transaction():
            for version in waiting.values():
                book.update(replace(version, placed=True))


def put_away(
    course: Course, group: str, entry: Path, version: Version | None, scratch: Path
) -> None:
    """Empty a group's place. Only our own copy of `version` is thrown away.

    What the teacher put there may hold more than its version does, such as .git.
    """
    home = course.folder / VERSIONS / file_name(group) / f"replaced-{time.time_ns()}"
    if version and version.digest == digest_of(entry):
        if version.received:
            home = Path(tempfile.mkdtemp(dir=scratch))
        elif not any(_original_home(course, version).glob("*")):
            home = _original_home(course, version)
    home.mkdir(parents=True, exist_ok=True)
    entry.rename(home / entry.name)


def _original_home(course: Course, version: Version) -> Path:
    """Where an entry of the teacher's own waits while a later version has its place."""
    home = course.folder.joinpath(*Path(version.path).parts[:3])
    return home.with_name(f"{home.name}-original")


@contextmanager
def scratch_folder(course: Course) -> Iterator[Path]:
    """On the course's own disk, so that a finished folder can be moved into place in one step."""
    parent = course.folder / SCRATCH
    parent.mkdir(exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=parent) as scratch:
            yield Path(scratch)
    finally:
        with suppress(OSError):
            parent.rmdir()


def digest_of(entry: Path) -> str:
    """Of the names and contents, and of nothing that a copy would change."""
    return digest_of_files(_files(entry))


def digest_of_files(files: Iterable[tuple[str, Path]]) -> str:
    digest = hashlib.sha256()
    for name, path in sorted(files):
        digest.update(name.encode() + b"\0" + content_digest(path))
    return digest.hexdigest()


def content_digest(path: Path) -> bytes:
    if not _is_readable_file(path):
        return b""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _signature(entry: Path) -> str:
    """Changes when a file does. Empty while that cannot be relied on."""
    stats = [(name, path.lstat()) for name, path in sorted(_files(entry))]
    if any(abs(time.time() - stat.st_ctime) < SETTLED_SECONDS for _, stat in stats):
        return ""
    facts = [(name, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _files(entry: Path) -> Iterator[tuple[str, Path]]:
    return _walk(entry, "") if _is_folder(entry) else iter([(shown(entry.name), entry)])


def _walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    is_too_deep = prefix.count("/") > MOST_PATH_PARTS or len(prefix.encode()) > LONGEST_PATH
    if is_too_deep or not os.access(folder, os.R_OK | os.X_OK):
        yield prefix, folder
        return
    for path in folder.iterdir():
        if is_clutter(path.name):
            continue
        if not _is_folder(path):
            yield prefix + shown(path.name), path
        elif not os.path.exists(path / "pyvenv.cfg"):  # noqa: PTH110
            yield from _walk(path, f"{prefix}{shown(path.name)}/")


def _is_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()


def _is_readable_file(path: Path) -> bool:
    """A file past the limit for a whole hand-in is never read by a check either."""
    is_plain = not path.is_symlink() and path.is_file()
    return is_plain and os.access(path, os.R_OK) and path.stat().st_size <= LARGEST_KEPT


def _copy(entry: Path, target: Path) -> None:
    """Plain files only: a link is never followed."""
    if _is_folder(entry):
        target.mkdir(exist_ok=True)
    for _, path in _files(entry):
        if _is_readable_file(path):
            copy = target / path.relative_to(entry)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
