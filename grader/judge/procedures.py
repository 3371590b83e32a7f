"""Finding the procedures that reproduce a claim: the reference first, then the known causes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from grader.claims.claim import Accuracies, Claim, Predictions, Reading
from grader.claims.precision import is_count
from grader.judge.answers import Answers
from grader.judge.outcomes import Outcome
from grader.judge.screening import is_ruled_out
from grader.reference import Method
from grader.reference.catalogue import COSINE, MISCOUNTS, OFF_BY_ONE, Miscount
from grader.reference.problem import Flags

# How far an approximate cause may be from a claim: as a share of the samples, and as a share of
# the distance to the next best procedure. Counts hide differences, so they are held closer.
APPROXIMATE_PREDICTIONS = (0.04, 0.85)
APPROXIMATE_COUNTS = (0.004, 0.4)


@dataclass(frozen=True, eq=False)
class Procedure:
    """A way to get a result. With no cause, no shift and no miscount it is the reference."""

    method: Method
    outcome: Outcome
    cause: str | None = None
    shifted: bool = False
    miscount: Miscount | None = None
    approximate: bool = False

    @property
    def name(self) -> str | None:
        if self.miscount:
            return self.miscount.name
        return self.cause or (OFF_BY_ONE if self.shifted else None)

    @property
    def usable_runs(self) -> Flags:
        return self.outcome.is_telling if self.name else self.outcome.decisions.unique


@dataclass(frozen=True, eq=False)
class Match:
    procedure: Procedure
    reading: Reading
    run: int
    distance: float = 0

    @property
    def method(self) -> Method:
        return self.procedure.method

    @property
    def dim(self) -> int | None:
        """An approximate cause gives much the same result for every d, so it tells none."""
        is_sweep = isinstance(self.reading, Accuracies) and self.reading.is_sweep
        if self.method != "subspace" or self.procedure.approximate or is_sweep:
            return None
        return int(self.procedure.outcome.decisions.parameters[self.run]) or None

    @property
    def is_unique(self) -> bool:
        return bool(self.procedure.outcome.decisions.unique[self.run])


def reference(answers: Answers, method: Method, dim: int | None = None) -> Procedure:
    return Procedure(method, answers.outcome(method, dim))


def other_procedures(
    answers: Answers, method: Method, dim: int | None, giving: Claim | None = None
) -> Iterator[Procedure]:
    """Every known cause for a method, alone and with the labels one too high.

    With a claim, the causes that plainly do not give it are left out, and never computed in full.
    """
    right = answers.outcome(method, dim)
    yield Procedure(method, right.off_by_one, shifted=True)
    yield from (Procedure(method, right, miscount=miscount) for miscount in MISCOUNTS)
    for cause in answers.causes(method):
        if giving and is_ruled_out(giving, answers, method, dim, cause):
            continue
        outcome = answers.outcome(method, dim, cause)
        yield Procedure(method, outcome, cause.name, approximate=cause.approximate)
        yield Procedure(method, outcome.off_by_one, cause.name, True, None, cause.approximate)


def fits_method(procedure: Procedure, reading: Reading) -> bool:
    """Only the subspace method has a sweep."""
    return procedure.method == "subspace" or not (
        isinstance(reading, Accuracies) and reading.is_sweep
    )


def can_give(procedure: Procedure, reading: Reading) -> bool:
    """A miscount is a wrong way to work out a share, so it gives no counts and no labels."""
    if not isinstance(reading, Accuracies) or not fits_method(procedure, reading):
        return procedure.miscount is None and fits_method(procedure, reading)
    if procedure.miscount is None:
        return procedure.outcome.may_give(reading)
    return not all(is_count(figure) or figure.taken_for is not None for figure in reading.figures)


def matches(claim: Claim, procedures: Sequence[Procedure]) -> list[Match]:
    """Each run that reproduces a reading, by reading and then by procedure and d."""
    return [
        Match(procedure, reading, int(run))
        for reading in claim.readings
        for procedure in procedures
        if can_give(procedure, reading)
        for run in np.flatnonzero(procedure.outcome.distance(reading, procedure.miscount) == 0)
        if procedure.usable_runs[run]
    ]


def closest(
    readings: Sequence[Reading], procedures: Sequence[Procedure], dim: int | None = None
) -> Match:
    """The run that is nearest to any reading; for the subspace method, at `dim` if given."""
    found = []
    for reading in readings:
        for procedure in procedures:
            distances = procedure.outcome.distance(reading)
            if not fits_method(procedure, reading):
                distances = np.full(1, np.inf)
            fixed = dim and procedure.method == "subspace" and not procedure.approximate
            run = min(dim or 1, len(distances)) - 1 if fixed else int(distances.argmin())
            found.append(Match(procedure, reading, run, float(distances[run])))
    return min(found, key=lambda match: match.distance)


def approximate_match(
    claim: Claim, loose: Sequence[Procedure], rivals: Iterable[Procedure]
) -> Match | None:
    """`rivals` is only gone through where one of the `loose` procedures is near."""
    if not loose or claim.dim == 1:
        return None
    best = closest(claim.readings, loose)
    if isinstance(best.reading, Predictions):
        size, (share, margin) = len(best.reading.samples), APPROXIMATE_PREDICTIONS
    else:
        size, (share, margin) = len(best.procedure.outcome.truth), APPROXIMATE_COUNTS
    if best.distance > share * size:
        return None
    exact = [p for p in rivals if not p.approximate and not p.miscount]
    # The angle to each mean is what the first vector of an SVD of the mean measures.
    exact = [procedure for procedure in exact if procedure.cause != COSINE]
    return best if best.distance <= margin * closest(claim.readings, exact).distance else None
