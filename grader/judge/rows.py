"""The rows of results: one for each method and d, with the group's own counts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Hits, Predictions
from grader.claims.precision import SIZES, count_range, share_of
from grader.judge.diagnosis import Diagnosis, Ruling, is_complete
from grader.reference import score
from grader.reference.catalogue import TRUNCATED_TEST
from grader.reference.problem import Problem
from grader.results import Result, ResultVerdict, richness

_VERDICTS: dict[str, ResultVerdict] = {
    "correct": "correct",
    "partial": "partial",
    "variation": "variation",
    "error": "incorrect",
}


def rows_of(rulings: Sequence[Ruling], problem: Problem) -> list[Result]:
    """A run has a second row only where it is right in one place and wrong in another."""
    runs: dict[object, list[Result]] = defaultdict(list)
    for ruling in rulings:
        for row in _rows(ruling, problem):
            verdict = "correct" if row.verdict == "partial" else row.verdict
            runs[row.method, row.dim, verdict, row.cause, row.set_aside].append(row)
    rows = [_merged(same, problem) for same in runs.values()]
    return [row for row in rows if not any(_adds_nothing(row, other) for other in rows)]


def _adds_nothing(row: Result, other: Result) -> bool:
    """Whether it is a stray figure about a run that has a fuller row."""
    is_vaguer = row.method in (None, other.method) and row.dim in (None, other.dim)
    is_stray = row.verdict == "partial" or (row.verdict == other.verdict and not row.cause)
    is_poorer = richness(row) < richness(other) or (row.verdict, other.verdict) == (
        "partial",
        "correct",
    )
    return is_vaguer and is_stray and is_poorer and row.set_aside == other.set_aside


def _rows(ruling: Ruling, problem: Problem) -> Iterator[Result]:
    one = ruling.diagnosis
    verdict = _VERDICTS.get(ruling.decision)
    if ruling.decision == "set-aside":
        verdict = "correct" if one.status == "right" else "incorrect"
    is_no_score = any(any(f.leeway) or f.unit in SIZES for f in one.figures) or (
        len(one.figures) == 1 and one.figures[0].taken_for is not None
    )
    if not verdict or (is_no_score and verdict != "variation"):
        return
    row = replace(row_for(one, problem), verdict=verdict, set_aside=ruling.decision == "set-aside")
    if not one.is_sweep or one.claim.small:
        yield row
        return
    for at, point in enumerate(one.figures):
        is_right_point = verdict == "incorrect" and not one.cause and at not in one.misses
        at_point = replace(row, dim=point.dim, verdict="partial" if is_right_point else verdict)
        yield _with_figures(at_point, [point], one, problem)


def row_for(one: Diagnosis, problem: Problem) -> Result:
    """Its counts, under the verdict of a wrong result."""
    procedure = one.match.procedure
    row = Result(
        one.claim.source,
        "predictions",
        one.method,
        one.dim,
        correct=None,
        total=len(procedure.outcome.truth),
        verdict="incorrect",
        cause=one.cause,
        candidates=() if one.cause else one.candidates,
        also_off_by_one=bool(
            one.cause and procedure.shifted and procedure.cause and one.claim.confidence
        ),
        approximate=one.status == "caused" and one.match.distance > 0,
        stated_dim=one.claim.dim if one.method == "subspace" else None,
    )
    if one.claim.small:
        return _without_counts(row, one, problem)
    if isinstance(one.reading, Accuracies):
        wrong = [one.figures[at] for at in one.misses[:1]]
        return _with_figures(
            row, wrong or one.figures[:1] if one.is_sweep else one.figures, one, problem
        )
    return _with_samples(row, one.reading, one, problem)


def _without_counts(row: Result, one: Diagnosis, problem: Problem) -> Result:
    """Counts on a small problem would be taken for the group's accuracy."""
    assert one.claim.small
    small = one.claim.small.problem
    sizes = len(small.train_labels), len(small.test_labels)
    if isinstance(one.reading, Accuracies):
        row = replace(row, evidence="total" if len(one.figures) == 1 else "per-class")
    elif one.status == "right" and not one.is_complete:
        return replace(row, total=len(one.reading.samples), small_problem=sizes)
    return replace(row, total=problem.test_size(None), small_problem=sizes)


