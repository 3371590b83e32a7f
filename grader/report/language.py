"""Finding sentences, and the methods, classes and values of d that they name."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from grader.claims.lexicon import NUMBER_WORDS, methods_in
from grader.data.dataset import Dataset
from grader.read.documents.document import Passage
from grader.reference import Method
from grader.wording import LANGUAGES, Wording

T = TypeVar("T")

_DIGIT_WORDS = (
    "noll|zero", "ett|one", "tva|two", "tre|three", "fyra|four", "fem|five", "sex|six",
    "sju|seven", "atta|eight", "nio|nine", "tio|ten",
)  # fmt: skip
_COUNT = rf"(?:\d{{1,3}}|{'|'.join(_DIGIT_WORDS)})"
_LIST = (
    rf"{_COUNT}(?:(?:, ?| och | and | eller | or | samt | respektive |, and "
    rf"| ?- ?| till | to |,? ?\.\.\.,? ?){_COUNT}){{0,30}}"
)
_NO_SHARE = r"\b(?![.,]\d+ ?%| ?%|\.\d| ?/| (?:av|of|out) )"
_BASES = (
    r"(?:bas(?:vektor|bild|matris)\w*|baser(?:na)?\b|bases\b"
    r"|basis (?:vec|ima)\w+|dimension(?:er|s)\b"
    r"|(?:(?:vanster|left) ?)?singular[a ]*(?:vektor|vector|bild"
    r"|image|varde|value)\w*|egenvektor\w+"
    r"|kolo[nm]ner\w* (?:i|ur|av|fran) u|kolumner\w* (?:i|ur|av|fran) u|columns of u|components)"
)
_DIMS = re.compile(
    rf"(?:\b(?:[dk]|dim|rang|rank) ?(?:=|:|∈ ?[{{\[])|\b(?:dim\.?"
    r"|\w*dimension(?:en|erna|s)?|rang|rank|d)"
    r"(?: d)?(?: (?:valdes|sattes|was set|was chosen))?(?: (?:till|to|pa|of|var|was"
    r"|ar|is|as|lika med|equal to|mellan|between|fran|from))?"
    rf"|antal(?:et)? {_BASES}(?: \w+){{0,2}}|number of {_BASES}"
    rf"(?: \w+){{0,2}}) ?(?P<after>{_LIST}){_NO_SHARE}"
    rf"|\b(?P<before>{_LIST})(?:(?: (?:forsta|first|storsta|largest|leading|st"
    rf"|stycken|dominant|viktigaste))* {_BASES}|[- ]dimension[ae]l)"
)
_MAY_NAME_DIM = re.compile(r"\b[dk]\b|dim|ran[gk]|bas|singul|egenv|kol[ou]|column|compon")
_CLASSES = re.compile(
    r"\b(?:(?:test)?siffr(?:an?|orna)|digits?|klass(?:en|erna)?"
    r"|class(?:es)?|nummer|talet|the number)"
    rf"(?: (?:var|was|ar|is))? ?[\"'”“:]?(?P<after>{_LIST}){_NO_SHARE}"
    r"|(?<![\d.,])\b(?P<before>\d)(?::?(?:or(?:na)?|an)|'?s)\b"
)
_SENTENCE_END = re.compile(
    r"(?<!\bca)(?<!t\.ex)(?<!\bal)(?<!e\.g)(?<!i\.e)[.!?]\s+(?=[A-ZÅÄÖ\d(\[])"
)
_PLAIN = str.maketrans("åäöéü–—−‐’", "aaoeu----'")
_ABBREVIATION = re.compile(r"(?i)\b(?:fig|tab|nr|resp|vs|approx|dvs)$")


class Mention(NamedTuple, Generic[T]):
    at: int
    end: int
    what: T


def plain(text: str) -> str:
    """Lower case without accents, letter for letter, so that offsets still hold."""
    lower = text.replace("İ", "I").lower()
    # Without their accents these would be the English "an", and the Swedish for "was" and "be".
    parts = re.split(r"(\b(?:än|vår(?:a|t|an|at)?)\b)", lower)
    return "".join(part if at % 2 else part.translate(_PLAIN) for at, part in enumerate(parts))


def sentences_of(passage: Passage) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _SENTENCE_END.finditer(passage.text):
        if not _ABBREVIATION.search(passage.text[start : found.start()][-8:]):
            yield start, found.start() + 1
            start = found.end()
    yield start, len(passage.text)


def count_of(word: str) -> int | None:
    """A small number, in digits or in letters."""
    if word.isascii() and word.isdecimal() and len(word) < 4:
        return int(word)
    return next((at for at, words in enumerate(_DIGIT_WORDS) if word in words.split("|")), None)


def small_numbers(text: str) -> list[int]:
    words = re.findall(
        rf"(?<![\d.,])\b{_COUNT}{_NO_SHARE}", re.sub(r"\b(?:tab|fig)\w*\.? ?\d+", "", text)
    )
    return [count for word in words if (count := count_of(word)) is not None]


def _listed(found: re.Match[str]) -> Iterator[Mention[int]]:
    side = "after" if found["after"] else "before"
    counts = [count_of(word) or 0 for word in re.findall(rf"\b{_COUNT}\b", found[side])]
    is_range = re.search(r"-|till|to\b|\.\.\.", found[side]) or re.search(
        "mellan|between", found[0]
    )
    if is_range and len(counts) > 1:
        counts = list(range(min(counts), max(counts) + 1))
    return (Mention(found.start(), found.end(), count) for count in counts)


def dims_in(text: str, dataset: Dataset) -> list[Mention[int]]:
    """The dimension of the whole space is no choice of d, and nor is a number of neighbours."""
    if not _MAY_NAME_DIM.search(text):
        return []
    has_neighbours = methods_in(text) == ("nearest",)
    return [
        mention
        for found in _DIMS.finditer(text)
        if not (has_neighbours and found[0].startswith("k"))
        and not re.match(r" ?[x×*] ?\d", text[found.end() :])
        for mention in _listed(found)
        if 0 < mention.what < dataset.problem.features
    ]


@cache
def _spellings(class_name: str) -> str:
    """A class's name in every language, as a pattern."""
    names = {class_name, *(Wording(language).class_name(class_name) for language in LANGUAGES)}
    return "|".join(re.escape(plain(name)) for name in names)


