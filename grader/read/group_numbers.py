"""The number in a group's name. It decides which class the group studies."""

import re

from grader.read.folding import GROUP_WORD

# The "grupp7" in "TNA005_grupp7_rapport".
GROUP_LABEL = re.compile(rf"(?<![^\W\d_]){GROUP_WORD}[ ._#-]*([a-z]{{0,3}}\d+)(?![^\W_])", re.I)


def number_in(name: str) -> int | None:
    """The one after a word for group, or else the last. A course code has digits too."""
    labels = GROUP_LABEL.findall(name)
    numbers = re.findall(r"\d{1,9}", labels[0] if len(labels) == 1 else name)
    return int(numbers[-1]) if numbers else None
