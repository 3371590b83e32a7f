"""Flattening structs, cells, tables and lists into variables with names like res.pred{2}."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

import numpy as np

from grader.errors import Unreadable
from grader.read.arrays import Contents, NamedArray
from grader.read.grids import arrays_in
from grader.read.numbers import parse_number
from grader.read.table import table_of_values

MOST_DEPTH = 16
MOST_VARIABLES = 20000
# A cell array of arrays that is longer than this holds the samples themselves, and no results.
MOST_CELLS = 500


def flatten(values: Mapping[str, Any]) -> Contents:
    contents = Contents()
    for name, value in values.items():
        _add(contents, name, value, 0)
    return contents


def _add(contents: Contents, name: str, value: Any, depth: int) -> None:
    if depth > MOST_DEPTH:
        raise Unreadable("too-deep", str(MOST_DEPTH))
    if len(contents.variables) > MOST_VARIABLES:
        raise Unreadable("too-many-results", str(MOST_VARIABLES))
    if isinstance(value, Mapping):
        _add_fields(contents, name, {str(key): item for key, item in value.items()}, depth)
    elif hasattr(value, "columns"):
        _add_table(contents, name, value, depth)
    elif isinstance(value, list | tuple):
        _add_list(contents, name, value, depth)
    elif hasattr(value, "toarray"):
        if value.shape[0] * value.shape[1] < 10**7:
            _add(contents, name, value.toarray(), depth + 1)
    elif value is not None:
        _add_array(contents, name, np.asarray(value), depth)


def _add_array(contents: Contents, name: str, array: Any, depth: int) -> None:
    if array.size == 0:
        return
    if array.dtype.names:
        fields = {field: array[field] for field in array.dtype.names}
        if array.size == 1:
            _add_fields(contents, name, {key: item.flat[0] for key, item in fields.items()}, depth)
        else:
            records = [
                {key: item.flat[at] for key, item in fields.items()} for at in range(array.size)
            ]
            _add_list(contents, name, records, depth)
    elif array.dtype.kind in "biuf":
        contents.variables.append(
            NamedArray(name, array.reshape(-1, 1) if array.ndim < 2 else array)
        )
    elif array.dtype.kind in "OUST":
        _add_cells(contents, name, array, depth)


def _add_cells(contents: Contents, name: str, array: Any, depth: int) -> None:
    cells = [_cell(item) for item in array.flat]
    if any(cell is None for cell in cells):
        if array.size <= MOST_CELLS and array.ndim:
            for at, item in enumerate(array.flatten(order="F"), 1):
                _add(contents, f"{name}{{{at}}}", item, depth + 1)
    elif array.size == 1 and isinstance(cells[0], str) and parse_number(cells[0]) is None:
        contents.strings[name] = cells[0]
    else:
        grid = np.array(cells, dtype=object).reshape(len(array) if array.ndim else 1, -1)
        _add_rows(contents, name, grid.tolist())


def _add_list(contents: Contents, name: str, items: Any, depth: int) -> None:
    if items and all(isinstance(item, Mapping) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        rows = [[_cell(item.get(key)) for key in keys] for item in items]
        if not any(None in row for row in rows):
            _add_rows(contents, name, [list(map(str, keys)), *rows])
            return
    is_grid = items and all(isinstance(row, list) and len(row) == len(items[0]) for row in items)
    cells = np.empty((len(items), len(items[0]) if is_grid else 1), dtype=object)
    for at, item in enumerate(items):
        for column, cell in enumerate(item if is_grid else [item]):
            cells[at, column] = cell
    _add_array(contents, name, cells, depth)


def _add_fields(contents: Contents, name: str, fields: dict[str, Any], depth: int) -> None:
    cells = [_cell(item) for item in fields.values()]
    if len(fields) > 1 and all(key.isdecimal() for key in fields) and None not in cells:
        # {"0": 0.98, "1": 0.97} is a table with a column of classes, or of d.
        _add_rows(contents, name, list(map(list, zip(fields, cells, strict=True))))
        return
    for key, item in fields.items():
        _add(contents, f"{name}.{key}" if name else key, item, depth + 1)


def _add_table(contents: Contents, name: str, table: Any, depth: int) -> None:
    """A MATLAB table, which mat-io gives as a pandas frame."""
    header = [str(column) for column in table.columns]
    rows = [[_cell(item) for item in row] for row in table.itertuples(index=False)]
    if any(None in row for row in rows):
        _add_list(contents, name, table.to_dict("records"), depth)
        return
    if table.index.dtype.kind not in "iu":
        header = ["", *header]
        rows = [[str(label), *row] for label, row in zip(table.index, rows, strict=True)]
    _add_rows(contents, name, [header, *rows])


def _add_rows(contents: Contents, name: str, rows: list[list[Any]]) -> None:
    contents.variables.extend(arrays_in(table_of_values(rows), name))


def _cell(item: Any) -> str | float | None:
    """One word or one number. None for anything larger."""
    if isinstance(item, np.ndarray) and item.size <= 1 and not item.dtype.names:
        return _cell(item.flat[0]) if item.size else ""
    if isinstance(item, bytes):
        return item.decode(errors="replace")
    # A time is no result, though numpy counts a duration among its integers.
    if isinstance(item, np.timedelta64 | np.datetime64 | timedelta | date):
        return str(item)
    if isinstance(item, bool | int | float | np.bool_ | np.integer | np.floating):
        return float(item)
    return np.nan if item is None else item if isinstance(item, str) else None
