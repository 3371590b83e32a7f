"""What the name of a file or folder in a download says about who sent it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.course.names import PROGRAMME
from grader.handin.files import shown
from grader.read.folding import GROUP_WORD

ANONYMOUS = "anon_"
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S)
# Canvas's name is in lower case, and has no punctuation but underscores.
_NAME = re.compile(r"(?P<name>[^\WA-Z]+?)(?:_LATE|_late)?")
_NUMBERS = re.compile(r"(?=_(?P<id>\d+)_(?P<upload>\d{3,})_(?P<file>.+))", re.S)
_ENTRY = re.compile(rf"{_NAME.pattern}_(?P<id>\d+)_(?P<file>(?:text|link)\.html)")
_ANONYMOUS = re.compile(
    rf"(?:LATE_)?(?P<name>{ANONYMOUS}[A-Za-z\d]{{5}})(?:_LATE)?"
    r"(?:_(?P<upload>\d{3,})|(?=_(?:text|link)\.html$))_(?P<file>.+)",
    re.S,
)
_DATED = re.compile(r"_(19|20)\d\d_\d{4}_|_\d\d?_20\d\d(\d{4})?_")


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

    @property
    def origin(self) -> str:
        """The same for all of one sender's parcels, and for nobody else's."""
        return f"{self.sender} {self.sender_id}".strip() if self.platform else self.place

    @property
    def folders(self) -> str:
        return self.place.rpartition("/")[0]

    @property
    def programme(self) -> str:
        """That of the folder or zip which it lay in, if its name looks like one."""
        stems = (PurePosixPath(part).stem for part in reversed(self.folders.split("/")))
        return next((stem for stem in stems if PROGRAMME.fullmatch(stem)), "")


def parcel_at(path: Path, place: str, is_known: Callable[[str], bool]) -> Parcel:
    """`is_known` says whether a name is a group's or a student's."""
    name = shown(path.name)
    if found := _MOODLE.fullmatch(name):
        return Parcel(path, place, found["name"], found["id"], found["file"] or "", "moodle")
    if path.is_dir():
        return Parcel(path, place, name, file=name)
    if found := _ANONYMOUS.fullmatch(name):
        upload = int(found["upload"] or 0)
        return Parcel(path, place, found["name"], "", found["file"], "canvas", upload)
    readings = [
        Parcel(
            path, place, head["name"], found["id"], found["file"], "canvas", int(found["upload"])
        )
        for found in _NUMBERS.finditer(name)
        if (head := _NAME.fullmatch(name, 0, found.start()))
        and not _DATED.match(name, found.start())
    ]
    if readings:
        return max(reversed(readings), key=lambda reading: _likelihood(reading, is_known))
    if found := _ENTRY.fullmatch(name):
        return Parcel(path, place, found["name"], found["id"], found["file"], "canvas")
    return Parcel(path, place, Path(name).stem, file=name)


def _likelihood(reading: Parcel, is_known: Callable[[str], bool]) -> tuple[bool, ...]:
    """Both the sender's name and the file's may have numbers of their own beside Canvas's two."""
    return (
        not re.search(r"_\d{4,}$", reading.sender),
        is_known(reading.sender),
        not re.fullmatch(GROUP_WORD, reading.sender),
        len(str(reading.upload)) >= len(reading.sender_id),
    )
