"""Claims from what a loop's variables held after each turn, sample by sample."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Claim, Confidence
from grader.claims.contents import claims_in
from grader.claims.provenance import Provenance
from grader.read.arrays import Contents, NamedArray
from grader.reference.problem import Floats

Columns = dict[str, Floats]


def traced_claims(loops: list[Contents], is_backwards: bool, provenance: Provenance) -> list[Claim]:
    """`loops` are the times that one loop was run, one after the other."""
    claims: list[Claim] = []
    whole = (len(provenance.key), *provenance.problem.test_sizes)
    for columns in _classes_joined([_columns(loop, is_backwards) for loop in loops], provenance):
        arrays = [NamedArray(name, values[:, None]) for name, values in columns.items()]
        is_cut = any(len(values) not in whole for values in columns.values())
        if not (is_cut and is_backwards):
            claims += claims_in(Contents(arrays), replace(provenance, interrupted=is_cut)).claims
    return [
        replace(claim, confidence=Confidence.POSSIBLE)
        for claim in claims
        if not isinstance(claim.readings[0], Accuracies)
    ]


def _columns(loop: Contents, is_backwards: bool) -> Columns:
    """A counter that goes up by one or not at all tells which samples were hits."""
    columns = {}
    for variable in loop.variables:
        values = variable.values.ravel().astype(float)
        steps = np.diff(np.nan_to_num(values))
        is_counter = len(steps) > 1 and np.isin(steps[1:], (0, 1)).all()
        if is_counter and steps[0] not in (0, 1):
            steps[0] = np.nan
        columns[variable.name] = (steps if is_counter else values[1:])[:: -1 if is_backwards else 1]
    return columns


def _classes_joined(loops: list[Columns], provenance: Provenance) -> Iterator[Columns]:
    """A loop that is run for each class in turn has gone through the test set, class by class."""
    sizes = provenance.problem.test_sizes.tolist()
    lengths = [max(map(len, columns.values()), default=0) for columns in loops]
    at = 0
    while at < len(loops):
        count = len(sizes) if lengths[at : at + len(sizes)] == sizes else 1
        same = loops[at : at + count]
        names = [name for name in same[0] if all(name in columns for columns in same)]
        yield {name: np.concatenate([columns[name] for columns in same]) for name in names}
        at += count
