"""Excel and OpenDocument workbooks."""

from pathlib import Path

from python_calamine import CalamineWorkbook

from grader.read.arrays import Contents
from grader.read.grids import arrays_in
from grader.read.table import table_of_values


def read(path: Path) -> Contents:
    with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
        sheets = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in workbook.sheet_names
        }
    tables = {name: table_of_values(rows) for name, rows in sheets.items()}
    return Contents([array for name, table in tables.items() for array in arrays_in(table, name)])
