"""Files that are whole or not there at all."""

import io
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from grader.course.names import file_name


def write_whole(path: Path, content: bytes) -> Path:
    """A kill or a full disk leaves the earlier file, and never half of the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
        Path(scratch, path.name).write_bytes(content)
        return Path(scratch, path.name).replace(path)


def zip_of_pdfs(by_group: Iterable[tuple[str, bytes]]) -> bytes:
    """No group's file replaces another's, even where letter case is ignored."""
    stream, taken = io.BytesIO(), set()
    with zipfile.ZipFile(stream, "w") as archive:
        for group, content in by_group:
            name = file_name(group)
            while name.casefold() in taken:
                name += "_"
            taken.add(name.casefold())
            archive.writestr(f"{name}.pdf", content)
    return stream.getvalue()
