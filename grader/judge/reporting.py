"""From an explanation to a result: the group's own counts, and where they differ."""

from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Confusion, Hits, Predictions
from grader.claims.precision import count_range, in_unit, share_of
from grader.judge.answers import Answers
from grader.judge.explanation import Explanation
from grader.judge.search import Match, reference
from grader.reference import Method, score
from grader.reference.problem import Ints
from grader.results import Mismatch, Result, ResultVerdict


def to_result(explanation: Explanation, verdict: ResultVerdict, answers: Answers) -> Result:
    claim, match = explanation.claim, explanation.match
    method, dim = _method_and_dim(explanation)
    is_mistake = explanation.status == "explained" and bool(explanation.cause)
    result = Result(
        claim.source,
        "predictions",
        method,
        dim,
        correct=None,
        total=len(match.procedure.outcome.truth),
        verdict=verdict,
        cause=explanation.cause,
        candidates=() if explanation.cause else explanation.candidates,
        also_off_by_one=is_mistake and match.procedure.shifted and bool(match.procedure.cause),
        approximate=is_mistake and match.distance > 0,
        stated_dim=claim.dim,
        stated_method=claim.method,
    )
    right = None if explanation.status == "right" else _right_run(result, match, answers)
    reading = match.reading
    if isinstance(reading, Accuracies):
        return _with_figures(result, reading.figures, match, right)
    if isinstance(reading, Confusion):
        return _with_confusion(result, reading, answers.problem.classes, right)
    return _with_samples(result, reading, answers, right)


def _method_and_dim(explanation: Explanation) -> tuple[Method | None, int | None]:
    """Neither is given where the claim fits several about as well."""
    claim, match = explanation.claim, explanation.match
    is_hinted = explanation.method_is_told
    fitting = (match, *explanation.rivals)
    if explanation.status == "unknown" and explanation.is_weak:
        told = match.dim if explanation.dim_is_told else None
        return (match.method, told) if is_hinted else (None, None)
    if not is_hinted and len({other.method for other in fitting}) > 1:
        is_total = explanation.status == "right" and isinstance(match.reading, Accuracies)
        if not (is_total and match.dim is None):
            return None, None
    if match.method != "subspace":
        return match.method, None
    if claim.dim and (explanation.is_weak or match.dim is None):
        return "subspace", claim.dim
    dims = {other.dim for other in fitting if other.method == "subspace"}
    return "subspace", match.dim if len(dims) == 1 or explanation.dim_is_told else None


def _right_run(result: Result, match: Match, answers: Answers) -> Match | None:
    """The run of the reference that a wrong result should have been."""
    dim = result.stated_dim or result.dim
    of_training = isinstance(match.reading, Predictions) and match.reading.of_training
    if result.method is None or of_training or (result.method == "subspace" and not dim):
        return None
    run = (dim or 1) - 1 if result.method == "subspace" else 0
    return Match(reference(answers, result.method, dim), match.reading, run)


def _with_samples(
    result: Result, reading: Predictions | Hits, answers: Answers, right: Match | None
) -> Result:
    problem = answers.problem
    of_training = isinstance(reading, Predictions) and reading.of_training
    all_labels = problem.train_labels if of_training else problem.test_labels
    truth = all_labels[reading.samples]
    hits = reading.hits if isinstance(reading, Hits) else reading.labels == truth
    result = replace(result, correct=int(hits.sum()), total=len(hits))
    if of_training:
        return result
    per_class = tuple(
        int(hits[truth == label].sum()) if (truth == label).sum() == size else None
        for label, size in zip(problem.classes, problem.test_sizes, strict=True)
    )
    result = replace(result, per_class=per_class)
    if right:
        agrees = right.procedure.outcome.agreement(reading)[right.run]
        result = replace(result, differing=tuple(np.sort(reading.samples[~agrees]).tolist()))
    if isinstance(reading, Hits):
        return result
    predictions = np.full(len(all_labels), None)
    predictions[reading.samples] = reading.labels.tolist()
    result = replace(result, predictions=tuple(predictions))
    if len(hits) < len(all_labels):
        return result
    return replace(result, confusion=_rows(score(truth, reading.labels, problem.classes).confusion))


def _with_confusion(
    result: Result, reading: Confusion, classes: Ints, right: Match | None
) -> Result:
    rows = np.searchsorted(classes, reading.labels)
    hits = dict(
        zip(rows.tolist(), reading.counts[np.arange(len(rows)), rows].tolist(), strict=True)
    )
    mismatches = []
    if right:
        low, high = (bound[right.run, rows] for bound in right.procedure.outcome.bounds)
        expected = np.clip(reading.counts, low, high)
        mismatches = [
            Mismatch(
                Accuracy(float(reading.counts[row, column]), 1, "right", int(reading.labels[row])),
                float(expected[row, column]),
                int(classes[column]),
            )
            for row, column in np.argwhere(expected != reading.counts)
        ]
    return replace(
        result,
        evidence="confusion",
        correct=sum(hits.values()),
        total=int(reading.counts.sum()),
        per_class=tuple(hits.get(row) for row in range(len(classes))),
        confusion=_rows(reading.counts[np.argsort(rows)]) if len(rows) == len(classes) else (),
        mismatches=tuple(mismatches),
    )


def _with_figures(
    result: Result, figures: tuple[Accuracy, ...], match: Match, right: Match | None
) -> Result:
    outcome = match.procedure.outcome
    counts = {figure.label: _count(figure, match) for figure in figures}
    labels = [label for label in counts if label is not None]
    covered = sum(outcome.size(label) for label in labels)
    correct = counts.get(None, sum(counts[label] for label in labels))
    return replace(
        result,
        evidence="per-class" if labels else "total",
        correct=correct,
        total=result.total if None in counts else covered,
        per_class=tuple(counts.get(label) for label in outcome.classes.tolist())
        if labels and not outcome.of_training
        else (),
        figures=figures,
        mismatches=tuple(_mismatches(figures, right)) if right else (),
    )


def _count(figure: Accuracy, match: Match) -> int:
    """Where rounding leaves several counts open, the one closest to the matching run's."""
    outcome = match.procedure.outcome
    size = outcome.size(figure.label)
    possible = count_range(figure, size)
    if not possible:
        return round(share_of(figure, size) * size)
    fits = not outcome.gaps(Accuracies((figure,)))[match.run, 0]
    nearest = outcome.right(match.run, figure.label) if fits else share_of(figure, size) * size
    return int(np.clip(round(nearest), possible[0], possible[-1]))


def _mismatches(figures: tuple[Accuracy, ...], right: Match) -> list[Mismatch]:
    outcome = right.procedure.outcome
    return [
        Mismatch(f, in_unit(outcome.right(right.run, f.label), outcome.size(f.label), f.unit))
        for f, gap in zip(figures, outcome.gaps(Accuracies(figures))[right.run], strict=True)
        if gap
    ]


def _rows(matrix: Ints) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, matrix.tolist()))
