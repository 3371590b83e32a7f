"""Taking in a download. All that it would change is worked out before anything is."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from grader.course.config import Kind
from grader.course.folder import Course
from grader.course.gradebook.database import Gradebook
from grader.course.gradebook.grading import Progress
from grader.course.gradebook.records import Collection, Place, Sender, Version, slot_of
from grader.course.gradebook.standing import standings
from grader.course.intake.changes import Arrival, Change, change_by
from grader.course.intake.collected import Collected
from grader.course.intake.download.assembling import assemble
from grader.course.intake.download.halves import Files, has_substance, is_named_opposition
from grader.course.intake.download.parcels import Parcel
from grader.course.intake.download.senders import Matcher
from grader.course.intake.download.sorting import all_from, leave_unmatched, sort
from grader.course.intake.hand_in_times import HandInTimes, timed_versions
from grader.course.intake.moving import Contents, moved_senders, rid_of_strays, without_senders
from grader.course.intake.versions import (
    new_home,
    place_current,
    scratch_folder,
    take_stock,
    unrecorded,
)
from grader.course.layout import FOLDERS
from grader.course.names import natural_order
from grader.course.times import now
from grader.handin.files import shown
from grader.wording import WordedError


def collect(
    course: Course,
    download: Path,
    kind: Kind = "report",
    assigned: Mapping[str, str] | None = None,
    only_group: str | None = None,
    progress: Progress = lambda done, total: None,
    *,
    times: HandInTimes = (),
    dry_run: bool = False,
    asks_again: bool = False,
    accepts: Callable[[Collected], bool] = lambda planned: True,
) -> Collected:
    """`assigned` gives senders their groups. With `only_group`, all of it is that group's.

    With `asks_again`, the groups that senders were given in earlier collections are not used.
    Nothing is changed on a dry run, or if `accepts` does not like what would be.
    """
    download = download.resolve()
    if course.folder.is_relative_to(download):
        raise WordedError("collect.holds-course", path=download)
    told = Collected()
    with course.lock(), course.gradebook() as book, ExitStack() as stack:
        if not dry_run:
            take_stock(course, book)
        scratch = stack.enter_context(scratch_folder(course))
        collections = book.collections()
        earlier = (sender for one in collections for sender in one.senders if not asks_again)
        matcher = Matcher(course, assigned or {}, kind == "report", earlier)
        if only_group:
            group = matcher.named(only_group)
            parcels = {group: all_from(group, download, scratch, matcher)}
        else:
            parcels = sort(download, scratch, matcher, told)
        versions = book.versions() + (unrecorded(course, book, {}) if dry_run else [])
        changes: dict[str, Change] = {}
        moved = moved_senders(parcels, collections, kind)
        parcels = {group: [] for group in moved} | parcels
        progress(0, len(parcels))
        arrivals = _arrivals(course, kind, parcels, moved, versions, matcher, bool(only_group))
        for at, arrival in enumerate(arrivals, start=1):
            if change := _planned(arrival, parcels[arrival.group], matcher, told):
                changes[arrival.group] = change if dry_run else _staged(change, scratch / str(at))
            progress(at, len(parcels))
        _tell_missing(course, kind, changes, told)
        if dry_run or not accepts(told):
            return told
        senders = tuple(one for group in changes for one in _senders(group, parcels[group]))
        begun = Collection(
            0, kind, shown(download.name), now(), book.last_id(Version), senders=senders
        )
        _apply(course, book, begun, list(changes.values()))
        if times:
            told.strangers = _record_times(course, book, kind, times, parcels.keys() - changes)
    told.is_done = True
    return told


def _arrivals(
    course: Course,
    kind: Kind,
    parcels: Mapping[str, list[Parcel]],
    moved: Mapping[str, list[Contents]],
    versions: Sequence[Version],
    matcher: Matcher,
    is_assigned: bool,
) -> Iterator[Arrival]:
    """One at a time, so that only one group's zips lie unpacked."""
    histories = defaultdict(list)
    for version in versions:
        histories[version.group].append(version)
    entries = {slot: course.entries(slot) for slot in FOLDERS}
    for group in sorted(parcels, key=natural_order):
        filled = {slot for slot in FOLDERS if group in entries[slot]}
        is_named = is_assigned or any(map(matcher.assigned, parcels[group]))
        with ExitStack() as stack:
            sent = assemble(parcels[group], stack)
            arrival = Arrival(course, group, kind, sent, histories[group], filled, is_named, stack)
            yield without_senders(arrival, moved.get(group, []))


