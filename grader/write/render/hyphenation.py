"""Compounds are broken at their joints, which hyphenation patterns alone often miss."""

import re
from collections.abc import Iterable
from itertools import accumulate

from grader.wording import Wording


def teach_compounds(texts: Iterable[str], wording: Wording) -> None:
    """Enter the words that begin like a known compound as exceptions in the dictionary.

    WeasyPrint shares that dictionary. Soft hyphens in the text would be simpler, but it may then
    break a line at one that stands far from the line's end.
    """
    beginnings = sorted(wording.say("document.compounds").split(), key=len, reverse=True)
    if not beginnings:
        return
    import pyphen

    patterns = pyphen.Pyphen(lang=wording.language, left=3, right=3)
    # What follows must be a word of its own, and not an ending such as -ande or -erna.
    endings = "|".join(wording.say("document.endings").split())
    beginning = re.compile(rf"(?:{'|'.join(beginnings)})(?=\w{{3}})(?!(?:{endings})$)")

    def syllables(word: str) -> list[str]:
        if found := beginning.match(word):
            return [*patterns.inserted(found[0]).split("-"), *syllables(word[found.end() :])]
        return str(patterns.inserted(word)).split("-")

    for word in {w for text in texts for w in re.findall(r"\b[^\W\d_]{7,60}\b", text.lower())}:
        if beginning.match(word) and "".join(parts := syllables(word)) == word:
            joints = accumulate(map(len, parts[:-1]))
            patterns.hd.cache[word] = [pyphen.DataInt(joint) for joint in joints]
