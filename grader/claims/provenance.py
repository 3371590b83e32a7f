"""The surroundings in which numbers were found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.claims.claim import Claim, Confidence, Reading
from grader.claims.lexicon import Meaning
from grader.data.dataset import Dataset
from grader.findings import Source
from grader.reference.problem import Ints, Method, Problem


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

    @property
    def problem(self) -> Problem:
        return self.dataset.problem

    @cached_property
    def samples(self) -> Ints:
        return np.arange(len(self.problem.test_labels)) if self.order is None else self.order

    @cached_property
    def key(self) -> Ints:
        """The right answers, in the order in which the code saw them."""
        return self.problem.test_labels[self.samples]

    def size(self, label: int | None) -> int:
        return self.problem.test_size(label)

    def claim(
        self,
        place: str,
        readings: Sequence[Reading],
        confidence: Confidence,
        meaning: Meaning,
        line: int | None = None,
    ) -> Claim:
        method = meaning.method
        k_is_dim = meaning.k and method == "subspace"
        return Claim(
            replace(self.source, place=place, line=line or self.source.line),
            tuple(readings),
            confidence,
            method,
            dim=meaning.dim or (meaning.k if k_is_dim else None),
            neighbours=meaning.k if method == "nearest" and meaning.k != 1 else None,
            method_hints=self.method_hints,
            dim_hints=(meaning.k, *self.dim_hints) if meaning.k else self.dim_hints,
        )
