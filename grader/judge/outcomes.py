"""How far a reading of a claim lies from what a procedure gives."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.claims import Confusion, Figure, Figures, Hits, Predictions, Reading
from grader.judge.precision import count_range, share_of, share_range
from grader.reference import Decisions, score
from grader.reference.catalogue import Miscount
from grader.reference.problem import Flags, Floats, Ints, count_labels


@dataclass(frozen=True, eq=False)
class Outcome:
    """A procedure's decisions, beside the true labels of the samples that it classified."""

    decisions: Decisions
    truth: Ints
    classes: Ints
    of_training: bool = False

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

    def size(self, label: int | None) -> int:
        return len(self.truth) if label is None else int(self.sizes[self.row(label)])

    def row(self, label: int) -> int:
        return int(np.searchsorted(self.classes, label))

    def right(self, confusions: Ints, label: int | None) -> Ints:
        """The number right in each run, for one class or in all."""
        if label is None:
            return np.asarray(np.trace(confusions, axis1=1, axis2=2))
        return confusions[:, self.row(label), self.row(label)]

    def distance(self, reading: Reading, miscount: Miscount | None = None) -> Floats:
        """For each run, about how many samples separate it from the reading. 0 is a match."""
        if isinstance(reading, Figures):
            gaps = [self.gap(figure, miscount) for figure in reading.figures]
            return np.asarray(np.sum(gaps, axis=0))
        if isinstance(reading, Confusion):
            rows = np.searchsorted(self.classes, reading.labels)
            low, high = (bound[:, rows] for bound in self.bounds)
            outside = np.maximum(low - reading.counts, 0) + np.maximum(reading.counts - high, 0)
            lost = np.abs(self.confusions[:, rows].sum(axis=2) - reading.counts.sum(axis=1))
            return np.asarray(np.maximum(outside.sum(axis=(1, 2)), lost.sum(axis=1)) / 2)
        if self.of_training != (isinstance(reading, Predictions) and reading.of_training):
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

    def gap(self, figure: Figure, miscount: Miscount | None = None) -> Floats:
        size = self.size(figure.label)
        if miscount and (miscount.gives == "total") == (figure.label is None):
            shares = miscount.share(self.confusions, self.classes)
            if figure.label is not None:
                shares = shares[:, self.row(figure.label)]
            lowest, highest = share_range(figure, size)
            fits = (lowest <= shares) & (shares <= highest)
        else:
            counts = count_range(figure, size)
            low, high = (self.right(bound, figure.label) for bound in self.bounds)
            fits = np.maximum(low, counts.start) <= np.minimum(high, counts.stop - 1)
            shares = self.right(self.confusions, figure.label) / max(size, 1)
        return np.where(fits, 0, np.maximum(np.abs(shares - share_of(figure, size)) * size, 0.5))

    def _add(self, confusions: Ints, run: Ints, sample: Ints, label: Ints, amount: int) -> None:
        known = np.isin(label, self.classes)
        cells = (np.searchsorted(self.classes, part[known]) for part in (self.truth[sample], label))
        np.add.at(confusions, (run[known], *cells), amount)
