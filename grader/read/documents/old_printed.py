"""Numbers where they stand in a report, and the cells that hold nothing else."""

import re
from dataclasses import dataclass

from grader.read.documents.document import Passage
from grader.read.numbers import parse_number

# A comma before three digits parts thousands only in a number that is no percentage.
NUMBER = re.compile(
    r"(?<![\w.,])(?P<digits>[1-9]\d?[ ,]\d{3}(?![\d]|[.,]\d| ?%| ?pe?r)|\d{1,9}(?:[.,]\d{1,17})?)"
    r"(?!\d)(?P<percent> ?(?:%|procent\b|per ?cent\b))?"
)
_BETWEEN = re.compile(
    r"[\s/()\[\]|;,=*†~≈±:.-]|\b(?:av|of|out|st|rätt|fel|right|wrong|korrekta?|correct|errors?)\b"
)
_TIME = re.compile(r"(?<=\d) ?(?:m?s|sek\w*|sec\w*|min\w*|h)\b")
_NOTHING = re.compile(r"[-–—−.·x]|n/a|", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Printed:
    """`step` is the value of its last digit."""

    value: float
    step: float
    percent: bool
    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def page(self) -> int | None:
        return self.passage.page_at(self.start)

    @property
    def is_whole(self) -> bool:
        return not self.percent and self.value == round(self.value)


def numbers_in(passage: Passage, start: int = 0, end: int | None = None) -> list[Printed]:
    found = []
    for match in NUMBER.finditer(passage.text, start, len(passage.text) if end is None else end):
        digits = match["digits"]
        if not match["percent"] and re.fullmatch(r"[1-9],\d{3}|10,000", digits):
            digits = digits.replace(",", "")
        if number := parse_number(digits):
            percent = bool(match["percent"])
            found.append(Printed(number.value, number.step, percent, passage, *match.span()))
    return found


def is_numeric(text: str) -> bool:
    """Whether a cell is only numbers: 353, 353/6, 353 av 359 (98,3 %) or 0.4 s."""
    if len(text) > 60:
        return False
    rest, count = NUMBER.subn(" ", _TIME.sub("", text.lower()))
    return count > 0 and not _BETWEEN.sub("", rest)


def is_blank(text: str) -> bool:
    return bool(_NOTHING.fullmatch(text))


def numbers_of_cell(cell: Passage) -> list[Printed]:
    """Empty for words, for times and for a mean with its spread."""
    is_other = _TIME.search(cell.text.lower()) or re.search(r"±|\d ?[-:] ?\d|^-", cell.text)
    return numbers_in(cell) if is_numeric(cell.text) and not is_other else []
