"""What a report states in words, held against the data and the runs that it describes.

One statement in a sentence proves nothing, so each that does not fit is a question.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from grader.claims.claim import Evidence
from grader.claims.fact import Fact, Matter
from grader.data.dataset import Dataset
from grader.findings import Finding
from grader.judge.case import Case
from grader.judge.diagnosis import Ruling
from grader.judge.marks import marks_of
from grader.reference.problem import Problem

MOST_MARKS = 12
# The lecture's vectors have at most this many values.
LECTURE_SPACE = 3
# A vector no longer than this may hold the coordinates in a subspace.
USUAL_DIMS = 32
# In a shorter number, one other figure is no sign of a slip.
SLIP_FIGURES = 4
# Under this share of a set, a number is of some of its samples.
SMALL_PART = 0.2


def about_facts(evidence: Evidence, rulings: Sequence[Ruling], case: Case) -> list[Finding]:
    """One question for each wrong value, with a mark wherever it stands."""
    dataset = case.answers.dataset
    same: dict[object, list[Fact]] = defaultdict(list)
    for fact in misstated(evidence.facts, dataset, any(one.is_complete for one in case.right)):
        same[fact.matter, fact.value].append(fact)
    counts = [_wrong_count(ruling, dataset) for ruling in rulings if is_wrong_count(ruling)]
    return [*(_wrong_fact(facts, dataset.problem) for facts in same.values()), *counts]


def is_wrong_count(ruling: Ruling) -> bool:
    """Whether it asks about a sentence that says how many of one class were taken for another."""
    one = ruling.diagnosis
    is_a_cell = (
        len(one.claim.readings) == 1 and one.figures and one.figures[0].taken_for is not None
    )
    return bool(
        is_a_cell and one.claim.in_prose and ruling.decision == "question" and not one.cause
    )


def misstated(facts: Sequence[Fact], dataset: Dataset, is_proven: bool = False) -> list[Fact]:
    """Where nobody chose the data, its sizes hold only if results prove it or a set's size fits."""
    problem = dataset.problem
    given = {fact.matter for fact in facts if fact.value == _true_value(fact.matter, problem)}
    is_known = not dataset.assumed or is_proven or bool(given & {"training", "test"})
    # A number that has several readings is right if one of them is.
    cleared = {fact.spot for fact in facts if fact.value == _true_value(fact.matter, problem)}
    wrong: dict[object, Fact] = {}
    for fact in facts:
        may_be_wrong = is_known and fact.spot not in cleared
        if fact.matter == "rule" or (
            may_be_wrong and _is_wrong(fact, fact.matter in given, problem)
        ):
            wrong.setdefault((fact.sentence, fact.spot), fact)
    return list(wrong.values())


def _true_value(matter: Matter, problem: Problem) -> tuple[int, ...] | None:
    training, test = len(problem.train_labels), len(problem.test_labels)
    values: dict[Matter, tuple[int, ...] | None] = {
        "training": (training,),
        "test": (test,),
        "samples": (training + test,),
        "image": problem.image_shape,
        "vector": (problem.features,),
        "classes": (len(problem.classes),),
    }
    return values.get(matter)


def _is_wrong(fact: Fact, is_also_right: bool, problem: Problem) -> bool:
    """Beside the right value, another is about something else, unless it looks like a slip."""
    true = _true_value(fact.matter, problem)
    if true is None or sorted(fact.value) == sorted(true):
        return False
    if fact.matter == "image":
        return fact.is_plain and not is_also_right
    if _fits_otherwise(fact, true[0], problem):
        return False
    is_side = fact.matter == "vector" and fact.value[0] in (problem.image_shape or ())
    is_slip = _is_slip(fact.value[0], true[0], fact.is_plain)
    return is_slip or (fact.is_plain and (is_side or not is_also_right))


def _fits_otherwise(fact: Fact, true: int, problem: Problem) -> bool:
    """Whether it is rounded, or is the size of something else that a report speaks of."""
    value, classes = fact.value[0], len(problem.classes)
    of_classes = (*problem.train_sizes.tolist(), *problem.test_sizes.tolist())
    if fact.matter == "classes":
        return value < classes - 1
    if fact.matter == "vector":
        sides = (*(problem.image_shape or ()), sum(problem.image_shape or ()))
        is_short = problem.features > LECTURE_SPACE and value <= USUAL_DIMS and value not in sides
        sets = (len(problem.train_labels), len(problem.test_labels))
        return is_short or value in (classes, *sets, *(() if fact.is_plain else of_classes))
    step: int = 10 ** (len(str(value)) - len(str(value).rstrip("0")))
    is_rounded = value in (true // step * step, round(true / step) * step)
    is_a_part = value < SMALL_PART * true and not _lacks_a_figure(value, true)
    return is_rounded or is_a_part or value in (*of_classes, problem.features)


def _lacks_a_figure(value: int, true: int) -> bool:
    right = str(true)
    return str(value) in (right[:at] + right[at + 1 :] for at in range(len(right)))


def _is_slip(value: int, true: int, is_plain: bool) -> bool:
    """The right figures in another order, or in a plain statement all but one of them."""
    written, right = str(value), str(true)
    if len(written) != len(right) or len(right) < 3 or written.endswith("00"):
        return False
    changed = sum(a != b for a, b in zip(written, right, strict=True))
    is_swapped = changed == 2 and sorted(written) == sorted(right)
    return is_swapped or (is_plain and changed == 1 and len(right) >= SLIP_FIGURES)


def _wrong_fact(facts: Sequence[Fact], problem: Problem) -> Finding:
    first = facts[0]
    marks = [
        {
            "file": fact.source.file,
            "page": fact.spot.page,
            "line": fact.spot.line,
            "boxes": [list(box) for box in fact.spot.boxes],
            "printed": fact.spot.text if fact.matter != "vector" else str(fact.value[0]),
        }
        for fact in facts[:MOST_MARKS]
    ]
    right = " × ".join(map(str, _true_value(first.matter, problem) or ()))
    values = {"fact": first.matter, "right": right, "quote": first.sentence[:300], "marks": marks}
    return Finding("wrong-fact", "warning", values, first.source, question=True)


def _wrong_count(ruling: Ruling, dataset: Dataset) -> Finding:
    one = ruling.diagnosis
    marks = marks_of(one, (), dataset)
    values: dict[str, Any] = {
        "fact": "confusion",
        "label": marks[0]["label"],
        "method": one.method,
        "dim": one.dim,
        "right": None if marks[0]["right"] is None else int(marks[0]["right"]),
        "quote": one.claim.source.place.strip("“”"),
        "marks": marks,
    }
    return Finding("wrong-fact", "warning", values, one.claim.source, question=True)
