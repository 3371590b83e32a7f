"""A PDF as a document."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

import pypdfium2.raw as pdfium

from grader.errors import Unreadable
from grader.read.documents.document import Block, Document, kind_of_text
from grader.read.documents.sections import NUMBERING, is_section_name, sections_named
from grader.read.pdf.pdf_rows import Row, passage_of, rows_of
from grader.read.pdf.pdf_tables import tables_among
from grader.read.pdf.pdf_words import has_our_comments, open_pdf, words_on
from grader.read.table import Kind, Table

MOST_PAGES = 200
# A scan may carry a stamp or a page number as text.
FEWEST_WORDS = 8
# Page numbers stand within this share of the page's height from its edge.
MARGIN = 0.16
_PAGE_NUMBER = re.compile(
    r"(?:sida?n? |page )?[-– ]*\d{1,3}[-– ]*(?:(?:av|of|/|\() ?\d+\)?)?", re.I
)
_ITEM = re.compile(r"[•◦▪●○■*\uf0b7]|[–-] |\[\d+\] [A-ZÅÄÖ]")


@dataclass(frozen=True)
class Style:
    """That of the running text. `leading` is the distance between its lines, in ems."""

    size: float
    leading: float
    is_bold: bool


def read(path: Path) -> Document:
    pdf = open_pdf(path)
    if len(pdf) > MOST_PAGES:
        raise Unreadable("too-many-pages", str(MOST_PAGES))
    rows: list[Row] = []
    pictures = last_used = 0
    for number, page in enumerate(pdf, 1):
        own = _without_page_number(rows_of(words_on(page, number)), page.get_height())
        images = sum(1 for _ in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
        rows += own
        pictures += images
        # A word processor often adds an empty page at the end.
        last_used = number if own or images else last_used
    words = [word.text for row in rows for word in row.words]
    if sum(bool(re.search(r"[^\W_]", word)) for word in words) < max(FEWEST_WORDS, len(words) / 3):
        raise Unreadable("scanned")
    width, height = pdf[0].get_size()
    blocks = _blocks(list(tables_among(_without_running_heads(rows))), _style(rows))
    return Document(
        tuple(blocks),
        last_used,
        pictures,
        is_landscape=width > height,
        is_highlighted=has_our_comments(pdf[0]),
    )


def _without_page_number(rows: list[Row], height: float) -> list[Row]:
    def is_page_number(row: Row) -> bool:
        is_outermost = not all(
            any(side * (other.top - row.top) > 1 for other in rows) for side in (1, -1)
        )
        return is_outermost and not MARGIN < row.top / height < 1 - MARGIN

    return [
        row
        for row in rows
        if not (len(row.cells) == 1 and _PAGE_NUMBER.fullmatch(row.text) and is_page_number(row))
    ]


def _without_running_heads(rows: list[Row]) -> list[Row]:
    """The same words at the top or the foot of several pages are kept once."""
    seen: set[tuple[str, int]] = set()
    kept = []
    for _, group in groupby(rows, lambda row: row.page):
        page = list(group)
        heights = [row.top for row in page]
        edges = (min(heights), max(heights))
        for row in page:
            key = (re.sub(r"\d+", "", row.text), round(row.top))
            if row.top in edges and any(map(str.isalpha, key[0])):
                if key in seen:
                    continue
                seen.add(key)
            kept.append(row)
    return kept


def _style(rows: Sequence[Row]) -> Style:
    prose = [row for row in rows if len(row.words) > 4 and not row.is_data] or rows
    faces = Counter((word.size, word.is_bold) for row in prose for word in row.words)
    size, is_bold = faces.most_common(1)[0][0]
    drops = Counter(
        round((above.top - row.top) / size, 1)
        for above, row in pairwise(prose)
        if row.is_under(above, 3) and not above.text.endswith(".")
    )
    return Style(size, drops.most_common(1)[0][0] if drops else 1.2, is_bold)


def _blocks(parts: Sequence[Row | Table], style: Style) -> Iterator[Block]:
    lines: list[Row] = []
    kind: Kind = "text"
    for part in (*parts, None):
        if isinstance(part, Row):
            own = "heading" if _is_heading(part, lines, style) else kind_of_text(part.text)
            if lines and _continues(part, own, lines, kind, style):
                lines.append(part)
                continue
        if lines:
            yield passage_of((word for line in lines for word in line.words), kind)
        lines = []
        if isinstance(part, Row):
            lines, kind = [part], own
        elif part:
            yield part


def _is_heading(row: Row, before: list[Row], style: Style) -> bool:
    text = row.text
    if len(row.words) > 10 or kind_of_text(text) != "text" or not re.search(r"[^\W\d]{3}", text):
        return False
    is_bold = all(word.is_bold for word in row.words) and not style.is_bold
    if row.size > 1.08 * style.size or (is_bold and row.size > 0.9 * style.size):
        return not text.endswith(".") or is_section_name(text)
    is_mid_sentence = before and _is_close(row, before[-1], style) and text[0].islower()
    is_numbered = NUMBERING.match(text) and len(row.words) < 6 and not text.endswith(".")
    is_named = (is_section_name(text) and not text.endswith(".")) or (
        is_numbered and sections_named(text)
    )
    return bool(is_named) and not is_mid_sentence


def _is_close(row: Row, above: Row, style: Style) -> bool:
    return row.is_under(above, 1.22 * max(style.leading, 1.15))


def _continues(row: Row, own: Kind, lines: list[Row], kind: Kind, style: Style) -> bool:
    """Whether a row of the kind `own` belongs to the block of `kind` that `lines` begin."""
    last = lines[-1]
    if kind == "heading" or _begins_a_block(row, own, last):
        return False
    is_open = not last.text.endswith((".", "!", "?", ":"))
    is_mid_sentence = kind == "text" and is_open and len(last.words) > 3
    is_close = _is_close(row, last, style)
    is_full = last.right > max(line.right for line in (*lines[-3:], row)) - 6 * row.size
    if own == "caption":
        # A sentence may happen to begin a line with "Table 1."
        return is_close and is_full and is_mid_sentence
    if is_close:
        return is_open or is_full or kind != "text"
    if not _is_in_next_column(row, last):
        return False
    if kind == "prompt":
        return is_open or row.words[0].font == last.words[-1].font
    return is_mid_sentence


def _begins_a_block(row: Row, own: Kind, above: Row) -> bool:
    has_other_size = abs(row.size - above.size) > 0.07 * above.size and len(row.words) > 1
    return own in ("heading", "prompt") or bool(_ITEM.match(row.text)) or has_other_size


def _is_in_next_column(row: Row, last: Row) -> bool:
    return row.page > last.page or (row.top > last.top and row.left > last.right)
