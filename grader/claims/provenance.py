"""Where some numbers were found, and how they came about. Each claim carries this along."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.claims.claim import Accuracies, Claim, Confidence, Reading
from grader.claims.meaning import Meaning, meaning_of
from grader.data.dataset import Dataset
from grader.findings import Source
from grader.reference.problem import Ints, Method, Problem

_NO_TITLE = Meaning()


@dataclass(frozen=True, eq=False)
class Provenance:
    dataset: Dataset
    source: Source
    # The code was given the test samples in this order, as indices into the data's own.
    order: Ints | None = None
    # The run was cut short, so its counters and vectors may be half filled.
    interrupted: bool = False
    method_hints: tuple[Method, ...] = ()
    dim_hints: tuple[int, ...] = ()
    # The vectors nearby that hold values of d.
    dim_lists: tuple[list[int], ...] = ()
    # The group chose what to put here, so it is no workspace with scratch work in it.
    is_curated: bool = False
    # The data is a small problem of ours.
    is_small: bool = False

    @property
    def problem(self) -> Problem:
        return self.dataset.problem

    @property
    def is_report(self) -> bool:
        return self.source.origin == "report"

    @cached_property
    def samples(self) -> Ints:
        return np.arange(len(self.problem.test_labels)) if self.order is None else self.order

    @cached_property
    def key(self) -> Ints:
        """The right answers, in the order in which the code saw them."""
        return self.problem.test_labels[self.samples]

    def size(self, label: int | None) -> int:
        return self.problem.test_size(label)

    def meaning(self, text: str) -> Meaning:
        return meaning_of(text, self.dataset)

    def claim(
        self,
        place: str,
        readings: Sequence[Reading],
        confidence: Confidence,
        name: Meaning,
        title: Meaning = _NO_TITLE,
    ) -> Claim:
        """A title that says more than a result needs may be about something else, so only hints."""
        stated = name if title.says_more else name.within(title)
        hints = (title.method,) if title.method else self.method_hints
        method = stated.method
        is_vote = stated.k and (method == "nearest" or (not method and hints == ("nearest",)))
        dims = (stated.k, title.dim, title.k, *self.dim_hints)
        first = readings[0]
        spot = first.figures[0].spot if isinstance(first, Accuracies) else None
        # The lines of a run's output would be taken for lines of its file.
        line = spot.line if spot and self.source.origin in ("export", "report") else None
        return Claim(
            replace(self.source, place=place, line=line, page=spot.page if spot else None),
            tuple(readings),
            confidence,
            "nearest" if is_vote else method,
            dim=(stated.dim or (stated.k if method else None))
            if method in (None, "subspace")
            else None,
            neighbours=stated.k if is_vote and stated.k != 1 else None,
            measure=name.measure,
            method_hints=hints,
            dim_hints=tuple(dict.fromkeys(filter(None, dims))),
            admits=name.admits | title.admits,
            has_plain_name=not name.says_more,
            has_plain_title=not title.says_more,
        )
