"""Who opposes whom on one list, as an assignment problem.

Pins and exclusions always hold. Then, in this order: no handed-in opposition is wasted, published
pairs stay, tracks are crossed, and mutual pairs are avoided.
"""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment

from grader.reference.problem import Flags, Floats, Ints
from grader.wording import WordedError

Pair = tuple[str, str]

MOST_GROUPS = 3000
# The search for a pairing without mutual pairs is hard in general. It gives up after this many
# assignments, or sooner on a long list, and keeps the best that it has seen.
MOST_TRIES = 2000
MOST_CELLS_TRIED = 2 * 10**7
MOST_NAMED = 8


@dataclass(frozen=True)
class PairingConstraints:
    """A pin is (opponent, opposed), and an exclusion holds both ways."""

    seed: int = 0
    pins: Collection[Pair] = ()
    exclusions: Collection[Pair] = ()
    published: Mapping[str, str] = field(default_factory=dict)
    # Groups that have already written their opposition.
    finished: Collection[str] = ()


def make_pairs(
    tracks: Mapping[str, str], rules: PairingConstraints = PairingConstraints()
) -> dict[str, str]:
    """{opponent: opposed} for two or more groups, given as {name: track}. "" is no known track.

    PairingConstraints about groups that are not on the list are passed over.
    """
    if len(tracks) > MOST_GROUPS:
        raise WordedError("pair.too-many", count=len(tracks), most=MOST_GROUPS)
    names = sorted(tracks, key=lambda n: hashlib.sha256(f"{rules.seed} {n}".encode()).digest())
    index = {name: at for at, name in enumerate(names)}
    allowed, cost = _allowed(index, rules), _cost(index, tracks, rules)
    forbidden = float(cost.max() + 1) * len(names)
    cost[~allowed] = forbidden
    opposed = _cheapest(cost)
    if not allowed[np.arange(len(names)), opposed].all():
        raise _conflict(names, allowed, opposed, rules)
    opposed = _with_fewest_mutual(cost, opposed, forbidden)
    return {name: names[opposed[index[name]]] for name in tracks}


def _among(index: Mapping[str, int], pairs: Collection[Pair]) -> list[tuple[int, int]]:
    return [(index[one], index[other]) for one, other in pairs if one in index and other in index]


def _allowed(index: Mapping[str, int], rules: PairingConstraints) -> Flags:
    allowed = ~np.eye(len(index), dtype=bool)
    for one, other in _among(index, rules.exclusions):
        allowed[one, other] = allowed[other, one] = False
    for one, other in _among(index, rules.pins):
        is_free = allowed[one, other]
        allowed[one, :] = allowed[:, other] = False
        allowed[one, other] = is_free
    return allowed


def _cost(index: Mapping[str, int], tracks: Mapping[str, str], rules: PairingConstraints) -> Floats:
    """Each wish outweighs all of the lesser ones together."""
    track = np.array([tracks[name] for name in index])
    codes = np.unique(track, return_inverse=True)[1]
    cost = np.asarray((codes[:, None] == codes) & (track != ""), dtype=np.float64)
    step, finished = len(index) + 1, {index.get(name) for name in rules.finished}
    for one, other in _among(index, rules.published.items()):
        change = step**2 if one in finished else step
        cost[one] += change
        cost[one, other] -= change
    return cost


def _cheapest(cost: Floats) -> Ints:
    return np.asarray(linear_sum_assignment(cost)[1], dtype=np.int64)


def _joined(cost: Floats, opposed: Ints) -> Ints:
    """Join rings wherever it costs nothing. A long ring has no mutual pair, even if some leave."""
    opposed, everyone = opposed.copy(), np.arange(len(opposed))
    ring = np.full(len(opposed), -1)
    for start in range(len(opposed)):
        at = start
        while ring[at] < 0:
            ring[at], at = start, opposed[at]
    paid = cost[everyone, opposed]
    for one in range(len(opposed)):
        swapped = cost[one, opposed] + cost[:, opposed[one]]
        others = np.flatnonzero((ring != ring[one]) & (swapped == paid + paid[one]))
        if others.size:
            both = [one, int(others[0])]
            opposed[both] = opposed[both[::-1]]
            paid[both] = cost[both, opposed[both]]
            ring[ring == ring[both[1]]] = ring[one]
    return opposed


def _mutual(opposed: Ints) -> list[tuple[int, int]]:
    return [(a, b) for a, b in enumerate(opposed.tolist()) if a < b and opposed[b] == a]


def _with_fewest_mutual(cost: Floats, cheapest: Ints, forbidden: float) -> Ints:
    """Branch and bound: a mutual pair is broken in one of its two directions, or else accepted."""
    everyone = np.arange(len(cheapest))
    least, best = cost[everyone, cheapest].sum(), _joined(cost, cheapest)
    branches: list[tuple[tuple[tuple[int, int], ...], frozenset[tuple[int, int]]]]
    branches = [((), frozenset())]
    for _ in range(min(MOST_TRIES, MOST_CELLS_TRIED // cost.size)):
        fewest = len(_mutual(best))
        while branches and len(branches[-1][1]) >= fewest:
            branches.pop()
        if not branches:
            break
        broken, accepted = branches.pop()
        narrowed = cost.copy()
        for pair in broken:
            narrowed[pair] = forbidden
        opposed = _joined(narrowed, _cheapest(narrowed))
        if narrowed[everyone, opposed].sum() > least:
            continue
        mutual = _mutual(opposed)
        best = opposed if len(mutual) < fewest else best
        if found := next((pair for pair in mutual if pair not in accepted), None):
            branches.append((broken, accepted | {found}))
            branches += [((*broken, way), accepted) for way in (found, (found[1], found[0]))]
    return best


def _crowded(allowed: Flags, chosen: Ints) -> tuple[list[int], list[int]]:
    """Rows that have too few columns between them, and those columns (Hall's theorem)."""
    holder = np.argsort(chosen)
    rows = [int(np.flatnonzero(~allowed[np.arange(len(chosen)), chosen])[0])]
    reached = np.zeros(len(chosen), dtype=bool)
    for row in rows:
        rows.extend(holder[allowed[row] & ~reached].tolist())
        reached |= allowed[row]
    return rows, np.flatnonzero(reached).tolist()


def _conflict(
    names: list[str], allowed: Flags, opposed: Ints, rules: PairingConstraints
) -> WordedError:
    sides = {True: _crowded(allowed, opposed), False: _crowded(allowed.T, np.argsort(opposed))}
    are_opponents = min(sides, key=lambda side: len(sides[side][0]))
    stuck, left = (sorted(names[at] for at in indices) for indices in sides[are_opponents])
    listed, involved = set(names), set(stuck)
    wishes = [
        *(("exclude", a, b) for a, b in rules.exclusions if {a, b} <= listed and {a, b} & involved),
        *(("pin", a, b) for a, b in rules.pins if {a, b} <= listed),
    ]
    told = {"stuck": stuck, "left": left, "wishes": wishes, "most": MOST_NAMED}
    return WordedError("pair.impossible", are_opponents=are_opponents, **told)
