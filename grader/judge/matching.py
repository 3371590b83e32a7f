"""The diagnosis of a claim with many values. They alone decide, and its words break ties."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from grader.claims.claim import (
    TELLING_POINTS,
    Accuracies,
    Claim,
    Confidence,
    Predictions,
    Reading,
    is_telling,
)
from grader.claims.precision import SIZES, count_range, is_count, is_sharp, share_of
from grader.judge.answers import Answers
from grader.judge.diagnosis import MOSTLY, Diagnosis, MethodAndDim, Status, is_complete
from grader.judge.outcomes import Outcome
from grader.judge.procedures import (
    Match,
    Procedure,
    approximate_match,
    closest,
    fits_method,
    matches,
    other_procedures,
    reference,
)
from grader.judge.screening import is_unlike_neighbours
from grader.reference import METHODS, Decisions, Method
from grader.reference.catalogue import ANSWERS_COPIED, COSINE, WRONG_DIMENSION
from grader.reference.problem import Floats

# Within this share of the samples of an arbitrary answer, a result is taken to be one.
NEAR_OPEN_ANSWER = 0.1
# Within this share of a run with a high d, the causes are also tried at high d.
NEAR_RUN = 0.05
# Within this share of another method, a result on large data is spared the neighbour search.
VERY_NEAR_RUN = 0.002
# A run that the hand-in names or shows is kept, unless another gives this much more of a table.
KNOWN_RUN_BONUS = 0.15
# The other columns of a table settle which of two close runs a column is about.
SIBLING_WEIGHT = 0.3
# Up to this much of a table agrees with some run by chance.
CHANCE_AGREEMENT = 0.25


def match_at_once(claim: Claim, answers: Answers) -> Diagnosis | None:
    """The diagnosis, where it takes no search among the causes."""
    return _as_key(claim, answers) or _as_sizes(claim, answers) or _as_right(claim, answers)


def _as_right(claim: Claim, answers: Answers) -> Diagnosis | None:
    """The diagnosis, if the claim is right, or right for another d than it states."""
    if claim.dim and claim.method != "nearest" and not answers.is_unique(claim.dim):
        anything = Match(reference(answers, "subspace"), claim.readings[0], 0)
        return _diagnosis(claim, "open", [anything], answers)
    methods = _methods_to_try(claim, answers)
    is_settled = is_complete(claim.readings[0], answers.problem)
    right: list[Match] = []
    for method in methods:
        if not (right and is_settled):
            right += matches(claim, [reference(answers, method, _reach(claim))])
    right = right or matches(claim, [reference(answers, "subspace", answers.most_dims)])
    if as_stated := [match for match in right if _is_at(match, claim.dim)]:
        return _diagnosis(claim, "right", as_stated, answers)
    return (
        _diagnosis(claim, "caused", right, answers) if right else _as_shifted_sweep(claim, answers)
    )


def _as_shifted_sweep(claim: Claim, answers: Answers) -> Diagnosis | None:
    """Each point is right for the d next to it, as when a slice leaves out its last column."""
    sweep = claim.readings[0]
    if not isinstance(sweep, Accuracies) or not sweep.is_sweep or sweep.is_guess:
        return None
    right = reference(answers, "subspace", (_reach(claim) or 0) + 1)
    for shift in (-1, 1):
        points = tuple(
            replace(p, dim=p.dim + shift) for p in sweep.figures if p.dim and p.dim + shift
        )
        is_exact = all(is_count(point) or is_sharp(point, 300) for point in points)
        if (
            len(points) >= TELLING_POINTS
            and is_exact
            and not right.outcome.distance(Accuracies(points))[0]
        ):
            return _diagnosis(claim, "caused", [Match(right, sweep, 0)], answers)
    return None


def _as_key(claim: Claim, answers: Answers) -> Diagnosis | None:
    reading, problem = claim.readings[0], answers.problem
    if not isinstance(reading, Predictions):
        return None
    key = (problem.train_labels if reading.of_training else problem.test_labels)[reading.samples]
    if not any((reading.labels == key + shift).all() for shift in (0, 1)):
        return None
    # On easy data, or on a few samples, a right classifier also makes no mistake.
    if claim.confidence == Confidence.STATED and (right := _as_right(claim, answers)):
        return right
    anything = Match(reference(answers, "centroid"), reading, 0)
    return Diagnosis(claim, "key", anything, True, True, claim.method, cause=ANSWERS_COPIED)


def _as_sizes(claim: Claim, answers: Answers) -> Diagnosis | None:
    """The sizes of the classes are no run's, and are only claimed where one is misprinted."""
    reading = claim.readings[0]
    if not isinstance(reading, Accuracies) or reading.figures[0].unit not in SIZES:
        return None
    problem = answers.problem
    truth = problem.train_labels if reading.figures[0].unit == "trained" else problem.test_labels
    # A classifier that is never wrong gets as many right as there are.
    perfect = Decisions.without_ties(truth[None], np.zeros(1, dtype=np.int64))
    match = Match(Procedure("centroid", Outcome(perfect, truth, problem.classes)), reading, 0)
    return Diagnosis(claim, "unknown", match, True, reference=match)


