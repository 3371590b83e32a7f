"""Live scripts: the code in an .mlx, and the output that was saved with it."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from grader.errors import Unreadable
from grader.settings import MEGABYTE

LARGEST_PART_MB = 64


def read_live_script(path: Path) -> tuple[str, str]:
    """The code, and the saved output as the command window would have shown it."""
    with zipfile.ZipFile(path) as archive:
        code = "\n".join(_code(_part(archive, "matlab/document.xml")))
        if "matlab/output.xml" not in archive.namelist():
            return code, ""
        outputs = _part(archive, "matlab/output.xml").iterfind(".//outputArray/element")
        return code, "".join(map(_shown, outputs))


def _part(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    if archive.getinfo(name).file_size > LARGEST_PART_MB * MEGABYTE:
        raise Unreadable("too-large", str(LARGEST_PART_MB))
    return ElementTree.fromstring(archive.read(name))


def _code(element: ElementTree.Element) -> Iterator[str]:
    if element.tag.endswith("}AlternateContent"):
        yield from next(filter(None, (list(_code(choice)) for choice in element)), [])
    elif element.tag.endswith("}p"):
        if any("code" in style.attrib.values() for style in element.iterfind(".//{*}pStyle")):
            yield "".join(text.text or "" for text in element.iterfind(".//{*}t"))
    else:
        for child in element:
            yield from _code(child)


def _shown(output: ElementTree.Element) -> str:
    kind = output.findtext("type")
    name, value, text, rows, columns = (
        output.findtext(f"outputData/{key}") or ""
        for key in ("name", "value", "text", "rows", "columns")
    )
    if kind == "text":
        return text if text.endswith("\n") else f"{text}\n"
    if kind == "variable":
        return f"{name} = {value.strip()}\n"
    if kind == "matrix" and rows.isdecimal() and columns.isdecimal():
        cells = value.rpartition("*")[2].split()
        if len(cells) < int(rows) * int(columns):
            # The first ten rows of a long vector would pass for a figure for each class.
            return ""
    return f"{name} =\n\n{value}\n\n" if kind in ("matrix", "variableString") else ""
