"""What one document says that another does not, whatever their formats and line breaks."""

import re
from collections import Counter

from grader.read.documents.document import Document
from grader.read.folding import fold
from grader.read.table import Passage, Table

# A word or two may be lost as a PDF is read.
STRAY_WORDS = 2
SAME_SHARE = 0.7
FEWEST_CELLS = 5
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
# A formula is spelled differently in each format, so its indices and commands are not compared.
_FREE_NUMBER = re.compile(r"(?<![\w.,^‖|∥)])\d+(?:[.,]\d+)?")
_FORMULA = re.compile(r"[_^‖|∥∑=]")
_RESULT = re.compile(
    r"\b\d{1,3}(?:[.,]\d+)? ?(?:%|procent|percent)|\b\d+ ?(?:/|av|of|out of) ?\d{2,}\b(?!/)"
    r"|\b0[.,]\d{2,}\b"
)


def differs(copy: Document, original: Document) -> bool:
    """Whether the copy has a number, a row of numbers or words that the original lacks."""
    numbers = _numbers(original.text)
    # A header may be repeated in one format and not in the other.
    text = "\n".join(dict.fromkeys(copy.text.splitlines()))
    # A table may be split, or have another beside it, so only each row must stand whole.
    in_order = f" {' '.join(numbers)} "
    rows = (" ".join(cell.text for cell in row) for table in copy.tables for row in table.rows)
    return (
        bool(Counter(_numbers(text, _FREE_NUMBER)) - Counter(numbers))
        or any(f" {' '.join(row)} " not in in_order for row in map(_numbers, rows) if row)
        or _words_lacking(text, original) > STRAY_WORDS
    )


def resembles(one: Document, other: Document) -> bool:
    """Whether they are versions of one text."""
    words, others = set(_words(one.text)), set(_words(other.text))
    return len(words & others) > SAME_SHARE * max(len(words), len(others))


def results_beyond(document: Document, report: Document | None) -> list[tuple[str, Passage]]:
    """Each number that looks like a result and is not in the report, with where it stands."""
    known = set(_numbers(report.text)) if report else set()
    found: list[tuple[str, Passage]] = []
    for block in document.blocks:
        if isinstance(block, Table):
            cells = [(cell.text, cell) for cell in block.cells if _NUMBER.match(cell.text)]
            is_numeric = len(cells) >= FEWEST_CELLS
            # One figure is a class or a d.
            found += [c for c in cells if _RESULT.match(c[0]) or (is_numeric and c[0][1:])]
        elif block.kind != "prompt":
            found += [(number, block) for number in _RESULT.findall(block.text)]
    return [(text, at) for text, at in found if not known.issuperset(_numbers(text))]


def _numbers(text: str, pattern: re.Pattern[str] = _NUMBER) -> list[str]:
    return [number.replace(",", ".") for number in pattern.findall(text)]


def _words(text: str) -> list[str]:
    return [word for word in fold(text).split() if word.isalpha()]


def _words_lacking(text: str, original: Document) -> int:
    words = _words(original.text)
    # Markdown marks a table's caption with "Table:", in any language.
    lines = (line.removeprefix("Table:") for line in text.splitlines())
    prose = " ".join(line for line in lines if not _FORMULA.search(line))
    lacking = Counter(word for word in _words(prose) if len(word) > 3)
    # Run together, a word is found even where it was hyphenated.
    letters, whole = "".join(words), Counter(words)
    return sum(max(n - letters.count(word), 0) for word, n in lacking.items() if n > whole[word])
