"""Excel and OpenDocument workbooks."""

from pathlib import Path

from python_calamine import CalamineWorkbook

from grader.read.arrays import Contents
from grader.read.grids import tables_in


def read(path: Path) -> Contents:
    with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
        sheets = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in workbook.sheet_names
        }
    return Contents([table for name, rows in sheets.items() for table in tables_in(rows, name)])
