"""Shares that are written as a ratio of small numbers: "about 14 of 15 are read correctly"."""

import re
from collections.abc import Iterator

from grader.claims import lexicon
from grader.read.numbers import Number
from grader.reference.problem import Problem

_RATIO = re.compile(
    r"(?<![\d.,])\b(\d\d?) (?:[a-z]+ (?=\w+ 100))?"
    r"(?:av|utav|pa|of|out of|in) (?:every |var )?(1?\d|20|100)\b"
    r"(?![.,]?\d| ?%| \d| (?:klass(?:er)?|class(?:es)?|exemp\w+|examples|fel|errors|mistakes)\b)"
)
_ROUGHLY = f"{lexicon.ABOUT}|{lexicon.AT_LEAST}|{lexicon.AT_MOST}"
_OUTCOME = rf"(?: [a-z]+){{0,3}} \w*(?:{lexicon.RIGHT}|{lexicon.WRONG})"


def ratios(text: str, problem: Problem) -> Iterator[Number]:
    """Each as a percentage that is as sharp as its whole allows. `text` is `plain`."""
    for found in _RATIO.finditer(text):
        part, whole = int(found[1]), int(found[2])
        is_rough = re.search(_ROUGHLY, text[: found.start()][-20:])
        # A bare "2 of 3" is about the examples in a figure.
        is_rate = whole in (10, 100) and re.match(_OUTCOME, text[found.end() :])
        if (is_rough or is_rate) and 0 < part < whole and whole not in problem.test_sizes:
            yield Number(100 * part / whole, 50 / whole, True, *found.span())
