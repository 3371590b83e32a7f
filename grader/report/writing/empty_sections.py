"""Headings with nothing of the group's under them.

The formats do not all tell a heading's level. So a heading is taken for a subheading of the one
before it, unless its number, its size or its name shows that it is not.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.claims.mentions import methods_in
from grader.findings import Finding, Source
from grader.read.documents.document import Block, Document
from grader.read.documents.sections import (
    MOST_HEADINGS,
    NUMBERING,
    height_of,
    is_section_name,
    sections_named,
    title_of,
    with_sections,
)
from grader.read.folding import fold
from grader.read.table import Passage, Table
from grader.report.writing.authorship import Stretch, stretches
from grader.settings import SECTIONS

MOST_EMPTY = 12
# In heights of the heading. A wider gap under it has room for a picture.
WIDEST_BARE_GAP = 3
# A bold line with more words may as well be a sentence.
LONGEST_TITLE = 4
# Here the group must explain, so the draft's sentences do not count, and nor does a bare picture.
EXPLAINING = ("discussion", "conclusions")
# What a subheading may be about, beside a method.
_SUBJECTS = {
    "data": r"^(?:the )?data(?:mangd\w*| ?sets?|material\w*)?$",
    "reproducibility": r"^reprodu\w+$",
}


@dataclass(frozen=True)
class Title:
    """A heading. `block` counts the document's blocks, and `section` is the one that it is in."""

    passage: Passage
    text: str
    block: int
    section: str

    @cached_property
    def number(self) -> list[str]:
        found = NUMBERING.match(self.text)
        return re.findall(r"\w+", found[0]) if found else []

    @cached_property
    def name(self) -> str:
        return fold(NUMBERING.sub("", self.text, count=1) if self.number else self.text)

    @cached_property
    def named(self) -> list[str]:
        return sections_named(self.text)

    @cached_property
    def is_section(self) -> bool:
        return bool(self.named) and is_section_name(self.text)

    @cached_property
    def subject(self) -> str:
        about = (subject for subject, words in _SUBJECTS.items() if re.search(words, self.name))
        return next(about, self.named[0] if self.is_section else self.section)

    @property
    def is_usual_subheading(self) -> bool:
        is_short = len(self.name.split()) <= LONGEST_TITLE
        is_usual = self.subject in _SUBJECTS or methods_in(self.text)
        return bool(self.section == "method" and is_short and is_usual)

    @property
    def height(self) -> float:
        return height_of(self.passage)


def check_sections(file: str, document: Document) -> Iterator[Finding]:
    titles = [
        Title(block, text, at, section)
        for at, (block, section, _) in enumerate(with_sections(document))
        if isinstance(block, Passage) and (text := title_of(block))
    ][:MOST_HEADINGS]
    sentences = stretches(document)
    empty = list(_empty(titles, document, sentences))
    # A table of contents has the headings too, with nothing between them.
    bare = {title.block for title, _ in empty}
    filled = {title.name for title in titles if title.block not in bare and title.is_section}
    told_until = 0
    for title, end in empty[:MOST_EMPTY]:
        if title.block < told_until or re.sub(r" \d+$", "", title.name) in filled:
            continue
        told_until, blocks = end, document.blocks[title.block : end]
        values = {
            "heading": title.text[:80],
            "subject": title.subject,
            "has_prompt": any(isinstance(b, Passage) and b.kind == "prompt" for b in blocks),
            "is_drafted": any(one.is_drafted for one in _under(title, end, sentences)),
            "boxes": title.passage.boxes(),
        }
        source = Source(file, "", "report", title.passage.line, title.passage.page)
        yield Finding("section-empty", "warning", values, source, question=True)


def _empty(
    titles: Sequence[Title], document: Document, sentences: Sequence[Stretch]
) -> Iterator[tuple[Title, int]]:
    """Each, with the block at which it ends. An empty list of references is told elsewhere."""
    for at, title in enumerate(titles):
        is_numbered = title.number and title.section and title.passage.kind == "heading"
        is_heading = title.is_section or title.is_usual_subheading or is_numbered
        if not is_heading or title.subject == "references":
            continue
        later = titles[at + 1 :]
        following = next((one for one in later if _ends(title, one, later)), None)
        end = following.block if following else len(document.blocks)
        blocks = document.blocks[title.block + 1 : end]
        inside = [one for one in later if one.block < end]
        if not (
            _has_content(title, inside, blocks, _under(title, end, sentences))
            or _may_hide(title, following, document)
        ):
            yield title, end


def _ends(title: Title, other: Title, later: Sequence[Title]) -> bool:
    """Whether `other` is certainly no subheading of `title`."""
    if other.is_section and other.named == ["references"]:
        return True
    if title.number and other.number:
        is_deeper = len(other.number) > len(title.number)
        # A numbered list may be set in bold, and "4.0" may stand over "4.1".
        is_next = other.is_section or other.number not in (["1"], title.number)
        return is_next and not is_deeper and title.number[-1] != "0"
    if other.height < 0.95 * title.height:
        return False
    if not title.is_section:
        is_sibling = other.is_usual_subheading and other.height <= 1.05 * title.height
        is_other_method = is_sibling and title.subject != "data" and len(methods_in(title.text)) < 2
        return is_other_method or (other.is_section and title.section not in other.named)
    if not other.is_section:
        return False
    comes_later = SECTIONS.index(other.named[0]) > SECTIONS.index(title.named[-1])
    # "Theory" may stand under the introduction, where the method comes further on.
    comes_again = title.subject == "introduction" and other.name in ("teori", "theory")
    return comes_later and not (comes_again and any(one.subject == "method" for one in later[1:]))


def _under(title: Title, end: int, sentences: Sequence[Stretch]) -> Sequence[Stretch]:
    first, last = (
        bisect_left(sentences, at, key=lambda one: one.block) for at in (title.block, end)
    )
    return sentences[first:last]


def _has_content(
    title: Title, inside: Sequence[Title], blocks: Sequence[Block], sentences: Sequence[Stretch]
) -> bool:
    tables = [block for block in blocks if isinstance(block, Table)]
    if any(len(one.name.split()) > LONGEST_TITLE and not one.number for one in inside):
        return True
    if title.subject not in EXPLAINING:
        has_caption = any(isinstance(b, Passage) and b.kind == "caption" for b in blocks)
        return bool(tables or has_caption or any(one.words or "=" in one.text for one in sentences))
    # The draft's table may have floated here, and then its caption tells.
    is_written = any(one.words and not one.is_drafted for one in sentences)
    return is_written or any(table.caption is None for table in tables)


def _may_hide(title: Title, following: Title | None, document: Document) -> bool:
    """Whether a picture with no caption may stand there, or its content have floated away."""
    if title.subject in EXPLAINING:
        return False
    if title.subject == "results" and document.pages and (document.tables or document.pictures):
        return True
    captions = sum(one.kind == "caption" and not one.names_a_table for one in document.passages)
    if following and title.passage.words and following.passage.words:
        above, below = title.passage.words[-1][2], following.passage.words[0][2]
        if above.page == below.page and below.top < above.top:
            is_next = following.block == title.block + 1
            return is_next and above.bottom - below.top > WIDEST_BARE_GAP * title.height
    return document.pictures > captions