def _with_samples(
    row: Result, reading: Predictions | Hits, one: Diagnosis, problem: Problem
) -> Result:
    all_labels = problem.train_labels if reading.of_training else problem.test_labels
    truth = all_labels[reading.samples]
    hits = reading.hits if isinstance(reading, Hits) else reading.labels == truth
    row = replace(row, correct=int(hits.sum()), total=len(hits))
    if reading.of_training or one.status == "key":
        return row
    per_class = tuple(
        int(hits[truth == label].sum()) if (truth == label).sum() == size else None
        for label, size in zip(problem.classes, problem.test_sizes, strict=True)
    )
    differing = tuple(np.sort(reading.samples[one.misses]).tolist())
    row = replace(row, per_class=per_class, differing=differing)
    if isinstance(reading, Hits):
        return row
    predictions = np.full(len(all_labels), None)
    predictions[reading.samples] = reading.labels.tolist()
    matrix = score(truth, reading.labels, problem.classes).confusion.tolist()
    is_whole = len(hits) == len(all_labels)
    return replace(
        row, predictions=tuple(predictions), confusion=tuple(map(tuple, matrix)) * is_whole
    )


def _with_figures(
    row: Result, figures: Sequence[Accuracy], one: Diagnosis, problem: Problem
) -> Result:
    outcome, classes = one.match.procedure.outcome, problem.classes.tolist()
    cells = {(f.label, f.taken_for): int(f.value) for f in figures if f.taken_for is not None}
    rights = [figure for figure in figures if figure.taken_for in (None, figure.label)]
    counts = {figure.label: _count(figure, one) for figure in rights}
    labels = [label for label in counts if label is not None]
    is_matrix = len(cells) == len(classes) ** 2
    if one.cause == TRUNCATED_TEST:
        tested = len(problem.train_labels)
        return replace(row, correct=round(share_of(figures[0], tested) * tested), total=tested)
    return replace(
        row,
        evidence="confusion" if cells else "per-class" if labels else "total",
        correct=counts.get(None, sum(counts[label] for label in labels)),
        total=outcome.size(None) if None in counts else sum(map(outcome.size, labels)),
        per_class=tuple(map(counts.get, classes)) if labels and not outcome.of_training else (),
        confusion=tuple(tuple(cells[a, b] for b in classes) for a in classes if is_matrix),
        figures=() if cells else tuple(replace(figure, spot=None) for figure in figures),
    )


def _count(figure: Accuracy, one: Diagnosis) -> int:
    """Where rounding leaves several counts open, the one closest to the matching run's."""
    outcome = one.match.procedure.outcome
    size, matching = outcome.size(figure.label), outcome.count(one.match.run, figure)
    possible = count_range(figure, size)
    if matching in possible:
        return matching
    nearest = round(share_of(figure, size) * size)
    return int(np.clip(nearest, possible[0], possible[-1])) if possible else nearest


def _merged(rows: list[Result], problem: Problem) -> Result:
    """The richest. Single figures about one run add up to a row with several."""
    is_whole = any(not row.small_problem and row.total >= problem.test_size(None) for row in rows)
    is_small = not is_whole and any(row.small_problem for row in rows)
    shown = [row for row in rows if bool(row.small_problem) == is_small]
    best = max(shown, key=lambda row: (richness(row), row.source.origin != "report"))
    if any(row.verdict == "correct" for row in rows):
        best = replace(best, verdict="correct")
    if not best.figures or best.verdict not in ("correct", "partial"):
        return best
    figures = tuple(
        {figure.label: figure for row in (*rows, best) for figure in row.figures}.values()
    )
    was_complete, is_now_complete = (
        is_complete(Accuracies(one), problem) for one in (best.figures, figures)
    )
    if best.method and is_now_complete and not was_complete:
        best = replace(best, verdict="correct")
    return _with_all_counts(replace(best, figures=figures), rows, problem)


def _with_all_counts(best: Result, rows: list[Result], problem: Problem) -> Result:
    counts = {at: n for row in (*rows, best) for at, n in enumerate(row.per_class) if n is not None}
    totals = [row.correct for row in rows if row.total == problem.test_size(None)]
    return replace(
        best,
        correct=totals[0] if totals else sum(counts.values()),
        total=problem.test_size(None) if totals else int(problem.test_sizes[list(counts)].sum()),
        per_class=tuple(map(counts.get, range(len(best.per_class)))),
    )
