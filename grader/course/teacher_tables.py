"""Tables that teachers type or download, as rows of text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.errors import Unreadable
from grader.handin.archives import DAMAGE
from grader.read.text import decode
from grader.settings import MEGABYTE
from grader.wording import WordedError

LARGEST_TABLE_MB = 20
ROWS_ABOVE_HEADER = 30
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\xad\u200b\ufeff]")
_ZIP_MARK = b"PK\x03\x04"


@dataclass(frozen=True)
class TeacherTable:
    """`columns` gives each role's columns, and `header` is the index of the row that names them."""

    rows: list[list[str]]
    header: int
    columns: Mapping[str, list[int]]
    # Empty for a workbook.
    delimiter: str
    sheet: str

    def body(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with a letter or a digit in it, and its number counted from 1."""
        for at in range(self.header + 1, len(self.rows)):
            row = self.rows[at]
            if re.search(r"[^\W_]", "".join(row)) and row != self.rows[self.header]:
                yield at + 1, row

    def cells(self, row: Sequence[str], role: str) -> list[str]:
        return [row[at] for at in self.columns.get(role, ()) if at < len(row) and tidy(row[at])]

    def cell(self, row: Sequence[str], role: str) -> str:
        return tidy(next(iter(self.cells(row, role)), ""))


def tidy(text: str) -> str:
    visible = _INVISIBLE.sub("", text)
    # Whole numbers gain a decimal on their way through some programs.
    return re.sub(r"^(\d+)[.,]0+$", r"\1", " ".join(unicodedata.normalize("NFKC", visible).split()))


def find_tables(
    path: Path,
    role_of: Callable[[str], str | None],
    is_header: Callable[[set[str]], bool],
    verbatim: bool = False,
) -> list[TeacherTable]:
    """The table of each sheet that has such a header. In text, the header tells the separator.

    `verbatim` keeps the spaces after a separator, for a file that is to be written back.
    """
    best: dict[str, tuple[int, TeacherTable]] = {}
    for sheet, delimiter, rows in _grids(path, verbatim):
        for at, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
            columns: dict[str, list[int]] = {}
            for column, cell in enumerate(row):
                if role := role_of(tidy(cell)):
                    columns.setdefault(role, []).append(column)
            if is_header(set(columns)) and len(columns) > best.get(sheet, (0,))[0]:
                best[sheet] = len(columns), TeacherTable(rows, at, columns, delimiter, sheet)
    return [table for _, table in best.values()]


def _grids(path: Path, verbatim: bool) -> Iterator[tuple[str, str, list[list[str]]]]:
    if path.stat().st_size > LARGEST_TABLE_MB * MEGABYTE:
        raise WordedError("table.too-large", path=path, megabytes=LARGEST_TABLE_MB)
    content = path.read_bytes()
    try:
        if path.suffix.lower() in WORKBOOKS or content.startswith(_ZIP_MARK):
            yield from _sheets(content)
            return
        text = decode(content)
        for delimiter in ",;\t|":
            lines = io.StringIO(text, newline="")
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=not verbatim)
            yield "", delimiter, list(reader)
    except (Unreadable, csv.Error) as error:
        raise WordedError("table.unreadable", path=path) from error


def _sheets(content: bytes) -> Iterator[tuple[str, str, list[list[str]]]]:
    from python_calamine import CalamineError

    from grader.read.workbooks import sheets_in

    try:
        sheets = sheets_in(content, from_corner=True)
    except (CalamineError, *DAMAGE) as error:
        raise Unreadable("damaged") from error
    for name, rows in sheets.items():
        yield name, "", [[_text(cell) for cell in row] for row in rows]


def _text(cell: Any) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
