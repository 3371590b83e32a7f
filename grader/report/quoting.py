"""A report's own words, cut short, by which a reader can find a number."""

import re
import textwrap

from grader.read.documents.old_printed import Printed

LONGEST = 70
_CLAUSE_END = re.compile(r"[.!?] (?=[A-ZÅÄÖ])|; |, (?=(?:och|men|medan|and|but|while) )")
# "d = 5", "1876 av 2 007" and "93,5 %" are not parted.
_WORD = re.compile(r"\S+(?:(?: = |(?<=\d) (?:av |of |out of )?(?=[\d%]))\S+)*")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_TO_CLOSING = re.compile(r"[^()\[\]]{0,30}[)\]]")


def quotation(number: Printed) -> str:
    """The clause up to the number, or as many of its last words as there is room for."""
    text = number.passage.text
    before = " ".join(text[max(number.start - 3 * LONGEST, 0) : number.end].split())
    clause = _CLAUSE_END.split(before)[-1]
    starts = (word.start() for word in _WORD.finditer(clause))
    start = next((at for at in starts if len(clause) - at <= LONGEST), None)
    quoted = number.text if start is None else clause[start:]
    if re.search(r"[(\[]", _masked(quoted)) and (rest := _TO_CLOSING.match(text, number.end)):
        quoted += rest[0]
    # What is left of a bracket that was cut goes, with all before it.
    cut = max((found.end() for found in re.finditer(r"[()\[\]]", _masked(quoted))), default=0)
    return f"“{'…' if start != 0 or cut else ''}{quoted[cut:].lstrip(' ,') or number.text}”"


def shortened(words: str, width: int) -> str:
    """The first words of a header, with no bracket left open."""
    short = textwrap.shorten(words, width, placeholder="…", break_on_hyphens=False)
    opened = re.search(r"[(\[]", _masked(short)) if short.endswith("…") else None
    return f"{short[: opened.start()].rstrip()}…" if opened else short


def _masked(text: str) -> str:
    """With every whole pair of brackets blanked out."""
    while _BRACKETED.search(text):
        text = _BRACKETED.sub(lambda found: " " * len(found[0]), text)
    return text
