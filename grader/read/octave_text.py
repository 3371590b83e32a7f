"""Octave's default format for `save`: lines such as `# name:` and `# type:` over each value."""

import math
import re
from typing import Any

import numpy as np

from grader.errors import Unreadable
from grader.read.arrays import Contents
from grader.read.nested import MOST_DEPTH, flatten

_KEYWORD = re.compile(r"# (\w+): ?(.*)")


def read_octave_text(text: str) -> Contents:
    # No header of Octave's can begin a line inside a value, but for a string that quotes one.
    entries = re.split(r"^(?=# name: .*\n# type: )", text.replace("\r\n", "\n"), flags=re.MULTILINE)
    remaining = entries[:0:-1]
    values = {}
    while remaining:
        name, value = _next_value(remaining, 0)
        values[name] = value
    return flatten(values)


def _next_value(remaining: list[str], depth: int) -> tuple[str, Any]:
    if depth > MOST_DEPTH:
        raise Unreadable("too-deep", str(MOST_DEPTH))
    if not remaining:
        raise Unreadable("damaged", "the file ends early")
    header, body = _header_and_body(remaining.pop())
    name, kind = header["name"], header["type"].removeprefix("global ")
    if "string" in kind:
        return name, np.array(body) if len(body) > 1 else "".join(body)
    shape = [int(header[key]) for key in ("rows", "columns") if key in header]
    if "ndims" in header:
        shape = [int(size) for size in body.pop(0).split()]
    if kind == "cell":
        items = [_next_value(remaining, depth + 1)[1] for _ in range(math.prod(shape))]
        cells = np.fromiter(items, dtype=object, count=len(items))
        return name, cells.reshape(shape, order="F")
    if kind in ("scalar struct", "struct"):
        fields = dict(_next_value(remaining, depth + 1) for _ in range(int(header["length"])))
        return name, _records(fields) if kind == "struct" and fields else fields
    return name, _numbers(kind, body, shape, by_columns="ndims" in header)


def _header_and_body(entry: str) -> tuple[dict[str, str], list[str]]:
    header: dict[str, str] = {}
    body = []
    for line in entry.split("\n"):
        if found := _KEYWORD.fullmatch(line):
            header.setdefault(found[1], found[2])
        elif line.strip() and not line.startswith("#"):
            body.append(line)
    return header, body


def _records(fields: dict[str, Any]) -> list[dict[str, Any]]:
    """The elements of a struct array, which is stored as one cell array for each field."""
    records = zip(*(cells.flatten(order="F") for cells in fields.values()), strict=True)
    return [dict(zip(fields, record, strict=True)) for record in records]


def _numbers(kind: str, body: list[str], shape: list[int], by_columns: bool) -> Any:
    if re.search(r"complex|function|permutation|object|class|null", kind):
        return None
    numbers = np.array(" ".join(body).replace("NA", "nan").split(), dtype=np.float64)
    if "range" in kind:
        first, last, step = numbers[:3]
        return (first + step * np.arange(math.floor((last - first) / step + 1e-9) + 1))[None]
    if "diagonal" in kind:
        return None
    if "sparse" in kind:
        dense = np.zeros(shape)
        rows, columns, values = numbers.reshape(-1, 3).T
        dense[rows.astype(int) - 1, columns.astype(int) - 1] = values
        return dense
    return numbers.reshape(shape or (1, 1), order="F" if by_columns else "C")
