"""A document as every output format sees it: numbered, checked, and with its images loaded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from grader.findings import Finding
from grader.write.markdown.front_matter import FrontMatter
from grader.write.markdown.images import Picture

Kind = Literal[
    # Blocks.
    "paragraph", "heading", "prompt", "quote", "bullets", "numbers", "item", "listing", "rule",
    "equation", "figure", "table", "row", "cell", "caption",
    # Within a line. `broken` stands for a formula, an image or a reference that could not be set.
    "text", "emphasis", "strong", "struck", "code", "math", "link", "break", "reference", "image",
    "broken",
]  # fmt: skip
PROMPT = "TODO"


@dataclass(frozen=True)
class Node:
    """A figure holds images and then its caption. A table holds rows and then its caption.

    `text` is the text, the formula, a link's address, or a cell's alignment.
    """

    kind: Kind
    text: str = ""
    children: tuple["Node", ...] = ()
    line: int = 0
    number: str = ""
    label: str = ""
    # 1 for a section's heading, 2 for a subsection's.
    level: int = 0
    picture: Picture | None = None
    # The share of the column's width that an image takes, where the writer gave one.
    width: float | None = None

    def of_kind(self, kind: Kind) -> list["Node"]:
        return [child for child in self.children if child.kind == kind]

    @property
    def without_caption(self) -> list["Node"]:
        return [child for child in self.children if child.kind != "caption"]

    @property
    def is_total(self) -> bool:
        """A row that begins in bold gets a rule above it."""
        return [word.kind for word in self.children[0].children] == ["strong"]

    @property
    def plain(self) -> str:
        if self.kind in ("text", "code", "math", "broken", "listing", "equation"):
            return self.text
        if self.kind in ("reference", "break"):
            return self.number or " "
        joint = " " if self.kind in ("prompt", "quote", "item", "bullets", "numbers") else ""
        return joint.join(child.plain for child in self.children)


@dataclass(frozen=True)
class MarkdownDocument:
    name: str
    front: FrontMatter
    blocks: tuple[Node, ...]
    problems: tuple[Finding, ...]

    def every(self, *kinds: Kind) -> list[Node]:
        return [node for node in walk(self.blocks) if node.kind in kinds]


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.children)
