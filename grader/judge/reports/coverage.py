"""Which methods a report gives results for."""

from collections import defaultdict
from collections.abc import Sequence

from grader.judge.diagnosis import Ruling
from grader.reference import METHODS, Method


def methods_covered(rulings: Sequence[Ruling]) -> dict[str, list[Method]]:
    """Those with a table or a total of their own, and those with a figure for every class."""
    labels: dict[Method, set[int | None]] = defaultdict(set)
    complete = set()
    for ruling in rulings:
        one = ruling.diagnosis
        if one.method and ruling.decision in ("correct", "partial", "error"):
            labels[one.method] |= {figure.label for figure in one.figures}
            outcome = one.match.procedure.outcome
            if labels[one.method] >= set(outcome.classes[outcome.sizes > 0].tolist()):
                complete.add(one.method)
    # A number in a sentence may be the opposed group's, so it counts only where there is no table.
    tabled = {r.diagnosis.method for r in rulings if not r.diagnosis.claim.in_prose} & set(labels)
    return {
        "methods": [method for method in METHODS if method in (tabled | complete or labels)],
        "by_class": [method for method in METHODS if method in complete],
    }
