"""The measures of a page, in points, and what can be told about a document from them alone."""

from dataclasses import dataclass
from math import ceil

from grader.documents.tree import Document, Node, walk

MILLIMETRE = 72 / 25.4
MARGIN_SIDE = 18 * MILLIMETRE
MARGIN_TOP = 20 * MILLIMETRE
GAP = 6 * MILLIMETRE
TEXT_WIDTH = 210 * MILLIMETRE - 2 * MARGIN_SIDE
TEXT_HEIGHT = 297 * MILLIMETRE - 2 * MARGIN_TOP
FONT_SIZE = 10
LINE = 12
# Of an average letter in running text, and of a digit in a table.
LETTER_WIDTH = 4.2
DIGIT_WIDTH = 4.5
CELL_PADDING = 6
TITLE_LINES = 7
# Figures leave gaps where columns break, so the room in prompts aims short of a full page.
FILLED = 0.92
MOST_ROOM = 14


@dataclass(frozen=True)
class Page:
    columns: int

    @property
    def column_width(self) -> float:
        return (TEXT_WIDTH - GAP * (self.columns - 1)) / self.columns

    def size_of(self, image: Node) -> tuple[float, float]:
        """Its natural size or the one asked for, within the column."""
        assert image.picture
        shape = image.picture.height / image.picture.width
        wanted = image.width * self.column_width if image.width else image.picture.width
        width = min(wanted, self.column_width, 0.8 * TEXT_HEIGHT / shape)
        return width, width * shape

    def is_wide(self, table: Node) -> bool:
        """Whether a table needs the whole width of the page."""
        return self.columns > 1 and sum(narrowest(table)) > self.column_width

    def lines_of(self, node: Node) -> float:
        """About how many lines a block takes."""
        if node.kind == "figure":
            heights = [self.size_of(image)[1] for image in node.of_kind("image")]
            return max(heights, default=LINE) / LINE + 1 + self._lines_within(node, "caption")
        if node.kind == "table":
            return 0.97 * len(node.of_kind("row")) + 2.5 + self._lines_within(node, "caption")
        if node.kind in ("heading", "equation", "listing"):
            return 2.3 + node.text.count("\\\\") + node.text.count("\n")
        if node.kind in ("paragraph", "caption"):
            letters = sum(len(w.text) / (2 if w.kind == "math" else 1) for w in walk(node.children))
            return ceil(letters * LETTER_WIDTH / self.column_width) + 0.25
        return sum(map(self.lines_of, node.children)) + (0.7 if node.kind == "prompt" else 0)

    def _lines_within(self, node: Node, kind: str) -> float:
        return sum(self.lines_of(child) for child in node.children if child.kind == kind)

    def room_per_prompt(self, document: Document, pages: int) -> float:
        """Empty lines under each prompt, which show how much there is room to write."""
        prompts = document.every("prompt")
        capacity = self.columns * (pages * TEXT_HEIGHT / LINE - TITLE_LINES)
        spare = FILLED * capacity - sum(map(self.lines_of, document.blocks))
        return min(max(spare, 0) / len(prompts), MOST_ROOM) if prompts else 0


def page_of(document: Document) -> Page:
    return Page(2 if document.front.kind == "report" else 1)


def columns_of(table: Node) -> list[tuple[Node, ...]]:
    return list(zip(*(row.children for row in table.of_kind("row")), strict=True))


def narrowest(table: Node) -> list[float]:
    """About how wide each column is when every cell is broken between all its words."""
    return [
        CELL_PADDING + DIGIT_WIDTH * max(map(_longest_word, cells)) for cells in columns_of(table)
    ]


def widest(table: Node) -> list[float]:
    """About how wide each column is when no cell below its heading is broken."""
    return [
        max(least, CELL_PADDING + DIGIT_WIDTH * max((len(c.plain) for c in cells[1:]), default=0))
        for least, cells in zip(narrowest(table), columns_of(table), strict=True)
    ]


def shared_out(table: Node, width: float) -> list[float]:
    """The columns' widths in a table that fills `width`."""
    least, most = narrowest(table), widest(table)
    if sum(most) <= width or sum(most) == sum(least):
        return [length * width / sum(most) for length in most]
    share = max(width - sum(least), 0) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


def _longest_word(cell: Node) -> int:
    text = "".join(w.text[:6] if w.kind == "math" else w.plain for w in cell.children)
    return max(map(len, text.split(" ")))