def match_causes(
    claim: Claim, beside: Sequence[Claim], known: Collection[MethodAndDim], answers: Answers
) -> Diagnosis:
    """For a claim that is not right.

    `beside` are the other columns of its table, and `known` the runs that the hand-in shows.
    """
    methods = _methods_to_try(claim, answers)
    references = [reference(answers, method, answers.most_dims) for method in methods]
    nearest = closest(claim.readings, references, claim.dim)
    if found := _cause_matches(claim, references, nearest, answers):
        return caused_by(claim, found, answers)

    is_near = nearest.distance < NEAR_OPEN_ANSWER * len(answers.problem.test_labels)
    has_open_hint = any(
        d > answers.usual_dims and not answers.is_unique(d) for d in claim.dim_hints
    )
    if is_near and not nearest.is_unique and (has_open_hint or _classifies_well(nearest)):
        return _diagnosis(claim, "open", [nearest], answers)
    usual = [
        reference(answers, m, _reach(claim)) for m in ([claim.method] if claim.method else methods)
    ]
    if isinstance(claim.readings[0], Accuracies):
        return _diagnosis(claim, "unknown", [_most_agreeing(claim, beside, usual, known)], answers)
    shown = closest(claim.readings, usual, claim.dim)
    is_far_better = nearest.is_unique and nearest.distance < shown.distance / 2 and not claim.method
    best = nearest if is_far_better else shown
    if 2 * best.distance > len(claim.readings[0].samples):
        best = _named_run(claim, usual, answers) or best
    return _diagnosis(claim, "unknown", [best], answers)


def _named_run(claim: Claim, usual: list[Procedure], answers: Answers) -> Match | None:
    """Which run is nearest to a result that is far from all is chance, so the words decide."""
    named = [p for p in usual if p.method in (claim.method, *claim.method_hints)]
    hints = [] if claim.dim else list(filter(answers.is_unique, claim.dim_hints))
    dims: Sequence[int | None] = hints or (claim.dim,)
    found = [closest(claim.readings, named, dim) for dim in dims if named]
    return min(found, key=lambda match: match.distance, default=None)


def caused_by(claim: Claim, found: list[Match], answers: Answers) -> Diagnosis:
    """The diagnosis of a claim that these runs give, none of which is the reference's."""
    return _diagnosis(claim, "caused", _likeliest_causes(claim, found), answers)


def _classifies_well(match: Match) -> bool:
    """Where d fills the space, one class takes all. So it does with many a mistake."""
    reading, truth = match.reading, match.procedure.outcome.truth
    if not isinstance(reading, Predictions) or reading.of_training:
        return False
    return bool((reading.labels == truth[reading.samples]).mean() > 0.5 or not match.distance)


def worth_matching(claim: Claim, answers: Answers) -> Claim | None:
    """The claim without the readings, and the points of a sweep, that nothing can be said of."""
    readings: list[Reading] = []
    for reading in claim.readings:
        if not isinstance(reading, Accuracies):
            readings.append(reading)
        elif claim.confidence > Confidence.POSSIBLE or _could_be_counted(reading, answers):
            figures = tuple(f for f in reading.figures if not f.dim or answers.is_unique(f.dim))
            if figures:
                readings.append(_without_jumps(replace(reading, figures=figures), answers))
    return replace(claim, readings=tuple(readings)) if readings else None


def _without_jumps(reading: Accuracies, answers: Answers) -> Accuracies:
    """Where d was guessed, the right totals that follow may be for a jump such as 10, 15, 20."""
    if not (reading.is_sweep and reading.is_guess):
        return reading
    outcome = answers.outcome("subspace")
    at_any_dim = Accuracies(tuple(replace(point, dim=None) for point in reading.figures))
    on_curve = [
        p for p, gap in zip(reading.figures, outcome.gaps(reading)[0], strict=True) if not gap
    ]
    is_right = (outcome.gaps(at_any_dim) == 0).any(axis=0).all()
    is_mostly_on = len(on_curve) >= max(TELLING_POINTS, len(reading.figures) / 2)
    return replace(reading, figures=tuple(on_curve)) if is_right and is_mostly_on else reading


