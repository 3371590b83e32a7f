"""A script that tests one class in each run is run for the others too, as its group did."""

import re
import time
from collections.abc import Callable
from dataclasses import replace

from grader.case import Case
from grader.claims.lexicon import meaning_of
from grader.claims.precision import in_unit
from grader.findings import Finding, Source
from grader.reference.problem import Floats
from grader.results import Evidence, Result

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
    code: str, first: Evidence, case: Case, run: Callable[[Swap, bool], tuple[Evidence, Floats]]
) -> Evidence:
    """One result for all the classes, if every run agrees. A changed script accuses nobody.

    `run` runs another class. It gives the evidence if asked to, and otherwise the numbers left.
    """
    problem = case.dataset.problem
    own = next((result for result in first.results if _is_for_one_class(result)), None)
    if not own or not own.method or any(result.verdict != "partial" for result in first.results):
        return Evidence()
    classes, sizes = problem.classes.tolist(), problem.test_sizes.tolist()
    expected = case.judge.answers.score(own.method, own.dim).per_class.tolist()
    # Two classes may have the same size and score, and then the code tells which it is.
    written_for = next(
        (
            label
            for label, right, size in zip(classes, expected, sizes, strict=True)
            if (right, size) == (own.correct, own.total)
            and ("input" in code or for_class(code, (label, label + 1)) != code)
        ),
        None,
    )
    if written_for is None:
        return Evidence()
    deadline = time.monotonic() + 2 * case.settings.limits.seconds
    for label, right, size in zip(classes, expected, sizes, strict=True):
        if label != written_for and (
            time.monotonic() > deadline
            or not _agrees(own, right, size, *run((written_for, label), not own.figures))
        ):
            return Evidence()
    whole = Result(
        own.source, "per-class", own.method, own.dim, sum(expected), sum(sizes), "correct"
    )
    note = Finding("script-each-class", "note", {"label": written_for}, Source(own.source.file))
    return Evidence((replace(whole, per_class=tuple(expected)),), (note,))


def _agrees(own: Result, right: int, size: int, evidence: Evidence, numbers: Floats) -> bool:
    """On its own a figure such as 100 % tells too little, but here its class is known."""
    if not own.figures:
        wanted = (own.method, right, size, "partial")
        return any((r.method, r.correct, r.total, r.verdict) == wanted for r in evidence.results)
    figure = own.figures[0]
    value = in_unit(right, size, figure.unit)
    return bool((abs(numbers - value) <= figure.step / 2 + 1e-6).any())


def _is_for_one_class(result: Result) -> bool:
    return sum(count is not None for count in result.per_class) == 1
