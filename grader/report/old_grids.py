"""What each number in a table is filed under: the words over it and beside it, its class, its d."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from grader.claims.lexicon import meaning_of
from grader.data.dataset import Dataset
from grader.read.documents.document import Passage, Table
from grader.read.documents.old_printed import Printed, is_blank, is_numeric, numbers_of_cell
from grader.report import cues, language

Cells = Sequence[Passage]
_HEADS_DIMS = re.compile(
    r"\b(?:[dk]|dim\w*|bas(?:er|vektorer|es|is)|rang|rank"
    r"|singular\w* ?ve\w+)\b\W*$|^dim|^antal bas|^number of bas"
)


@dataclass(frozen=True)
class Entry:
    """One of a cell's numbers: `part` is 1 for the 6 in 353/6.

    The classes run down a column or along a row. `series` is the same for the cells that do so
    together, `words` are what they share, and `key` is what the cell has in place of a class.
    """

    number: Printed
    part: int
    cell: tuple[Printed, ...]
    series: tuple[str, int]
    words: str
    key: str
    label: int | None


def entries_of(table: Table, dataset: Dataset) -> list[Entry]:
    """The table is read so that its classes, if it lists them, run downwards."""
    rows: Sequence[Cells] = table.rows
    turned = list(zip(*rows, strict=True))
    along, down = (
        max((_class_count(line, dataset) for line in lines), default=0) for lines in (rows, turned)
    )
    has_dims_along = any(_is_dim_key(row) for row in rows) and not down
    if along > down or has_dims_along:
        rows = turned
    return list(_entries(rows, dataset))


def _class_count(line: Cells, dataset: Dataset) -> int:
    """How many classes a row or a column names, if that is what it is for."""
    cells = [cell.text for cell in line if cell.text]
    labels = [language.label_of(text, dataset) for text in cells]
    known = [label for label in labels if label is not None]
    words = [text for text, label in zip(cells, labels, strict=True) if label is None]
    if len(known) < 2 or sum(map(is_numeric, words)) or _is_dim_key(line):
        return 0
    head = meaning_of(words[0]).subject if words and labels[0] is None else None
    is_named = head in ("class", "answer") or not any(
        is_numeric(text) for text, label in zip(cells, labels, strict=True) if label is not None
    )
    # MATLAB has no index 0, so the zeros are often kept last.
    steps = [after - label for label, after in pairwise(known) if after != 0]
    in_order = len(known) > 3 and all(step == 1 for step in steps)
    is_complete = sorted(set(known)) == dataset.problem.classes.tolist()
    return len(set(known)) if is_named or in_order or (is_complete and len(known) > 3) else 0


def _is_dim_key(line: Cells) -> bool:
    """A row such as `Dim: 5 7 9`."""
    texts = [cell.text for cell in line if cell.text]
    words = " ".join(dict.fromkeys(text for text in texts if not is_numeric(text)))
    head = next((text for text in reversed(texts[:3]) if not is_numeric(text)), "")
    numbers = [text for text in texts if is_numeric(text)]
    is_named = meaning_of(head).subject == "dim" or _HEADS_DIMS.search(
        language.plain(head),
    )
    is_result = cues.RIGHT.search(language.plain(words))
    are_dims = all(text.isdecimal() and text != "0" for text in numbers)
    return bool(is_named and numbers and are_dims and not is_result)


def _entries(rows: Sequence[Cells], dataset: Dataset) -> Iterator[Entry]:
    columns = list(zip(*rows, strict=True))
    counts = [_class_count(column, dataset) for column in columns]
    is_class = [count > 0 and 2 * count > max(counts) for count in counts]
    is_dim = [_is_dim_key(column) for column in columns]
    is_key = [
        is_class[at] or is_dim[at] or not any(is_numeric(cell.text) for cell in column)
        for at, column in enumerate(columns)
    ]
    heads = [""] * len(columns)
    was_header, block = False, 0
    kept = [""] * len(columns)
    for row in rows:
        if dims := _dims_over(row, is_key, is_class, was_header, heads, dataset):
            heads = [f"{head} {dim}".strip() for head, dim in zip(heads, dims, strict=True)]
            was_header = True
            continue
        texts = [cell.text for cell, key in zip(row, is_key, strict=True) if not key]
        if not any(map(is_numeric, texts)):
            if not all(map(is_blank, texts)) or not any(heads):
                block += not was_header
                heads = _with_header(heads if was_header else [""] * len(row), row, is_key)
                was_header = True
            continue
        was_header = False
        label, key, keys = None, "", 0
        for at, cell in enumerate(row):
            if is_key[at]:
                # A name that spans several rows is printed in the first of them only.
                text = cell.text if is_class[at] or is_dim[at] else cell.text or kept[at]
                kept[at] = text
                if at and not is_key[at - 1] and (is_class[at] or is_dim[at]):
                    key, keys = "", keys + 1
                if is_class[at]:
                    label = language.label_of(text, dataset)
                if is_dim[at] and text.isdecimal():
                    is_k = re.search(r"\bk\b", language.plain(heads[at]))
                    text = f"{'k' if is_k else 'd'} = {text}"
                key = f"{key} {'' if is_class[at] and label is not None else text}".strip()
                continue
            numbers = tuple(numbers_of_cell(cell))
            # Where the classes go on in a second block of columns, so does the series.
            position = at - max((k for k in range(at) if is_key[k]), default=0) if keys else None
            first = next((k for k, key in enumerate(is_key) if not key), 0)
            series = (str(block), at - first + 1 if position is None else position)
            for part, number in enumerate(numbers):
                yield Entry(number, part, numbers, series, heads[at], key, label)


def _with_header(heads: list[str], row: Cells, is_key: list[bool]) -> list[str]:
    texts = [cell.text for cell in row]
    # A method's name over its first column goes for the others too.
    for at in range(1, len(texts)):
        if not texts[at] and not is_key[at] and not is_key[at - 1] and not any(heads):
            texts[at] = texts[at - 1] if meaning_of(texts[at - 1]).method else ""
    return [
        head if text in head.split("  ") else f"{head}  {text}".strip()
        for head, text in zip(heads, texts, strict=True)
    ]


def _dims_over(
    row: Cells,
    is_key: list[bool],
    is_class: list[bool],
    was_header: bool,
    heads: list[str],
    dataset: Dataset,
) -> list[str]:
    """A header of bare values of d, over columns that list the classes."""
    if not any(is_class) or (any(heads) and not was_header):
        return []
    values = [cell.text for cell, key in zip(row, is_key, strict=True) if not key]
    names = [cell.text for cell, key in zip(row, is_class, strict=True) if key]
    if len(values) < 2 or not all(map(str.isdecimal, values)):
        return []
    rises = all(0 < int(low) < int(high) for low, high in pairwise(values))
    if not rises or language.label_of(names[0], dataset) is not None:
        return []
    return ["" if key else f"d = {cell.text}" for cell, key in zip(row, is_key, strict=True)]
