"""Jupyter notebooks: their code, and the output that was saved with it."""

import re
from pathlib import Path

import msgspec

from grader.errors import Unreadable
from grader.read.text import decode
from grader.settings import MEGABYTE

LARGEST_NOTEBOOK_MB = 64
_NOT_PYTHON = re.compile(r"^([ \t]*)(?:%time +|(?:!(?!=)|%%?[a-z]|pip3? install ).*)", re.MULTILINE)
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture)")


class _CellOutput(msgspec.Struct):
    name: str = ""
    text: str | list[str] = ""
    data: dict[str, object] = {}


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    outputs: list[_CellOutput] = []


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def read_notebook(path: Path) -> tuple[list[str], str]:
    """The code of each cell, and the text of all their outputs."""
    if path.stat().st_size > LARGEST_NOTEBOOK_MB * MEGABYTE:
        raise Unreadable("too-large", str(LARGEST_NOTEBOOK_MB))
    notebook = msgspec.json.decode(decode(path.read_bytes()).lstrip("\ufeff"), type=_Notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    shown = []
    for output in (output for cell in cells for output in cell.outputs if output.name != "stderr"):
        text = output.text or output.data.get("text/plain")
        if isinstance(text, str | list):
            shown.append("".join(text).rstrip("\n"))
    sources = ["".join(cell.source) for cell in cells]
    return [code for code in sources if not _OTHER_LANGUAGE.match(code)], "\n".join(shown)


def without_shell_lines(code: str) -> str:
    return _NOT_PYTHON.sub(lambda line: line[1] + ("" if "%time " in line[0] else "pass"), code)
