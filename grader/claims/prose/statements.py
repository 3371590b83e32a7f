"""From the numbers in a sentence to claims, each with the readings that its words allow."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from grader.claims import lexicon
from grader.claims.claim import Accuracies, Accuracy, Claim, Confidence, Unit
from grader.claims.confidence import confidence_in, possible_units
from grader.claims.meaning import Meaning
from grader.claims.mentions import methods_at
from grader.claims.prose.asides import asides
from grader.claims.prose.mix_ups import MixUp, mix_ups
from grader.claims.prose.quoting import quotation
from grader.claims.prose.sentences import Sentence, StatedNumber
from grader.claims.provenance import Provenance
from grader.read.numbers import Number
from grader.reference import Method

T = TypeVar("T")

# The leeway of a bound, on the side that it leaves open.
UNBOUNDED = 1e9


def sentence_claims(
    sentence: Sentence, earlier_class: int | None, last_named: Sequence[int], studied: Sequence[int]
) -> Iterator[Claim]:
    """`earlier_class` is the one that the words just before this sentence were about.

    `last_named` are the classes that a report last spoke of, whatever it has said since.
    The class that it has `studied` may be meant anywhere.
    """
    if sentence.classes and not sentence.subjects and len(last_named) == 1:
        earlier_class = last_named[0]
    in_mind = [*last_named, *studied]
    cells = list(mix_ups(sentence)) if sentence.provenance.is_report else []
    yield from (_mix_up_claim(sentence, cell) for cell in cells)
    for statement in sentence.statements:
        if any(cell.count.start == statement.number.start for cell in cells):
            continue
        meaning, provenance = _method_and_dim(sentence, statement)
        if not (readings := _readings(sentence, statement, earlier_class)):
            continue
        is_most = statement.out_of and 2 * statement.number.value > statement.out_of
        confidence = Confidence.STATED
        if not provenance.is_report and (meaning.is_other or not is_most):
            confidence = confidence_in(readings[0], meaning, provenance)
        place = quotation(sentence.written, statement.number.end)
        figures = [reading.figures[0] for reading in readings]
        yield replace(
            provenance.claim(place, readings, confidence, meaning),
            group=(sentence.passage, sentence.start),
            in_prose=provenance.is_report,
            asides=asides(sentence, statement, figures, in_mind) if provenance.is_report else (),
            may_vary_dim=sentence.may_vary_dim,
            is_extreme=sentence.says(lexicon.EXTREME),
        )


def _mix_up_claim(sentence: Sentence, cell: MixUp) -> Claim:
    """It has one reading, so that no other figure of the class can clear it by luck."""
    count = cell.count
    stated = next((one for one in sentence.statements if one.number.start == count.start), None)
    meaning, provenance = _method_and_dim(sentence, stated or StatedNumber(count, -1))
    spot = sentence.passage.spot(sentence.start + count.start, sentence.start + count.end)
    leeway = _leeway(sentence, count)
    leeway = (leeway[0], UNBOUNDED) if cell.is_of_examples else leeway
    figure = Accuracy(count.value, 1, "right", cell.true, None, cell.given, leeway, spot)
    place = quotation(sentence.written, max(count.end, cell.end))
    claim = provenance.claim(place, [Accuracies((figure,))], Confidence.STATED, meaning)
    return replace(claim, group=(sentence.passage, sentence.start), in_prose=True)


def _method_and_dim(sentence: Sentence, statement: StatedNumber) -> tuple[Meaning, Provenance]:
    """What is certain about a number is stated, and what is left open becomes hints."""
    meaning, provenance = sentence.meaning, sentence.provenance
    named = methods_at(sentence.text)
    methods, may_lack_method = sentence.belonging(named, statement)
    dims, may_lack_dim = sentence.belonging(sentence.dims, statement)
    # In a name such as accSvd10 they have no place of their own.
    method = _the_only(methods, may_lack_method) if named else meaning.method
    is_loose = all(
        re.fullmatch(lexicon.LOOSE_METHOD, sentence.text[m.start : m.end]) for m in named
    )
    method = None if named and is_loose and provenance.is_report else method
    dim = _the_only(dims, may_lack_dim) if sentence.dims else meaning.dim or meaning.k

    hints: list[Method] = [*methods, *(provenance.method_hints if may_lack_method else ())]
    is_k = sentence.says(rf"\bk\b|{lexicon.NEIGHBOURS}") and "nearest" in (method, *hints)
    if dims and not is_k:
        hints.append("subspace")
    meaning = replace(meaning, method=method, dim=None if is_k else dim, k=dim if is_k else None)
    return replace(meaning, is_rate=meaning.is_rate or statement.number.percent), replace(
        provenance,
        method_hints=tuple(dict.fromkeys(hints)),
        dim_hints=(*dims, *provenance.dim_hints),
    )


def _the_only(named: list[T], may_lack: bool) -> T | None:
    return named[0] if len(set(named)) == 1 and not may_lack else None


def _readings(sentence: Sentence, statement: StatedNumber, earlier: int | None) -> list[Accuracies]:
    number, provenance = statement.number, sentence.provenance
    spot = sentence.passage.spot(sentence.start + number.start, sentence.start + number.end)
    leeway = _leeway(sentence, number)

    def reading(
        unit: Unit, label: int | None, is_guess: bool, taken_for: int | None = None
    ) -> Accuracies:
        figure = Accuracy(number.value, number.step, unit, label, None, taken_for, leeway, spot)
        return Accuracies((figure,), is_guess)

    is_rate = number.percent or (sentence.meaning.is_rate and "%" not in sentence.text)
    meaning = replace(sentence.meaning, is_rate=is_rate)
    units = possible_units([number.value], meaning, number.percent, provenance)
    if statement.out_of or (number.is_whole and not is_rate):
        units = [unit for unit in units if unit in ("right", "wrong")]
    scores = [reading(u, *label) for label in _labels(sentence, statement, earlier) for u in units]
    cells = [
        reading("percent" if number.percent else "right", true.what, False, given.what)
        for true, given in sentence.confusions
    ]
    is_large = 2 * number.value > (100 if number.percent else provenance.problem.test_sizes.min())
    return scores + cells if is_large else cells + scores


def _labels(
    sentence: Sentence, statement: StatedNumber, earlier: int | None
) -> list[tuple[int | None, bool]]:
    """The classes that a number may be for, likeliest first, each with whether it is a guess."""
    provenance = sentence.provenance
    everyone: list[int | None] = [None, *provenance.problem.classes.tolist()]
    given = [second for _, second in sentence.confusions]
    named, may_be_total = sentence.belonging(
        [c for c in sentence.classes if c not in given], statement
    )
    sizes = {one.out_of for one in sentence.statements if one.rank == statement.rank}
    if sized := [label for label in everyone if provenance.size(label) in sizes]:
        return [(label, False) for label in [one for one in sized if one in named] or sized]
    if provenance.is_report and sentence.classes and not sentence.subjects and earlier is not None:
        # In "it misses 62, and 39 are taken for sixes" neither count is of the sixes.
        return [(earlier, False), (None, False)]
    if named:
        is_total = may_be_total or sentence.meaning.is_total
        return [(label, False) for label in [*named, *[None] * is_total]]
    return _unnamed_labels(sentence, everyone, earlier)


def _unnamed_labels(
    sentence: Sentence, everyone: list[int | None], earlier: int | None
) -> list[tuple[int | None, bool]]:
    provenance = sentence.provenance
    is_vague = sentence.says(f"{lexicon.EXTREME}|{lexicon.SOME_CLASS}")
    likely: list[int | None] = [None] if sentence.meaning.is_total else [None, earlier]
    # A script may test one class without saying so.
    is_open = is_vague or not (provenance.is_report or sentence.meaning.is_total)
    # In "13 errors among its 177 images" the size tells the class.
    mentioned = {number.value for number in sentence.numbers if number.is_whole}
    likely = [label for label in everyone[1:] if provenance.size(label) in mentioned] + likely
    return [(one, one not in likely) for one in dict.fromkeys([*likely, *everyone * is_open])]


def _leeway(sentence: Sentence, number: Number) -> tuple[float, float]:
    before = sentence.text[: number.start][-40:]
    is_round = number.step == 1 and not number.value % 10
    if re.search(lexicon.AT_MOST, before):
        return UNBOUNDED, 0
    if re.search(lexicon.AT_LEAST, before):
        return 0, UNBOUNDED
    if re.search(lexicon.ABOUT, before):
        return (4.5, 4) if is_round else (number.step / 2, 0)
    if number.percent and is_round and sentence.provenance.is_report:
        # "Passes 90%" is a mark on the scale, in more words than can be listed.
        return 0, 4
    return 0, 0
