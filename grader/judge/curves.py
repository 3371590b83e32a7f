"""Accuracy against d. Each point is a weak total, but together the points tell a lot."""

from dataclasses import replace

from grader.claims.claim import Accuracies, Accuracy, Claim, Confidence, Reading
from grader.claims.precision import count_range, share_of
from grader.judge.answers import Answers
from grader.judge.explanation import Explanation, explain
from grader.judge.search import Match, Procedure, can_give, other_procedures, reference

TELLING_POINTS = 3


def explain_with_curves(claim: Claim, answers: Answers) -> list[Explanation]:
    """One explanation, or one for each point if the claim is best read as a curve."""
    is_scratch = claim.confidence == Confidence.POSSIBLE
    readings = [r for r in claim.readings if not is_scratch or _could_match(r, answers)]
    curves = [r for r in readings if isinstance(r, Accuracies) and r.figures[0].dim]
    plain = tuple(reading for reading in readings if reading not in curves)
    otherwise = [explain(replace(claim, readings=plain), answers)] if plain else []
    status = otherwise[0].status if otherwise else None
    if not curves or status == "right":
        return otherwise

    # Several points that fit one procedure show what the vector is, whatever its name.
    proven = replace(claim, confidence=Confidence.STATED)
    right = reference(answers, "subspace", max(map(_reach, curves)))
    curve = max(curves, key=lambda curve: _points_on(right, curve))
    dims_are_stated = len({tuple(point.dim for point in one.figures) for one in curves}) == 1
    if _points_on(right, curve) >= max(TELLING_POINTS, len(curve.figures) // 2 + 1):
        explained = [explain(_at(proven, point), answers) for point in curve.figures]
        # Where d was guessed, a point off the curve may belong to a jump such as 10, 15, 20.
        return [
            one
            if dims_are_stated or one.status == "right"
            else explain(replace(one.claim, dim=None), answers)
            for one in explained
        ]
    if status == "explained":
        return otherwise
    reach = answers.usual_dims if is_scratch else _reach(curves[0])
    if by_one_cause := _by_one_cause(proven, curves, reach, answers):
        return by_one_cause
    if dims_are_stated and not plain and not is_scratch:
        return [explain(_at(claim, point), answers) for point in curve.figures]
    return otherwise


def _by_one_cause(
    claim: Claim, curves: list[Accuracies], reach: int, answers: Answers
) -> list[Explanation]:
    fitting = [
        (procedure, curve)
        for procedure in other_procedures(answers, "subspace", reach)
        for curve in curves
        if can_give(procedure, curve)
        and TELLING_POINTS <= len(curve.figures) == _points_on(procedure, curve)
    ]
    if len({(procedure.name, procedure.shifted) for procedure, _ in fitting}) != 1:
        return []
    procedure, curve = fitting[0]
    points = [_at(claim, point) for point in curve.figures]
    return [
        Explanation(
            at,
            "explained",
            Match(procedure, at.readings[0], (at.dim or 1) - 1),
            cause=procedure.name,
        )
        for at in points
    ]


def _could_match(reading: Reading, answers: Answers) -> bool:
    """A quick test that spares most scratch arrays the search: counts, or else high shares."""
    if not isinstance(reading, Accuracies):
        return True
    sized = [(figure, answers.problem.test_size(figure.label)) for figure in reading.figures]
    may_be_miscounted = not reading.figures[0].dim and all(share_of(*pair) > 0.5 for pair in sized)
    return may_be_miscounted or 2 * sum(bool(count_range(*pair)) for pair in sized) > len(sized)


def _reach(curve: Accuracies) -> int:
    return max(point.dim or 1 for point in curve.figures)


def _points_on(procedure: Procedure, curve: Accuracies) -> int:
    gaps = procedure.outcome.gaps(curve, procedure.miscount)
    runs = [(point.dim or 1) - 1 for point in curve.figures]
    usable = procedure.usable_runs
    return sum(run < len(gaps) and usable[run] and not gaps[run, at] for at, run in enumerate(runs))


def _at(claim: Claim, point: Accuracy) -> Claim:
    return replace(claim, readings=(Accuracies((point,)),), method="subspace", dim=point.dim)
