"""A document as the checks see it, whichever format it came in."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Kind = Literal["text", "heading", "caption", "prompt", "code"]

CAPTION = re.compile(
    r"(?P<kind>(?i:tabell|table|tab\.|figure?|fig\.?|bild|diagram|graf)) ?"
    r"(?P<number>\d{1,2}(?:\.\d{1,2})?|[IVX]{1,4}\b)(?= ?[:.–—-]| [A-ZÅÄÖ]|$)"
)
PROMPT = re.compile(r"\W{0,2}TODO\b")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]")
# TeX's default fonts draw an accent and its letter apart.
_ACCENTS = {"¨": "\u0308", "˚": "\u030a", "´": "\u0301"}


class Box(NamedTuple):
    """In points, from the lower left corner of the page. The first page is 1."""

    page: int
    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True)
class Passage:
    """A paragraph or a cell. In a PDF, `words` has the start, the end and the box of each word."""

    text: str
    kind: Kind = "text"
    line: int | None = None
    words: tuple[tuple[int, int, Box], ...] = ()

    @property
    def page(self) -> int | None:
        return self.page_at(0)

    @property
    def names_a_table(self) -> bool:
        """Of a caption. In Markdown, a table's may begin with a colon alone."""
        return self.text.lower().startswith(("tab", ":"))

    def page_at(self, offset: int) -> int | None:
        return next((box.page for _, end, box in self.words if end > offset), None)

    def boxes(self, start: int = 0, end: int | None = None) -> list[list[float]]:
        """Where a stretch of the text stands: a box for each line, as plain values."""
        end = len(self.text) if end is None else end
        found: list[Box] = []
        for first, last, box in self.words:
            if last <= start or first >= end:
                continue
            letter = (box.right - box.left) / max(last - first, 1)
            left = box.left + letter * max(start - first, 0)
            right = box.right - letter * max(last - end, 0)
            if found and _is_before(found[-1], box):
                found[-1] = found[-1]._replace(right=right)
            else:
                found.append(box._replace(left=left, right=right))
        return [[round(value, 1) for value in box] for box in found]


@dataclass(frozen=True)
class Table:
    """All rows are equally long. A cell that spans columns stands in each of them."""

    rows: tuple[tuple[Passage, ...], ...]
    caption: Passage | None = None

    @property
    def cells(self) -> list[Passage]:
        return [cell for row in self.rows for cell in row]


Block = Passage | Table


@dataclass(frozen=True)
class Document:
    """`pages` is None where the format does not fix them. `pictures` counts embedded images."""

    blocks: tuple[Block, ...]
    pages: int | None = None
    pictures: int = 0
    is_landscape: bool = False
    # What its front matter says that it is.
    declared_kind: str = ""
    # It is a copy with our own highlights in it.
    is_highlighted: bool = False

    @cached_property
    def passages(self) -> list[Passage]:
        """The writers' own paragraphs, headings and captions."""
        return [b for b in self.blocks if isinstance(b, Passage) and b.kind != "prompt"]

    @property
    def headings(self) -> list[Passage]:
        return [passage for passage in self.passages if passage.kind == "heading"]

    @property
    def prompts(self) -> list[Passage]:
        return [b for b in self.blocks if isinstance(b, Passage) and b.kind == "prompt"]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    @cached_property
    def text(self) -> str:
        lines = []
        for block in self.blocks:
            if isinstance(block, Table):
                lines += ["\t".join(cell.text for cell in row) for row in block.rows]
            elif block.kind != "prompt":
                lines.append(block.text)
        return "\n".join(lines)


def _is_before(first: Box, second: Box) -> bool:
    is_level = abs(first.bottom - second.bottom) < (second.top - second.bottom) / 2
    return is_level and first.page == second.page and first.left < second.left


def tidy(text: str) -> str:
    """Plain letters and single spaces, in place of ligatures, math italics and invisible signs."""
    text = re.sub("([¨˚´]) ?([A-Za-z])", lambda found: found[2] + _ACCENTS[found[1]], text)
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).split())


def kind_of_text(text: str) -> Kind:
    return "prompt" if PROMPT.match(text) else "caption" if CAPTION.match(text) else "text"


def table_of(rows: Iterable[Iterable[Passage]]) -> Table:
    """Short rows are filled out, and empty rows and columns are dropped."""
    kept = [row for row in map(list, rows) if any(cell.text for cell in row)]
    width = max(map(len, kept), default=0)
    filled = [row + [Passage("")] * (width - len(row)) for row in kept]
    used = [at for at in range(width) if any(row[at].text for row in filled)]
    return Table(tuple(tuple(row[at] for at in used) for row in filled))
