"""Saving a course's exports."""

import io
import zipfile
from collections.abc import Iterable

from grader.course.names import file_name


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
