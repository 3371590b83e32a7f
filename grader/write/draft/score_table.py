"""A group's own figures per class and method, as data."""

import math
from dataclasses import dataclass, replace

from grader.claims.claim import Accuracy
from grader.claims.precision import count_range, is_count, share_of
from grader.data.dataset import Dataset
from grader.reference.problem import METHODS, Method
from grader.results import WRONG_DATA, Assessment, Result, best_result


@dataclass(frozen=True)
class ClassScore:
    """`stated` is the group's own share where that fits several counts, or none.

    `correct` is then only the nearest count, and must not be shown as theirs. `decimals` is how
    many the share can be given with, as a percentage.
    """

    correct: int
    size: int
    stated: float | None = None
    decimals: int = 1

    @property
    def share(self) -> float:
        return self.correct / self.size if self.stated is None else self.stated


@dataclass(frozen=True)
class MethodScores:
    """One method. A cell, or the total, is None where the group's result does not give it."""

    method: Method
    result: Result
    cells: tuple[ClassScore | None, ...]
    total: ClassScore | None


@dataclass(frozen=True)
class ScoreTable:
    class_names: tuple[str, ...]
    sizes: tuple[int, ...]
    columns: tuple[MethodScores, ...]


def score_table(results: tuple[Result, ...], dataset: Dataset) -> ScoreTable:
    """A column for each method that has a result, in the order of METHODS."""
    sizes = tuple(dataset.problem.test_sizes.tolist())
    # Our run of their code on the right data gives figures that such a group has never had.
    misled = tuple(one for one in results if one.cause in WRONG_DATA)
    chosen = ((m, best_result(misled, m) or best_result(results, m)) for m in METHODS)
    labels = tuple(dataset.problem.classes.tolist())
    columns = tuple(column_of(method, one, sizes, labels) for method, one in chosen if one)
    return ScoreTable(dataset.class_names, sizes, columns)


def known_dim(result: Result) -> int | None:
    """Its d, where that is more than the nearest guess for a result that nothing explains."""
    is_guess = result.verdict == "incorrect" and (not result.cause or result.approximate)
    return result.stated_dim if is_guess else result.dim


def at_dim(assessment: Assessment, dim: int | None) -> Assessment:
    """Without the subspace method's results for other d, if it has any for this one."""
    if not dim or not any(r.dim == dim and not r.set_aside for r in assessment.results):
        return assessment
    results = (r for r in assessment.results if r.method != "subspace" or r.dim == dim)
    return replace(assessment, results=tuple(results))


def column_of(
    method: Method, result: Result, sizes: tuple[int, ...], labels: tuple[int, ...] = ()
) -> MethodScores:
    """`labels` are the data's classes, where those are not 0, 1, 2 and so on."""
    counts = result.per_class or (None,) * len(sizes)
    printed = {figure.label: figure for figure in result.figures}
    cells = tuple(
        None if correct is None or not size else _cell(correct, size, printed.get(label))
        for correct, size, label in zip(counts, sizes, labels or range(len(sizes)), strict=True)
    )
    total = None
    if result.correct is not None and result.total == sum(sizes):
        is_counted = all(cell is None or cell.stated is None for cell in cells)
        if None in printed or is_counted:
            total = _cell(result.correct, result.total, printed.get(None))
    return MethodScores(method, result, cells, total)


def _cell(correct: int, size: int, figure: Accuracy | None) -> ClassScore:
    if figure is None or is_count(figure) or len(count_range(figure, size)) == 1:
        return ClassScore(correct, size)
    step = figure.step * (1 if figure.unit.endswith("percent") else 100)
    decimals = min(max(round(-math.log10(step)), 0), 2) if step else 2
    return ClassScore(correct, size, share_of(figure, size), decimals)
