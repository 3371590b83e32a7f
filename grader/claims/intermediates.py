"""Bases, centroids and residuals among a file's variables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.claims.claim import Intermediate, Stage
from grader.claims.provenance import Provenance
from grader.read.arrays import NamedArray
from grader.read.folding import fold
from grader.reference.problem import Floats, Samples, doubles

MOST_INTERMEDIATES = 12
_NAMES = {
    "bases": r"\bbas(?:e[rs]?|is)?\b|\bu[dk]?\b|subspaces|underrum",
    "centroids": r"centro[ij]d|medel|\bmeans?\b",
    "residuals": r"resid|\bdist|avst",
}


def intermediates_in(variables: list[NamedArray], provenance: Provenance) -> list[Intermediate]:
    found = []
    for name, values in _arrays(variables, len(provenance.problem.classes)):
        source = replace(provenance.source, place=name)
        for step in _as_steps(values, provenance):
            is_named = bool(re.search(_NAMES[step.kind], fold(name)))
            if np.isfinite(step.values).all() and np.ptp(step.values):
                found.append(replace(step, source=source, named=is_named))
    return sorted(found, key=lambda step: not step.named)[:MOST_INTERMEDIATES]


def _arrays(variables: list[NamedArray], classes: int) -> Iterator[tuple[str, Samples]]:
    """Each array, and each set such as U{1} to U{10} or B0 to B9, stacked along a last axis."""
    sets = defaultdict(list)
    for variable in variables:
        yield variable.name, variable.values
        stem = re.sub(r"\{?\d+\}?", "", variable.name)
        sets[stem, len(variable.values)].append(variable)
    for (stem, _), members in sets.items():
        if len(members) == classes and all(member.values.ndim == 2 for member in members):
            members.sort(key=lambda member: (len(member.name), member.name))
            width = min(member.values.shape[1] for member in members)
            yield stem, np.stack([member.values[:, :width] for member in members], axis=-1)


def _as_steps(values: Samples, provenance: Provenance) -> Iterator[Intermediate]:
    problem = provenance.problem
    count, features, size = len(problem.classes), problem.features, len(provenance.key)
    shape = values.shape

    def step(kind: Stage, array: Floats) -> Intermediate:
        return Intermediate(provenance.source, kind, doubles(array), False)

    if values.size == count * features and count in (shape[0], shape[-1]):
        by_last = shape[-1] == count
        yield step(
            "centroids",
            values.reshape(-1, count, order="F") if by_last else values.reshape(count, -1).T,
        )
    elif shape in ((count, size), (size, count)) and values.dtype.kind == "f":
        in_seen_order = values if shape[0] == count else values.T
        yield step("residuals", in_seen_order[:, np.argsort(provenance.samples)])
    if len(shape) == 3 and shape[::2] == (features, count) and shape[1] <= features:
        yield step("bases", values.transpose(2, 0, 1))
    elif len(shape) == 3 and shape[:2] == (count, features) and shape[2] <= features:
        yield step("bases", values)
