"""Putting tables together: the parts that a page break left, and each table's caption."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.read.documents.document import Block
from grader.read.numbers import is_numeric
from grader.read.table import Passage, Table

# A footnote, a running head or a figure may stand between the parts of a table.
MOST_BLOCKS_BETWEEN = 4

Cells = tuple[Passage, ...]
# Such as "7" or "Siffra 7:".
_NUMBERED_KEY = re.compile(r"\D{0,10}(\d{1,3})\W?")


def assembled(blocks: Sequence[Block]) -> tuple[Block, ...]:
    return tuple(_captioned(_joined(blocks)))


def _joined(blocks: Sequence[Block]) -> list[Block]:
    done: list[Block] = []
    last = None
    for block in blocks:
        if not isinstance(block, Table):
            done.append(block)
            continue
        first = done[last] if last is not None else None
        between = len(done) - 1 - (last or 0)
        if (
            isinstance(first, Table)
            and between <= MOST_BLOCKS_BETWEEN
            and (rest := _continuation(first, block, is_adjacent=not between))
        ):
            done[last or 0] = Table(first.rows + rest)
        elif block.rows:
            last = len(done)
            done.append(block)
    return done


def _has_numbers(row: Cells) -> bool:
    return any(is_numeric(cell.text) for cell in row[1:])


def _continuation(first: Table, second: Table, is_adjacent: bool) -> tuple[Cells, ...]:
    """The rows of the second table, less a repeated header, if they carry on the first."""
    known = [[cell.text for cell in row] for row in first.rows[:4]]
    rows = tuple(row for row in second.rows if [cell.text for cell in row] not in known)
    if not rows or len(rows[0]) != len(first.rows[0]) or not _has_numbers(rows[0]):
        return ()
    return rows if _goes_on(first, rows[0], is_adjacent) else ()


def _goes_on(table: Table, row: Cells, is_adjacent: bool) -> bool:
    if row[0].text in [earlier[0].text for earlier in table.rows]:
        return False
    before, after = (_NUMBERED_KEY.fullmatch(cells[0].text) for cells in (table.rows[-1], row))
    if before and after:
        return is_adjacent or int(after[1]) == int(before[1]) + 1
    # Under numbered rows, one with a word is their total.
    return _is_next_column(table.rows[-1], row) and bool(is_adjacent or before)


def _is_next_column(before: Cells, after: Cells) -> bool:
    boxes = [
        next((cell.words[0][2] for cell in row if cell.words), None) for row in (before, after)
    ]
    above, below = boxes
    return bool(above and below and (below.page > above.page or below.top > above.top))


def _captioned(blocks: list[Block]) -> list[Block]:
    def caption(at: int, of_table: bool) -> Passage | None:
        block = blocks[at] if 0 <= at < len(blocks) else None
        if not isinstance(block, Passage) or block.kind != "caption":
            return None
        return block if block.names_a_table == of_table else None

    places = [at for at, block in enumerate(blocks) if isinstance(block, Table)]
    # Between two tables, a caption goes with the one that the writer's habit points to.
    above, below = (sum(bool(caption(at + side, True)) for at in places) for side in (-1, 1))
    sides = (-1, 1) if above > below else (1, -1)
    done = list(blocks)
    taken: set[int] = set()
    for side, of_table in ((sides[0], True), (sides[1], True), (1, False)):
        for at in places:
            table, found = done[at], caption(at + side, of_table)
            if isinstance(table, Table) and found and not table.caption and at + side not in taken:
                done[at] = replace(table, caption=found)
                taken.add(at + side)
    return done
