"""How much of one group's text or code is also in another's, by runs of words or tokens."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from grader.reference.problem import Ints

# What more groups than this have came from the course. It is a quarter of the class, within these.
COMMON_AMONG = (4, 25)
_NONE = np.empty(0, np.int64)

# The hash of each run, by the name of its file.
ByFile = dict[str, Ints]


@dataclass(frozen=True)
class Overlap:
    """`share` is how much of the shorter work is also in the other."""

    groups: tuple[str, str]
    share: float
    files: tuple[tuple[str, ...], tuple[str, ...]]


def runs_of(tokens: Sequence[str], length: int) -> Ints:
    slices = zip(*(tokens[at:] for at in range(length)), strict=False)
    return np.fromiter(map(hash, slices), np.int64)


def likenesses(
    work: Mapping[str, ByFile], supplied: Ints, least: int, least_share: float
) -> Iterator[Overlap]:
    """Pairs that share at least so many runs, apart from what is `supplied` or common."""
    whole = {name: together(files.values()) for name, files in work.items()}
    runs, counts = np.unique(np.concatenate([_NONE, *whole.values()]), return_counts=True)
    most = min(max(COMMON_AMONG[0], len(work) // 4), COMMON_AMONG[1])
    counts[np.isin(runs, supplied)] = most + 1
    own, owners = {}, defaultdict(list)
    for name, held in whole.items():
        holders = counts[np.searchsorted(runs, held)]
        own[name] = held[holders <= most]
        for run in held[(holders > 1) & (holders <= most)].tolist():
            owners[run].append(name)
    shared: Counter[tuple[str, str]] = Counter()
    for names, count in Counter(map(tuple, owners.values())).items():
        shared.update(dict.fromkeys(combinations(names, 2), count))
    for (first, second), count in shared.items():
        share = count / min(len(own[first]), len(own[second]))
        if count >= least and share >= least_share:
            both = np.intersect1d(own[first], own[second])
            ours, theirs = (
                tuple(file for file, held in work[name].items() if np.isin(held, both).any())
                for name in (first, second)
            )
            yield Overlap((first, second), share, (ours, theirs))


def together(runs: Iterable[Ints]) -> Ints:
    return np.unique(np.concatenate([_NONE, *runs]))
