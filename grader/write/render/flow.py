"""Filling the columns: figures give way to text that fits, and prompts get the room left over.

WeasyPrint has no floats, and a second layout would double the time. So the heights here are
estimates. A wrong one costs only white space: pages are counted in the real layout.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

from grader.write.markdown.tree import MarkdownDocument, Node
from grader.write.render import math_html
from grader.write.render.page import (
    CELL_PADDING,
    FONT_SIZE,
    LINE,
    SMALL_FONT_SIZE,
    TEXT_HEIGHT,
    TEXT_WIDTH,
    Page,
    approximate_text,
    widest,
    width_of,
)

# All in points, after templates/documents/document.css.
TITLE_HEIGHT = 58
SMALL_LINE = 10.5
# The size of the type in captions, tables and prompts, as a share of the text's.
SMALL = SMALL_FONT_SIZE / FONT_SIZE
ROW_HEIGHT = 11.7
# What an estimate may be short by, over one column.
SLACK = 1.7 * LINE
MOST_ROOM = 16


@dataclass
class Flow:
    """The blocks in the order to set them, and the empty lines after each prompt, by its line."""

    blocks: list[Node] = field(default_factory=list)
    room: dict[int, int] = field(default_factory=dict)


def arranged(document: MarkdownDocument, page: Page, pages: int) -> Flow:
    """With as much room as fits. A longer question gets more of it."""
    heights = [_height(block, page) for block in document.blocks]
    prompts = {b.line: len(b.plain) ** 0.5 for b in document.blocks if b.kind == "prompt"}
    if any(page.is_wide(table) for table in document.every("table")):
        return Flow(list(document.blocks))
    front = document.front
    title = TITLE_HEIGHT + 20 * (width_of(front.title, 18) // TEXT_WIDTH)
    title += 13 * ceil(width_of(front.members, 11.5) / TEXT_WIDTH)
    title += LINE * (width_of(front.group + front.programme + front.date, 12) // TEXT_WIDTH)
    for most in range(MOST_ROOM if prompts else 0, -1, -1):
        room = {line: round(most * w / max(prompts.values())) for line, w in prompts.items()}
        columns = _Columns(page.columns, title, Flow(room=room))
        columns.fill(list(zip(document.blocks, heights, strict=True)))
        if columns.count + (columns.left < 2 * SLACK) <= pages * page.columns:
            break
    return columns.flow


class _Columns:
    def __init__(self, per_page: int, title: float, flow: Flow) -> None:
        self.per_page, self.title, self.flow = per_page, title, flow
        self.count = 0
        self.left = 0.0
        self.prompts: list[int] = []
        self._next()

    def fill(self, blocks: Sequence[tuple[Node, float]]) -> None:
        waiting: list[tuple[Node, float]] = []
        for at, (block, height) in enumerate(blocks):
            # A heading keeps to what follows it, and a formula to the sentence around it.
            previous = blocks[at - 1][0]
            is_joined = block.kind == "equation" or previous.kind in ("heading", "equation")
            ends_section = block.kind == "heading" and block.level == 1
            while waiting and (ends_section or (not is_joined and self._fits(waiting[0][1]))):
                self._place(*waiting.pop(0))
            may_float = block.kind in ("figure", "table") and block.number and not is_joined
            if may_float and (waiting or not self._fits(height)):
                waiting.append((block, height))
            else:
                self._place(block, height, _kept_together(blocks[at : at + 3]))
        for one in waiting:
            self._place(*one)
        self.left -= SLACK
        self._hand_out()

    def _fits(self, height: float) -> bool:
        return height <= self.left - SLACK

    def _place(self, block: Node, height: float, first: float = 0) -> None:
        self.flow.blocks.append(block)
        if block.kind in ("figure", "table") and not self._fits(height):
            self._hand_out()
            self._next()
        elif first > self.left:
            self._next()
        room = self.flow.room.get(block.line, 0) if block.kind == "prompt" else 0
        self.left -= height + LINE * room
        while self.left < 0:
            over = self.left
            self._next()
            self.left += over - LINE / 2
        if block.kind == "prompt":
            self.prompts.append(block.line)

    def _hand_out(self) -> None:
        """What would be a gap at the foot of the column goes to its prompts."""
        for turn in range(int((self.left - SLACK) // LINE) if self.prompts else 0):
            line = self.prompts[turn % len(self.prompts)]
            self.flow.room[line] = min(self.flow.room[line] + 1, MOST_ROOM + 4)

    def _next(self) -> None:
        self.count += 1
        self.left = TEXT_HEIGHT - LINE / 2 - (self.title if self.count <= self.per_page else 0)
        self.prompts = []


def _kept_together(blocks: Sequence[tuple[Node, float]]) -> float:
    """How much must fit in the column for the first of these blocks to begin there."""
    if not blocks:
        return 0
    (block, height), rest = blocks[0], blocks[1:]
    if block.kind == "paragraph" and height > 4 * LINE:
        return 2 * LINE
    is_joined = block.kind == "heading" or (rest and rest[0][0].kind == "equation")
    if is_joined:
        return height + _kept_together(rest)
    return 2 * LINE if block.kind in ("bullets", "numbers", "quote", "listing") else height


def _height(node: Node, page: Page) -> float:
    width = page.column_width
    captions = sum(3 + SMALL_LINE * _lines(c, width / SMALL) for c in node.of_kind("caption"))
    match node.kind:
        case "figure":
            heights = [page.size_of(image)[1] for image in node.of_kind("image")]
            return max(heights, default=LINE) + captions + 9
        case "table":
            head = node.children[0].children
            spare = max(width - sum(widest(node)), 0) / len(head)
            wraps = max(
                _lines(c, (w + spare - CELL_PADDING) / SMALL)
                for c, w in zip(head, widest(node), strict=True)
            )
            return ROW_HEIGHT * (len(node.of_kind("row")) + wraps - 1) + captions + 17
        case "heading":
            return 20 if node.level == 1 else 15
        case "equation":
            drawn = None if node.children else math_html.drawn(node.text, True)
            return max(FONT_SIZE * drawn.height if drawn else 0, LINE) + 8
        case "listing":
            return 10 * node.text.count("\n") + 15
        case "paragraph":
            return LINE * _lines(node, width) + 4.5
        case "prompt":
            return 11 * _lines(node, (width - 24) / SMALL) + 12
        case _:
            return sum(_height(child, page) for child in node.children)


def _lines(node: Node, width: float) -> int:
    """A line is seldom filled to its end."""
    return max(1, ceil(width_of(approximate_text(node), FONT_SIZE) * 1.035 / width))
