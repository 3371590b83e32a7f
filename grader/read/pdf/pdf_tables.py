"""Finding the tables among a PDF's rows, and lining up their columns."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from grader.read.documents.document import CAPTION
from grader.read.documents.sections import sections_named
from grader.read.numbers import is_numeric
from grader.read.pdf.pdf_rows import Cell, Row, passage_of
from grader.read.pdf.pdf_words import Word
from grader.read.table import Passage, Table, table_of

# In ems, from one row's last line to the next one's first.
ROW_GAP = 4.2
NARROW_GAP = 0.45
MOST_HEADER_ROWS = 4

Span = tuple[float, float]


def tables_among(rows: Sequence[Row]) -> Iterator[Row | Table]:
    """The rows again, with a table in place of those that make one up."""
    done = at = 0
    while at < len(rows):
        if not rows[at].is_data:
            at += 1
            continue
        end = at + 1
        while end < len(rows) and _goes_on(rows, end):
            end += 1
        body = rows[at:end]
        columns = _columns(body)
        start = at
        while start > max(done, at - MOST_HEADER_ROWS) and _is_header(rows, start - 1, columns):
            start -= 1
        headers = [_header_cells(row, columns, row is rows[at - 1]) for row in rows[start:at]]
        if done < start == at and (left := _left_behind(rows[at - 1], body[0], columns)):
            start, headers = at - 1, [left]
        if len(body) > 1 or _stands_apart(body[0]):
            yield from rows[done:start]
            yield table_of([*headers, *(_body_cells(row, columns) for row in body)])
            done = end
        at = end
    yield from rows[done:]


def _goes_on(rows: Sequence[Row], at: int) -> bool:
    row, last = rows[at], rows[at - 1]
    if not row.is_under(last, ROW_GAP) or CAPTION.match(row.text):
        return False
    # Under a row of classes or of d there may be a row of units, with the numbers after it.
    return row.is_data or (
        len(row.cells) == len(last.cells) > 1
        and any(is_numeric(cell.text) for cell in row.cells)
        and _stands_apart(row)
    )


def _stands_apart(row: Row) -> bool:
    """The spaces of a justified line can be wide too, but they are all alike."""
    gaps = row.gaps
    if all(is_numeric(cell.text) for cell in row.cells[1:]) and not row.text.endswith((".", ",")):
        return len(row.cells) > 2 or gaps[0] > row.size
    return max(gaps) > 2 * row.size and max(gaps) - min(gaps) > 1


def _columns(body: Sequence[Row]) -> list[Span]:
    fullest = max(len(row.cells) for row in body)
    full = [row.cells for row in body if len(row.cells) == fullest]
    spans = [
        (min(cell.left for cell in cells), max(cell.right for cell in cells))
        for cells in zip(*full, strict=True)
    ]
    # With empty cells, no row need have all the columns.
    for row in body:
        for cell in row.cells if len(row.cells) < fullest else ():
            if all(_overlap(cell, span) < -cell.size / 2 for span in spans):
                spans = sorted([*spans, (cell.left, cell.right)])
    return spans


def _is_header(rows: Sequence[Row], at: int, columns: list[Span]) -> bool:
    row, under = rows[at], rows[at + 1]
    if not under.is_under(row, ROW_GAP) or CAPTION.match(row.text) or row.text.endswith("."):
        return False
    if len(row.cells) > 1:
        gaps = row.gaps
        is_aligned = len({_nearest(cell, columns) for cell in row.cells}) == len(row.cells)
        is_justified = len(gaps) > 2 and max(gaps) - min(gaps) < 0.3 and not is_aligned
        is_heading = len(gaps) == 1 and is_numeric(row.cells[0].text) and row.left < columns[0][1]
        return not is_justified and not is_heading
    is_within = (
        columns[0][0] - 3 * row.size < row.left and row.right < columns[-1][1] + 4 * row.size
    )
    if is_within and under.is_data and 1 < len(_parted(row)) <= len(columns):
        return True
    # A title over the columns of numbers. The last line of a centred caption can stand there too.
    ends_a_caption = at and len(rows[at - 1].cells) == 1 and row.is_under(rows[at - 1], 1.4)
    is_inside = row.left > columns[0][1] and len(row.words) < 7
    return is_inside and not ends_a_caption and not sections_named(row.text)


def _left_behind(row: Row, first: Row, columns: list[Span]) -> list[Passage]:
    """A header that stayed at the foot of the last page or column."""
    if row.page == first.page and row.top > first.top:
        return []
    parts = row.cells if len(row.cells) == len(columns) else _parts(row)
    is_header = len(columns) - len(parts) in (0, 1) and len(parts) > 1 and row.text[-1] != "."
    corner = [Passage("")] * (len(columns) - len(parts))
    return corner + [passage_of(part.words) for part in parts] if is_header else []


def _parts(row: Row) -> list[Cell]:
    return [part for cell in row.cells for part in _parted(cell)]


def _parted(cell: Cell) -> list[Cell]:
    """Narrow columns leave little more than a space between their headers."""
    parts = [[cell.words[0]]]
    for last, word in pairwise(cell.words):
        if word.box.left - last.box.right > NARROW_GAP * word.size and cell.top == cell.bottom:
            parts.append([])
        parts[-1].append(word)
    return [Cell(tuple(part)) for part in parts]


def _overlap(cell: Cell, span: Span) -> float:
    """Negative where they are apart."""
    return min(cell.right, span[1]) - max(cell.left, span[0])


def _nearest(cell: Cell, columns: list[Span]) -> int:
    return max(range(len(columns)), key=lambda at: _overlap(cell, columns[at]))


def _body_cells(row: Row, columns: list[Span]) -> list[Passage]:
    if len(row.cells) == len(columns):
        return [passage_of(cell.words) for cell in row.cells]
    return _gathered(row.cells, columns)


def _gathered(cells: Sequence[Cell], columns: list[Span]) -> list[Passage]:
    words: list[list[Word]] = [[] for _ in columns]
    for cell in cells:
        words[_nearest(cell, columns)] += cell.words
    return [passage_of(part) for part in words]


def _header_cells(row: Row, columns: list[Span], is_lowest: bool) -> list[Passage]:
    if len(row.cells) == len(columns):
        return _body_cells(row, columns)
    parts = _parts(row)
    if len(parts) == len(columns):
        return [passage_of(part.words) for part in parts]
    if is_lowest and len(parts) > 1:
        return _gathered(parts, columns)
    over = [cell for cell in row.cells if _nearest(cell, columns) > 0]
    beside = [passage_of(w for cell in row.cells if cell not in over for w in cell.words)]
    for first in (1, 2):
        each, rest = divmod(len(columns) - first, len(over) or 1)
        groups = [(_nearest(cell, columns) - first) // max(each, 1) for cell in over]
        if over and not rest and groups == list(range(len(over))):
            spanning = [passage_of(cell.words) for cell in over for _ in range(each)]
            return beside + [Passage("")] * (first - 1) + spanning
    return _gathered(row.cells, columns)
