"""How far a reading of a claim lies from what a procedure gives."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Hits, Predictions, Reading
from grader.claims.precision import count_range, share_of, share_range
from grader.reference import Decisions, score
from grader.reference.catalogue import Miscount
from grader.reference.problem import Flags, Floats, Ints, count_labels

MOST_TIED = 0.02


@dataclass(frozen=True, eq=False)
class Outcome:
    """A procedure's decisions, beside the true labels of the samples that it classified."""

    decisions: Decisions
    truth: Ints
    classes: Ints
    of_training: bool = False
    # The size of each class in the training set, where that is known.
    trained: Ints | None = None

    @cached_property
    def sizes(self) -> Ints:
        return count_labels(self.truth, self.classes)

    @cached_property
    def confusions(self) -> Ints:
        runs = self.decisions.predicted
        return np.stack([score(self.truth, run, self.classes).confusion for run in runs])

    @cached_property
    def bounds(self) -> tuple[Ints, Ints]:
        """The lowest and highest count in each cell, whichever way the ties go."""
        low, high = self.confusions.copy(), self.confusions.copy()
        run, sample, _ = self.decisions.ties.T
        self._add(high, run, sample, self.decisions.ties[:, 2], 1)
        run, sample = np.unique(self.decisions.ties[:, :2], axis=0).T
        self._add(low, run, sample, self.decisions.predicted[run, sample], -1)
        return low, high

    @cached_property
    def off_by_one(self) -> "Outcome":
        decisions = self.decisions
        predicted = decisions.predicted.astype(np.int64) + 1
        ties = decisions.ties + np.array([0, 0, 1])
        return replace(self, decisions=replace(decisions, predicted=predicted, ties=ties))

    @cached_property
    def untied(self) -> "Outcome":
        """As a program gives it that takes the first of equal distances."""
        return replace(self, decisions=replace(self.decisions, ties=self.decisions.ties[:0]))

    @cached_property
    def is_telling(self) -> Flags:
        """A run in which many samples tie fits almost anything, and so explains nothing."""
        runs = np.unique(self.decisions.ties[:, :2], axis=0)[:, 0]
        tied = np.bincount(runs, minlength=len(self.decisions.parameters))
        return self.decisions.unique & (tied <= max(2, MOST_TIED * len(self.truth)))

    @cached_property
    def counts(self) -> Ints:
        """(lowest, as decided, highest) by run: right in each class, right in all, each cell."""
        low, high = self.bounds
        cells = np.stack([low, self.confusions, high])
        each = np.diagonal(cells, axis1=2, axis2=3)
        parts = [each, each.sum(axis=2, keepdims=True), cells.reshape(*cells.shape[:2], -1)]
        return np.concatenate(parts, axis=2)

    @cached_property
    def _sizes_by_label(self) -> tuple[tuple[int | None, int], ...]:
        by_class = zip(self.classes.tolist(), self.sizes.tolist(), strict=True)
        return (*by_class, (None, len(self.truth)))

    def size(self, label: int | None) -> int:
        return dict(self._sizes_by_label)[label]

    def count(self, run: int, figure: Accuracy) -> int:
        """The count that a figure is about. The point of a sweep has a run of its own."""
        column = int(_laid_out(Accuracies((figure,)), self._sizes_by_label)[0, 0])
        return int(self.counts[1, figure.dim - 1 if figure.dim else run, column])

    def distance(self, reading: Reading, miscount: Miscount | None = None) -> Floats:
        """For each run, about how many samples separate it from the reading. 0 is a match."""
        if isinstance(reading, Accuracies):
            return np.asarray(self.gaps(reading, miscount).sum(axis=1) / (1 + reading.is_confusion))
        if self.of_training != reading.of_training:
            return np.full(len(self.decisions.parameters), np.inf)
        return np.asarray((~self.agreement(reading)).sum(axis=1), dtype=np.float64)

    def agreement(self, reading: Predictions | Hits) -> Flags:
        """(runs, samples of the reading)"""
        if isinstance(reading, Predictions):
            return self.decisions.accepts(reading.samples, reading.labels)
        truth = self.truth[reading.samples]
        can_miss = self.decisions.predicted != self.truth
        can_miss[self.decisions.ties[:, 0], self.decisions.ties[:, 1]] = True
        can_hit = self.decisions.accepts(reading.samples, truth)
        return np.where(reading.hits, can_hit, can_miss[:, reading.samples])

    def may_give(self, reading: Accuracies) -> bool:
        """A quick test that each figure is within what some run gives."""
        columns, _, first, last = _laid_out(reading, self._sizes_by_label)[:4].tolist()
        lowest, highest = self._extremes
        return all(
            max(start, lowest[int(column)]) <= min(end, highest[int(column)])
            for column, start, end in zip(columns, first, last, strict=True)
        )

    @cached_property
    def _extremes(self) -> tuple[list[int], list[int]]:
        return self.counts[0].min(axis=0).tolist(), self.counts[2].max(axis=0).tolist()

    def gaps(self, reading: Accuracies, miscount: Miscount | None = None) -> Floats:
        """(runs, figures), in samples. A sweep has one row, with each point at its own run."""
        columns, sizes, first, last, lowest, highest, face = _laid_out(
            reading, self._sizes_by_label
        )
        low, right, high = self.counts[:, :, columns.astype(int)]
        fits = np.maximum(low, first) <= np.minimum(high, last)
        shares = right / np.maximum(sizes, 1)
        if miscount:
            trained = 0 * self.sizes if self.trained is None else self.trained
            miscounted = miscount.share(self.confusions, self.classes, trained)
            picked = miscounted[:, np.minimum(columns.astype(int), len(self.classes))]
            applies = ~np.isnan(picked) & (columns <= len(self.classes))
            shares = np.where(applies, picked, shares)
            fits = np.where(applies, (lowest <= shares) & (shares <= highest), fits)
            # Where it changes no figure, it explains none.
            fits &= applies.any(axis=1, keepdims=True)
        gaps = np.where(fits, 0, np.maximum(np.abs(shares - face) * sizes, 0.5))
        if not reading.is_sweep:
            return gaps
        runs = np.array([point.dim or 1 for point in reading.figures]) - 1
        at_own_run = gaps[np.minimum(runs, len(gaps) - 1), np.arange(len(runs))]
        return np.asarray(np.where(runs < len(gaps), at_own_run, sizes)[None])

    def _add(self, confusions: Ints, run: Ints, sample: Ints, label: Ints, amount: int) -> None:
        known = np.isin(label, self.classes)
        cells = (np.searchsorted(self.classes, part[known]) for part in (self.truth[sample], label))
        np.add.at(confusions, (run[known], *cells), amount)


@lru_cache(maxsize=1024)
def _laid_out(reading: Accuracies, sizes: tuple[tuple[int | None, int], ...]) -> Floats:
    """What each figure allows, worked out once for all the procedures that it is held against."""
    places = {label: (column, size) for column, (label, size) in enumerate(sizes)}
    rows = []
    for figure in reading.figures:
        column, size = places[figure.label]
        if figure.taken_for is not None:
            column = len(places) + column * (len(places) - 1) + places[figure.taken_for][0]
        counts, shares = count_range(figure, size), share_range(figure, size)
        rows.append((column, size, counts.start, counts.stop - 1, *shares, share_of(figure, size)))
    return np.array(rows, dtype=np.float64).T
