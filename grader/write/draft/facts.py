"""What a draft can state: facts about the data, and the group's own results."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.data.dataset import Dataset
from grader.read.group_numbers import number_in
from grader.reference.problem import METHODS, Method
from grader.results import Result, best_result
from grader.settings import Settings
from grader.write.draft.score_table import ClassScore, MethodScores, column_of
from grader.write.figures.space_plots import can_be_drawn

EXAMPLES = 3
VEGETABLES = {"potato", "carrot"}
# The size of each class in the USPS test set, by which that data is recognised.
USPS_TEST_SIZES = (359, 264, 198, 166, 200, 160, 170, 147, 166, 177)


@dataclass(frozen=True)
class Examples:
    """Test samples of one class, counted from 0. A wrong one comes with the label it was given."""

    method: Method
    right: tuple[int, ...]
    wrong: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Facts:
    """A class is an index into the data's classes here, unless it is called a label."""

    dataset: Dataset
    all_results: tuple[Result, ...]
    settings: Settings
    group: str = ""
    # Whether the draft may show a label of the reference's that the group has not given.
    shows_answers: bool = True

    @cached_property
    def results(self) -> tuple[Result, ...]:
        """A report repeats what was computed, so it serves only where nothing else does."""
        counted = [r for r in self.all_results if r.method and not (r.set_aside or r.small_problem)]
        computed = {result.method for result in counted if result.source.origin != "report"}
        return tuple(r for r in counted if r.source.origin != "report" or r.method not in computed)

    @cached_property
    def methods(self) -> tuple[Method, ...]:
        used = {r.method for r in self.all_results if not r.set_aside} | set(self.settings.methods)
        return tuple(method for method in METHODS if method in used) or ("subspace",)

    @cached_property
    def columns(self) -> dict[Method, MethodScores]:
        """For the methods that have a result. Of several d, the course's own go first."""
        wanted = [r for r in self.results if r.dim and r.dim == self.settings.dim]
        low, high = self.settings.allowed_dims or (1, 0)
        allowed = [r for r in self.results if r.per_class and low <= (r.dim or 0) <= high]
        columns = {}
        for method in self.methods:
            choices = (best_result(tuple(r), method) for r in (wanted, allowed, self.results))
            if result := next(filter(None, choices), None):
                columns[method] = self._column(method, result)
        return columns

    def _column(self, method: Method, result: Result) -> MethodScores:
        return column_of(method, result, self.sizes, self.labels)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(self.dataset.problem.test_sizes.tolist())

    @cached_property
    def labels(self) -> tuple[int, ...]:
        return tuple(self.dataset.problem.classes.tolist())

    @property
    def dim(self) -> int | None:
        column = self.columns.get("subspace")
        return column.result.dim if column else None

    @cached_property
    def by_dim(self) -> dict[int, MethodScores]:
        found = {}
        for dim in sorted({result.dim for result in self.results if result.dim}):
            if result := best_result(tuple(r for r in self.results if r.dim == dim), "subspace"):
                found[dim] = self._column("subspace", result)
        return found

    @cached_property
    def sweep(self) -> dict[int, float]:
        """The share correct for each d, if there are several."""
        shares = {dim: column.total.share for dim, column in self.by_dim.items() if column.total}
        return shares if len(shares) > 1 else {}

    @property
    def best_dim(self) -> int | None:
        return max(self.sweep, key=self.sweep.__getitem__, default=None)

    @property
    def best_method(self) -> Method | None:
        """None unless every method has a total, and one is ahead of the rest."""
        shares = {method: one.total.share for method, one in self.columns.items() if one.total}
        best = [method for method, share in shares.items() if share == max(shares.values())]
        return best[0] if len(best) == 1 and len(shares) == len(self.methods) else None

    @property
    def doubted(self) -> list[Method]:
        """The methods whose shown results are not those of the method as the draft describes it."""
        shown = [*self.columns.values(), *(self.by_dim[dim] for dim in self.sweep)]
        wrong = {c.method for c in shown if c.result.verdict in ("incorrect", "variation")}
        return [method for method in self.methods if method in wrong]

    @property
    def lacking(self) -> list[Method]:
        """The methods that leave empty places in the table."""
        return [
            method
            for method in self.methods
            if method not in self.columns
            or any(
                size and not cell
                for size, cell in zip(self.sizes, self.columns[method].cells, strict=True)
            )
        ]

    @cached_property
    def main(self) -> MethodScores | None:
        """The method that is shown in most detail."""

        def detail(column: MethodScores) -> tuple[bool, bool]:
            return bool(column.result.confusion), all(column.cells)

        return max(self.columns.values(), key=detail, default=None)

    @cached_property
    def ranked_classes(self) -> list[int]:
        """From the hardest class to the easiest, if every class has a figure and they differ."""
        cells: tuple[ClassScore | None, ...] = self.main.cells if self.main else ()
        shares = [cell.share for cell in cells if cell]
        if len(shares) < len(self.sizes) or len(set(shares)) < 2:
            return []
        return sorted(range(len(shares)), key=shares.__getitem__)

    @property
    def group_number(self) -> int | None:
        return number_in(self.group)

    @cached_property
    def own_class(self) -> int | None:
        """The group's number modulo the number of classes, or with no number the hardest class."""
        if self.group_number is not None and self.has_images:
            return self.labels.index(self.dataset.own_label(self.group_number))
        return self.ranked_classes[0] if self.ranked_classes else None

    @property
    def own_class_is_faultless(self) -> bool:
        if self.own_class is None or not self.columns:
            return False
        cells = [column.cells[self.own_class] for column in self.columns.values()]
        return all(cell and cell.share == 1 for cell in cells)

    @cached_property
    def taken_for(self) -> list[int]:
        """The classes that the own class was most often taken for: several if they tie."""
        if self.own_class is None or not (self.main and self.main.result.confusion):
            return []
        row = np.array(self.main.result.confusion[self.own_class])
        row[self.own_class] = 0
        return [int(at) for at in np.flatnonzero(row == row.max())] if row.max() else []

    @cached_property
    def examples(self) -> list[Examples]:
        if self.own_class is None or not self.has_images:
            return []
        label = self.labels[self.own_class]
        samples = np.flatnonzero(self.dataset.problem.test_labels == label).tolist()
        found = []
        for method, column in self.columns.items():
            predictions = column.result.predictions
            given = [(s, p) for s in samples if predictions and (p := predictions[s]) is not None]
            right = [sample for sample, predicted in given if predicted == label]
            wrong = _varied([pair for pair in given if pair[1] != label])
            if given:
                found.append(Examples(method, tuple(right[:EXAMPLES]), tuple(wrong[:EXAMPLES])))
        return found

    @property
    def has_images(self) -> bool:
        return self.dataset.problem.image_shape is not None

    @property
    def are_digits(self) -> bool:
        return self.has_images and set(self.dataset.class_names) <= set("0123456789")

    @property
    def is_in_space(self) -> bool:
        return can_be_drawn(self.dataset.problem)

    def may_show_model(self, method: Method) -> bool:
        """We compute the model, so it is the group's only where its result is right."""
        is_right = method in self.columns and self.columns[method].result.verdict == "correct"
        # With all three methods, the room is better left to their own text.
        return is_right and self.has_images and len(self.methods) < len(METHODS)

    @property
    def drawn_dims(self) -> list[int]:
        """Each d whose lines or planes the group has right. The residuals show every label."""
        right = [
            dim
            for dim, column in self.by_dim.items()
            if column.result.verdict == "correct"
            and (self.shows_answers or column.result.predictions)
        ]
        return [dim for dim in right if dim < 3] if self.is_in_space else []

    @property
    def residual_dim(self) -> int:
        return self.dim if self.dim in self.drawn_dims else self.drawn_dims[0]

    @property
    def origin(self) -> str:
        """Which known data set this is, as a key in the wording."""
        if not self.dataset.parts and self.dataset.name in ("optdigits", "vegetables"):
            return self.dataset.name
        if self.dataset.problem.image_shape == (16, 16) and self.sizes == USPS_TEST_SIZES:
            return "usps"
        return "unknown"

    @property
    def are_vegetables(self) -> bool:
        return self.is_in_space and set(self.dataset.class_names) == VEGETABLES

    @cached_property
    def value_range(self) -> tuple[float, float]:
        train = self.dataset.problem.train
        return round(float(train.min()), 2) + 0, round(float(train.max()), 2) + 0


def _varied(mistakes: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """One of each kind of mistake before a second of any, and the commonest kind first."""
    counts = Counter(label for _, label in mistakes)
    seen: Counter[int] = Counter()
    ranked = []
    for sample, label in mistakes:
        ranked.append((seen[label], -counts[label], sample, label))
        seen[label] += 1
    return [(sample, label) for *_, sample, label in sorted(ranked)]
