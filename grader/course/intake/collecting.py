"""Taking in a download: matching its parcels to groups, and keeping what is new."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.course.config import Kind
from grader.course.folder import Course
from grader.course.gradebook.database import Gradebook
from grader.course.gradebook.grading import Progress
from grader.course.gradebook.records import Version, slot_of
from grader.course.intake.assembling import (
    Files,
    assemble,
    carried_over,
    half,
    halves,
    is_named_opposition,
)
from grader.course.intake.download import Download, Parcel
from grader.course.intake.senders import Matcher
from grader.course.intake.versions import (
    current_versions,
    digest_of,
    digest_of_files,
    new_home,
    place_current,
    scratch_folder,
    take_stock,
)
from grader.course.layout import FOLDERS, Slot
from grader.course.names import natural_order
from grader.course.times import now
from grader.errors import Unreadable, UsageError
from grader.findings import Finding, unreadable
from grader.handin.files import open_hand_in, shown


@dataclass(frozen=True)
class Collected:
    """Lists of groups, where nothing else is said."""

    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    # It is kept, and a later version stays the current one.
    earlier: list[str] = field(default_factory=list)
    # Members sent different files of the same name.
    merged: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    # Left in the download: it was collected as a report, and its name says opposition.
    oppositions: list[str] = field(default_factory=list)
    # What had been collected as the report was the opposition, so the earlier report is back.
    restored: list[str] = field(default_factory=list)
    # The group, and the documents that other documents took the place of.
    displaced: list[tuple[str, list[str]]] = field(default_factory=list)
    # The group, and other files that the new version no longer has.
    dropped: list[tuple[str, list[str]]] = field(default_factory=list)
    # The group, a file that was left out, and the one that was sent in its place.
    resent: list[tuple[str, str, str]] = field(default_factory=list)
    # Places in the download.
    unmatched: list[str] = field(default_factory=list)
    # The group, if that is known, and what was left out.
    refused: list[tuple[str, Finding]] = field(default_factory=list)


def collect(
    course: Course,
    download: Path,
    kind: Kind = "report",
    assigned: Mapping[str, str] | None = None,
    only_group: str | None = None,
    progress: Progress = lambda done, total: None,
) -> Collected:
    """`assigned` gives senders their groups. With `only_group`, all of it is that group's."""
    download = download.resolve()
    if course.folder.is_relative_to(download):
        raise UsageError(f"{download} holds the course itself. Name the download.")
    done = Collected()
    with course.lock(), course.gradebook() as book, ExitStack() as stack:
        take_stock(course, book)
        scratch = stack.enter_context(scratch_folder(course))
        versions = book.records(Version)
        matcher = Matcher(course, assigned or {}, takes_new_groups=kind == "report")
        if only_group:
            name = shown(download.name)
            parcels = {matcher.named(only_group): [Parcel(download, name, name, file=name)]}
        else:
            parcels = _sort(download, scratch, matcher, course, done)
        present = course.entries("report")
        for at, group in enumerate(sorted(parcels, key=natural_order)):
            progress(at, len(parcels))
            history = [version for version in versions if version.group == group]
            _keep(course, book, group, kind, parcels[group], history, group in present, done)
        _restore_removed(course, book, slot_of(kind), done)
        place_current(course, book)
        progress(len(parcels), len(parcels))
        has_sent = {version.group for version in book.records(Version) if version.kind == kind}
    groups = {group.name for group in course.roster}.union(*map(course.entries, FOLDERS))
    done.missing.extend(sorted(groups - has_sent, key=natural_order))
    return done


def _sort(
    path: Path, scratch: Path, matcher: Matcher, course: Course, done: Collected
) -> dict[str, list[Parcel]]:
    download = Download(scratch, matcher.is_known)
    try:
        parcels = download.parcels(path)
    except Unreadable as error:
        raise UsageError(course.wording().located(unreadable(shown(path.name), error))) from error
    by_group: dict[str, list[Parcel]] = {}
    for parcel, group in zip(parcels, matcher.groups_of(parcels), strict=True):
        if group:
            by_group.setdefault(group, []).append(parcel)
        else:
            done.unmatched.append(parcel.place)
    done.unmatched.extend(download.strays)
    done.refused.extend(("", unreadable(name, error)) for name, error in download.refused)
    return by_group


