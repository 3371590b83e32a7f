"""A document's sentences, each with its section and with whether the product's draft wrote it."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from grader.claims.mentions import plain, sentences_of
from grader.findings import Finding, Source
from grader.read.documents.document import CAPTION, Block, Document
from grader.read.documents.sections import sections_named, title_of, with_sections
from grader.read.table import Passage, Table
from grader.report.outline import Excerpt, ExcerptKind
from grader.report.writing.draft_phrases import drafted_words, words_of

LONGEST_QUOTE = 220
LONGEST_SENTENCE = 1000
# Anyone may hit on a short sentence of the draft's. One of this many words shows that it was used.
TELLING_WORDS = 9
# With fewer words it is a label, a date or a formula.
FEWEST_WORDS = 3
MOST_MARKED = 200
LONGEST_KEPT = 30_000
_LABEL = re.compile(rf"(?:{CAPTION.pattern}|(?i:table|tabell)?(?=:))[ :.–—-]*")


@dataclass(frozen=True)
class Stretch:
    """A sentence of a passage. `block` counts the document's blocks."""

    passage: Passage
    start: int
    end: int
    block: int = 0
    # The section of the disposition that it is in, and any that its nearest heading names.
    sections: frozenset[str] = frozenset()
    heading: str = ""
    is_drafted: bool = False

    @cached_property
    def text(self) -> str:
        return self.passage.text[self.start : self.end][:LONGEST_SENTENCE]

    @cached_property
    def plain(self) -> str:
        return plain(self.text)

    @cached_property
    def words(self) -> int:
        return len(words_of(self.text))

    @property
    def page(self) -> int | None:
        return self.passage.page_at(self.start)

    @property
    def boxes(self) -> list[list[float]]:
        return self.passage.boxes(self.start, self.end)

    @property
    def quote(self) -> str:
        return textwrap.shorten(self.text, LONGEST_QUOTE, placeholder=" …")

    @property
    def is_prose(self) -> bool:
        return self.passage.kind != "code" and "references" not in self.sections

    @property
    def is_own(self) -> bool:
        return self.is_prose and not self.is_drafted

    def excerpt(self, kind: ExcerptKind = "text") -> Excerpt:
        return Excerpt(self.page, self.quote, self.is_drafted, kind, self.passage.line)


def own_sentences(document: Document) -> list[str]:
    """The group's own prose: without the draft's sentences, headings, prompts and references."""
    return [one.text for one in stretches(document) if one.is_own and one.words >= FEWEST_WORDS]


def own_prose(document: Document) -> str:
    """That as one text, which is stored to be held against other groups'."""
    return " ".join(own_sentences(document))[:LONGEST_KEPT]


@lru_cache(maxsize=2)
def stretches(document: Document) -> tuple[Stretch, ...]:
    """Every sentence of the running text, the captions and the code, in order."""
    found = list(_sentences(document))
    counts = [drafted_words(one.text) if one.is_prose else 0 for one in found]
    if max(counts, default=0) < TELLING_WORDS and sum(counts) < 4 * TELLING_WORDS:
        return tuple(found)
    done: list[Stretch] = []
    for one, count in zip(found, counts, strict=True):
        # A formula belongs to the sentence that leads up to it.
        is_led_up_to = done and done[-1].is_drafted and not done[-1].text.endswith((".", "?"))
        is_a_formula = one.words < (FEWEST_WORDS if re.search("[=‖∥]", one.text) else 2)
        done.append(replace(one, is_drafted=bool(count or (is_led_up_to and is_a_formula))))
    return tuple(done)


def about_drafted(file: str, document: Document) -> Iterator[Finding]:
    """A note with each of the draft's sentences, by its words and, in a PDF, by its boxes."""
    drafted = [one for one in stretches(document) if one.is_drafted]
    if drafted:
        values = {
            "sentences": sum(one.words > 1 for one in drafted),
            "own": len(own_sentences(document)),
            "pages": sorted({one.page for one in drafted if one.page}),
            "quotes": [one.text for one in drafted[:MOST_MARKED]],
            "boxes": [box for one in drafted[:MOST_MARKED] for box in one.boxes],
        }
        yield Finding("report-drafted", "note", values, Source(file, origin="report"))


def _sentences(document: Document) -> Iterator[Stretch]:
    for at, (block, section, heading) in enumerate(with_sections(document)):
        named = [name for name in sections_named(heading) if name != "references"]
        sections = frozenset(filter(None, [section, *named]))
        for passage in _passages(block):
            skipped = _opening(passage)
            for start, end in sentences_of(passage.text[skipped:]):
                if start < end:
                    yield Stretch(passage, skipped + start, skipped + end, at, sections, heading)


def _passages(block: Block) -> list[Passage]:
    """In a PDF, a formula with its number beside it is read as a table of one row."""
    if isinstance(block, Table):
        return [cell for cell in block.cells if len(cell.text) > 5] * (len(block.rows) == 1)
    return [] if block.kind in ("heading", "prompt") else [block]


def _opening(passage: Passage) -> int:
    """The length of a caption's label, or of a heading that opens a paragraph."""
    if passage.kind == "caption":
        label = _LABEL.match(passage.text)
        return label.end() if label else 0
    title = title_of(passage)
    return len(passage.text) - len(passage.text[len(title) :].lstrip(".: ")) if title else 0
