"""A script that tests one class in each run is run for the others too, as its group did."""

import re
import time
from collections.abc import Callable
from dataclasses import replace

from grader.case import Case
from grader.extraction.vocabulary import meaning_of
from grader.findings import Finding, Source
from grader.results import Evidence, Result

_SETTING = re.compile(
    r"(?:^|;)[ \t]*(\w+)[ \t]*=[ \t]*(\d{1,3})(?=[ \t]*(?:[;%#]|$))", re.MULTILINE
)


def for_class(code: str, swap: tuple[int, int] | None) -> str:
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
    first: Evidence, case: Case, run: Callable[[tuple[int, int]], Evidence]
) -> Evidence:
    """One result for all the classes, if every run agrees. A changed script accuses nobody."""
    classes = case.dataset.problem.classes.tolist()
    own = next((result for result in first.results if _only_class(result) is not None), None)
    if not own or any(result.verdict != "partial" for result in first.results):
        return Evidence()
    deadline = time.monotonic() + case.settings.limits.seconds
    written_for, counts = classes[_only_class(own) or 0], []
    for at, label in enumerate(classes):
        found = first if label == written_for else run((written_for, label))
        agreeing = [
            result.per_class[at]
            for result in found.results
            if _only_class(result) == at and (result.method, result.dim) == (own.method, own.dim)
        ]
        if not agreeing or time.monotonic() > deadline:
            return Evidence()
        counts.append(agreeing[0] or 0)
    size = len(case.dataset.problem.test_labels)
    whole = Result(own.source, "per-class", own.method, own.dim, sum(counts), size, "correct")
    note = Finding("script-each-class", "note", {"label": written_for}, Source(own.source.file))
    return Evidence((replace(whole, per_class=tuple(counts)),), (note,))


def _only_class(result: Result) -> int | None:
    """The place of the one class for which a result is right."""
    known = [at for at, count in enumerate(result.per_class) if count is not None]
    return known[0] if len(known) == 1 and result.verdict == "partial" else None
