"""What else a number in a report's sentence may be, going by the classes that are named near it.

Prose names a class once and goes on about it, so the nearest name is often not the number's own.
Only words that are tied to the number rule a reading out.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from grader.claims import lexicon
from grader.claims.claim import Accuracies, Accuracy, Unit
from grader.claims.mentions import Mention
from grader.claims.precision import is_count
from grader.claims.prose.sentences import Sentence, StatedNumber
from grader.read.numbers import Number

# Between a number and a class that is plainly its own: "86.7% for the threes", "threes (22)".
_OWN_AFTER = r"(?: (?:ratt|fel|correct|wrong|st))?(?: (?:for|av|of|on|pa|bland|among))?(?: the)? "
_OWN_BEFORE = r" ?[(:] ?"
# Before a class that comes after its number, and still is what it is about.
_ABOUT = r"\b(?:for|av|of|on|pa|bland|among|hos|in?)(?: (?:the|all|alla|our|vara|de))* $"
# "Hela 62" is "as many as 62".
_TOTAL = rf"(?!hela \d){lexicon.TOTAL}"
_MEASURE = f"{lexicon.RIGHT}|{lexicon.WRONG}"
_AN_OUTCOME = rf"(?: (?!(?:av|of) )\w+){{0,3}} \w*(?:{_MEASURE})\w*\b(?! (?:som|as|for)\b)"
_TOGETHER = (
    r"tillsammans|sammanlagt|varandra|together|each other|combined|\b(?:eller|or|mellan|between)\b"
)
_PAIRS: list[tuple[Unit, Unit]] = [
    ("right", "wrong"),
    ("percent", "error-percent"),
    ("fraction", "error-fraction"),
]
_OPPOSITE = dict(_PAIRS) | {wrong: right for right, wrong in _PAIRS}


def asides(
    sentence: Sentence, statement: StatedNumber, figures: Sequence[Accuracy], earlier: Sequence[int]
) -> tuple[Accuracies, ...]:
    """`figures` are its own readings, and `earlier` the classes that may still be meant.

    One with several figures is for their sum.
    """
    first, number = figures[0], statement.number
    units = [one.unit for one in figures if one.taken_for is None]
    may_be_a_count = number.is_whole and not number.percent
    if may_be_a_count and not is_count(first):
        units += ["right", "wrong"]
    labels = _labels(sentence, statement, earlier, is_bound=any(first.leeway))
    if not _has_a_measure(sentence, statement):
        labels = [first.label, *labels]
        units += [_OPPOSITE[unit] for unit in units]
    elif number.percent and number.value > 50:
        # No method is wrong more often than right, whatever word stands near.
        labels, units = [first.label, *labels], [*units, "percent"]
    found = [
        [replace(first, unit=unit, label=label, taken_for=None)]
        for label in labels
        for unit in units
    ]
    if may_be_a_count:
        found += _mistakes(sentence, statement, first, earlier)
    return tuple(Accuracies(tuple(one)) for one in dict.fromkeys(map(tuple, found)) if one)


def _has_a_measure(sentence: Sentence, statement: StatedNumber) -> bool:
    """Whether a word for right or wrong is in its own clause, or else nowhere in the sentence."""
    return not sentence.meaning.measure or bool(re.search(_MEASURE, _clause(sentence, statement)))


def _clause(sentence: Sentence, statement: StatedNumber) -> str:
    text, number = sentence.text, statement.number
    before = re.split(lexicon.CLAUSE_END, text[: number.start])[-1]
    return before + re.split(lexicon.CLAUSE_END, text[number.start :])[0]


def _mistakes(
    sentence: Sentence, statement: StatedNumber, figure: Accuracy, earlier: Sequence[int]
) -> Iterator[list[Accuracy]]:
    """The kinds of mistake that a count may be of: one cell, or several that it joins."""
    named = list(dict.fromkeys(one.what for one in sentence.classes))
    is_summed = len(named) > 1 and sentence.says(_TOGETHER)
    if is_summed:
        yield [replace(figure, unit="wrong", label=label, taken_for=None) for label in named]
    text, number = sentence.text, statement.number
    if not _own_class(sentence, statement):
        # All that were taken for one class: wrongly, or at all.
        everyone = sentence.provenance.dataset.names
        for given in _mentioned(sentence) or earlier:
            cell = replace(figure, unit="right", taken_for=given)
            yield [replace(cell, label=label) for label in everyone if label != given]
            yield [replace(cell, label=label) for label in everyone]
    if re.match(_AN_OUTCOME, text[number.end :]) and not text[: number.start].endswith("("):
        return
    cells = {
        pair: replace(figure, unit="right", label=pair[0], taken_for=pair[1])
        for pair in _cells(sentence, statement, earlier)
    }
    yield from ([cell] for cell in cells.values())
    if is_summed:
        yield [cell for cell in cells.values() if cell.label == named[0]]
        yield [cell for pair, cell in cells.items() if set(pair) == set(named[:2])]


def _own_class(sentence: Sentence, statement: StatedNumber) -> Mention[int] | None:
    number, text = statement.number, sentence.text
    after = (c for c in sentence.classes if re.fullmatch(_OWN_AFTER, text[number.end : c.start]))
    before = (c for c in sentence.classes if re.fullmatch(_OWN_BEFORE, text[c.end : number.start]))
    return next(after, None) or next(before, None)


def _labels(
    sentence: Sentence, statement: StatedNumber, earlier: Sequence[int], is_bound: bool
) -> list[int | None]:
    """None is the whole test set. A bound holds for some class nearly always, so it gets fewer."""
    number, named = statement.number, [one.what for one in sentence.classes]
    if own := _own_class(sentence, statement):
        return [own.what] * (own in sentence.subjects)
    if statement.out_of or (sentence.says("respe[ck]tive") and len(named) > 1):
        return []
    taken = {_own_class(sentence, other) for other in sentence.statements}
    is_free = not any(_is_tied(sentence, c, number) for c in sentence.subjects if c not in taken)
    bare = [one.what for one in _bare_labels(sentence)]
    if is_bound:
        is_any = sentence.says(rf"{lexicon.SEVERAL_CLASSES}|\b(?:mellan|between)\b")
        return [*[None] * is_free, *(sentence.provenance.dataset.names if is_any else bare)]
    is_total = re.search(_TOTAL, _clause(sentence, statement)) and not sentence.classes
    return [*named, *bare, *[None] * is_free, *(earlier if is_free and not is_total else ())]


def _is_tied(sentence: Sentence, named: Mention[int], number: Number) -> bool:
    """Whether the class stands in the number's clause: before it, or after a word such as "for"."""
    text = sentence.text
    between = text[min(named.end, number.end) : max(named.start, number.start)]
    is_about = named.start < number.start or re.search(_ABOUT, between)
    return bool(is_about) and not re.search(lexicon.CLAUSE_END, between)


def _cells(
    sentence: Sentence, statement: StatedNumber, earlier: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """Each class that may have been taken for another, with that other."""
    own, bare = _own_class(sentence, statement), _bare_labels(sentence)
    if len(named := _mentioned(sentence)) < 2 and sentence.says(lexicon.MIXED_UP):
        # The other class is named in some way that is not understood.
        pairs = product(named or earlier, sentence.provenance.dataset.names)
        yield from (pair for pair in pairs if pair[0] != pair[1])
    trues = [*(Mention(-1, -1, label) for label in earlier), *sentence.classes]
    for true, given in product(trues, [*sentence.classes, *bare]):
        is_its_own = own is None or (own in (true, given) and true.start < given.start)
        if true.what != given.what and is_its_own:
            yield true.what, given.what


def _mentioned(sentence: Sentence) -> set[int]:
    return {one.what for one in (*sentence.classes, *_bare_labels(sentence))}


def _bare_labels(sentence: Sentence) -> list[Mention[int]]:
    counts = {one.number.start for one in sentence.statements}
    return [
        Mention(one.start, one.end, int(one.value))
        for one in sentence.numbers
        if one.is_whole and one.value in sentence.provenance.dataset.names
        if one.start not in counts
    ]
