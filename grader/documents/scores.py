"""A group's own figures per class and method, as data."""

from dataclasses import dataclass

from grader.data.dataset import Dataset
from grader.reference.problem import METHODS, Method
from grader.results import Result, best_result


@dataclass(frozen=True)
class Cell:
    correct: int
    size: int

    @property
    def share(self) -> float:
        return self.correct / self.size


@dataclass(frozen=True)
class Column:
    """One method. A cell, or the total, is None where the group's result does not give it."""

    method: Method
    result: Result
    cells: tuple[Cell | None, ...]
    total: Cell | None


@dataclass(frozen=True)
class ScoreTable:
    class_names: tuple[str, ...]
    sizes: tuple[int, ...]
    columns: tuple[Column, ...]


def score_table(results: tuple[Result, ...], dataset: Dataset) -> ScoreTable:
    """A column for each method that has a result, in the order of METHODS."""
    sizes = tuple(dataset.problem.test_sizes.tolist())
    chosen = ((method, best_result(results, method)) for method in METHODS)
    columns = tuple(column_of(method, result, sizes) for method, result in chosen if result)
    return ScoreTable(dataset.class_names, sizes, columns)


def column_of(method: Method, result: Result, sizes: tuple[int, ...]) -> Column:
    counts = result.per_class or (None,) * len(sizes)
    cells = tuple(
        None if correct is None or not size else Cell(correct, size)
        for correct, size in zip(counts, sizes, strict=True)
    )
    is_whole = result.correct is not None and result.total == sum(sizes)
    total = Cell(result.correct or 0, result.total) if is_whole else None
    return Column(method, result, cells, total)