def _keep(
    course: Course,
    book: Gradebook,
    group: str,
    kind: Kind,
    parcels: Sequence[Parcel],
    history: Sequence[Version],
    is_present: bool,
    done: Collected,
) -> None:
    with ExitStack() as stack:
        sent = assemble(parcels, stack)
        done.refused.extend((group, finding) for finding in sent.refused)
        if sent.has_conflict:
            done.merged.append(group)
        if kind == "report" and is_named_opposition(sent.files):
            done.oppositions.append(group)
            return
        received = digest_of_files(sent.files.items())
        if kind == "opposition" and _take_back(book, group, received, history):
            done.restored.append(group)
        if _is_kept_already(group, kind, received, history, done):
            return
        done.resent.extend((group, *names) for names in sent.resent)
        report = current_versions(history).get((group, "report"))
        is_behind = kind == "report" and report and report.kind == "corrected"
        # A report that the teacher has taken out of submissions/ is not built on.
        builds_on_it = kind == "corrected" or (kind == "report" and is_present and not is_behind)
        before = _files_of(course, report, stack) if report and builds_on_it else {}
        carried = carried_over(sent.files, before)
        files = carried | sent.files
        lost = sorted(before.keys() - carried.keys())
        displaces = kind == "report" and _tell_losses(group, lost, sent.files, done)
        home = _store(files, new_home(course, group, kind))
        version = Version(
            0,
            group,
            kind,
            home.relative_to(course.folder).as_posix(),
            digest_of(home),
            now(),
            received,
            carried=tuple(sorted(carried)),
            refused=sent.refused,
            placed=False,
            displaces=displaces,
        )
    with book.transaction():
        book.add(version)
    (done.earlier if is_behind else done.new).append(group)


def _is_kept_already(
    group: str, kind: Kind, received: str, history: Sequence[Version], done: Collected
) -> bool:
    same = [v for v in history if v.kind == kind and received in (v.received, v.digest)]
    if same:
        is_current = any(version in same for version in current_versions(history).values())
        (done.unchanged if is_current else done.earlier).append(group)
    return bool(same)


def _files_of(course: Course, version: Version, stack: ExitStack) -> Files:
    hand_in = stack.enter_context(open_hand_in(course.folder / version.path))
    return {file.name: file.path for file in hand_in.files}


def _tell_losses(group: str, lost: Sequence[str], sent: Files, done: Collected) -> bool:
    """Note the files that are not carried over. True if documents alone displace the report."""
    is_text = halves(sent) == {"report"}
    displaced = [name for name in lost if is_text and half(name) == "report"]
    if displaced:
        done.displaced.append((group, displaced))
    elif dropped := [name for name in lost if name not in sent]:
        done.dropped.append((group, dropped))
    return bool(displaced)


def _take_back(book: Gradebook, group: str, received: str, history: Sequence[Version]) -> bool:
    """If this opposition is what displaced the group's report, the report is current again."""
    wrong = current_versions(history).get((group, "report"))
    if not (wrong and wrong.displaces and wrong.received == received):
        return False
    report = current_versions(v for v in history if v != wrong)[group, "report"]
    with book.transaction():
        book.update(replace(wrong, misfiled=True))
        book.update(replace(report, placed=False))
    return True


def _restore_removed(course: Course, book: Gradebook, slot: Slot, done: Collected) -> None:
    """A hand-in that is already kept comes back if it has been taken out of its folder."""
    present, current = course.entries(slot), current_versions(book.records(Version))
    for group in (*done.unchanged, *done.earlier):
        if group not in present:
            book.update(replace(current[group, slot], placed=False))


def _store(files: Files, home: Path) -> Path:
    try:
        for name, source in files.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, home / name)
    except BaseException:
        shutil.rmtree(home, ignore_errors=True)
        raise
    return home
