"""About how many pages a Word file fills, from its type, its page and its pictures.

Where something is not known, the choice that takes least room is made. Lengths are in points.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

# In ems: a letter of Times or Calibri, spaces included, and a single-spaced line.
LETTER, LINE = 0.43, 1.15
USUAL_SIZE = 10
A4 = (595, 842)
USUAL_MARGIN = 57
# Word's units to a point: for pages and spacing, and for pictures.
TWIPS, EMUS = 20, 12700
DEEPEST_STYLE = 8
MOST_PAGES = 9999


@dataclass(frozen=True)
class Column:
    """Those of one section. `count` of them stand side by side."""

    width: float
    height: float
    count: int


def pages_filled(document: Element, styles: Element) -> float:
    """Both are without namespaces."""
    body = document.find("body")
    typesetter, filled = Typesetter(styles), 0.0
    for blocks, section in _sections([] if body is None else list(_blocks(body))):
        column = _column(section)
        for block in blocks:
            filled += typesetter.height(block, column.width) / (column.height * column.count)
            if any(one.get("type") == "page" for one in block.iter("br")):
                filled = math.ceil(filled)
    return min(filled, MOST_PAGES)


class Typesetter:
    def __init__(self, styles: Element) -> None:
        self.styles = {style.get("styleId"): style for style in styles.iter("style")}
        usual = (
            s for s in self.styles.values() if s.get("default") and s.get("type") == "paragraph"
        )
        self.defaults = [*usual, *styles.findall("docDefaults/*")][:3]

    def height(self, block: Element, width: float) -> float:
        if block.tag == "tbl":
            return sum(self._row(row, width) for row in block.findall("tr"))
        return self._paragraph(block, width) if block.tag == "p" else 0

    def _row(self, row: Element, width: float) -> float:
        """A cell may take any share of the width, so each is given all of it."""
        heights = (
            sum(self.height(block, width) for block in _blocks(cell)) for cell in row.findall("tc")
        )
        return max(heights, default=0)

    def _paragraph(self, paragraph: Element, width: float) -> float:
        chain = list(self._chain(paragraph))
        runs = [
            *paragraph.findall("r"),
            *paragraph.findall("ins/r"),
            *paragraph.findall("hyperlink/r"),
        ]
        letters = {run: sum(len(text.text or "") for text in run.findall("t")) for run in runs}
        longest = [max(runs, key=letters.__getitem__)] if runs else []
        size = _setting([*longest, *chain], "rPr/sz", "val", 2 * USUAL_SIZE) / 2
        is_multiple = not any(
            spacing.get("lineRule", "auto") != "auto"
            for one in chain
            for spacing in one.findall("pPr/spacing")
        )
        leading = _setting(chain, "pPr/spacing", "line", 240) / 240 if is_multiple else 1 / LINE
        lines = max(math.ceil(sum(letters.values()) * LETTER * size / width), 1)
        gap = max(_setting(chain, "pPr/spacing", side, 0) for side in ("before", "after")) / TWIPS
        return lines * size * LINE * leading + gap + _pictures(paragraph, width)

    def _chain(self, paragraph: Element) -> Iterator[Element]:
        """Where a paragraph's settings may stand, in the order in which they count."""
        yield paragraph
        link = paragraph.find("pPr/pStyle")
        for _ in range(DEEPEST_STYLE):
            style = None if link is None else self.styles.get(link.get("val"))
            if style is None:
                break
            yield style
            link = style.find("basedOn")
        yield from self.defaults


def _blocks(parent: Element) -> Iterator[Element]:
    for child in parent:
        yield from _blocks(child) if child.tag in ("sdt", "sdtContent") else [child]


def _sections(blocks: list[Element]) -> Iterator[tuple[list[Element], Element]]:
    """A section's settings stand at its end."""
    start = 0
    for at, block in enumerate(blocks, 1):
        section = block if block.tag == "sectPr" else block.find("pPr/sectPr")
        if section is not None or at == len(blocks):
            yield blocks[start:at], Element("sectPr") if section is None else section
            start = at


def _column(section: Element) -> Column:
    def points(path: str, name: str, default: float) -> float:
        return _setting([section], path, name, default * TWIPS) / TWIPS

    width = points("pgSz", "w", A4[0]) - sum(
        points("pgMar", s, USUAL_MARGIN) for s in ("left", "right")
    )
    height = points("pgSz", "h", A4[1]) - sum(
        points("pgMar", s, USUAL_MARGIN) for s in ("top", "bottom")
    )
    count = max(int(_setting([section], "cols", "num", 1)), 1)
    width -= (count - 1) * points("cols", "space", 0)
    return Column(max(width / count, USUAL_MARGIN), max(height, USUAL_MARGIN), count)


def _pictures(paragraph: Element, width: float) -> float:
    """Those in the line of text. One that floats may lie beside the text, and takes no room."""
    sizes = [
        [_setting([picture], "extent", side, 0) / EMUS for side in ("cx", "cy")]
        for picture in paragraph.findall("r/drawing/inline")
    ]
    by_area = sum(min(across / width, 1) * down for across, down in sizes)
    return max([by_area, *(down for _, down in sizes)])


def _setting(places: list[Element], path: str, name: str, default: float) -> float:
    values = (found.get(name, "") for place in places for found in place.findall(path))
    return next(
        (float(one) for one in values if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", one)), default
    )