def classes_in(text: str, dataset: Dataset) -> list[Mention[int]]:
    """`siffrorna 0-9` is all of them, and so names none."""
    classes = dataset.problem.classes.tolist()
    mentions = []
    for found in _CLASSES.finditer(text):
        listed = list(_listed(found))
        mentions += listed if len(listed) < len(classes) else []
    names = dict(enumerate(NUMBER_WORDS))
    if dataset.has_named_classes:
        names = {
            label: rf"(?:{_spellings(name)})\w*"
            for label, name in zip(classes, dataset.class_names, strict=True)
        }
    for label, words in names.items():
        for found in re.finditer(rf"\b(?:{words})\b", text):
            # In "the misclassified ones" it is a pronoun.
            is_pronoun = found[0] == "ones" and not re.search(
                r"(?:^|the |for |\d |and )$", text[: found.start()]
            )
            mentions += [] if is_pronoun else [Mention(*found.span(), label)]
    return sorted({mention for mention in mentions if mention.what in classes})


def methods_at(text: str) -> list[Mention[Method]]:
    if not methods_in(text):
        return []
    words = list(re.finditer(r"\w+", text))
    mentions: list[Mention[Method]] = []
    for at, word in enumerate(words):
        ahead = text[word.start() : words[min(at + 2, len(words) - 1)].end()]
        rest = methods_in(ahead[len(word[0]) :])
        for method in methods_in(ahead):
            is_repeated = (
                mentions and mentions[-1].what == method and word.start() < mentions[-1].end + 3
            )
            if method not in rest and not is_repeated:
                mentions.append(Mention(*word.span(), method))
    return mentions


def label_of(text: str, dataset: Dataset) -> int | None:
    """The class that a whole cell names: 8, Siffra 8, Åtta or "8:"."""
    bare = plain(text).strip(" .:'\"”“()[]")
    classes = dataset.problem.classes.tolist()
    named = [mention.what for mention in classes_in(bare, dataset)] if len(bare) < 25 else []
    label = named[0] if len(named) == 1 else count_of(re.sub(r" \(.*", "", bare))
    return label if label in classes else None
