"""A sentence's own words, cut short, by which a reader can find a number."""

import re

LONGEST = 70
_CLAUSE_END = re.compile(r"; |, (?=(?:och|men|medan|and|but|while) )")
# "d = 5", "1876 av 2 007" and "93,5 %" are not parted.
_WORD = re.compile(r"\S+(?:(?: = |(?<=\d) (?:av |of |out of )?(?=[\d%]))\S+)*")


def quotation(sentence: str, end: int) -> str:
    """The clause up to `end`, or as many of its last words as there is room for."""
    closing = re.match(r"[^()]{0,30}\)", sentence[end:])
    clause = _CLAUSE_END.split(sentence[: end + (closing.end() if closing else 0)])[-1].strip()
    starts = (word.start() for word in _WORD.finditer(clause))
    start = next((at for at in starts if len(clause) - at <= LONGEST), len(clause) - LONGEST)
    return f"“{'…' * bool(start)}{clause[start:]}”"
