"""The cells of a workbook, at a cost that follows their number and not how far apart they lie.

calamine fills in the whole rectangle around a sheet's cells. So one stray cell far down would
cost gigabytes, and long stretches of nothing are shortened before it sees them.
"""

import io
import re
import zipfile
from collections.abc import Iterable
from typing import Any

from python_calamine import CalamineWorkbook

from grader.errors import Unreadable
from grader.settings import MEGABYTE

LONGEST_GAP = 20
MOST_EMPTY_CELLS = 200_000
LARGEST_UNPACKED_MB = 1024
_CELL = re.compile(rb"""(<(?:\w+:)?c\s[^>]*?\br=["'])([A-Z]{1,3})(\d+)""")
_ROW = re.compile(rb"""(<(?:\w+:)?row\b[^>]*?)\sr=["']\d+["']""")
_EXTENT = re.compile(rb"""<(?:\w+:)?dimension ref=["'][A-Z]+\d+:([A-Z]{1,3})(\d+)""")
# OpenDocument says how many times an empty cell, or a row of them, is repeated.
_EMPTY_CELLS = re.compile(rb'(columns-repeated=")\d{3,}(?="[^<>]*/>)')
_EMPTY_ROWS = re.compile(
    rb'(rows-repeated=")\d{3,}(?="[^<>]*>\s*(?:<table:table-cell[^<>]*/>\s*)*</table:table-row)'
)


def sheets_in(content: bytes, from_corner: bool = False) -> dict[str, list[list[Any]]]:
    """The rows of each sheet. With `from_corner` they start at A1, and else at the first cell."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        content = _compacted(content)
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        return {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=not from_corner
            )
            for name in workbook.sheet_names
        }


def _compacted(content: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > LARGEST_UNPACKED_MB * MEGABYTE:
            raise Unreadable("too-large", str(LARGEST_UNPACKED_MB))
        sparse = [part for part in parts if _may_be_sparse(archive, part)]
        if not sparse:
            return content
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as copy:
            for part in archive.infolist():
                if part in sparse:
                    copy.writestr(part.filename, _without_gaps(archive.read(part)))
                elif part in parts or part.filename == "mimetype":
                    copy.writestr(part.filename, archive.read(part))
    return stream.getvalue()


def _may_be_sparse(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bool:
    if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.filename):
        return part.filename == "content.xml"
    with archive.open(part) as stream:
        extent = _EXTENT.search(stream.read(4096))
    # A cell takes some twenty bytes, so a full sheet's area is well below its size.
    return not extent or _column(extent[1]) * int(extent[2]) > part.file_size + MOST_EMPTY_CELLS


def _without_gaps(xml: bytes) -> bytes:
    if not (cells := _CELL.findall(xml)):
        shortened = rb"\g<1>%d" % LONGEST_GAP
        return _EMPTY_ROWS.sub(shortened, _EMPTY_CELLS.sub(shortened, xml))
    columns = _closer(_column(letters) for letters in {letters for _, letters, _ in cells})
    rows = _closer(int(number) for _, _, number in cells)

    def moved(cell: re.Match[bytes]) -> bytes:
        return b"%s%s%d" % (cell[1], _letters(columns[_column(cell[2])]), rows[int(cell[3])])

    return _CELL.sub(moved, _ROW.sub(rb"\1", xml))


def _closer(places: Iterable[int]) -> dict[int, int]:
    moved, last = {0: 0}, 0
    for place in sorted(set(places)):
        moved[place], last = moved[last] + min(place - last, LONGEST_GAP), place
    return moved


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _letters(column: int) -> bytes:
    return _letters((column - 1) // 26) + bytes([65 + (column - 1) % 26]) if column else b""
