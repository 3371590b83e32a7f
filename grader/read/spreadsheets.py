"""Excel and OpenDocument workbooks."""

from pathlib import Path

from grader.read.arrays import Contents
from grader.read.grids import arrays_in
from grader.read.table import table_of_values
from grader.read.workbooks import sheets_in


def read(path: Path) -> Contents:
    sheets = sheets_in(path.read_bytes())
    tables = {name: table_of_values(rows) for name, rows in sheets.items()}
    return Contents([array for name, table in tables.items() for array in arrays_in(table, name)])