def _could_be_counted(reading: Accuracies, answers: Answers) -> bool:
    """A quick test that spares most scratch arrays the search: counts, or else high shares."""
    sized = [(figure, answers.problem.test_size(figure.label)) for figure in reading.figures]
    may_be_miscounted = not reading.is_sweep and all(share_of(*pair) > 0.5 for pair in sized)
    return may_be_miscounted or 2 * sum(bool(count_range(*pair)) for pair in sized) > len(sized)


def _reach(claim: Claim) -> int | None:
    """The highest d that the claim is said to be for."""
    first = claim.readings[0]
    points = [figure.dim or 0 for figure in first.figures] if isinstance(first, Accuracies) else []
    return max([claim.dim or 0, *points]) or None


def _methods_to_try(claim: Claim, answers: Answers) -> list[Method]:
    named = [*filter(None, [claim.method]), *claim.method_hints]
    methods = list(dict.fromkeys([*named, *METHODS]))
    if not answers.is_large or "nearest" in named:
        return methods
    # The neighbour search takes minutes here, and most claims are plainly something else.
    quick: list[Method] = [method for method in methods if method != "nearest"]
    if isinstance(claim.readings[0], Accuracies):
        return quick
    distance = closest(claim.readings, [reference(answers, method) for method in quick]).distance
    is_very_near = distance <= VERY_NEAR_RUN * len(answers.problem.test_labels)
    return quick if is_very_near or is_unlike_neighbours(claim, answers) else methods


def _cause_matches(
    claim: Claim, references: list[Procedure], nearest: Match, answers: Answers
) -> list[Match]:
    first = claim.readings[0]
    is_enough = is_telling(first, len(answers.problem.classes))
    by_sample = isinstance(first, Predictions) and is_enough
    shifted = [replace(p, outcome=p.outcome.off_by_one, shifted=True) for p in references]
    if by_sample and (only_shifted := matches(claim, shifted)):
        return only_shifted

    is_near = nearest.is_unique and nearest.distance < NEAR_RUN * len(answers.problem.test_labels)
    reach = _reach(claim) or (nearest.dim if by_sample and is_near else None)
    # The method that it is closest to comes first, so that the others' causes are seldom computed.
    methods = sorted((p.method for p in references), key=lambda method: method != nearest.method)
    found, loose = _search(claim, methods, reach, answers)
    others = (p for method in methods for p in other_procedures(answers, method, reach))
    is_meant = by_sample or (is_enough and claim.confidence)
    if (
        not found
        and is_meant
        and (near := approximate_match(claim, loose, chain(references, others)))
    ):
        return [near]
    return found


def _search(
    claim: Claim, methods: list[Method], reach: int | None, answers: Answers
) -> tuple[list[Match], list[Procedure]]:
    """The causes that give it, and the approximate ones that were tried."""
    first = claim.readings[0]
    has_one_method = isinstance(first, Predictions) and is_complete(first, answers.problem)
    found: list[Match] = []
    loose: list[Procedure] = []
    for method in methods:
        procedures = list(other_procedures(answers, method, reach, giving=claim))
        procedures = [p for p in procedures if claim.method in (None, method) or not p.approximate]
        loose += [procedure for procedure in procedures if procedure.approximate]
        found += matches(claim, procedures)
        has_twin = any(m.procedure.approximate or m.procedure.cause == COSINE for m in found)
        if found and has_one_method and not has_twin:
            break
    return [match for match in found if _is_at(match, claim.dim)] or found, loose


def _likeliest_causes(claim: Claim, found: list[Match]) -> list[Match]:
    """Words choose between causes that fit equally well."""
    method = claim.method or ("subspace" if claim.dim else None)
    preferences: tuple[Callable[[Match], bool], ...] = (
        # All right is as well all wrong, read the other way.
        lambda match: claim.measure in ("right", "wrong") and match.reading is claim.readings[0],
        lambda match: match.procedure.name in claim.admits,
        lambda match: match.method == method,
        lambda match: match.method in claim.method_hints,
        lambda match: match.dim in claim.dim_hints,
    )
    for is_preferred in preferences:
        found = list(filter(is_preferred, found)) or found
    # Labels one too high leave so few right that figures cannot show a second mistake as well.
    if all(match.procedure.shifted for match in found):
        found = [match for match in found if not match.procedure.cause] or found
    return found


