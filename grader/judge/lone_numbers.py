"""The diagnosis of a single number. Some run gives almost any, so it names no method, d or cause.

It is held only against the runs that its own words name, or that the rest of the hand-in shows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.claims.claim import Accuracies, Accuracy, Claim
from grader.claims.precision import is_sharp
from grader.judge.answers import Answers
from grader.judge.diagnosis import Diagnosis, MethodAndDim
from grader.judge.procedures import Match, Procedure, closest, matches, other_procedures, reference
from grader.judge.reports.loose_prose import is_right_otherwise
from grader.reference import METHODS, Method
from grader.reference.catalogue import (
    MISCOUNTS,
    NEIGHBOURS_VOTE,
    TESTED_ON_TRAINING,
    WRONG_DIMENSION,
)

# With more runs than this the hand-in has a sweep, and some class of some run fits anything.
FEW_RUNS = 4


def match_lone(claim: Claim, shown: Sequence[MethodAndDim], answers: Answers) -> Diagnosis | None:
    """None for a number that nothing calls a result, and that fits no run too exactly for luck.

    None also for one in prose that is right in another sense than its words first suggest.
    """
    if not claim.confidence:
        claim = replace(
            claim, readings=tuple(r for r in _readings(claim) if _is_no_accident(r, answers))
        )
        if not claim.readings:
            return None
    if claim.dim and not answers.is_unique(claim.dim):
        anything = Match(reference(answers, "subspace"), claim.readings[0], 0)
        return Diagnosis(claim, "open", anything, method="subspace", dim=claim.dim)

    known = _known_runs(claim, shown, answers)
    if not known and (at_hint := _at_a_dim_nearby(claim, shown, answers)):
        return at_hint
    runs = known or [(m, None) for m in METHODS if m != "nearest" or not answers.is_large]
    pinned = [(method, dim) for method, dim in known if dim or method != "subspace"]
    found = _as_right(claim, runs, known, pinned, answers) or _named_cause(
        claim, pinned, shown, answers
    )
    if found or not claim.confidence or is_right_otherwise(claim, pinned, shown, answers):
        return found
    return _unknown(claim, _in_use(claim, runs, shown), _in_use(claim, pinned, shown), answers)


def _in_use(
    claim: Claim, runs: Sequence[MethodAndDim], shown: Sequence[MethodAndDim]
) -> Sequence[MethodAndDim]:
    """A method that a word nearby only hints at is not held against a report that shows others."""
    used = {method for method, _ in shown}
    in_use = [run for run in runs if run[0] in used]
    return in_use if in_use and claim.in_prose and not claim.method else runs


def _at_a_dim_nearby(
    claim: Claim, shown: Sequence[MethodAndDim], answers: Answers
) -> Diagnosis | None:
    """A d points to the subspace method, but does not rule the others out."""
    runs = _known_runs(replace(claim, method_hints=("subspace",)), shown, answers)
    return _as_right(claim, runs, runs, runs, answers) if all(dim for _, dim in runs) else None


def _as_right(
    claim: Claim,
    runs: Sequence[MethodAndDim],
    known: Sequence[MethodAndDim],
    pinned: Sequence[MethodAndDim],
    answers: Answers,
) -> Diagnosis | None:
    is_vague = len(pinned) < len(runs) or len(runs) > FEW_RUNS
    for match in () if claim.neighbours else _at(runs, claim, answers, None):
        assert isinstance(match.reading, Accuracies)
        is_luck = is_vague and match.reading.is_guess
        if claim.is_extreme and match.reading.is_guess and not _is_best_or_worst(match, answers):
            continue
        if not (is_luck and claim.source.origin == "report"):
            method = match.method if known and not is_luck else None
            dim = match.dim if method and (method, match.dim) in pinned else None
            return Diagnosis(claim, "right", match, method=method, dim=dim, reference=match)
    return None


def _is_best_or_worst(match: Match, answers: Answers) -> bool:
    """Whether the class that fits is one that a word such as "best" can point at."""
    assert isinstance(match.reading, Accuracies)
    score = answers.score(match.method, match.dim)
    shares = score.per_class / score.sizes.clip(1)
    is_extreme = (shares == shares.max()) | (shares == shares.min())
    return match.reading.figures[0].label in answers.problem.classes[is_extreme].tolist()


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


def _known_runs(
    claim: Claim, shown: Sequence[MethodAndDim], answers: Answers
) -> list[MethodAndDim]:
    """Likeliest first. A d of None stands for any."""
    stated: Method | None = claim.method or ("subspace" if claim.dim else None)
    methods = [stated] if stated else [*claim.method_hints, *(method for method, _ in shown)]
    dims = [dim for _, dim in shown if dim]
    hints = [dim for dim in claim.dim_hints if answers.is_unique(dim)]
    # A sentence that names no d is about one that the report names, and not any in its sweep.
    if claim.in_prose and not claim.is_extreme and hints and len(dims) > FEW_RUNS:
        dims = []
    either = [claim.dim] if claim.dim else [*(dim for dim in hints if dim in dims), *dims, *hints]
    runs: list[MethodAndDim] = []
    for method in methods:
        runs += [(method, dim) for dim in either if method == "subspace"] or [(method, None)]
    return list(dict.fromkeys(runs))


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
    """One that the group's own words name, or another way to score a run that is known."""
    named = [NEIGHBOURS_VOTE] if claim.neighbours else sorted(claim.admits)
    scorings = [one.name for one in MISCOUNTS] + [TESTED_ON_TRAINING] * bool(claim.confidence)
    for cause in dict.fromkeys(named + scorings * (not claim.in_prose and not claim.neighbours)):
        for match in _at(runs, claim, answers, cause):
            is_the_run = (match.method, match.dim) in shown and len(runs) <= FEW_RUNS
            k = match.procedure.outcome.decisions.parameters[match.run]
            is_meant = cause in named or _is_no_luck(match, is_the_run and claim.is_plain, answers)
            if is_meant and claim.neighbours in (None, k):
                run = reference(answers, match.method, match.dim)
                should_be = Match(run, match.reading, (match.dim or 1) - 1)
                one = Diagnosis(claim, "caused", match, method=match.method, dim=match.dim)
                return replace(one, reference=should_be, cause=cause, candidates=(cause,))
    return None


def _is_no_luck(match: Match, is_plainly_its: bool, answers: Answers) -> bool:
    """A tenth of a percent will do for a total that is plainly about the run."""
    assert isinstance(match.reading, Accuracies)
    figure = match.reading.figures[0]
    is_close_total = figure.label is None and is_sharp(figure, 300)
    return _is_no_accident(match.reading, answers) or (is_plainly_its and is_close_total)


def _unknown(
    claim: Claim, runs: Sequence[MethodAndDim], pinned: Sequence[MethodAndDim], answers: Answers
) -> Diagnosis:
    """It is compared with the likeliest run. A d is never picked for lying nearest to it."""
    methods = list(dict.fromkeys(method for method, _ in runs))
    first = _readings(claim)[0]
    readings = [r for r in _readings(claim) if r.figures[0].label == first.figures[0].label]
    dim = next((dim for _, dim in pinned if dim), None)
    nearest = closest(readings, [reference(answers, method, dim) for method in methods], dim)
    if (nearest.method, nearest.dim) in pinned:
        return Diagnosis(
            claim, "unknown", nearest, method=nearest.method, dim=nearest.dim, reference=nearest
        )
    return Diagnosis(claim, "unknown", nearest, method=methods[0] if len(methods) == 1 else None)
