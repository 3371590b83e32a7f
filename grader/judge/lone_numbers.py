"""The diagnosis of a single number. Some run gives almost any, so it names no method, d or cause.

It is held only against the runs that its own words name, or that the rest of the hand-in shows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.claims.claim import Accuracies, Accuracy, Claim, Confidence
from grader.claims.precision import is_sharp
from grader.judge.answers import Answers
from grader.judge.diagnosis import Diagnosis
from grader.judge.matching import MethodAndDim
from grader.judge.procedures import Match, Procedure, closest, matches, other_procedures, reference
from grader.reference import METHODS, Method
from grader.reference.catalogue import MISCOUNTS, NEIGHBOURS_VOTE, WRONG_DIMENSION

# With more values of d than this, the hand-in has a sweep, and some class at some d fits anything.
FEW_DIMS = 3


def match_lone(claim: Claim, shown: Sequence[MethodAndDim], answers: Answers) -> Diagnosis | None:
    """None for a number that nothing calls a result, and that fits no run too exactly for luck."""
    if claim.confidence == Confidence.POSSIBLE:
        readings = tuple(r for r in _readings(claim) if _is_no_accident(r, answers))
        if not readings:
            return None
        claim = replace(claim, readings=readings)
    if claim.dim and not answers.is_unique(claim.dim):
        anything = Match(reference(answers, "subspace"), claim.readings[0], 0)
        return Diagnosis(claim, "open", anything, False, "subspace", claim.dim)

    methods, dims = _known_methods(claim, shown), _known_dims(claim, shown, answers)
    runs = [
        (method, dim)
        for method in methods or [m for m in METHODS if m != "nearest" or not answers.is_large]
        for dim in (dims or [None] if method == "subspace" else [None])
    ]
    is_vague = not methods or (not dims and "subspace" in methods) or len(dims) > FEW_DIMS
    if is_vague and claim.source.origin == "report":
        claim = replace(
            claim, readings=tuple(r for r in _readings(claim) if not r.is_guess) or claim.readings
        )
    if not claim.neighbours and (right := next(_at(runs, claim, answers, None), None)):
        is_known = bool(methods) and not (
            is_vague and isinstance(right.reading, Accuracies) and right.reading.is_guess
        )
        method, dim = (right.method, right.dim if dims else None) if is_known else (None, None)
        return Diagnosis(claim, "right", right, False, method, dim, right)

    pinned = [run for run in runs if methods and (run[0] != "subspace" or run[1])]
    if caused := _named_cause(claim, pinned, shown, answers):
        return caused
    return (
        None if claim.confidence == Confidence.POSSIBLE else _unknown(claim, runs, pinned, answers)
    )


def fitting_runs(claim: Claim, methods: Sequence[Method], answers: Answers) -> list[Match]:
    """Each run of the reference, for any usual d, that gives a number."""
    return matches(claim, [reference(answers, method) for method in methods or METHODS])


def possible_causes(one: Diagnosis, answers: Answers) -> tuple[str, ...]:
    """The causes that give a number too, for its method and d as far as those are known."""
    claim = replace(one.claim, readings=(one.reading,))
    names = []
    for method in [one.method] if one.method else METHODS:
        right = reference(answers, method, one.dim)
        procedures = [
            p for p in other_procedures(answers, method, one.dim) if not (p.shifted and p.cause)
        ]
        for match in matches(
            claim, [right, *(replace(p, outcome=p.outcome.untied) for p in procedures)]
        ):
            if match.procedure is right:
                names += [WRONG_DIMENSION] if one.dim and match.dim != one.dim else []
            elif one.dim in (None, match.dim or one.dim) and not _is_far_fetched(match, answers):
                names.append(match.procedure.name or "")
    return tuple(dict.fromkeys(names))


def _is_far_fetched(match: Match, answers: Answers) -> bool:
    """Some number of neighbours gives almost any total, and a harmless cause changes nothing."""
    procedure = match.procedure
    decisions = procedure.outcome.decisions
    if procedure.name == NEIGHBOURS_VOTE:
        return bool(decisions.parameters[match.run] > 5)
    theirs, right = decisions.predicted[match.run], answers.predictions(match.method, match.dim)
    return not procedure.miscount and theirs.shape == right.shape and bool((theirs == right).all())


def _readings(claim: Claim) -> list[Accuracies]:
    return [reading for reading in claim.readings if isinstance(reading, Accuracies)]


def _is_no_accident(reading: Accuracies, answers: Answers) -> bool:
    """Whether it is so exact that it equals no right answer by chance."""
    figure: Accuracy = reading.figures[0]
    size = answers.problem.test_size(None)
    is_total_count = figure.label is None and figure.unit == "right" and 2 * figure.value > size
    return is_total_count or is_sharp(figure, (5 if figure.label is None else 50) * size)


def _known_methods(claim: Claim, shown: Sequence[MethodAndDim]) -> list[Method]:
    if stated := claim.method or ("subspace" if claim.dim else None):
        return [stated]
    return list(dict.fromkeys([*claim.method_hints, *(method for method, _ in shown)]))


def _known_dims(claim: Claim, shown: Sequence[MethodAndDim], answers: Answers) -> list[int]:
    if claim.dim:
        return [claim.dim]
    dims = list(dict.fromkeys(dim for _, dim in shown if dim))
    hints = [dim for dim in claim.dim_hints if answers.is_unique(dim)]
    # A sentence that names no d is about one that the report chose, and not any in its sweep.
    is_swept = claim.in_prose and not claim.is_extreme and hints and len(dims) > FEW_DIMS
    return list(
        dict.fromkeys(hints if is_swept else [*(d for d in hints if d in dims), *dims, *hints])
    )


def _at(
    runs: Sequence[MethodAndDim], claim: Claim, answers: Answers, cause: str | None
) -> Iterator[Match]:
    """The matches with these runs, of the reference or of one cause, likeliest reading first."""
    found = []
    for method in dict.fromkeys(method for method, _ in runs):
        dims = [dim for other, dim in runs if other == method]
        procedure = _procedure(cause, method, max(dim or 1 for dim in dims), answers)
        for match in matches(claim, [procedure] if procedure else []):
            if match.dim in dims or dims == [None]:
                place = runs.index((method, match.dim if match.dim in dims else None))
                found.append(((claim.readings.index(match.reading), place), match))
    return (match for _, match in sorted(found, key=lambda pair: pair[0]))


def _procedure(cause: str | None, method: Method, dim: int, answers: Answers) -> Procedure | None:
    right = reference(answers, method, dim)
    if miscount := next((one for one in MISCOUNTS if one.name == cause), None):
        return replace(right, miscount=miscount)
    known = next((one for one in answers.causes(method) if one.name == cause), None)
    return (
        Procedure(method, answers.outcome(method, dim, known), cause)
        if known
        else None
        if cause
        else right
    )


def _named_cause(
    claim: Claim, runs: Sequence[MethodAndDim], shown: Sequence[MethodAndDim], answers: Answers
) -> Diagnosis | None:
    """One that the group's own words name, or a wrong way to count a run that is known."""
    causes = [*sorted(claim.admits), *[NEIGHBOURS_VOTE] * bool(claim.neighbours)]
    counted = [] if claim.in_prose or claim.neighbours else [one.name for one in MISCOUNTS]
    for cause in dict.fromkeys(causes + counted):
        for match in _at(runs, claim, answers, cause):
            assert isinstance(match.reading, Accuracies)
            k = match.procedure.outcome.decisions.parameters[match.run]
            is_exact = _is_no_accident(match.reading, answers) and not claim.neighbours
            is_shown = (
                (match.method, match.dim) in shown
                and not match.reading.is_guess
                and len(runs) <= FEW_DIMS
            )
            if k == claim.neighbours or (
                not claim.neighbours and (cause in causes or is_exact or is_shown)
            ):
                should_be = Match(
                    reference(answers, match.method, match.dim), match.reading, (match.dim or 1) - 1
                )
                return Diagnosis(
                    claim,
                    "caused",
                    match,
                    False,
                    match.method,
                    match.dim,
                    should_be,
                    cause,
                    (cause,),
                )
    return None


def _unknown(
    claim: Claim, runs: Sequence[MethodAndDim], pinned: Sequence[MethodAndDim], answers: Answers
) -> Diagnosis:
    """It is compared with the likeliest run. A d is never picked for lying nearest to it."""
    methods = list(dict.fromkeys(method for method, _ in runs))
    first = _readings(claim)[0]
    readings = [r for r in _readings(claim) if r.figures[0].label == first.figures[0].label]
    dim = next((dim for _, dim in pinned if dim), None)
    nearest = closest(readings, [reference(answers, method, dim) for method in methods], dim)
    is_pinned = (nearest.method, nearest.dim) in pinned
    method = nearest.method if is_pinned or len(methods) == 1 else None
    return Diagnosis(
        claim,
        "unknown",
        nearest,
        False,
        method,
        nearest.dim if is_pinned else None,
        nearest if is_pinned else None,
    )
