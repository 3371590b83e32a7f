"""The code in a MATLAB file, and the output that a live script was saved with."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import msgspec

from grader.errors import Unreadable
from grader.handin.files import File
from grader.isolation import isolated
from grader.run.sources import LARGEST_SOURCE_MB, source_of
from grader.settings import MEGABYTE

LARGEST_PART_MB = 64
_APPENDIX = b"%[appendix]"
_OUTPUT = re.compile(r"%\s+data: (\{.*)", re.S)


class _SavedData(msgspec.Struct):
    name: str = ""
    value: str | list[list[str]] = ""
    text: str = ""
    rows: int = 0
    columns: int = 0
    exponent: str | int = 0


class _SavedOutput(msgspec.Struct, rename="camel"):
    data_type: str
    output_data: _SavedData


def read_matlab(file: File) -> tuple[str, str]:
    return isolated(_read_live_script if file.suffix == ".mlx" else _read_plain, file.path)


def _read_plain(path: Path) -> tuple[str, str]:
    """A live script may be plain text too. Its outputs and pictures then follow the code."""
    with path.open("rb") as stream:
        code, is_live, _ = stream.read(LARGEST_SOURCE_MB * MEGABYTE + 1).partition(_APPENDIX)
        stream.seek(len(code))
        appendix, outputs = io.TextIOWrapper(stream, "utf-8", "replace"), []
        # A picture is a line of megabytes, which is passed over in pieces.
        while is_live and (line := appendix.readline(MEGABYTE)):
            try:
                found = _OUTPUT.match(line)
                outputs += [msgspec.json.decode(found[1], type=_SavedOutput)] if found else []
            except msgspec.DecodeError:
                continue
    return source_of(code), "".join(map(_as_displayed, outputs))


def _as_displayed(output: _SavedOutput) -> str:
    data = output.output_data
    value = data.value if isinstance(data.value, str) else "\n".join(map("    ".join, data.value))
    scale = f"1.0e{int(data.exponent):+03} *\n" if data.exponent not in (0, "0", "") else ""
    kind = "variable" if output.data_type == "textualVariable" else output.data_type
    return _displayed(kind, data.name, scale + value, data.text, data.rows * data.columns)


def _read_live_script(path: Path) -> tuple[str, str]:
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
    name, value, text, rows, columns = (
        output.findtext(f"outputData/{key}") or ""
        for key in ("name", "value", "text", "rows", "columns")
    )
    size = int(rows) * int(columns) if rows.isdecimal() and columns.isdecimal() else 0
    return _displayed(output.findtext("type") or "", name, value, text, size)


def _displayed(kind: str, name: str, value: str, text: str, size: int) -> str:
    if kind == "text":
        return text if text.endswith("\n") else f"{text}\n"
    if kind == "variable":
        return f"{name} = {value.strip()}\n"
    if kind == "matrix" and len(value.rpartition("*")[2].split()) < size:
        # The first ten rows of a long vector would pass for a figure for each class.
        return ""
    return f"{name} =\n\n{value}\n\n" if kind in ("matrix", "variableString") else ""
