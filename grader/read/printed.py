"""Text from a command window: displayed variables, tables of numbers, and lines of words."""

import re
from dataclasses import dataclass, field, replace

from grader.read.arrays import Contents, NamedArray
from grader.read.grids import arrays_in
from grader.read.numbers import parse_number
from grader.read.table import Passage, table_of_values

_NAME = re.compile(r"\s*([^\W\d][\w.(){},:]{0,80})\s*=\s*(.*)")
_COLUMNS = re.compile(r"\s*Columns? (\d+)(?: (?:through|and) \d+)?:?\s*")
_SCALE = re.compile(r"\s*(?:(1\.0+e[-+]\d\d) \*|Common scale factor is (\d[\d.e+-]*))\s*")
_DECORATION = re.compile(
    r"[\s_=+|*-]*|\s*\d+[×x]\d+ \w+(?: \w+){0,2}\s*|\s*(?:single|logical|u?int\d+)\s*|>>.*|dtype.*"
)
_MARKUP = re.compile(r"</?(?:strong|a)\b[^<>]{0,300}>|\x1b\[[\d;]*m")
_ARRAY = re.compile(r"\[[\s\d.,+\[\]e-]*\d[\s.]*\]+")


@dataclass
class _Block:
    """Rows of numbers that follow one another."""

    name: str
    line: int
    above: str
    above_line: int = 0
    scale: float = 1
    rows: list[list[str]] = field(default_factory=list)
    # MATLAB shows a wide matrix in slices. This is the row that the next line adds to.
    continuing: int | None = None

    def add(self, cells: list[str]) -> None:
        if self.continuing is not None and self.continuing < len(self.rows):
            self.rows[self.continuing] += cells
            self.continuing += 1
        else:
            self.rows.append(cells)


def read_printed(text: str) -> Contents:
    blocks = [_Block("", 1, "")]
    for number, line in _lines(text):
        _take(number, line, blocks)
    contents = Contents()
    for block in blocks:
        if block.above:
            contents.lines.append(Passage(block.above.strip(), line=block.above_line))
        if block.name and list(map(len, block.rows)) == [1]:
            # Shown again and again in a loop, it is a column like any other printed line.
            contents.lines.append(Passage(f"{block.name} = {block.rows[0][0]}", line=block.line))
        elif block.rows:
            contents.variables.extend(_arrays(block, len(contents.lines)))
    return contents


def _take(number: int, line: str, blocks: list[_Block]) -> None:
    block = blocks[-1]
    named = _NAME.fullmatch(line)
    if found := _COLUMNS.fullmatch(line):
        block.continuing = 0 if found[1] != "1" else None
    elif found := _SCALE.fullmatch(line):
        block.scale = float(found[1] or found[2])
    elif _DECORATION.fullmatch(line):
        return
    elif named and not named[2]:
        blocks.append(_Block(named[1], number, ""))
    elif named and (cells := _cells(named[2])) and parse_number(cells[0]):
        blocks += [_Block(named[1], number, "", rows=[cells]), _Block("", number + 1, "")]
    elif cells := _cells(line):
        if block.rows and block.continuing is None and not _continues(block, cells):
            blocks.append(block := _Block("", number, ""))
        block.line = block.line if block.rows else number
        block.add(cells)
    else:
        name = "" if block.rows or block.above else block.name
        blocks.append(_Block(name, number, line, above_line=number))


def _lines(text: str) -> list[tuple[int, str]]:
    """Numbered lines, with each of numpy's and Python's bracketed rows on a line of its own."""
    text = re.sub(r"(?:np\.)?(?:float|int)\d+\(([^()]*)\)", r"\1", _MARKUP.sub("", text))
    lines: list[tuple[int, str]] = []
    open_row = False
    for number, line in enumerate(text.splitlines(), 1):
        if open_row and not re.search(r"[a-df-z]", line.split("]")[0]):
            lines[-1] = (lines[-1][0], f"{lines[-1][1]} {line}")
        else:
            lines.append((number, line))
        open_row = "]" not in line and (open_row or bool(re.search(r"\[\s*[\d-]", line)))
    result = []
    for number, line in lines:
        start = line.find("[")
        if start < 0 or not (found := _ARRAY.match(line, start)):
            result.append((number, line))
            continue
        before = line[:start].removesuffix("array(")
        rows = [row.replace(",", " ") for row in re.findall(r"[^\[\]]+", found[0])]
        result += [(number, part) for part in (before, *rows)]
    return result


def _cells(line: str) -> list[str] | None:
    """A row of a table: numbers, perhaps after a label. A sentence gives None."""
    cells = re.sub(r"(?<=\d) %", "%", line).replace("|", " ").split()
    count = 0
    while count < len(cells) and parse_number(cells[-count - 1].strip("\"'{}[]")):
        count += 1
    numbers = [cell.strip("\"'{}[]") for cell in cells[len(cells) - count :]]
    label = " ".join(cells[: len(cells) - count])
    if not label:
        return numbers or None
    in_columns = re.search(rf"{re.escape(label.split()[-1])}(?:\s{{2,}}|\s*[\t|])", line)
    is_row = count > 2 or (count and in_columns and not label.endswith((":", "=")))
    return [label.strip("\"'{}"), *numbers] if is_row and len(label) < 40 else None


def _continues(block: _Block, cells: list[str]) -> bool:
    """The total's row has a word in place of the class, and a header of classes has none."""
    rows = block.rows
    # disp() sets nothing between two matrices.
    is_full_square = len(rows) == len(rows[0]) == len(cells) > 3 and _has_a_heavy_diagonal(rows)
    if is_full_square and _has_a_heavy_diagonal([cells]):
        return False
    return abs(len(cells) - len(rows[-1])) <= (0 if len(cells) == 1 else 1)


def _has_a_heavy_diagonal(rows: list[list[str]]) -> bool:
    counts = [[int(cell) if cell.isdecimal() else 0 for cell in row] for row in rows]
    return 2 * sum(sum(row[at : at + 1]) for at, row in enumerate(counts)) > sum(map(sum, counts))


def _arrays(block: _Block, lines_before: int) -> list[NamedArray]:
    width = max(map(len, block.rows))
    rows = [[""] * (width - len(row)) + row for row in block.rows]
    title = block.above.strip(" |")
    splits = (re.split(separator, title) for separator in (r"\s*[\t|]\s*|\s{2,}", r"\s+"))
    header = next((cells for cells in splits if max(width - 1, 2) <= len(cells) <= width), None)
    first_line = block.line
    if header and len(rows) > 1:
        rows.insert(0, [""] * (width - len(header)) + header)
        title, first_line = "", first_line - 1
    # A line with a result of its own says nothing about the numbers under it.
    title = "" if re.search(r"\d(?:[.,]\d| ?%)", title) else title
    return [
        replace(
            array,
            values=array.values * block.scale,
            steps=None if array.steps is None else array.steps * block.scale,
            lines_before=lines_before,
        )
        for array in arrays_in(table_of_values(rows, first_line), block.name, title)
    ]
