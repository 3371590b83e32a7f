"""Telling a download apart into parcels: a file, a folder or a zip, each with its sender."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.course.names import group_label
from grader.errors import Unreadable
from grader.handin.archives import Allowance, is_clutter, unpack
from grader.handin.files import shown

DOWNLOAD_MB = 16_384
DOWNLOAD_FILES = 200_000
MOST_WRAPPERS = 5
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S)
# The name is in lower case, with no punctuation.
_CANVAS = re.compile(
    r"(?P<name>[^\W_A-Z]+)_(?:LATE_|late_)?(?P<id>\d+)_(?P<upload>\d{3,})_(?P<file>.+)", re.S
)
_DATED = re.compile(r"_(19|20)\d\d_\d{4}_|_\d\d_20\d\d_")


@dataclass(frozen=True)
class Parcel:
    path: Path
    # Where it lay in the download.
    place: str
    sender: str
    # The platform's number for the sender, and the file's name before the platform changed it.
    sender_id: str = ""
    file: str = ""
    platform: str = ""
    # Canvas numbers files in the order that they were uploaded.
    upload: int = 0


def parcel_at(path: Path, place: str) -> Parcel:
    name = shown(path.name)
    if found := _MOODLE.fullmatch(name):
        return Parcel(path, place, found["name"], found["id"], found["file"] or "", "moodle")
    found = _CANVAS.fullmatch(name)
    if found and not path.is_dir() and not _DATED.match(name, found.end("name")):
        upload = int(found["upload"])
        return Parcel(path, place, found["name"], found["id"], found["file"], "canvas", upload)
    return Parcel(path, place, name if path.is_dir() else Path(name).stem, file=name)


class Download:
    """`is_known` says whether a name is a group's or a student's."""

    def __init__(self, scratch: Path, is_known: Callable[[str], bool]) -> None:
        self._scratch = scratch
        self._is_known = is_known
        self._allowance = Allowance(DOWNLOAD_MB, DOWNLOAD_FILES)
        # What belongs to no group, such as a platform's index beside the groups' folders.
        self.strays: list[str] = []

    @property
    def refused(self) -> list[tuple[str, Unreadable]]:
        return self._allowance.refused

    def parcels(self, path: Path) -> list[Parcel]:
        """Raises `Unreadable` if the download as a whole is damaged or past a limit."""
        whole = parcel_at(path, shown(path.name))
        if not _is_container(path):
            return [whole]
        inside = self._children(self._opened(whole), "")
        if self._names_a_sender(whole) and not self._are_groups(inside, is_alone=False):
            self.refused.clear()
            return [whole]
        return list(self._sort(inside, 0))

    def _sort(self, entries: list[Parcel], depth: int) -> Iterator[Parcel]:
        holders = [e for e in entries if e.platform or _is_container(e.path)]
        named = [entry for entry in entries if self._names_a_sender(entry)]
        is_alone = len(holders) == 1 and not named
        for entry in entries:
            if entry.path.is_symlink():
                self.refused.append((entry.place, Unreadable("link")))
            elif self._names_a_sender(entry):
                yield entry
            elif not _is_container(entry.path):
                if holders or 2 * len(named) >= len(entries):
                    self.strays.append(entry.place)
                else:
                    yield entry
            elif depth >= MOST_WRAPPERS:
                self.refused.append((entry.place, Unreadable("too-deep", str(MOST_WRAPPERS))))
            else:
                yield from self._wrapper_or_parcel(entry, is_alone, depth)

    def _wrapper_or_parcel(self, entry: Parcel, is_alone: bool, depth: int) -> Iterator[Parcel]:
        # A zip among others is one sender's, and is opened later, under the limits for a group.
        if not is_alone and not entry.path.is_dir():
            yield entry
            return
        refused = len(self.refused)
        try:
            inside = self._children(self._opened(entry), f"{entry.place}/")
        except Unreadable:
            inside = []
        if self._are_groups(inside, is_alone):
            yield from self._sort(inside, depth + 1)
        else:
            del self.refused[refused:]
            yield entry

    def _are_groups(self, entries: list[Parcel], is_alone: bool) -> bool:
        """Whether these are several senders' parcels, and not the files of one."""
        if 2 * sum(bool(entry.platform) for entry in entries) >= max(len(entries), 1):
            return True
        named = {entry.sender for entry in entries if self._names_a_sender(entry)}
        holders = [entry for entry in entries if _is_container(entry.path)]
        if len(named) > 1 or (len(entries) == len(holders) == len(named) == 1):
            return 2 * len(named) >= len(entries) or is_alone
        return is_alone and len(holders) > len(entries) / 2

    def _names_a_sender(self, entry: Parcel) -> bool:
        return bool(entry.platform or self._is_known(entry.sender) or group_label(entry.sender))

    def _opened(self, entry: Parcel) -> Path:
        if entry.path.is_dir():
            return entry.path
        target = Path(tempfile.mkdtemp(dir=self._scratch))
        unpack(entry.path, target, self._allowance, entry.place)
        return target

    def _children(self, folder: Path, prefix: str) -> list[Parcel]:
        if not os.access(folder, os.R_OK | os.X_OK):
            raise Unreadable("denied")
        paths = sorted(path for path in folder.iterdir() if not is_clutter(path.name))
        return [parcel_at(path, prefix + shown(path.name)) for path in paths]


def _is_container(path: Path) -> bool:
    is_zip = path.suffix.lower() == ".zip" and path.is_file()
    return not path.is_symlink() and (path.is_dir() or is_zip)
