"""The measures of a page, in points, and what can be told about a document from them alone."""

import re
from dataclasses import dataclass
from functools import cache

from PIL import ImageFont

from grader.write.markdown.tree import MarkdownDocument, Node, walk
from grader.write.render.html_to_pdf import font_file

MILLIMETRE = 72 / 25.4
MARGIN_SIDE = 18 * MILLIMETRE
MARGIN_TOP = 20 * MILLIMETRE
GAP = 6 * MILLIMETRE
TEXT_WIDTH = 210 * MILLIMETRE - 2 * MARGIN_SIDE
TEXT_HEIGHT = 297 * MILLIMETRE - 2 * MARGIN_TOP
FONT_SIZE = 10
LINE = 12
SMALL_FONT_SIZE = 9
CELL_PADDING = 6
_UNSEEN = str.maketrans(" ", "\u00a0", "{}^_")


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

    def column_widths(self, table: Node) -> list[float]:
        width = TEXT_WIDTH if self.is_wide(table) else self.column_width
        least, most = narrowest(table), widest(table)
        if sum(most) <= width or sum(most) == sum(least):
            return [length * width / sum(most) for length in most]
        share = max(width - sum(least), 0) / (sum(most) - sum(least))
        return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


def page_of(document: MarkdownDocument) -> Page:
    return Page(2 if document.front.kind == "report" else 1)


def columns_of(table: Node) -> list[tuple[Node, ...]]:
    return list(zip(*(row.children for row in table.of_kind("row")), strict=True))


def narrowest(table: Node) -> list[float]:
    """About how wide each column is when every cell is broken between all its words."""
    return [
        CELL_PADDING
        + max(width_of(word) for cell in cells for word in approximate_text(cell).split(" "))
        for cells in columns_of(table)
    ]


def widest(table: Node) -> list[float]:
    """About how wide each column is when no cell below its heading is broken."""
    return [
        max([least, *(CELL_PADDING + width_of(approximate_text(cell)) for cell in cells[1:])])
        for least, cells in zip(narrowest(table), columns_of(table), strict=True)
    ]


def width_of(text: str, size: float = SMALL_FONT_SIZE) -> float:
    return size * sum(map(_letter_width, text))


def approximate_text(node: Node) -> str:
    """With a letter for each command in a formula."""
    return "".join(
        re.sub(r"\\[a-zA-Z]+", "x", word.text).translate(_UNSEEN)
        if word.kind == "math"
        else word.number or (word.text if word.kind in ("text", "code", "broken") else "")
        for word in walk(node.children)
    )


@cache
def _letter_width(letter: str) -> float:
    """In em. A letter that the font lacks may be as wide as a Chinese one."""
    return _font().getlength(letter) / 1000 if letter < "\u2e80" else 1


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(
        font_file("STIXGeneral.ttf"), 1000, layout_engine=ImageFont.Layout.BASIC
    )
