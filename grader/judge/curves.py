"""Accuracy against d. Each point is a weak total, but together the points tell a lot."""

from dataclasses import replace

from grader.claims import Claim, Confidence, Figure, Figures, Reading
from grader.judge.answers import Answers
from grader.judge.explanation import Explanation, explain
from grader.judge.search import Match, Procedure, can_give, other_procedures, reference

TELLING_POINTS = 3


def explain_with_curves(claim: Claim, answers: Answers) -> list[Explanation]:
    """One explanation, or one for each point if the claim is best read as a curve."""
    curves = [r for r in claim.readings if isinstance(r, Figures) and _is_curve(r)]
    plain = tuple(reading for reading in claim.readings if not _is_curve(reading))
    otherwise = [explain(replace(claim, readings=plain), answers)] if plain else []
    if not curves or (otherwise and otherwise[0].status == "right"):
        return otherwise

    right = reference(answers, "subspace", max(map(_reach, curves)))
    curve = max(curves, key=lambda curve: _points_on(right, curve))
    on_reference = _points_on(right, curve)
    dims_are_stated = len({tuple(point.dim for point in one.figures) for one in curves}) == 1
    if on_reference >= TELLING_POINTS and 2 * on_reference > len(curve.figures):
        explained = _points(_as_proven_curve(claim), curve, answers)
        # Where d was guessed, a point off the curve may belong to a jump such as 10, 15, 20.
        return [
            one
            if dims_are_stated or one.status == "right"
            else explain(replace(one.claim, dim=None), answers)
            for one in explained
        ]
    if otherwise and otherwise[0].status == "explained":
        return otherwise

    whole = [
        (procedure, points)
        for procedure in other_procedures(answers, "subspace", _reach(curves[0]))
        for points in curves
        if len(points.figures) >= TELLING_POINTS
        and _points_on(procedure, points) == len(points.figures)
    ]
    if len({(procedure.name, procedure.shifted) for procedure, _ in whole}) == 1:
        procedure, points = whole[0]
        return [_explained(_as_proven_curve(claim), procedure, point) for point in points.figures]
    return _points(claim, curve, answers) if dims_are_stated and not plain else otherwise


def _as_proven_curve(claim: Claim) -> Claim:
    """Several points that all fit one procedure show what the vector is, whatever its name."""
    return replace(claim, confidence=Confidence.STATED)


def _is_curve(reading: Reading) -> bool:
    return isinstance(reading, Figures) and reading.figures[0].dim is not None


def _reach(curve: Figures) -> int:
    return max(point.dim or 1 for point in curve.figures)


def _points_on(procedure: Procedure, curve: Figures) -> int:
    if not can_give(procedure, curve):
        return 0
    gaps = procedure.outcome.gaps(curve, procedure.miscount)
    runs = [(point.dim or 1) - 1 for point in curve.figures]
    usable = procedure.usable_runs
    return sum(run < len(gaps) and usable[run] and not gaps[run, at] for at, run in enumerate(runs))


def _at(claim: Claim, point: Figure) -> Claim:
    return replace(claim, readings=(Figures((point,)),), method="subspace", dim=point.dim)


def _points(claim: Claim, curve: Figures, answers: Answers) -> list[Explanation]:
    return [explain(_at(claim, point), answers) for point in curve.figures]


def _explained(claim: Claim, procedure: Procedure, point: Figure) -> Explanation:
    alone = _at(claim, point)
    match = Match(procedure, alone.readings[0], (point.dim or 1) - 1)
    return Explanation(alone, "explained", match, cause=procedure.name)
