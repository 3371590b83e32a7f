"""Compounds are broken at their joints, which hyphenation patterns alone often miss."""

import re
from collections.abc import Callable
from functools import cache

from grader.wording import Wording

SOFT_HYPHEN = "\u00ad"


def hyphenator(wording: Wording) -> Callable[[str], str]:
    """A function that puts soft hyphens in the words that begin like a known compound."""
    beginnings = sorted(wording.say("document.compounds").split(), key=len, reverse=True)
    if not beginnings:
        return lambda text: text
    import pyphen

    patterns = pyphen.Pyphen(lang=wording.language, left=3, right=3)
    # What follows must be a word of its own, and not an ending such as -ande or -erna.
    endings = "|".join(wording.say("document.endings").split())
    beginning = re.compile(rf"(?:{'|'.join(beginnings)})(?=\w{{3}})(?!(?:{endings})$)", re.I)

    @cache
    def parted(word: str) -> str:
        if found := beginning.match(word):
            first = patterns.inserted(found[0], SOFT_HYPHEN)
            return f"{first}{SOFT_HYPHEN}{parted(word[found.end() :])}"
        return str(patterns.inserted(word, SOFT_HYPHEN))

    def hyphenate(text: str) -> str:
        words = r"\b[^\W\d_]{7,60}\b"
        return re.sub(words, lambda w: parted(w[0]) if beginning.match(w[0]) else w[0], text)

    return hyphenate
