"""The pictures of a PDF, drawn as a reader sees them, with the text that goes with each.

Drawing them makes one thing of images, masks, crops and shapes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grader.read.documents.document import CAPTION, Document
from grader.read.pdf.pdf_rows import CELL_GAP
from grader.read.pdf.pdf_words import open_pdf
from grader.read.pictures.captioning import LONGEST_LABEL, by_habit, is_of_figure
from grader.read.pictures.graphic import (
    ENLARGEMENT,
    LONGEST_SIDE,
    MOST_GRAPHICS,
    TINY_SIDE,
    Graphic,
    PixelBudget,
)
from grader.read.pictures.image_files import MOST_MEGAPIXELS
from grader.read.pictures.pdf_regions import Region, regions_on
from grader.read.table import Box, Passage

# Pixels to a point.
FOR_SHAPES = 4
# In points: the white that is drawn round shapes, how far from a picture its lettering may stand,
# and the widest gap between pictures in a row.
MARGIN = 3
LETTERING_REACH = 26
WIDEST_GAP = 45


class _Phrase(NamedTuple):
    """Words on one line with ordinary spaces between them, and the passage that they are of."""

    own: Passage
    box: Box
    whole: Passage

    @property
    def is_label(self) -> bool:
        is_short = len(self.own.text) <= LONGEST_LABEL and self.whole.kind != "caption"
        # The last line of a paragraph is short too.
        return is_short and not (self.own.text.endswith(".") and self.own != self.whole)


def read(path: Path, document: Document) -> list[Graphic]:
    pdf, budget, graphics = open_pdf(path), PixelBudget(), list[Graphic]()
    for number, page in enumerate(pdf, 1):
        page.set_rotation(0)
        for region in regions_on(page, number)[: MOST_GRAPHICS + 1 - len(graphics)]:
            is_huge = sum(w * h for w, h, _ in region.images) > MOST_MEGAPIXELS * 10**6
            is_read = not (is_huge or budget.is_spent)
            graphics.append(
                budget.spend(_rendered(page, region) if is_read else Graphic(box=region.box))
            )
        if len(graphics) > MOST_GRAPHICS:
            break
    return _with_words(graphics, document) if graphics else []


def _rendered(page: Any, region: Region) -> Graphic:
    left, bottom, right, top = page.get_bbox()
    box, margin = region.box, MARGIN * region.has_shapes
    edges = (box.left - left, box.bottom - bottom, right - box.right, top - box.top)
    crop = [max(edge - margin, 0) for edge in edges]
    box = Box(box.page, left + crop[0], bottom + crop[1], right - crop[2], top - crop[3])
    wanted = [
        density * (ENLARGEMENT if min(width, height) <= TINY_SIDE else 1)
        for width, height, density in region.images
    ]
    most = LONGEST_SIDE / max(box.right - box.left, box.top - box.bottom)
    scale = min(max(1, FOR_SHAPES * region.has_shapes, *wanted), most)
    bitmap = page.render(scale=scale, crop=crop, draw_annots=False, rev_byteorder=True)
    grain = max(1, scale / max(min(wanted, default=scale), 1e-3))
    return Graphic(np.array(bitmap.to_numpy()[..., :3]), grain, box=box)


def _with_words(graphics: Sequence[Graphic], document: Document) -> list[Graphic]:
    boxes = [graphic.box for graphic in graphics if graphic.box]
    phrases = _phrases_on({box.page for box in boxes}, document)
    prose = [one for one in phrases if not one.is_label]
    nearest = [
        (_adjoining(box, boxes, prose, 1), _adjoining(box, boxes, prose, -1)) for box in boxes
    ]
    captions = by_habit([(_caption(above), _caption(below)) for above, below in nearest])
    return [
        replace(
            graphic,
            caption=caption or _shared_caption(box, boxes, captions),
            lead=_lead(box, phrases),
            lettering=tuple(one.own for one in phrases if one.is_label and _is_near(one.box, box)),
        )
        for graphic, box, caption in zip(graphics, boxes, captions, strict=True)
    ]


def _phrases_on(pages: set[int], document: Document) -> list[_Phrase]:
    parts = (part for passage in document.passages for part in _parted(passage))
    passages = [one for part in parts for one in _ended(part)]
    passages += [cell for table in document.tables for cell in table.cells]
    return [one for passage in passages for one in _phrases(passage) if one.box.page in pages]


def _parted(passage: Passage) -> list[Passage]:
    """Captions side by side were read as one, and so was a caption close under a plot's labels."""
    starts = [
        at
        for at, ((_, _, last), (start, _, box)) in enumerate(pairwise(passage.words), 1)
        if CAPTION.match(passage.text, start)
        and (_is_apart(last, box) if passage.kind == "caption" else _is_after_labels(passage, at))
    ]
    parts = [_stretch(passage, *span) for span in pairwise([0, *starts, len(passage.words)])]
    return [parts[0], *(replace(p, kind="caption") for p in parts[1:])] if starts else [passage]


