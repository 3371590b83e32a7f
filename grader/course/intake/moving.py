"""A sender who was collected under the wrong group. Their files leave that group's hand-in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from grader.course.config import Kind
from grader.course.gradebook.records import Collection, slot_of
from grader.course.intake.changes import Arrival, Change
from grader.course.intake.collected import Collected
from grader.course.intake.download.assembling import assemble
from grader.course.intake.download.parcels import Parcel
from grader.course.intake.versions import content_digest, digest_of_files

# The digests of one sender's files.
Contents = set[bytes]


def moved_senders(
    parcels: Mapping[str, list[Parcel]], collections: Sequence[Collection], kind: Kind
) -> dict[str, list[Contents]]:
    """What each has sent now, under the group that they were last collected for.

    Only a platform tells who a sender is. Two groups may well send the same results.csv.
    """
    earlier = {
        (sender.platform, sender.name, sender.id): sender.group
        for one in collections
        if one.kind and slot_of(one.kind) == slot_of(kind)
        for sender in one.senders
        if sender.platform
    }
    sent = defaultdict(list)
    for group, own in parcels.items():
        for parcel in own:
            former = earlier.get((parcel.platform, parcel.sender, parcel.sender_id), group)
            if former != group:
                sent[former, parcel.origin].append(parcel)
    moved = defaultdict(list)
    for (former, _), theirs in sent.items():
        with ExitStack() as stack:
            moved[former].append(set(map(content_digest, assemble(theirs, stack).files.values())))
    return moved


def without_senders(arrival: Arrival, moved: Sequence[Contents]) -> Arrival:
    """Only one whose files are all there. One who has changed groups may bring some along."""
    slot = slot_of(arrival.kind)
    if not moved or slot not in arrival.filled:
        return arrival
    there = {name: content_digest(path) for name, path in arrival.files_in(slot).items()}
    foreign = {digest for one in moved if one <= set(there.values()) for digest in one}
    foreign -= set(map(content_digest, arrival.sent.files.values()))
    return replace(arrival, strays=frozenset(n for n, digest in there.items() if digest in foreign))


def rid_of_strays(arrival: Arrival, change: Change | None, told: Collected) -> Change | None:
    """`change`, unless it would leave them in the group's current version."""
    group, slot = arrival.group, slot_of(arrival.kind)
    if not arrival.strays or not (current := arrival.current(slot)):
        return change
    told.dropped.append((group, sorted(arrival.strays)))
    if change and change.version and group in told.new:
        return change
    told.unchanged = [one for one in told.unchanged if one != group]
    told.earlier = [one for one in told.earlier if one != group]
    told.new.append(group)
    files = arrival.files_in(slot)
    digest = digest_of_files(files.items())
    version = replace(
        current,
        id=0,
        digest=digest,
        received=digest_of_files(arrival.sent.files.items()),
        carried=tuple(name for name in current.carried if name in files),
        placed=False,
    )
    return Change(version, files)
