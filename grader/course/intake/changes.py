"""What one group's parcels would change. Nothing is changed here."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from grader.course.config import Kind
from grader.course.folder import Course
from grader.course.gradebook.records import Version, slot_of
from grader.course.intake.collected import Collected
from grader.course.intake.download.assembling import Assembled, carried_over
from grader.course.intake.download.halves import (
    Files,
    halves,
    has_substance,
    is_document,
    is_named_opposition,
    is_named_report,
)
from grader.course.intake.versions import content_digest, current_versions, digest_of_files
from grader.course.layout import Slot
from grader.course.times import now
from grader.handin.files import open_hand_in


@dataclass(frozen=True)
class Change:
    """A new version with its `files`, and older versions as they are to be."""

    version: Version | None = None
    files: Files = field(default_factory=dict)
    updated: tuple[Version, ...] = ()


@dataclass(frozen=True)
class Arrival:
    """What a group has sent, beside what it had. The files stay readable until `stack` closes."""

    course: Course
    group: str
    kind: Kind
    sent: Assembled
    history: Sequence[Version]
    # Its places that have an entry now.
    filled: set[Slot]
    # The teacher has named the group, so it is taken in whatever it looks like.
    is_assigned: bool
    stack: ExitStack
    # Files in its place whose sender has turned out to belong to another group.
    strays: frozenset[str] = frozenset()

    def current(self, slot: Slot) -> Version | None:
        return current_versions(self.history).get((self.group, slot))

    def files_in(self, slot: Slot) -> Files:
        if not (version := self.current(slot)):
            return {}
        hand_in = self.stack.enter_context(open_hand_in(self.course.folder / version.path))
        left_out = self.strays if slot == slot_of(self.kind) else ()
        return {file.name: file.path for file in hand_in.files if file.name not in left_out}


def change_by(arrival: Arrival, told: Collected) -> Change | None:
    """None if it is left in the download. What there is to say is added to `told`."""
    group, kind, sent = arrival.group, arrival.kind, arrival.sent
    received = digest_of_files(sent.files.items())
    restored = _without_misfiled(arrival, received)
    same = [
        v for v in arrival.history if v.slot == slot_of(kind) and received in (v.received, v.digest)
    ]
    if not (same or restored) and _is_left(arrival, told):
        return None
    told.restored += [group] * bool(restored)
    told.merged += [group] * sent.has_conflict
    if same:
        is_current = arrival.current(slot_of(kind)) in same
        (told.unchanged if is_current else told.earlier).append(group)
        return Change(updated=(*restored, *_brought_back(arrival)))
    told.resent += [(group, *names) for names in sent.resent]
    if kind == "opposition" and is_named_report(sent.files):
        told.report_like.append(group)
    return replace(_new_version(arrival, received, told), updated=restored)


def _is_left(arrival: Arrival, told: Collected) -> bool:
    group, files, slot = arrival.group, arrival.sent.files, slot_of(arrival.kind)
    if slot == "report" and is_named_opposition(files):
        told.oppositions.append(group)
    elif slot in arrival.filled and not (has_substance(files) or (files and arrival.is_assigned)):
        told.slight.append((group, sorted(files)))
    elif not arrival.is_assigned and _is_in_the_other_place(arrival):
        (told.oppositions if slot == "report" else told.reports).append(group)
    else:
        return False
    return True


def _is_in_the_other_place(arrival: Arrival) -> bool:
    """Whether a report is the group's opposition over again, or an opposition its report."""
    files, other = arrival.sent.files, "report" if arrival.kind == "opposition" else "opposition"
    if other not in arrival.filled or is_named_opposition(files) or not has_substance(files):
        return False
    telling = [path for name, path in files.items() if is_document(name)] or files.values()
    there = arrival.files_in("report" if other == "report" else "opposition")
    return set(map(content_digest, telling)) <= set(map(content_digest, there.values()))


def _without_misfiled(arrival: Arrival, received: str) -> tuple[Version, ...]:
    """If this opposition is what displaced the group's report, the report is current again."""
    wrong = arrival.current("report")
    is_this = wrong and wrong.displaces and wrong.received == received
    if (
        not (wrong and is_this)
        or arrival.kind != "opposition"
        or is_named_report(arrival.sent.files)
    ):
        return ()
    report = current_versions(v for v in arrival.history if v != wrong)[arrival.group, "report"]
    return replace(wrong, misfiled=True), replace(report, placed=False)


def _brought_back(arrival: Arrival) -> tuple[Version, ...]:
    """A hand-in that is already kept comes back if it has been taken out of its folder."""
    slot = slot_of(arrival.kind)
    current = arrival.current(slot)
    return (replace(current, placed=False),) if current and slot not in arrival.filled else ()


def _new_version(arrival: Arrival, received: str, told: Collected) -> Change:
    group, kind, sent, slot = arrival.group, arrival.kind, arrival.sent, slot_of(arrival.kind)
    current = arrival.current(slot)
    is_behind = kind == "report" and current is not None and current.kind == "corrected"
    # What the teacher has taken out of its folder is built on only by a correction.
    builds_on_it = kind == "corrected" or (slot in arrival.filled and not is_behind)
    before = arrival.files_in(slot) if builds_on_it else {}
    carried = carried_over(sent.files, before)
    files = carried | sent.files
    digest = digest_of_files(files.items())
    if current and slot in arrival.filled and digest == digest_of_files(before.items()) and before:
        told.unchanged.append(group)
        return Change()
    displaces = _tell_losses(arrival, sorted(before.keys() - carried.keys()), told)
    (told.earlier if is_behind else told.new).append(group)
    version = Version(
        0,
        group,
        kind,
        "",
        digest,
        now(),
        received,
        carried=tuple(sorted(carried)),
        refused=sent.refused,
        placed=False,
        displaces=displaces and kind == "report",
    )
    return Change(version, files)


def _tell_losses(arrival: Arrival, lost: Sequence[str], told: Collected) -> bool:
    """Note the files that are not carried over. True if documents alone displace the report."""
    sent = arrival.sent.files
    is_text = arrival.kind == "report" and halves(sent) == {"report"}
    displaced = [name for name in lost if is_text and is_document(name)]
    # A correction is meant to replace the report, under whatever name.
    replaces_text = arrival.kind == "corrected" and "report" in halves(sent)
    dropped = [n for n in lost if n not in sent and not (replaces_text and is_document(n))]
    if displaced:
        told.displaced.append((arrival.group, displaced))
    elif dropped:
        told.dropped.append((arrival.group, dropped))
    return bool(displaced)
