"""One sentence or printed line: what it names, and which of its numbers may be results."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import TypeVar

from grader.claims import lexicon, mentions
from grader.claims.meaning import Meaning
from grader.claims.mentions import Mention
from grader.claims.prose.labels import follows_taken_for, is_label, is_sample_number
from grader.claims.prose.ratios import ratios
from grader.claims.provenance import Provenance
from grader.read.numbers import Number, numbers_in
from grader.read.table import Passage

T = TypeVar("T")

# A smaller whole number is a result only for a class, or with a word for right or wrong after it.
SMALL_COUNT = 20
# Among more counts than this, some two would give any share.
MOST_COUNTS = 4
# About two sentences.
CONTEXT_LETTERS = 250
_AXIS_TICKS = re.compile(r"(?:[\d.,]+ ?%? ){3}[\d.,]+")
# After the first number in "81.4 and 93.5 %".
_SHARED_PERCENT_SIGN = re.compile(r"(?:, [\d.,]+)* (?:och|and|respektive|till|to|-) [\d.,]+ ?%")
_YEAR = re.compile(r"(?:\(|\w, |\b(?:in|fran|from) )(?:19[5-9]\d|20[0-4]\d)[a-z]?(?:[).,]|$)")
# Before the zeros in "86.7% for the threes and 98.3% for the zeros".
_SHARE_FOR = re.compile(r"(?:%|[.,]\d+) for (?:the )?$")
_TARGET = re.compile(
    r"\b(?:som|as|into|blev|blir|became|becomes?|(?:tas|togs?|\w*taken|\w*took)(?: \w+)? for)"
    r" (?:en |an? )?(?:\w+(?: \(\d+\))?(?:,| och| and| eller| or) )*$"
)
_OF_THE_ERRORS = re.compile(
    r"(?: ?%| procent| per ?cent)? (?:av|of)"
    # In "6% av bilderna blev fel" the whole is the images, and the share is a score.
    r"(?: (?!\w*(?:bild|siffr|image|digit)|(?:utan|without|blev|blir|var|ar)\b)[\w']+){0,4} "
    r"(?:fel|felen|missarna|errors|mistakes)\b"
)
_OF = r"\b(?:av|utav|of)(?: [a-z]+)? $"
# The class in "3: 88.6 %" and in "88.6 % (3)".
_LISTED = re.compile(r"(?:^|[,;] |for )(\d) ?[:(] ?(?=\d)|(?<=%) \((\d)\)")


@dataclass(frozen=True)
class StatedNumber:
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
    def may_vary_dim(self) -> bool:
        """Whether a report speaks of changing d, here or just before."""
        so_far = self.passage.text[max(self.start - CONTEXT_LETTERS, 0) : self.end]
        return self.provenance.is_report and bool(
            re.search(lexicon.OTHER_DIMS, mentions.plain(so_far))
        )

    @cached_property
    def meaning(self) -> Meaning:
        return self.provenance.meaning(self.written)

    @cached_property
    def numbers(self) -> list[Number]:
        """In a report, a ratio such as "about 14 of 15" is one number, a share."""
        is_about_results = self.provenance.is_report and self.meaning.measure
        shares = list(ratios(self.text, self.provenance.problem)) if is_about_results else []
        others = [
            number
            for number in numbers_in(self.text)
            if not any(share.start <= number.start < share.end for share in shares)
        ]
        return sorted([*shares, *others], key=lambda number: number.start)

    def says(self, words: str) -> bool:
        return bool(re.search(words, self.text))

    @cached_property
    def dims(self) -> list[Mention[int]]:
        found = mentions.dims_at(self.text) + mentions.neighbours_at(self.text)
        return sorted({one for one in found if one.what <= self.provenance.problem.features})

    @cached_property
    def classes(self) -> list[Mention[int]]:
        dataset = self.provenance.dataset
        spans = (found.span(found.lastindex or 0) for found in _LISTED.finditer(self.text))
        listed = [Mention(start, end, int(self.text[start:end])) for start, end in spans]
        named = mentions.classes_at(self.text, dataset)
        return named or [one for one in listed if one.what in dataset.names]

    @cached_property
    def confusions(self) -> list[tuple[Mention[int], Mention[int]]]:
        """The eights and the threes, in "12 eights were classified as threes"."""
        pairs: list[tuple[Mention[int], Mention[int]]] = []
        for before, one in pairwise(self.classes):
            between = self.text[before.end : one.start]
            if re.search(lexicon.TAKEN_FOR, between) and not _SHARE_FOR.search(between):
                # In "… as threes and 4 as fives" they are still the eights.
                pairs.append((pairs[-1][0] if pairs and pairs[-1][1] == before else before, one))
        return pairs

    @cached_property
    def subjects(self) -> list[Mention[int]]:
        """The classes that it is about, and not those that something became or was taken for."""
        return [one for one in self.classes if not _TARGET.search(self.text[: one.start][-60:])]

    @cached_property
    def statements(self) -> list[StatedNumber]:
        named = [*self.dims, *self.classes]
        numbers = [
            number._replace(
                percent=bool(number.percent or _SHARED_PERCENT_SIGN.match(self.text, number.end))
            )
            for number in ([] if _AXIS_TICKS.search(self.text) else self.numbers)
            if not any(one.start <= number.start < one.end for one in named)
        ]
        found: list[StatedNumber] = []
        for number, following in zip(numbers, [*numbers[1:], None], strict=False):
            out_of = self._out_of(number, following) if following else None
            follows_a_count = any(one.number.is_whole for one in found)
            if out_of or (
                self._may_be_a_result(number) and not self._names(number, follows_a_count)
            ):
                rank = found[-1].rank + (not self._restates(found, number)) if found else 0
                found.append(StatedNumber(number, rank, out_of))
        return found

    def belonging(
        self, named: Sequence[Mention[T]], statement: StatedNumber
    ) -> tuple[list[T], bool]:
        """The methods, classes or values of d that may go with a number, and whether none may."""
        if statement not in self.statements:
            return [one.what for one in named], not named
        ranks = self.statements[-1].rank + 1
        if len(named) == ranks:
            own = named[statement.rank]
            between = self.text[statement.number.end : own.start]
            return [own.what], bool(re.search(lexicon.CLAUSE_END, between))
        start = next(one.number.start for one in self.statements if one.rank == statement.rank)
        before = [one for one in named if one.start < start]
        after = [one for one in named if one.start > start]
        # The members of a list, such as "d = 5, 7 and 9", share their place.
        nearest = {one.start for one in (*before[-1:], *after[:1])}
        return [one.what for one in named if one.start in nearest], len(named) < ranks

    def _out_of(self, number: Number, following: Number) -> float | None:
        sizes = [len(self.provenance.key), *self.provenance.problem.test_sizes]
        is_part = number.is_whole and number.value <= following.value and following.value in sizes
        is_worded = re.fullmatch(lexicon.OUT_OF, self.text[number.end : following.start])
        return following.value if is_part and is_worded else None

    def _names(self, number: Number, follows_a_count: bool) -> bool:
        """Whether it is a sample's number or a class's label."""
        before, after = self.text[: number.start][-60:], self.text[number.end :][:80]
        if not number.is_whole:
            return False
        if not self.provenance.is_report:
            return number.value < 10 and follows_taken_for(before, after)
        is_a_digit = number.value < 10 and number.value in self.provenance.dataset.names
        may_be_label = is_a_digit and not self.provenance.dataset.has_named_classes
        return is_sample_number(before, after) or (
            may_be_label and is_label(before, after, follows_a_count)
        )

    def _may_be_a_result(self, number: Number) -> bool:
        before, after = self.text[: number.start][-40:], self.text[number.end :]
        if re.search(lexicon.NAME_BEFORE, before) or re.match(lexicon.UNIT_AFTER, after):
            return False
        if self.passage.kind == "heading" and not (before or number.percent):
            # The number of a section, as in "4.1 The errors".
            return False
        if number.is_whole and not self._may_be_a_count(number):
            return False
        if self.provenance.is_report and self._is_another_quantity(number):
            return False
        if not self.provenance.is_report or self.meaning.measure or self.confusions:
            return True
        return not self.meaning.is_other and self._looks_like_a_score(number)

    def _is_another_quantity(self, number: Number) -> bool:
        """The share that guessing gives, some part of the errors, or the size of a residual."""
        if (number.percent or not self.classes) and _OF_THE_ERRORS.match(self.text, number.end):
            return True
        if number.percent:
            by_chance = 100 / len(self.provenance.problem.classes)
            is_chance = abs(number.value - by_chance) <= number.step / 2
            return (is_chance and self.says(lexicon.CHANCE)) or self._is_share_of_a_part(number)
        is_a_length = not (number.is_whole or self.meaning.is_rate) and 1 < number.value < 50
        return is_a_length and self.says(r"resid|avstand|distance")

    def _is_share_of_a_part(self, share: Number) -> bool:
        """As the 40% in "8 of the 20 errors, or 40%". The two counts are checked on their own."""
        sizes = (len(self.provenance.key), *self.provenance.problem.test_sizes)
        counts = [one.value for one in self.numbers if one.is_whole and not one.percent]
        return any(
            abs(100 * part / whole - share.value) <= share.step / 2
            for part, whole in combinations(sorted(counts[:MOST_COUNTS]), 2)
            if part < whole and whole not in sizes
        )

    def _looks_like_a_score(self, number: Number) -> bool:
        """For a sentence with no word for right or wrong, since no list has all of those."""
        size = self.provenance.size
        if number.percent:
            parts = (100 * size(one.what) / size(None) for one in self.classes)
            return all(abs(part - number.value) > number.step / 2 for part in parts)
        if not number.is_whole:
            return bool(0.5 < number.value < 1 and self.meaning.method)
        sizes = {size(one.what) for one in self.classes} or {size(None)}
        is_of_a_size = any(other.value in sizes for other in self.numbers)
        return any(whole / 2 * (not is_of_a_size) < number.value < whole for whole in sizes)

    def _may_be_a_count(self, number: Number) -> bool:
        """It is not the size of something, a year, or how many examples a figure shows."""
        problem, value = self.provenance.problem, number.value
        of_classes = [problem.test_size(one.what) for one in self.subjects] or problem.test_sizes
        of_sets = (len(problem.test_labels), len(problem.train_labels), problem.features)
        is_year = _YEAR.search(self.text[max(number.start - 6, 0) : number.end + 2])
        is_cited = is_year and (
            not self.meaning.measure or self.says(r"\bet al\b|enligt|according")
        )
        named = (problem.test_size(one.what) for one in self.classes)
        is_a_whole = value in problem.test_sizes and re.search(_OF, self.text[: number.start][-20:])
        if value in (*of_classes, *named, *of_sets) or is_a_whole or is_cited:
            return False
        is_counted = re.match(
            rf"(?: \w+){{0,2}} \w*(?:{lexicon.RIGHT}|{lexicon.WRONG})", self.text[number.end :]
        )
        is_example = value < 10 and self.says(lexicon.POINTS_AT_A_PICTURE)
        return value >= SMALL_COUNT or bool((self.classes or is_counted) and not is_example)

    def _restates(self, earlier: list[StatedNumber], number: Number) -> bool:
        """Whether it is the last result again, as a share in place of a count or the reverse."""
        last = earlier[-1]
        between = self.text[last.number.end : number.start]
        is_new = re.search(r"\b(?:och|and|medan|while|mot|men|but)\b", between)
        is_restated = len(earlier) > 1 and earlier[-2].rank == last.rank
        return last.number.percent != number.percent and not (is_new or is_restated)
