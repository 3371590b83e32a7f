"""Unpacking zips that nobody vouches for."""

import bz2
import copy
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from lzma import LZMAError
from pathlib import Path, PurePosixPath

from grader.errors import Unreadable
from grader.settings import MEGABYTE
from grader.trouble import raise_if_ours

MOST_PATH_PARTS = 32
CLUTTER = {"__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini", "site-packages"}
_UTF8_FLAG = 0x800
_LEAST_READ = zipfile.ZipExtFile.MIN_READ_SIZE
# A damaged LZMA header can ask for any amount of memory.
DAMAGE = (
    zipfile.BadZipFile, zlib.error, LZMAError, struct.error, EOFError, MemoryError, RuntimeError,
    ValueError,
)  # fmt: skip


@dataclass
class Allowance:
    """What may still be unpacked, shared by a zip and the zips inside it."""

    megabytes: int = 1024
    files: int = 5000
    depth: int = 3
    used_bytes: int = 0
    used_files: int = 0
    # The members that were left out, each with its reason.
    refused: list[tuple[str, Unreadable]] = field(default_factory=list)

    def spend(self, files: int, size: int) -> None:
        if self.used_files + files > self.files:
            raise Unreadable("too-many-files", str(self.files))
        if self.used_bytes + size > self.megabytes * MEGABYTE:
            raise Unreadable("too-large", str(self.megabytes))
        self.used_files += files
        self.used_bytes += size


def is_clutter(name: str) -> bool:
    """Whether a file or folder is something that a system or an editor left behind."""
    return name.startswith((".", "~$")) or name.lower() in CLUTTER


def unpack(archive: Path, target: Path, allowance: Allowance, shown_as: str = "") -> None:
    """Unpack one zip, without its clutter. A bad member is refused, and the others are kept.

    Raises `OSError` for trouble of our own, such as a full disk.
    """
    try:
        opened = zipfile.ZipFile(archive)
    except (*DAMAGE, OSError) as error:
        raise_if_ours(error)
        raise Unreadable("damaged", str(error)) from error
    with opened:
        members = [(member, member_path(member)) for member in opened.infolist()]
        members = [
            (member, path)
            for member, path in members
            if not member.orig_filename.endswith(("/", "\\"))
            and not any(part != ".." and is_clutter(part) for part in path.parts)
        ]
        # No member yields more than its declared size, so these sums can be trusted.
        allowance.spend(len(members), sum(member.file_size for member, _ in members))
        for member, path in members:
            try:
                _extract(opened, member, path, target)
            except Unreadable as error:
                allowance.refused.append((f"{shown_as or archive.name}/{path}", error))


def member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    """A member's name as its maker saw it. macOS writes UTF-8 without saying so."""
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG and not name.isascii():
        raw = name.encode("cp437", errors="replace")
        # The DOS code pages have å, ä and ö below 0xA0, where Windows-1252 has no such letters.
        encodings = ("utf-8", "cp850" if any(0x80 <= byte < 0xA0 for byte in raw) else "cp1252")
        name = next(
            text for code in encodings if "\ufffd" not in (text := raw.decode(code, "replace"))
        )
    return PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/")))


def _extract(
    opened: zipfile.ZipFile, member: zipfile.ZipInfo, path: PurePosixPath, target: Path
) -> None:
    if not path.parts or path.is_absolute() or ".." in path.parts or path.parts[0][1:2] == ":":
        raise Unreadable("escapes")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Unreadable("link")
    if len(path.parts) > MOST_PATH_PARTS:
        raise Unreadable("too-deep", str(MOST_PATH_PARTS))
    if member.flag_bits & 1:
        raise Unreadable("encrypted")
    destination = target.joinpath(*path.parts)
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        stream = destination.open("xb")
    except OSError as error:
        raise_if_ours(error)
        raise Unreadable("damaged", error.strerror or "") from error
    try:
        with stream:
            stream.writelines(_pieces(opened, member))
    except (*DAMAGE, OSError) as error:
        raise_if_ours(error)
        destination.unlink()
        raise Unreadable("damaged", str(error)) from error


def _pieces(opened: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's content. zipfile swells all that it reads of LZMA and bzip2 in one step."""
    if member.compress_type != zipfile.ZIP_BZIP2:
        size = _LEAST_READ if member.compress_type == zipfile.ZIP_LZMA else MEGABYTE
        with opened.open(member) as source:
            yield from iter(partial(source.read, size), b"")
        return
    # Even the least that zipfile reads can be gigabytes here. bzip2 has checksums of its own.
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC
    with opened.open(packed) as raw, bz2.open(raw) as swollen:
        for piece in iter(partial(swollen.read, MEGABYTE), b""):
            if swollen.tell() > member.file_size:
                raise zipfile.BadZipFile("larger than it says")
            yield piece
