"""Whether training or testing went wrong, from exported bases, centroids or residuals."""

from collections.abc import Iterator, Sequence

import numpy as np

from grader.claims.claim import Intermediate
from grader.findings import Finding
from grader.judge.answers import Answers
from grader.judge.diagnosis import Diagnosis, Ruling
from grader.reference import Method, fit_centroids, fit_subspaces
from grader.reference.problem import Floats, Ints, Problem, doubles, squared_norms

# Loose enough for values that were printed with four decimals.
TOLERANCE = 2e-4
COMPARED_SAMPLES = 2000
_OF_A_CLASSIFIER = ("known-mistake", "no-right-result")


def locate_fault(
    intermediates: Sequence[Intermediate], rulings: Sequence[Ruling], answers: Answers
) -> list[Finding]:
    """Only a wrong classifier has a fault to locate: a wrong figure is made after it."""
    wrong = [r.diagnosis for r in rulings if r.decision == "error" and r.rule in _OF_A_CLASSIFIER]
    has_results = any(ruling.decision != "ignored" for ruling in rulings)
    findings: dict[str, Finding] = {}
    for step in intermediates:
        about = [one for one in wrong if _may_come_from(one, step)]
        if has_results and not about:
            continue
        is_right = _is_right(step, next((one.dim for one in about if one.dim), None), answers)
        # One right set is enough: the other arrays of its shape are something else.
        if is_right or (step.named and step.kind not in findings):
            code = f"{step.kind}-{'right' if is_right else 'wrong'}"
            findings[step.kind] = Finding(code, "note", {"has_result": bool(wrong)}, step.source)
    return list(findings.values())


def _may_come_from(one: Diagnosis, step: Intermediate) -> bool:
    own: Method = "centroid" if step.kind == "centroids" else "subspace"
    return one.file == step.source.file and (step.kind == "residuals" or one.method in (None, own))


def _is_right(step: Intermediate, dim: int | None, answers: Answers) -> bool:
    problem = answers.problem
    if step.kind == "residuals":
        given = step.values[:, :COMPARED_SAMPLES]
        return any(_close(given, ours) for ours in _right_residuals(answers))
    if step.kind == "centroids":
        means = fit_centroids(problem.train, problem.train_labels).means
        return any(_close(step.values, means[order]) for order in _pixel_orders(problem))
    columns = step.values.shape[2]
    # A whole U may have been kept. Its columns past the d in use are of no account.
    dim = min(columns, dim or 10) if columns > answers.usual_dims or dim else columns
    ours = fit_subspaces(problem.train, problem.train_labels, min(dim, problem.features)).bases
    theirs = np.linalg.qr(step.values[:, :, :dim])[0]
    # Signs and rotations are free: the spaces agree if every principal angle is zero.
    return any(
        np.linalg.svd(ours[:, order].transpose(0, 2, 1) @ theirs, compute_uv=False).min() > 1 - 1e-4
        for order in _pixel_orders(problem)
    )


def _pixel_orders(problem: Problem) -> list[Ints]:
    """Stacking rows in place of columns is fine, as long as it is done throughout."""
    order = np.arange(problem.features)
    if problem.image_shape is None:
        return [order]
    image = problem.images(order[:, None])[0]
    return [image.ravel(), image.T.ravel()]


def _right_residuals(answers: Answers) -> Iterator[Floats]:
    problem = answers.problem
    samples = doubles(problem.test[:, :COMPARED_SAMPLES])
    lengths = np.maximum(np.sqrt(squared_norms(samples)), np.finfo(float).tiny)
    subspaces = fit_subspaces(problem.train, problem.train_labels, answers.usual_dims)
    distances = fit_centroids(problem.train, problem.train_labels).distances(samples)
    for residuals in np.hstack([distances, subspaces.residuals(samples)]).transpose(1, 0, 2):
        yield from (residuals, residuals**2, residuals / lengths)


def _close(theirs: Floats, ours: Floats) -> bool:
    return bool(np.abs(theirs - ours).max() <= TOLERANCE * np.abs(ours).max())
