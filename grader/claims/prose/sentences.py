"""The results in one sentence, or in one printed line. Each is a claim of a single number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from grader.claims import lexicon, mentions
from grader.claims.claim import Accuracies, Accuracy, Claim, Confidence
from grader.claims.confidence import confidence_in, possible_units
from grader.claims.meaning import Meaning
from grader.claims.mentions import Mention
from grader.claims.prose.quoting import quotation
from grader.claims.provenance import Provenance
from grader.read.numbers import Number, numbers_in
from grader.read.table import Passage

T = TypeVar("T")

# The leeway of a bound, on the side that it leaves open.
UNBOUNDED = 1e9
_AXIS_TICKS = re.compile(r"(?:[\d.,]+ ?%? ){3}[\d.,]+")
# After the first number in "81.4 and 93.5 %".
_SHARED_PERCENT_SIGN = re.compile(r"(?:, [\d.,]+)* (?:och|and|respektive|till|to|-) [\d.,]+ ?%")
_YEAR = re.compile(r"(?:\(|\w, |\b(?:in|fran|from) )(?:19[5-9]\d|20[0-4]\d)[a-z]?(?:[).,]|$)")
# The class in "3: 88.6 %" and in "88.6 % (3)".
_LISTED_BEFORE = re.compile(r"(?:^|[,;] |for )(?P<label>\d) ?[:(] ?(?=\d)")
_LISTED_AFTER = re.compile(r"(?<=%) \((?P<label>\d)\)")


@dataclass(frozen=True)
class Statement:
    """A number that may be a result. In "1876 of 2007 (93.5%)" both have the same `rank`."""

    number: Number
    rank: int
    out_of: float | None = None


@dataclass(frozen=True, eq=False)
class Sentence:
    passage: Passage
    start: int
    end: int
    provenance: Provenance

    @cached_property
    def written(self) -> str:
        return self.passage.text[self.start : self.end]

    @cached_property
    def text(self) -> str:
        return mentions.plain(self.written)

    @cached_property
    def meaning(self) -> Meaning:
        return self.provenance.meaning(self.written)

    @cached_property
    def dims(self) -> list[Mention[int]]:
        found = mentions.dims_at(self.text) + mentions.neighbours_at(self.text)
        return sorted(one for one in found if one.what <= self.provenance.problem.features)

    @cached_property
    def classes(self) -> list[Mention[int]]:
        listed = [
            Mention(*found.span("label"), int(found["label"]))
            for pattern in (_LISTED_BEFORE, _LISTED_AFTER)
            for found in pattern.finditer(self.text)
            if int(found["label"]) in self.provenance.dataset.names
        ]
        return mentions.classes_at(self.text, self.provenance.dataset) or listed

    @cached_property
    def taken_for(self) -> Mention[int] | None:
        """The threes, in "12 eights were classified as threes"."""
        for before, one in zip(self.classes, self.classes[1:], strict=False):
            between = self.text[before.end : one.start]
            has_own_number = re.search(r"(?:,|och|and)\b.*\d|\d.*(?:,|\boch|\band)\b", between)
            if (
                re.search(lexicon.TAKEN_FOR, between)
                and not has_own_number
                and "% for" not in between
            ):
                return one
        return None

    @cached_property
    def statements(self) -> list[Statement]:
        found: list[Statement] = []
        sizes = {*self.provenance.problem.test_sizes.tolist(), len(self.provenance.key)}
        named = [*self.dims, *self.classes]
        numbers = [] if _AXIS_TICKS.search(self.text) else numbers_in(self.text)
        numbers = [n for n in numbers if not any(one.start <= n.start < one.end for one in named)]
        for number, following in zip(numbers, [*numbers[1:], None], strict=False):
            is_out_of = (
                following
                and number.is_whole
                and number.value <= following.value
                and following.value in sizes
                and re.fullmatch(lexicon.OUT_OF, self.text[number.end : following.start])
            )
            if is_out_of or self._may_be_a_result(number):
                rank = found[-1].rank + (not self._restates(found, number)) if found else 0
                found.append(
                    Statement(number, rank, following.value if following and is_out_of else None)
                )
        return found

    def _may_be_a_result(self, number: Number) -> bool:
        before, after = self.text[: number.start], self.text[number.end :]
        if re.search(lexicon.NAME_BEFORE, before[-40:]) or re.match(lexicon.UNIT_AFTER, after):
            return False
        meaning, problem = self.meaning, self.provenance.problem
        if number.is_whole:
            sizes = [*problem.test_sizes, *problem.train_sizes, len(problem.train_labels)]
            if self.classes:
                sizes = [problem.test_size(one.what) for one in self.classes] + sizes[-1:]
            is_size = number.value in (*sizes, len(problem.test_labels), problem.features)
            is_year = _YEAR.search(self.text[max(number.start - 6, 0) : number.end + 2])
            is_example = number.value < 10 and re.search(lexicon.POINTS_AT_A_PICTURE, self.text)
            if (
                is_size
                or is_example
                or (is_year and not meaning.measure)
                or not before.strip() + after.strip(" .)")
            ):
                return False
        if not self.provenance.is_report or meaning.measure or self.taken_for:
            return True
        # With no word for right or wrong, it takes a share such as a classifier gets.
        is_share = number.percent or _SHARED_PERCENT_SIGN.match(after)
        is_fraction = 0.5 < number.value < 1 and meaning.method
        return not meaning.is_other and bool(is_fraction or (is_share and number.value > 50))

    def _restates(self, earlier: list[Statement], number: Number) -> bool:
        """Whether it is the last result again, as a share in place of a count or the reverse."""
        last = earlier[-1]
        between = self.text[last.number.end : number.start]
        is_new = re.search(r"\b(?:och|and|medan|while|mot|men|but)\b", between)
        is_restated = len(earlier) > 1 and earlier[-2].rank == last.rank
        return last.number.percent != number.percent and not (is_new or is_restated)

    def belonging(self, named: Sequence[Mention[T]], statement: Statement) -> tuple[list[T], bool]:
        """The methods, classes or values of d that may go with a number, and whether none may."""
        ranks = self.statements[-1].rank + 1
        if len(named) == ranks:
            return [named[statement.rank].what], False
        own = [one.number for one in self.statements if one.rank == statement.rank]
        before = [one for one in named if one.start < own[0].start]
        after = [one for one in named if one.start > own[0].start]
        # The members of a list, such as "d = 5, 7 and 9", share their place.
        spans = {one.start for one in (*before[-1:], *after[:1])}
        return [one.what for one in named if one.start in spans], len(named) < ranks


def sentence_claims(sentence: Sentence, earlier_class: int | None) -> Iterator[Claim]:
    """`earlier_class` is the one that the words before this sentence were about."""
    for statement in sentence.statements:
        provenance, number = sentence.provenance, statement.number
        meaning, provenance = _meaning_for(sentence, statement)
        has_sign = number.percent or bool(_SHARED_PERCENT_SIGN.match(sentence.text[number.end :]))
        is_rate = has_sign or (
            meaning.is_rate and "%" not in sentence.text and not statement.out_of
        )
        meaning = replace(meaning, is_rate=is_rate)
        spot = sentence.passage.spot(sentence.start + number.start, sentence.start + number.end)
        leeway = _leeway(sentence.text[: number.start], number)
        units = possible_units([number.value], meaning, has_sign, provenance)
        if statement.out_of or (provenance.is_report and number.is_whole and not has_sign):
            units = [unit for unit in units if unit in ("right", "wrong")]
        readings = [
            Accuracies(
                (Accuracy(number.value, number.step, unit, label, None, None, leeway, spot),),
                is_guess,
            )
            for label, is_guess in _labels(sentence, statement, earlier_class)
            for unit in units
        ]
        if sentence.taken_for:
            label = sentence.classes[sentence.classes.index(sentence.taken_for) - 1].what
            cell = Accuracy(
                number.value,
                number.step,
                "percent" if has_sign else "right",
                label,
                None,
                sentence.taken_for.what,
                leeway,
                spot,
            )
            is_nearest = statement.rank == max(
                (
                    one.rank
                    for one in sentence.statements
                    if one.number.start < sentence.taken_for.start
                ),
                default=0,
            )
            readings.insert(0 if is_nearest else len(readings), Accuracies((cell,)))
        if not readings:
            continue
        confidence = (
            Confidence.STATED
            if provenance.is_report
            else confidence_in(readings[0], meaning, provenance)
        )
        if (
            statement.out_of
            and 2 * number.value > statement.out_of
            and not meaning.is_other
            and not provenance.interrupted
        ):
            confidence = Confidence.STATED
        claim = provenance.claim(
            quotation(sentence.written, number.end), readings, confidence, meaning
        )
        yield replace(
            claim, group=(sentence.passage, sentence.start), in_prose=provenance.is_report
        )


def _meaning_for(sentence: Sentence, statement: Statement) -> tuple[Meaning, Provenance]:
    """What is certain about a number is stated, and what is left open becomes hints."""
    meaning, provenance = sentence.meaning, sentence.provenance
    named = mentions.methods_at(sentence.text)
    methods, may_lack_method = sentence.belonging(named, statement)
    dims, may_lack_dim = sentence.belonging(sentence.dims, statement)
    method = methods[0] if len(set(methods)) == 1 and not may_lack_method else None
    dim = dims[0] if len(set(dims)) == 1 and not may_lack_dim else None
    if not named:
        method, dim = meaning.method, dim or (None if sentence.dims else meaning.dim)
    is_extreme = re.search(lexicon.EXTREME, sentence.text) and not sentence.classes and not dims
    hints = (
        *methods,
        *(["subspace"] if dims and not meaning.k else []),
        *(provenance.method_hints if may_lack_method else ()),
    )
    provenance = replace(
        provenance,
        method_hints=tuple(dict.fromkeys(hints)),
        dim_hints=() if is_extreme and provenance.is_report else (*dims, *provenance.dim_hints),
    )
    is_k = meaning.k is not None or bool(mentions.neighbours_at(sentence.text))
    k = dim or meaning.k
    if is_k and not method and "nearest" not in provenance.method_hints:
        is_k = False
    return replace(
        meaning, method=method, dim=None if is_k else dim, k=k if is_k else None
    ), provenance


def _labels(
    sentence: Sentence, statement: Statement, earlier: int | None
) -> list[tuple[int | None, bool]]:
    """The classes that a number may be for, likeliest first, each with whether it is a guess."""
    provenance = sentence.provenance
    everyone: list[int | None] = [None, *provenance.problem.classes.tolist()]
    named, may_be_total = sentence.belonging(
        [c for c in sentence.classes if c != sentence.taken_for], statement
    )
    out_of = next(
        (one.out_of for one in sentence.statements if one.rank == statement.rank and one.out_of),
        None,
    )
    if out_of:
        sized = [label for label in everyone if provenance.size(label) == out_of]
        return [(label, False) for label in [one for one in sized if one in named] or sized]
    if named:
        return [
            (label, False)
            for label in [*named, *[None] * (may_be_total or sentence.meaning.is_total)]
        ]
    is_vague = re.search(f"{lexicon.EXTREME}|{lexicon.SOME_CLASS}", sentence.text)
    if sentence.meaning.is_total and not is_vague:
        return [(None, False)]
    if is_vague or not provenance.is_report:
        return [
            (label, label not in (None, earlier))
            for label in dict.fromkeys([earlier if not provenance.is_report else None, *everyone])
        ]
    return [(label, False) for label in dict.fromkeys([None, earlier])]


def _leeway(before: str, number: Number) -> tuple[float, float]:
    if re.search(lexicon.AT_MOST, before[-40:]):
        return UNBOUNDED, 0
    if re.search(lexicon.AT_LEAST, before[-40:]):
        return 0, UNBOUNDED
    if re.search(lexicon.ABOUT, before[-40:]):
        is_round = number.step == 1 and not number.value % 10
        return (4.5, 4) if is_round else (number.step / 2, 0)
    return 0, 0