def _ended(passage: Passage) -> list[Passage]:
    """A caption, and apart from it any paragraph that followed closely on its last, short line."""
    lines = list(_phrases(passage)) if passage.kind == "caption" else []
    count = 0
    for line, following in pairwise(lines):
        count += len(line.own.words)
        room = max(one.box.right for one in lines) - line.box.right
        first_word = following.own.words[0][2]
        is_short = room > first_word.right - first_word.left + line.box.top - line.box.bottom
        if is_short and line.own.text.endswith(".") and count > 2:
            rest = _stretch(passage, count, len(passage.words))
            return [_stretch(passage, 0, count), replace(rest, kind="text")]
    return [passage]


def _is_after_labels(passage: Passage, at: int) -> bool:
    before = list(_phrases(_stretch(passage, 0, at)))
    is_new_line = _is_apart(passage.words[at - 1][2], passage.words[at][2])
    return is_new_line and all(len(one.own.words) < 5 for one in before)


def _stretch(passage: Passage, first: int, end: int) -> Passage:
    words = passage.words[first:end]
    if not words:
        return passage
    offset = words[0][0]
    moved = tuple((start - offset, stop - offset, box) for start, stop, box in words)
    return replace(passage, text=passage.text[offset : words[-1][1]], words=moved)


def _is_apart(last: Box, box: Box) -> bool:
    height = box.top - box.bottom
    is_level = last.page == box.page and abs(last.bottom - box.bottom) < height / 2
    return not is_level or not -height < box.left - last.right < 1.5 * CELL_GAP * height


def _phrases(passage: Passage) -> Iterator[_Phrase]:
    boxes = [box for _, _, box in passage.words]
    cuts = [at for at, pair in enumerate(pairwise(boxes), 1) if _is_apart(*pair)]
    for first, end in pairwise([0, *cuts, len(boxes)]) if boxes else ():
        box = boxes[first]._replace(right=boxes[end - 1].right)
        yield _Phrase(_stretch(passage, first, end), box, passage)


def _adjoining(
    box: Box, boxes: Sequence[Box], phrases: Sequence[_Phrase], upward: int
) -> _Phrase | None:
    """The nearest, unless its row has a much nearer caption that is too short to reach it."""
    own, height = _next_to(box, phrases, upward), box.top - box.bottom
    for other in _row_of(box, boxes) if own else ():
        theirs = _next_to(other, phrases, upward)
        if own and theirs and _caption(theirs) and upward * (own.box.top - theirs.box.top) > height:
            return theirs
    return own


def _row_of(box: Box, boxes: Sequence[Box]) -> Iterator[Box]:
    """The pictures that stand side by side with it, nearest first."""
    level = (
        b
        for b in boxes
        if b.page == box.page and abs(b.bottom - box.bottom) < (box.top - box.bottom) / 4
    )
    left, right = box.left, box.right
    for other in sorted(level, key=lambda one: abs(one.left - box.left)):
        if max(other.left - right, left - other.right) < WIDEST_GAP:
            left, right = min(left, other.left), max(right, other.right)
            yield other


def _next_to(box: Box, phrases: Sequence[_Phrase], upward: int) -> _Phrase | None:
    """The nearest that is above the box (1) or below it (-1)."""

    def distance(one: _Phrase) -> float:
        middle = (one.box.top + one.box.bottom) / 2
        return middle - box.top if upward > 0 else box.bottom - middle

    def overlap(one: _Phrase) -> float:
        return min(one.box.right, box.right) - max(one.box.left, box.left)

    # A caption may lie on the white margin of a screenshot.
    inside = (box.top - box.bottom) / 8
    beside = [
        one
        for one in phrases
        if one.box.page == box.page and overlap(one) > 0
        if distance(one) > (-inside if one.whole.kind == "caption" else LETTERING_REACH / 8)
    ]
    return min(beside, key=lambda one: (round(distance(one) / 4), -overlap(one)), default=None)


def _caption(phrase: _Phrase | None) -> Passage | None:
    return phrase.whole if phrase and is_of_figure(phrase.whole) else None


def _shared_caption(
    box: Box, boxes: Sequence[Box], captions: Sequence[Passage | None]
) -> Passage | None:
    """A short caption under a row of pictures does not reach under them all."""
    by_box = dict(zip(boxes, captions, strict=True))
    return next(filter(None, map(by_box.get, _row_of(box, boxes))), None)


def _lead(box: Box, phrases: Sequence[_Phrase]) -> str:
    above = _next_to(box, [one for one in phrases if re.search(r"[^\W\d]", one.own.text)], 1)
    is_close = above and above.box.bottom - box.top < LETTERING_REACH
    return above.whole.text if above and is_close and above.whole.kind == "text" else ""


def _is_near(word: Box, box: Box) -> bool:
    across = max(word.left - box.right, box.left - word.right)
    down = max(word.bottom - box.top, box.bottom - word.top)
    return word.page == box.page and across < 0 and down < LETTERING_REACH
