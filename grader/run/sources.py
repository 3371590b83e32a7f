"""A group's source files as text, whatever encoding their editor saved them in."""

import re
from pathlib import Path

from grader.errors import Unreadable
from grader.handin.files import File
from grader.read.text import decode
from grader.settings import MEGABYTE

LARGEST_SOURCE_MB = 2
_CODING = re.compile(r"\A((?:.*\n)?[ \t]*#.*?)coding(?=[:=])")


def source_text(file: File) -> str:
    """The text of a source file in any language, with plain line ends."""
    with file.path.open("rb") as stream:
        return source_of(stream.read(LARGEST_SOURCE_MB * MEGABYTE + 1))


def source_of(data: bytes) -> str:
    if len(data) > LARGEST_SOURCE_MB * MEGABYTE:
        raise Unreadable("too-large", str(LARGEST_SOURCE_MB))
    return re.sub(r"\r\n?", "\n", decode(data))


def write_python(folder: Path, name: str, text: str) -> None:
    """Save as UTF-8, so a comment that declares another encoding must not be obeyed."""
    target = folder / name
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(_CODING.sub(r"\1", text), encoding="utf-8")
