"""Two groups' own results side by side. Nothing here is filled in from the reference."""

import math
from dataclasses import dataclass, replace
from itertools import product, zip_longest

from grader.data.dataset import Dataset
from grader.reference.problem import Method
from grader.report.outline import reported_dim
from grader.results import Assessment, Result, richness
from grader.write.draft.doubts import doubted_cells
from grader.write.draft.score_table import ClassScore, at_dim, column_of, known_dim, score_table

SIGNIFICANCE = 0.05
MOST_CLASSES = 12
MOST_DUELS = 4


@dataclass(frozen=True)
class Side:
    """`name` is empty where it is not known."""

    name: str
    assessment: Assessment


@dataclass(frozen=True, eq=False)
class Series:
    """One group's result for one method. What its hand-in does not give is None."""

    is_ours: bool
    cells: tuple[ClassScore | None, ...]
    total: ClassScore | None = None
    method: Method | None = None
    dim: int | None = None
    result: Result | None = None
    # The positions of the figures that the check doubts. The total comes after the classes.
    doubted: frozenset[int] = frozenset()

    @property
    def figures(self) -> tuple[ClassScore | None, ...]:
        return (*self.cells, self.total)


@dataclass(frozen=True)
class Duel:
    """Two sets of predictions. Each tuple holds test samples on which they disagree."""

    ours: Series
    theirs: Series
    compared: int
    only_ours_right: tuple[int, ...]
    only_theirs_right: tuple[int, ...]
    neither_right: tuple[int, ...]

    @property
    def disagreements(self) -> list[int]:
        """The three kinds in turn, so that the first few are fair to both groups."""
        kinds = zip_longest(self.only_ours_right, self.only_theirs_right, self.neither_right)
        return [sample for samples in kinds for sample in samples if sample is not None]

    @property
    def p_value(self) -> float:
        return mcnemar(len(self.only_ours_right), len(self.only_theirs_right))

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANCE


@dataclass(frozen=True)
class Comparison:
    dataset: Dataset
    ours: Side
    theirs: Side
    # Ours first. A group with no result has one series that is all unknown.
    series: tuple[Series, ...]
    duels: tuple[Duel, ...]
    # The positions of the classes that there is room to show.
    shown: tuple[int, ...]
    # False where each group has a test set of its own. There are then no duels.
    is_same_data: bool = True

    @property
    def columns(self) -> tuple[int, ...]:
        """Positions in a series' figures: the classes that are shown, and then the total."""
        return (*self.shown, len(self.dataset.class_names))

    @property
    def has_doubts(self) -> bool:
        return any(series.doubted.intersection(self.columns) for series in self.series)


def compare(ours: Side, theirs: Side, dataset: Dataset, is_same_data: bool = True) -> Comparison:
    own, other = _series(ours, True, dataset), _series(theirs, False, dataset)
    predicting = ([s for s in side if s.result and s.result.predictions] for side in (own, other))
    meetings = sorted(product(*predicting), key=lambda two: two[0].method != two[1].method)
    if all(one.method == two.method for one, two in meetings[:3]) and len(meetings) > MOST_DUELS:
        meetings = meetings[:3]
    duels = (_duel(one, two, dataset) for one, two in meetings[:MOST_DUELS] if is_same_data)
    series = (*own, *other)
    shown = _most_telling(series, len(dataset.class_names))
    return Comparison(
        dataset, ours, theirs, series, tuple(d for d in duels if d.compared), shown, is_same_data
    )


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value: if neither is better, each of these samples is a coin toss."""
    tosses = only_first + only_second
    log_all = math.lgamma(tosses + 1) - tosses * math.log(2)
    tail = math.fsum(
        math.exp(log_all - math.lgamma(heads + 1) - math.lgamma(tosses - heads + 1))
        for heads in range(min(only_first, only_second) + 1)
    )
    return min(1.0, 2 * tail)


def _series(side: Side, is_ours: bool, dataset: Dataset) -> list[Series]:
    sizes = tuple(dataset.problem.test_sizes.tolist())
    # A larger total is a score on the training set, which cannot stand beside the others.
    results = tuple(r for r in side.assessment.results if r.total <= sum(sizes) and not r.set_aside)
    results = results if is_ours else _as_reported(replace(side.assessment, results=results))
    columns = score_table(results, dataset).columns
    if not columns and results:
        labels = tuple(dataset.problem.classes.tolist())
        fullest = max(results, key=lambda result: (len(result.per_class), result.total))
        # The method only names the column, and the series takes the result's own.
        columns = (column_of("subspace", fullest, sizes, labels),)
    return [
        Series(
            is_ours,
            c.cells,
            c.total,
            c.result.method,
            known_dim(c.result),
            c.result,
            doubted_cells(c, side.assessment.findings, dataset.class_names),
        )
        for c in columns
    ] or [Series(is_ours, (None,) * len(sizes))]


def _as_reported(assessment: Assessment) -> tuple[Result, ...]:
    """Their opponents read the report, so no other d or faulty run takes the place of its table."""
    results = at_dim(assessment, reported_dim(assessment.findings)).results
    tabled = {r.method for r in results if r.source.origin == "report" and richness(r)[0]}
    return tuple(
        r
        for r in results
        if r.source.origin == "report" or r.verdict != "incorrect" or r.method not in tabled
    )


def _duel(ours: Series, theirs: Series, dataset: Dataset) -> Duel:
    assert ours.result and theirs.result
    truth = dataset.problem.test_labels.tolist()
    labels = zip(truth, ours.result.predictions, theirs.result.predictions, strict=True)
    covered = [(at, *three) for at, three in enumerate(labels) if None not in three]
    differing = [(at, true, a, b) for at, true, a, b in covered if a != b]
    return Duel(
        ours,
        theirs,
        len(covered),
        tuple(at for at, true, a, _ in differing if a == true),
        tuple(at for at, true, _, b in differing if b == true),
        tuple(at for at, true, a, b in differing if true not in (a, b)),
    )


def _most_telling(series: tuple[Series, ...], classes: int) -> tuple[int, ...]:
    def spread(at: int) -> tuple[float, float]:
        shares = [cell.share for one in series if (cell := one.cells[at])] or [1.0]
        return min(shares) - max(shares), min(shares)

    return tuple(sorted(sorted(range(classes), key=spread)[:MOST_CLASSES]))
