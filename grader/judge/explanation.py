"""The best account of one claim, taken alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from grader.claims.claim import Accuracies, Claim, Confidence, Confusion, Predictions, Reading
from grader.claims.precision import count_range, is_coarse, is_sharp
from grader.judge.answers import Answers
from grader.judge.search import (
    Match,
    Procedure,
    approximate_match,
    closest,
    matches,
    other_procedures,
    reference,
)
from grader.reference import METHODS, Method
from grader.reference.catalogue import WRONG_DIMENSION

# Fewer figures or samples than these can match a procedure by luck.
TELLING_FIGURES = 4
TELLING_SAMPLES = 30
# Within this share of the samples of an arbitrary answer, a result is taken to be one.
NEAR_OPEN_ANSWER = 0.1
# Within this share of a run with a high d, the causes are also tried at high d.
NEAR_RUN = 0.05
USUAL_NEIGHBOURS = 5
# Predictions this close to a right answer are a damaged result, never some other quantity.
NEAR_MISS = 0.02


@dataclass(frozen=True, eq=False)
class Explanation:
    """
    right:     the reference gives it. `match` is the likeliest run, and `rivals` the others.
    explained: known causes give it. `cause` is set if the evidence singles one out.
    unknown:   nothing gives it, and `match` is the nearest run of the reference.
    open:      it is for a d that has no unique answer.
    """

    claim: Claim
    status: Literal["right", "explained", "unknown", "open"]
    match: Match
    rivals: tuple[Match, ...] = ()
    cause: str | None = None

    @property
    def reading(self) -> Reading:
        return self.match.reading

    @property
    def is_weak(self) -> bool:
        return is_weak(self.reading, self.match.procedure.outcome.classes.size)

    @property
    def dim_is_told(self) -> bool:
        """The method has no d, or the group gave the one that fits."""
        return self.match.dim in (None, self.claim.dim, *self.claim.dim_hints)

    @property
    def method_is_told(self) -> bool:
        claim = self.claim
        return bool(claim.dim) or self.match.method in (claim.method, *claim.method_hints)

    @property
    def candidates(self) -> tuple[str, ...]:
        if self.status != "explained":
            return ()
        return tuple(dict.fromkeys(_name(match) for match in (self.match, *self.rivals)))

    @property
    def may_be_variation(self) -> bool:
        return self.status == "explained" and any(
            match.procedure.name and not match.procedure.is_mistake
            for match in (self.match, *self.rivals)
        )


def is_weak(reading: Reading, classes: int) -> bool:
    if isinstance(reading, Accuracies):
        labels = {figure.label for figure in reading.figures} - {None}
        return len(labels) < min(TELLING_FIGURES, classes)
    return not isinstance(reading, Confusion) and len(reading.samples) < TELLING_SAMPLES


def explain(claim: Claim, answers: Answers) -> Explanation:
    weak = is_weak(claim.readings[0], len(answers.problem.classes))
    methods = methods_to_try(claim, weak)
    if answers.is_large and "nearest" in methods[1:]:
        # The neighbour search takes minutes here, and most claims are plainly something else.
        quick = _explain_by(claim, [one for one in methods if one != "nearest"], weak, answers)
        is_near = quick.match.distance <= NEAR_MISS / 10 * len(answers.problem.test_labels)
        by_sample = isinstance(quick.reading, Predictions) and is_complete(quick.reading, answers)
        if by_sample and (quick.status in ("right", "explained") or is_near):
            return quick
    return _explain_by(claim, methods, weak, answers)


def _explain_by(claim: Claim, methods: list[Method], weak: bool, answers: Answers) -> Explanation:
    if claim.dim and methods[0] == "subspace" and not answers.is_unique(claim.dim):
        anything = Match(reference(answers, "subspace"), claim.readings[0], 0)
        return Explanation(claim, "open", anything)

    right = _right_matches(claim, answers, methods, weak)
    at_other_dim = [match for match in right if not _has_dim(match, claim.dim)]
    if as_stated := [match for match in right if _has_dim(match, claim.dim)]:
        best, *rivals = sorted(as_stated, key=lambda match: _unlikeliness(match, claim))
        return Explanation(claim, "right", best, tuple(rivals))
    if at_other_dim and not weak:
        return Explanation(claim, "explained", at_other_dim[0], cause=WRONG_DIMENSION)

    references = [reference(answers, method, answers.most_dims) for method in methods]
    nearest = closest(claim.readings, references, claim.dim)
    # That a lone figure may be for one class can acquit it. Any cause would fit some class.
    plain = _without_guessed_classes(claim) if weak else claim
    at_other_dim = [match for match in at_other_dim if match.reading in plain.readings]
    if found := _cause_matches(plain, answers, references, nearest, weak) + at_other_dim:
        return _name_cause(claim, found, weak)
    is_near = nearest.distance < NEAR_OPEN_ANSWER * len(nearest.procedure.outcome.truth)
    may_be_open = isinstance(nearest.reading, Predictions) or any(
        hint > answers.usual_dims and not answers.is_unique(hint) for hint in claim.dim_hints
    )
    if may_be_open and is_near and not nearest.is_unique:
        return Explanation(claim, "open", nearest)
    return Explanation(claim, "unknown", _nearest_to_show(claim, answers, methods, weak))


def _without_guessed_classes(claim: Claim) -> Claim:
    def labels(reading: Reading) -> set[int | None]:
        return {f.label for f in reading.figures} if isinstance(reading, Accuracies) else set()

    first = labels(claim.readings[0])
    return replace(claim, readings=tuple(one for one in claim.readings if labels(one) == first))


def methods_to_try(claim: Claim, weak: bool) -> list[Method]:
    """A name can mislead, but a few figures are too little to overrule it."""
    stated = claim.method or ("subspace" if claim.dim else None)
    if stated and weak:
        return [stated]
    return list(dict.fromkeys([*([stated] if stated else []), *claim.method_hints, *METHODS]))


def mistakes_give_it_too(explanation: Explanation, answers: Answers) -> bool:
    """Whether a right total could as well have come from a known mistake."""
    claim, match = explanation.claim, explanation.match
    told = claim.method or match.dim or match.method in claim.method_hints
    right = match.procedure.outcome.decisions.predicted[match.run]
    alone = replace(claim, readings=(match.reading,))
    for method in [match.method] if told else METHODS:
        mistakes = [
            replace(procedure, outcome=procedure.outcome.untied)
            for procedure in other_procedures(answers, method, match.dim)
            if procedure.is_mistake
        ]
        for found in matches(alone, mistakes):
            procedure = found.procedure
            its_own = procedure.outcome.decisions.predicted[found.run]
            harmless = its_own.shape == right.shape and bool((its_own == right).all())
            if _has_dim(found, match.dim) and (procedure.miscount or not harmless):
                return True
    return False


def _right_matches(
    claim: Claim, answers: Answers, methods: Sequence[Method], weak: bool
) -> list[Match]:
    sweeps = [(method, claim.dim) for method in methods]
    if "subspace" in methods and not (weak and claim.dim):
        sweeps.append(("subspace", answers.most_dims))
    found: list[Match] = []
    for method, dim in sweeps:
        # Complete evidence fits one method only. A long sweep is the last resort.
        is_settled = not weak and is_complete(claim.readings[0], answers)
        if found and (is_settled or dim == answers.most_dims):
            break
        found += matches(claim, [reference(answers, method, dim)])
    return found


def is_complete(reading: Reading, answers: Answers) -> bool:
    problem = answers.problem
    tested = set(problem.classes[problem.test_sizes > 0].tolist())
    if isinstance(reading, Accuracies):
        return tested <= {figure.label for figure in reading.figures if not is_coarse(figure)}
    if isinstance(reading, Confusion):
        return tested <= set(reading.labels.tolist())
    return len(reading.samples) == len(problem.test_labels)


def _cause_matches(
    claim: Claim, answers: Answers, references: list[Procedure], nearest: Match, weak: bool
) -> list[Match]:
    by_sample = isinstance(claim.readings[0], Predictions) and not weak
    if by_sample:
        shifted = [replace(p, outcome=p.outcome.off_by_one, shifted=True) for p in references]
        if only_shifted := matches(claim, shifted):
            return only_shifted
    is_near = nearest.is_unique and nearest.distance < NEAR_RUN * len(answers.problem.test_labels)
    reach = claim.dim or (nearest.dim if by_sample and is_near else None)
    # The method that it is closest to comes first, so that the others' causes are seldom computed.
    methods = sorted((p.method for p in references), key=lambda method: method != nearest.method)
    found: list[Match] = []
    tried: list[Procedure] = []
    for method in methods:
        procedures = list(other_procedures(answers, method, reach))
        if claim.method and method != claim.method:
            procedures = [procedure for procedure in procedures if not procedure.approximate]
        tried += procedures
        found += matches(claim, procedures)
        is_settled = any(not match.procedure.approximate for match in found)
        if is_settled and by_sample and is_complete(claim.readings[0], answers):
            break
    is_meant = by_sample or claim.confidence > Confidence.POSSIBLE
    if (
        not found
        and not weak
        and is_meant
        and (match := approximate_match(claim, tried, references))
    ):
        return [match]
    as_stated = [match for match in found if _has_dim(match, claim.dim)]
    return [m for m in as_stated if _has_usual_k(m, claim)] if weak else as_stated or found


def _has_usual_k(match: Match, claim: Claim) -> bool:
    """Some number of neighbours gives almost any total, so a large one must have been named."""
    k = int(match.procedure.outcome.decisions.parameters[match.run])
    return (
        match.method != "nearest"
        or k <= USUAL_NEIGHBOURS
        or k in (claim.neighbours, *claim.dim_hints)
    )


def _name_cause(claim: Claim, found: list[Match], weak: bool) -> Explanation:
    # Hints choose between causes that fit equally well.
    if not weak:
        found = [match for match in found if match.method == claim.method] or found
        found = [match for match in found if match.dim in claim.dim_hints] or found
    else:
        if len(claim.method_hints) == 1:
            found = [match for match in found if match.method in claim.method_hints] or found
        if any(not match.procedure.shifted for match in found):
            found = [m for m in found if not (m.procedure.shifted and m.procedure.cause)]
    # Labels one too high leave so few right that figures cannot show a second mistake as well.
    if all(match.procedure.shifted for match in found):
        found = [match for match in found if not match.procedure.cause] or found
    best, *rivals = sorted(found, key=lambda match: _unlikeliness(match, claim))
    is_alone = len({(_name(match), match.procedure.shifted) for match in found}) == 1
    cause = _name(best) if is_alone and (not weak or _is_no_count(best)) else None
    return Explanation(claim, "explained", best, tuple(rivals), cause)


def _is_no_count(match: Match) -> bool:
    """A miscount that reproduces, to many digits, a total that no count gives, is no luck."""
    reading, size = match.reading, len(match.procedure.outcome.truth)
    return bool(match.procedure.miscount) and (
        isinstance(reading, Accuracies)
        and all(is_sharp(f, 10 * size) and not count_range(f, size) for f in reading.figures)
    )


def _nearest_to_show(
    claim: Claim, answers: Answers, methods: Sequence[Method], weak: bool
) -> Match:
    """Many values of d are near a few figures, so there the hints decide what to compare with."""
    readings = claim.readings[:1] if weak else claim.readings
    dim = claim.dim or next(iter(claim.dim_hints if weak else ()), None)
    if dim and not answers.is_unique(dim):
        dim = None
    if weak and len(claim.method_hints) == 1 and not claim.method:
        methods = claim.method_hints
    usual = closest(readings, [reference(answers, method, dim) for method in methods], dim)
    if dim or weak or usual.method != "subspace":
        return usual
    far = closest(readings, [reference(answers, "subspace", answers.most_dims)])
    return far if far.is_unique and far.distance < usual.distance / 2 else usual


def _has_dim(match: Match, dim: int | None) -> bool:
    return dim is None or match.dim in (None, dim)


def _name(match: Match) -> str:
    return match.procedure.name or WRONG_DIMENSION


def _unlikeliness(match: Match, claim: Claim) -> tuple[bool | int, ...]:
    dim_is_free = match.dim is not None and match.dim not in (claim.dim, *claim.dim_hints)
    return (
        dim_is_free and bool(claim.dim_hints),
        claim.readings.index(match.reading),
        match.method != claim.method,
        match.method not in claim.method_hints,
        dim_is_free,
        match.procedure.shifted,
        match.dim is None,
    )
