"""Finding sentences, and the methods, classes and values of d that they name."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from grader.claims import lexicon
from grader.data.dataset import Dataset
from grader.read.folding import fold
from grader.reference import Method
from grader.wording import LANGUAGES, Wording

T = TypeVar("T")

_SENTENCE_END = re.compile(r"[.!?]\s+(?=[A-ZÅÄÖ\d(\[])")
_ABBREVIATION = re.compile(r"(?i)\b(?:fig|tab|nr|no|resp|vs|approx|dvs|ca|t\.ex|al|e\.g|i\.e)$")
# As in "d ar ett heltal" and "d is one of the parameters".
_AN_ARTICLE = re.compile(r"(?:ett|one) (?!(?:och|and|eller|or|till|to) )[a-z]")
_PLAIN = str.maketrans("åäöéü–—−‐’_\u00a0\u202f", "aaoeu----'   ")


class Mention(NamedTuple, Generic[T]):
    start: int
    end: int
    what: T


def plain(text: str) -> str:
    """Lower case without accents, letter for letter, so that offsets still hold."""
    return text.replace("İ", "I").lower().translate(_PLAIN)


def sentences_of(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _SENTENCE_END.finditer(text):
        if not _ABBREVIATION.search(text[start : found.start()][-8:]):
            yield start, found.start() + 1
            start = found.end()
    yield start, len(text)


def count_of(word: str) -> int | None:
    """A small number, in digits or in letters."""
    if word.isascii() and word.isdecimal() and len(word) < 4:
        return int(word)
    return next((at for at, words in enumerate(lexicon.DIGITS) if word in words.split("|")), None)


def methods_in(text: str) -> tuple[Method, ...]:
    """Those that any text names, code included."""
    folded = fold(text)
    return tuple(method for method, words in lexicon.METHODS.items() if re.search(words, folded))


def methods_at(text: str) -> list[Mention[Method]]:
    """This and the functions below take `plain` text."""
    words = re.sub(r"\W", " ", text)
    found = sorted(
        Mention(*match.span(), method)
        for method, pattern in lexicon.METHODS.items()
        for match in re.finditer(pattern, words)
    )
    # "underrumsmetoden (SVD)" names one method once.
    return [one for at, one in enumerate(found) if not at or found[at - 1].what != one.what]


def dims_at(text: str) -> list[Mention[int]]:
    """With any k, which may also be a number of neighbours."""
    return [
        mention
        for found in re.finditer(lexicon.DIMS, text)
        if not re.match(r" ?[x×*] ?\d", text[found.end() :])
        if not _AN_ARTICLE.match(text, found.start("after") if found["after"] else len(text))
        for mention in _listed(found)
        if mention.what
    ]


def neighbours_at(text: str) -> list[Mention[int]]:
    return [one for found in re.finditer(lexicon.NEIGHBOURS, text) for one in _listed(found)]


def classes_at(text: str, dataset: Dataset) -> list[Mention[int]]:
    """`siffrorna 0-9` is all of them, and so names none."""
    mentions = []
    for found in re.finditer(lexicon.CLASSES, text):
        listed = _listed(found)
        mentions += listed if len(listed) < len(dataset.names) else []
    names = dict(enumerate(lexicon.DIGIT_NOUNS))
    if dataset.has_named_classes:
        names = {label: _spellings(name) for label, name in dataset.names.items()}
    for label, words in names.items():
        for found in re.finditer(rf"\b(?:{words})(?:(?<=na)s|(?<=an)s)?\b", text):
            is_pronoun = found[0] == "ones" and re.search(
                r"(?:ed|ong|ect) $", text[: found.start()]
            )
            mentions += [] if is_pronoun else [Mention(*found.span(), label)]
    return sorted({mention for mention in mentions if mention.what in dataset.names})


def _listed(found: re.Match[str]) -> list[Mention[int]]:
    words = re.findall(rf"\b{lexicon.COUNT}\b", found["after"] or found["before"])
    counts = [count_of(word) or 0 for word in words]
    if len(counts) > 1 and re.search(lexicon.RANGE, found[0]):
        counts = list(range(min(counts), max(counts) + 1))
    return [Mention(*found.span(), count) for count in counts]


@cache
def _spellings(class_name: str) -> str:
    """A class's name in every language, as a pattern."""
    names = {class_name, *(Wording(language).class_name(class_name) for language in LANGUAGES)}
    return "|".join(rf"{re.escape(plain(name))}\w*" for name in sorted(names))