def _most_agreeing(
    claim: Claim,
    beside: Sequence[Claim],
    procedures: Sequence[Procedure],
    known: Collection[MethodAndDim],
) -> Match:
    """The run that gives most of the table, so that a few wrong cells cannot draw it elsewhere."""
    ranked = []
    for procedure in procedures:
        support = sum(
            (share > 0.5) * share for share in (_best_agreement(c, procedure) for c in beside)
        )
        for order, reading in enumerate(claim.readings):
            shares = _agreement(reading, procedure)
            if order and isinstance(reading, Accuracies) and reading.is_sweep and reading.is_guess:
                # Against what the hand-in says, a guess at d needs more than a few lucky points.
                shares = shares * (shares > MOSTLY)
            scores = shares + SIBLING_WEIGHT * support * (shares > 0)
            for run, distance in enumerate(procedure.outcome.distance(reading).tolist()):
                match = Match(procedure, reading, run, distance)
                if _is_at(match, claim.dim) and match.is_unique and fits_method(procedure, reading):
                    bonus = KNOWN_RUN_BONUS * _how_known(match, claim, known)
                    rank = (scores[run] + bonus, 0) if shares[run] else (0, -order)
                    ranked.append(((*rank, bonus, -distance), match))
    anything = Match(procedures[0], claim.readings[0], 0, np.inf)
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else anything


def _agreement(reading: Reading, procedure: Procedure) -> Floats:
    """The share of the figures that each run gives. A few agree with some run by chance."""
    assert isinstance(reading, Accuracies)
    hits = procedure.outcome.gaps(reading) == 0
    shares = hits.mean(axis=1)
    is_telling = (hits.sum(axis=1) > 1) & (shares > CHANCE_AGREEMENT)
    return np.resize(shares * is_telling, len(procedure.usable_runs))


def _best_agreement(claim: Claim, procedure: Procedure) -> Floats:
    return np.asarray(
        np.max([_agreement(reading, procedure) for reading in claim.readings], axis=0)
    )


def _how_known(match: Match, claim: Claim, known: Collection[MethodAndDim]) -> float:
    """1 for a run that the hand-in shows, and half of that for one that it only names."""
    is_named = match.dim in claim.dim_hints if match.dim else match.method in claim.method_hints
    return 1 if (match.method, match.dim) in known else is_named / 2


def _is_at(match: Match, dim: int | None) -> bool:
    return dim is None or match.dim in (None, dim)


def _diagnosis(claim: Claim, status: Status, found: list[Match], answers: Answers) -> Diagnosis:
    best = min(found, key=lambda match: _unlikeliness(match, claim))
    complete = is_complete(best.reading, answers.problem)
    telling = complete or is_telling(best.reading, len(answers.problem.classes))
    method, dim = _method_and_dim(claim, best, found)
    one = Diagnosis(claim, status, best, telling, complete, method, dim)
    if status == "caused":
        names = tuple(dict.fromkeys(match.procedure.name or WRONG_DIMENSION for match in found))
        is_alone = len(names) == len({match.procedure.shifted for match in found}) == 1
        one = replace(one, cause=names[0] if is_alone and telling else None, candidates=names)
    return replace(one, reference=None if status == "open" else _should_be(one, answers))


def _method_and_dim(
    claim: Claim, best: Match, found: list[Match]
) -> tuple[Method | None, int | None]:
    """Neither is given where several fit, unless the group's words choose one."""
    is_told = best.method in (claim.method, *claim.method_hints) or (claim.dim and best.dim)
    if not is_told and len({match.method for match in found}) > 1:
        return None, None
    dims = {match.dim for match in found if match.method == best.method}
    is_clear = len(dims) == 1 or best.dim in (claim.dim, *claim.dim_hints)
    return best.method, (best.dim if is_clear else None) or (
        claim.dim if best.procedure.approximate else None
    )


def _should_be(one: Diagnosis, answers: Answers) -> Match | None:
    """The run of the reference that a result is meant to be."""
    dim = (one.claim.dim or one.dim) if one.method == "subspace" and not one.is_sweep else None
    lacks_dim = one.method == "subspace" and not (dim or one.is_sweep)
    if (
        not one.method
        or lacks_dim
        or (not isinstance(one.reading, Accuracies) and one.reading.of_training)
    ):
        return None
    return Match(
        reference(answers, one.method, dim or _reach(one.claim)), one.reading, (dim or 1) - 1
    )


def _unlikeliness(match: Match, claim: Claim) -> tuple[bool | int, ...]:
    dim_is_free = match.dim is not None and match.dim not in (claim.dim, *claim.dim_hints)
    return (
        dim_is_free and bool(claim.dim_hints),
        -len(match.reading.figures) if isinstance(match.reading, Accuracies) else 0,
        claim.readings.index(match.reading),
        match.method != claim.method,
        match.method not in claim.method_hints,
        dim_is_free,
        match.procedure.shifted,
        match.dim is None,
    )
