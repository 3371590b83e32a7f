"""Accuracy against d. Each point is a weak total, but together the points tell a lot."""

from dataclasses import replace

from grader.claims import Claim, Confidence, Figure, Figures, Reading
from grader.judge.answers import Answers
from grader.judge.explanation import Explanation, explain
from grader.judge.search import Match, Procedure, can_give, other_procedures, reference

TELLING_POINTS = 3


def explain_with_curves(claim: Claim, answers: Answers) -> list[Explanation]:
    """One explanation, or one for each point if the claim is best read as a curve."""
    curves = [
        reading.figures
        for reading in claim.readings
        if _is_curve(reading) and isinstance(reading, Figures)
    ]
    plain = tuple(reading for reading in claim.readings if not _is_curve(reading))
    otherwise = [explain(replace(claim, readings=plain), answers)] if plain else []
    if not curves or (otherwise and otherwise[0].status == "right"):
        return otherwise

    reach = max(figure.dim or 1 for curve in curves for figure in curve)
    right = reference(answers, "subspace", reach)
    curve = max(curves, key=lambda curve: _points_on(right, curve))
    on_reference = _points_on(right, curve)
    if on_reference >= TELLING_POINTS and 2 * on_reference > len(curve):
        return _points(
            replace(claim, confidence=max(claim.confidence, Confidence.LIKELY)), curve, answers
        )
    if otherwise and otherwise[0].status == "explained":
        return otherwise

    whole = [
        (procedure, points)
        for procedure in other_procedures(answers, "subspace", reach)
        for points in curves
        if len(points) >= TELLING_POINTS and _points_on(procedure, points) == len(points)
    ]
    if len({(procedure.name, procedure.shifted) for procedure, _ in whole}) == 1:
        procedure, points = whole[0]
        return [_explained(claim, procedure, point) for point in points]
    dims_are_stated = len({tuple(point.dim for point in points) for points in curves}) == 1
    return _points(claim, curve, answers) if dims_are_stated and not plain else otherwise


def _is_curve(reading: Reading) -> bool:
    return isinstance(reading, Figures) and reading.figures[0].dim is not None


def _points_on(procedure: Procedure, curve: tuple[Figure, ...]) -> int:
    runs = len(procedure.outcome.decisions.parameters)
    if not can_give(procedure, Figures(curve)):
        return 0
    return sum(
        bool(procedure.outcome.gap(point, procedure.miscount)[point.dim - 1] == 0)
        for point in curve
        if point.dim and point.dim <= runs
    )


def _at(claim: Claim, point: Figure) -> Claim:
    return replace(claim, readings=(Figures((point,)),), method="subspace", dim=point.dim)


def _points(claim: Claim, curve: tuple[Figure, ...], answers: Answers) -> list[Explanation]:
    return [explain(_at(claim, point), answers) for point in curve]


def _explained(claim: Claim, procedure: Procedure, point: Figure) -> Explanation:
    alone = _at(claim, point)
    match = Match(procedure, alone.readings[0], (point.dim or 1) - 1)
    return Explanation(alone, "explained", match, cause=procedure.name)
