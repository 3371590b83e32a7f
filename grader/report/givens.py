"""The numbers in a sentence that may be results, and which of its words go with each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from grader.read.documents.document import Passage
from grader.read.documents.old_printed import Printed, numbers_in
from grader.report import cues
from grader.report.language import Mention

T = TypeVar("T")

_OUT_OF = re.compile(
    r" ?/ ?| (?:[a-z]+ ){0,2}?(?:av|utav|of|out of) (?:(?:de|the"
    r"|totalt|alla|all|sammanlagt|a total of) )*"
)
_NOUN = r"(?:st |stycken )?(?:(?:test ?)?(?:siffror|bilder|digits|images|samples) )?"
_COUNTED = re.compile(
    rf" {_NOUN}(?:(?:klass\w+|blev|var|were|are|classified) )*"
    r"(?:ratt|korrekt|fel(?!kall)|correct|wrong|incorrect|misclass|errors|mistakes|right\b)"
)
_COUNTS = re.compile(
    r"(?:(?:misclassified|felklass\w+de)(?: only| endast| bara)?"
    r"|\b(?:antal(?:et)? |number of )(?:ratt|fel|korrekt|correct|errors)\w*(?: \w+){0,2}:?"
    r"|\b(?:ratt|fel|correct|wrong) ?[:=]) $"
)
_UNIT = re.compile(r" ?(?:m?s\b|sek|sec|min|gang|times|x\b|e-|[·×*])")
# After the first number in "81.4 and 93.5 %".
_SHARED_PERCENT_SIGN = re.compile(r"(?:, [\d.,]+)* (?:och|and|respektive) [\d.,]+ ?%")
# Before the number in "digit 3" or "Table 2".
_NAMES_A_THING = re.compile(r"(?:siffr\w+|digits?|klass|class|=|tabell|table|figure?) ?$")
# Between the number and the method in "93.5 % correct with the subspace method".
_ATTACHES = re.compile(r"\)?(?: \w+){0,2} (?:for|med|with|vid|at|of|av|hos) (?:the |an? )?")
# Between the two forms in "1876, that is 93.5 %".
_RESTATES = re.compile(
    r"(?:[a-z ]{0,45})(?:\(|=|, (?:dvs|d\.v\.s|alltsa|vilket|motsvar"
    r"|det vill|i\.e|or|that is|which)[\w. ]{0,35})? ?"
)


@dataclass(frozen=True)
class Given:
    """A number that may be a result. With `out_of`, it was given as so many of so many."""

    number: Printed
    at: int
    end: int
    out_of: float | None = None


def givens_in(passage: Passage, start: int, text: str) -> list[Given]:
    numbers = numbers_in(passage, start, start + len(text))
    givens = []
    skipped = None
    for number, following in zip(numbers, [*numbers[1:], None], strict=False):
        at, end = number.start - start, number.end - start
        if number is skipped:
            continue
        if number.percent:
            givens.append(Given(number, at, end))
        elif not number.is_whole:
            before = text[max(at - 45, 0) : at]
            has_unit = _UNIT.match(text[end:])
            shares_sign = _SHARED_PERCENT_SIGN.match(text[end:])
            is_named = cues.RIGHT.search(before) or cues.WRONG.search(before)
            is_accuracy = is_named and not has_unit and number.step < 0.1
            if (is_accuracy or shares_sign) and number.value < 100:
                givens.append(Given(number, at, end))
        elif (
            following
            and following.is_whole
            and _OUT_OF.fullmatch(text, end, following.start - start)
        ):
            givens.append(Given(number, at, following.end - start, following.value))
            skipped = following
        elif _COUNTED.match(text, end) or _COUNTS.search(text, 0, at):
            is_a_name = _NAMES_A_THING.search(text[:at])
            if not is_a_name:
                givens.append(Given(number, at, end))
    return givens


def repeats(given: Given, before: Given, text: str) -> bool:
    between = text[before.end : given.at]
    is_other_form = given.number.percent != before.number.percent
    return (
        is_other_form
        and bool(_RESTATES.fullmatch(between))
        and not re.search(r"\b(?:och|and|medan|while|mot)\b", between)
    )


def belonging(
    mentions: Sequence[Mention[T]], given: Given, heads: Sequence[Given], text: str
) -> T | None:
    """The method, class or d that goes with a number."""
    if not mentions:
        return None
    if len(mentions) == len(heads) and re.search(r"respekti|respectively|\bresp\b", text):
        return mentions[heads.index(given)].what
    before = [found for found in mentions if found.at < given.at]
    after = [found for found in mentions if found.at > given.at]
    following = next((head.at for head in heads if head.at > given.at), len(text))
    if after and after[0].at < following:
        is_attached = _ATTACHES.fullmatch(
            text[given.end : after[0].at],
        )
        is_taken = before and any(before[-1].at < head.at < given.at for head in heads)
        if not before or mentions[0].at > heads[0].at or (is_attached and is_taken):
            return after[0].what
    return before[-1].what if before else None


def is_first_of_its_kind(
    given: Given, heads: Sequence[Given], kinds: Sequence[Sequence[Mention[Any]]], text: str
) -> bool:
    """A second share for the same method, d and class is about something that was not caught."""

    def about(head: Given) -> list[object]:
        is_wrong = cues.WRONG.search(text[head.end : head.end + 12])
        return [bool(is_wrong), *(belonging(mentions, head, heads, text) for mentions in kinds)]

    is_listed = re.search(r"\b\d ?[:(] ?$", text[: given.at])
    return bool(is_listed) or all(
        about(head) != about(given) for head in heads[: heads.index(given)]
    )
