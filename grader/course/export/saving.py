"""What an export is made of, and zips of the groups' files."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from grader.course.names import file_name
from grader.wording import Wording

T = TypeVar("T")


@dataclass(frozen=True)
class Export:
    """Files by name, and what is missing from them. None stands for a file that is not made."""

    files: dict[str, bytes | None]
    notes: list[str] = field(default_factory=list)
    # What to do with the files.
    advice: list[str] = field(default_factory=list)


def notes_on(wording: Wording, lacking: Mapping[str, Sequence[str]]) -> list[str]:
    """A line for each key under [export] in the wording that has any groups."""
    return [wording.say(f"export.{key}", names=names) for key, names in lacking.items() if names]


def zip_of(files: Iterable[tuple[str, bytes]]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return stream.getvalue()


def zip_of_pdfs(by_group: Iterable[tuple[str, bytes]]) -> bytes:
    return zip_of((f"{name}.pdf", content) for name, content in under_own_names(by_group))


def zip_of_folders(by_group: Iterable[tuple[str, Mapping[str, bytes]]]) -> bytes:
    folders = under_own_names(by_group)
    return zip_of(
        (f"{home}/{name}", data) for home, files in folders for name, data in files.items()
    )


def under_own_names(by_group: Iterable[tuple[str, T]]) -> Iterator[tuple[str, T]]:
    """With file names of which none replaces another, even where letter case is ignored."""
    taken = set()
    for group, content in by_group:
        name = file_name(group)
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        yield name, content
