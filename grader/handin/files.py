"""Listing the files of a hand-in. The hand-in itself is never changed."""

import os
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.errors import Unreadable
from grader.findings import Finding, unreadable
from grader.handin.archives import MOST_PATH_PARTS, Allowance, is_clutter, unpack
from grader.trouble import raise_if_ours, writing_temporary_files

CODE_SUFFIXES = (".py", ".m", ".mlx", ".ipynb")


@dataclass(frozen=True)
class File:
    """`name` is the path within the hand-in. A zip inside it counts as a folder: old.zip/a.m."""

    name: str
    path: Path

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem


@dataclass(frozen=True)
class HandIn:
    files: tuple[File, ...]
    # About the files that were refused.
    findings: tuple[Finding, ...] = ()

    def with_suffix(self, *suffixes: str) -> list[File]:
        return [file for file in self.files if file.suffix in suffixes]


@contextmanager
def open_hand_in(path: Path) -> Iterator[HandIn]:
    """Regular files only: no links, no clutter, and zips unpacked in a scratch folder."""
    allowance = Allowance()
    with writing_temporary_files():
        folder = tempfile.TemporaryDirectory(prefix="grader-")
    with folder as scratch:
        if path.is_dir():
            found = _walk(path, "", allowance, counted=False)
        else:
            found = [File(shown(path.name), path)]
        only_a_zip = path.is_file() and path.suffix.lower() == ".zip"
        with writing_temporary_files():
            files = _unpack_all(found, Path(scratch), allowance, 0, only_a_zip)
        findings = tuple(unreadable(name, error) for name, error in allowance.refused)
        yield HandIn(tuple(sorted(files, key=lambda file: file.name)), findings)


def shown(name: str) -> str:
    """A file's name as text, in one Unicode form."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "replace"))


def _walk(folder: Path, prefix: str, allowance: Allowance, counted: bool) -> list[File]:
    files = []
    try:
        if prefix.count("/") > MOST_PATH_PARTS:
            raise Unreadable("too-deep", str(MOST_PATH_PARTS))
        entries = [entry for entry in os.scandir(folder) if not is_clutter(entry.name)]
        if not counted:
            allowance.spend(sum(not entry.is_dir() for entry in entries), 0)
    except (Unreadable, OSError) as error:
        raise_if_ours(error)
        reason = error if isinstance(error, Unreadable) else Unreadable("denied")
        allowance.refused.append((prefix or shown(folder.name), reason))
        return []
    for entry in sorted(entries, key=lambda entry: entry.name):
        name = prefix + shown(entry.name)
        if entry.is_dir(follow_symlinks=False):
            if not Path(entry.path, "pyvenv.cfg").exists():
                files += _walk(Path(entry.path), f"{name}/", allowance, counted)
        elif not entry.is_file(follow_symlinks=False):
            allowance.refused.append((name, Unreadable("link")))
        elif not os.access(entry.path, os.R_OK):
            allowance.refused.append((name, Unreadable("denied")))
        else:
            files.append(File(name, Path(entry.path)))
    return files


def _unpack_all(
    files: list[File], scratch: Path, allowance: Allowance, depth: int, is_root: bool = False
) -> list[File]:
    plain = [file for file in files if file.suffix != ".zip"]
    for archive in (file for file in files if file.suffix == ".zip"):
        try:
            if depth >= allowance.depth:
                raise Unreadable("too-deep", str(allowance.depth))
            target = Path(tempfile.mkdtemp(dir=scratch))
            unpack(archive.path, target, allowance, archive.name)
        except Unreadable as error:
            allowance.refused.append((archive.name, error))
        else:
            inside = _walk(target, "" if is_root else f"{archive.name}/", allowance, counted=True)
            plain += _unpack_all(inside, scratch, allowance, depth + 1)
    return plain
