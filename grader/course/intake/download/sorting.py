"""Sorting a download's parcels by group."""

from pathlib import Path

from grader.course.intake.collected import Collected
from grader.course.intake.download.parcels import Parcel
from grader.course.intake.download.senders import Matcher
from grader.course.intake.download.unwrapping import Download
from grader.course.names import group_key, group_label
from grader.errors import Unreadable
from grader.findings import unreadable
from grader.handin.files import shown
from grader.wording import WordedError

# More senders than this are a class.
LARGEST_GROUP = 8


def sort(path: Path, scratch: Path, matcher: Matcher, told: Collected) -> dict[str, list[Parcel]]:
    download = Download(scratch, matcher.is_known)
    try:
        parcels = download.parcels(path)
    except Unreadable as error:
        raise WordedError(
            "collect.unreadable", finding=unreadable(shown(path.name), error)
        ) from error
    if not (parcels or download.strays or download.refused):
        raise WordedError("collect.empty", name=shown(path.name))
    by_group: dict[str, list[Parcel]] = {}
    for parcel, group in zip(parcels, matcher.groups_of(parcels), strict=True):
        by_group.setdefault(group or "", []).append(parcel)
    leave_unmatched([*by_group.pop("", []), *download.strays], told)
    told.refused += [("", unreadable(name, error)) for name, error in download.refused]
    return by_group


def leave_unmatched(parcels: list[Parcel], told: Collected) -> None:
    told.unmatched += [parcel.place for parcel in parcels]
    told.left += dict.fromkeys(parcel.origin for parcel in parcels)


def all_from(group: str, path: Path, scratch: Path, matcher: Matcher) -> list[Parcel]:
    """The download as one group's. It is refused if it is plainly that of several."""
    name = shown(path.name)
    download = Download(scratch, matcher.is_known)
    try:
        parcels = download.parcels(path)
    except Unreadable:
        parcels = []
    if senders := _several_groups(parcels, matcher, bool(download.strays)):
        raise WordedError("collect.several", name=name, group=group, senders=senders)
    if parcels and all(parcel.platform for parcel in parcels) and not download.refused:
        return [*parcels, *download.strays]
    return [Parcel(path, name, name, file=name)]


def _several_groups(parcels: list[Parcel], matcher: Matcher, has_strays: bool) -> list[str]:
    """The senders, if they cannot all be of one group."""
    matched = zip(parcels, matcher.groups_of(parcels), strict=True)
    owners = {parcel: group for parcel, group in matched if group in matcher.groups}
    # Beside anything else, bare numbers may be a group's folders for the ten classes.
    is_plain_list = not has_strays and len(owners) == len(parcels)
    owners = {p: group for p, group in owners.items() if is_plain_list or not p.file.isdecimal()}
    named = [p for p in parcels if p.platform or group_label(p.sender) or p in owners]
    labels = {group_key(label) for parcel in named if (label := group_label(parcel.sender))}
    senders = list(dict.fromkeys(parcel.sender for parcel in named))
    is_several = max(len(set(owners.values())), len(labels)) > 1 or len(senders) > LARGEST_GROUP
    return senders * is_several
