"""Telling a download apart into parcels: a file, a folder or a zip, each with its sender."""

import os
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.course.intake.download.parcels import Parcel, parcel_at
from grader.course.names import PROGRAMME, group_label
from grader.errors import Unreadable
from grader.handin.archives import DAMAGE, Allowance, is_clutter, member_path, unpack
from grader.handin.files import shown

DOWNLOAD_MB = 16_384
DOWNLOAD_FILES = 200_000
MOST_WRAPPERS = 5


class Download:
    """`is_known` says whether a name is a group's or a student's."""

    def __init__(self, scratch: Path, is_known: Callable[[str], bool]) -> None:
        self._scratch = scratch
        self._is_known = is_known
        self._allowance = Allowance(DOWNLOAD_MB, DOWNLOAD_FILES)
        # What belongs to no group, such as a platform's index beside the groups' folders.
        self.strays: list[Parcel] = []

    @property
    def refused(self) -> list[tuple[str, Unreadable]]:
        return self._allowance.refused

    def parcels(self, path: Path) -> list[Parcel]:
        """Raises `Unreadable` if the download as a whole is damaged or past a limit."""
        whole = parcel_at(path, shown(path.name), self._is_known)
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
                    self.strays.append(entry)
                else:
                    yield entry
            elif depth >= MOST_WRAPPERS:
                self.refused.append((entry.place, Unreadable("too-deep", str(MOST_WRAPPERS))))
            else:
                yield from self._wrapper_or_parcel(entry, is_alone, depth)

    def _wrapper_or_parcel(self, entry: Parcel, is_alone: bool, depth: int) -> Iterator[Parcel]:
        # A zip among others is one sender's, and is opened later, under the limits for a group.
        if not (is_alone or entry.path.is_dir() or self._lists_senders(entry)):
            yield entry
            return
        refused = len(self.refused)
        try:
            inside = self._children(self._opened(entry), f"{entry.place}/")
        except Unreadable:
            inside = []
        is_of_many = is_alone or not entry.path.is_dir()
        if self._are_groups(inside, is_of_many):
            yield from self._sort(inside, depth + 1)
        else:
            del self.refused[refused:]
            yield entry

    def _lists_senders(self, archive: Parcel) -> bool:
        """Whether a zip is itself a download, by the names in it."""
        try:
            with zipfile.ZipFile(archive.path) as opened:
                paths = [member_path(member).parts for member in opened.infolist()]
        except (*DAMAGE, OSError):
            return False
        paths = [parts for parts in paths if parts and not any(map(is_clutter, parts))]
        names = {parts[0] for parts in paths}
        if len(names) == 1 and not self._names_a_sender(self._listed(archive, min(names))):
            names = {parts[1] for parts in paths if parts[1:]}
        inside = [self._listed(archive, name) for name in names]
        # Bare numbers may be a group's folders for the ten classes.
        is_listed = bool(PROGRAMME.fullmatch(archive.sender))
        named = [
            e for e in inside if self._names_a_sender(e) and (is_listed or not e.sender.isdecimal())
        ]
        is_several = len({entry.sender for entry in named}) > 1 or any(e.platform for e in named)
        return is_several and 2 * len(named) >= len(inside)

    def _listed(self, archive: Parcel, name: str) -> Parcel:
        return parcel_at(archive.path / name[:200], name, self._is_known)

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
        is_known = self._is_known(entry.sender) or self._is_known(entry.place)
        return bool(entry.platform or is_known or group_label(entry.sender))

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
        return [parcel_at(path, prefix + shown(path.name), self._is_known) for path in paths]


def _is_container(path: Path) -> bool:
    is_zip = path.suffix.lower() == ".zip" and path.is_file()
    return not path.is_symlink() and (path.is_dir() or is_zip)