def _planned(
    arrival: Arrival, parcels: list[Parcel], matcher: Matcher, told: Collected
) -> Change | None:
    group, files = arrival.group, arrival.sent.files
    told.refused += [(group, finding) for finding in arrival.sent.refused]
    is_new = group not in matcher.groups
    if arrival.is_assigned and not (files or arrival.sent.refused) and len(parcels) == 1:
        raise WordedError("collect.empty", name=parcels[0].place)
    if is_new and not (has_substance(files) or (files and arrival.is_assigned)):
        leave_unmatched(parcels, told)
        return None
    change = rid_of_strays(arrival, change_by(arrival, told) if parcels else None, told)
    # No choice of group makes an opposition a report.
    if not change and not (slot_of(arrival.kind) == "report" and is_named_opposition(files)):
        told.left += dict.fromkeys(parcel.origin for parcel in parcels)
    elif change and is_new:
        told.made.append(group)
    return change


def _staged(change: Change, folder: Path) -> Change:
    """With its files copied to `folder`, which becomes the new version's home."""
    if not change.version:
        return change
    _store(change.files, folder)
    return Change(replace(change.version, path=str(folder)), {}, change.updated)


def _store(files: Files, home: Path) -> None:
    home.mkdir()
    for name, source in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, home / name)


def _tell_missing(
    course: Course, kind: Kind, changes: Mapping[str, Change], told: Collected
) -> None:
    """A group that has passed owes nothing."""
    present = () if kind == "corrected" else course.entries(slot_of(kind))
    for standing in standings(course):
        moment = (
            standing.moments.get("written-opposition") if kind == "opposition" else standing.report
        )
        status = moment.status if moment else None
        counted = ("report", "corrected") if kind == "report" else (kind,)
        has_sent = any(version.kind in counted for version in standing.versions)
        if standing.name not in changes:
            is_there = standing.name in present
            told.missing += [standing.name] * (not (has_sent or is_there) and status != "passed")
        elif kind == "corrected" and standing.name in told.unchanged and not has_sent:
            told.uncorrected += [standing.name] * (status == "returned")


def _senders(group: str, parcels: Sequence[Parcel]) -> list[Sender]:
    latest = {parcel.origin: parcel for parcel in sorted(parcels, key=lambda one: one.upload)}
    return [Sender(group, p.sender, p.platform, p.sender_id, p.upload) for p in latest.values()]


def _apply(course: Course, book: Gradebook, begun: Collection, changes: Sequence[Change]) -> None:
    added = []
    for version in (change.version for change in changes if change.version):
        home = new_home(course, version.group, version.kind)
        home.rmdir()
        Path(version.path).rename(home)
        added.append(replace(version, path=home.relative_to(course.folder).as_posix()))
    updated = {version.id: version for change in changes for version in change.updated}
    entries = {slot: course.entries(slot) for slot in FOLDERS}
    places = (
        Place(v.group, v.slot, v.group in entries[v.slot]) for v in (*added, *updated.values())
    )
    with book.transaction():
        changed = tuple(version for version in book.versions() if version.id in updated)
        book.save_collection(replace(begun, places=tuple(dict.fromkeys(places)), changed=changed))
        for version in updated.values():
            book.update(version)
        for version in added:
            book.add(version)
    place_current(course, book)


def _record_times(
    course: Course, book: Gradebook, kind: Kind, times: HandInTimes, left: set[str]
) -> list[str]:
    """As a part of the latest collection. Returns the rows that are about no group.

    The times of the groups in `left` are those of files that were left in the download.
    """
    timed, strangers = timed_versions(course, kind, times)
    timed = [(version, time) for version, time in timed if version.group not in left]
    with book.transaction():
        latest = book.collections()[-1]
        changed = tuple(version for version, _ in timed if version.id <= latest.last_version)
        book.save_collection(replace(latest, changed=changed + latest.changed))
        for version, time in timed:
            book.update(replace(version, handed_in_at=time))
    return strangers
