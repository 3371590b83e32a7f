"""A document as the checks see it, whichever format it came in."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from grader.read.table import Kind, Passage, Table

FIGURE = r"(?i:figur(?:es?|er(?:na)?)?|figs?\.?|bild(?:er)?|diagram|graf)"
_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2})?|[IVX]{1,4}\b)"
_PART = r"(?:[a-h]\b| ?\([a-h](?:[,–-] ?[a-h])*\))"
_AND = r"(?: ?[&,+] ?|,? (?:och|and|samt|till|to) | ?[–—-] ?)"
# Such as "2", "2a-c", "1 & 2" and "3-5".
NUMBERS = (
    rf"(?P<number>{_NUMBER}){_PART}?"
    rf"(?:{_AND}(?:(?:{FIGURE} ?)?{_NUMBER}{_PART}?|[b-h]\b)){{0,12}}"
)
CAPTION = re.compile(
    rf"(?P<kind>(?i:tabell|table|tab\.)|{FIGURE}) ?{NUMBERS}"
    r"(?= ?[:.]| [–—-]|[–—-](?!\d{1,2}\b|[b-h]\b)| [A-ZÅÄÖ]|$)"
)
PROMPT = re.compile(r"\W{0,2}TODO\b")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]")
# TeX's default fonts draw an accent and its letter apart.
_ACCENTS = {"¨": "\u0308", "˚": "\u030a", "´": "\u0301"}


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
    # About how many pages a Word file fills. The guess errs on the short side.
    length: float = 0
    # The lines at the top of a Markdown file, which are not among its blocks.
    front_matter: str = ""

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


def tidy(text: str) -> str:
    """Plain letters and single spaces, in place of ligatures, math italics and invisible signs."""
    text = re.sub("([¨˚´]) ?([A-Za-z])", lambda found: found[2] + _ACCENTS[found[1]], text)
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).split())


def kind_of_text(text: str) -> Kind:
    return "prompt" if PROMPT.match(text) else "caption" if CAPTION.match(text) else "text"


def numbers_named(name: str) -> set[str]:
    """The numbers in the name of one or more figures: 3, 4 and 5 for "Fig. 3-5"."""
    ranges = re.findall(r"(?<![\d.])(\d{1,2}) ?(?:[–—-]|till|to) ?(\d{1,2})\b", name)
    between = {str(number) for first, last in ranges for number in range(int(first), int(last))}
    return between | set(re.findall(_NUMBER, name))
