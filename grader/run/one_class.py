"""A script that tests one class in each run is run for the others too, as its group did."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grader.claims.claim import Accuracies, Claim, Evidence, Hits, Predictions, Reading
from grader.claims.meaning import meaning_of
from grader.findings import Finding, Source
from grader.judge.diagnosis import is_complete
from grader.judge.lone_numbers import fitting_runs
from grader.reference.problem import Problem
from grader.run.run_context import RunContext

# The class that a script is written for, and the one to test instead.
Swap = tuple[int, int]
_SETTING = re.compile(
    r"(?:^|;)[ \t]*(\w+)[ \t]*=[ \t]*(\d{1,3})(?=[ \t]*(?:[;%#]|$))", re.MULTILINE
)


def for_class(code: str, swap: Swap | None) -> str:
    """The code with the line that chooses the class, such as `siffra = 8`, set to another."""
    if not swap:
        return code
    old, new = swap
    settings = [
        found
        for found in _SETTING.finditer(code)
        # A variable that is set again is a counter.
        if int(found[2]) == old and len(re.findall(rf"\b{found[1]}\s*[+-]?=(?!=)", code)) == 1
    ]
    ranks = {"class": 0, "dim": 2}
    found = min(settings, key=lambda s: ranks.get(meaning_of(s[1]).subject or "", 1), default=None)
    return f"{code[: found.start(2)]}{new}{code[found.end(2) :]}" if found else code


def other_classes(
    code: str, first: Evidence, context: RunContext, run: Callable[[Swap], Evidence]
) -> Evidence:
    """One claim for all the classes, from the same place in each run. `run` runs another class."""
    problem = context.dataset.problem
    if any(
        is_complete(c.readings[0], problem) and c.confidence
        for c in first.claims
        if not _is_key(c, problem)
    ):
        return Evidence()
    found = next(_right_for_one_class(code, first, context), None)
    if not found:
        return Evidence()
    claim, written_for, own = found
    parts = [own]
    for label in (label for label in problem.classes.tolist() if label != written_for):
        others = run((written_for, label)).claims
        same = (r for other in others if _place(other) == _place(claim) for r in other.readings)
        part = next(
            (r for r in same if _class_of(r, problem) == label and _form(r) == _form(own)), None
        )
        if not part:
            return Evidence()
        parts.append(part)
    whole = replace(claim, readings=(_joined(parts),), is_doubtful=True)
    note = Finding("script-each-class", "note", {"label": written_for}, Source(claim.source.file))
    return Evidence((whole,), findings=(note,))


def _right_for_one_class(
    code: str, evidence: Evidence, context: RunContext
) -> Iterator[tuple[Claim, int, Reading]]:
    """The claims that the reference gives for a class that the code chooses, and no other."""
    problem = context.dataset.problem
    chosen = [
        c
        for c in problem.classes.tolist()
        if "input" in code or for_class(code, (c, c + 1)) != code
    ]
    for claim in sorted(
        evidence.claims,
        key=lambda claim: (isinstance(claim.readings[0], Accuracies), -claim.confidence),
    ):
        readings = tuple(r for r in claim.readings if _class_of(r, problem) in chosen)
        if (
            readings
            and (claim.confidence or not isinstance(readings[0], Accuracies))
            and not _is_key(claim, problem)
        ):
            for match in fitting_runs(
                replace(claim, readings=readings), claim.method_hints, context.answers
            )[:1]:
                yield claim, _class_of(match.reading, problem) or 0, match.reading


def _is_key(claim: Claim, problem: Problem) -> bool:
    reading = claim.readings[0]
    return (
        isinstance(reading, Predictions)
        and not reading.of_training
        and np.array_equal(reading.labels, problem.test_labels[reading.samples])
    )


def _class_of(reading: Reading, problem: Problem) -> int | None:
    """The one class that a reading is about, if there is one."""
    if isinstance(reading, Accuracies):
        labels = {None if figure.dim else figure.label for figure in reading.figures}
    else:
        labels = (
            set() if reading.of_training else set(problem.test_labels[reading.samples].tolist())
        )
    return labels.pop() if len(labels) == 1 else None


def _place(claim: Claim) -> object:
    return (
        claim.source.origin,
        claim.group if claim.source.origin == "printed" else claim.source.place,
    )


def _form(reading: Reading) -> object:
    return reading.figures[0].unit if isinstance(reading, Accuracies) else type(reading)


def _joined(parts: list[Any]) -> Reading:
    if isinstance(parts[0], Accuracies):
        return Accuracies(tuple(figure for part in parts for figure in part.figures))
    samples = np.concatenate([part.samples for part in parts])
    if isinstance(parts[0], Hits):
        return Hits(samples, np.concatenate([part.hits for part in parts]))
    return Predictions(samples, np.concatenate([part.labels for part in parts]))
