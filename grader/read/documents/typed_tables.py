"""Tables that were typed with tabs or spaces, or pasted from a program's output."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from grader.read.documents.document import Block, tidy
from grader.read.numbers import is_numeric
from grader.read.table import Passage, table_of


def with_typed_tables(blocks: Sequence[Block]) -> Iterator[Block]:
    """Takes passages with their spacing as typed, and gives them back tidied."""
    for are_rows, group in groupby(blocks, lambda block: len(_cells(block)) > 1):
        run = list(group)
        rows = [_cells(block) for block in run]
        if are_rows and len(rows) > 1 and any(is_numeric(row[-1].text) for row in rows):
            # Nothing is typed in the corner over a column of labels.
            corner = [Passage("")] * (len(rows[1]) - len(rows[0]) == 1)
            yield table_of([corner + rows[0], *rows[1:]])
            continue
        for block in run:
            if not isinstance(block, Passage):
                yield block
            elif text := tidy(block.text):
                yield replace(block, text=text)


def _cells(block: Block) -> list[Passage]:
    if not isinstance(block, Passage) or block.kind not in ("text", "code"):
        return []
    text = block.text.strip(" \t[]")
    parts = [tidy(part) for part in re.split(r"\t\s*| {2,}", text)] if len(text) < 400 else []
    if len(parts) == 1 and (row := re.fullmatch(r"([^\d:]{1,30}:)?([\d.,% ]+)", parts[0])):
        numbers = re.findall(r"[\d.,]+(?: ?%)?", row[2])
        parts = [*filter(None, [row[1]]), *numbers] if len(numbers) > 2 else parts
    return [Passage(part, line=block.line) for part in parts]
