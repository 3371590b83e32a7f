import itertools
import random
from collections import Counter

import pytest

from grader.course.opposition.pairing import PairingConstraints, make_pairs
from grader.errors import UsageError


def groups(tracks):
    return {f"g{at}": track for at, track in enumerate(tracks)}


def same_track(pairs, tracks):
    return sum(tracks[one] == tracks[other] != "" for one, other in pairs.items())


def mutual(pairs):
    return sum(pairs[other] == one for one, other in pairs.items()) // 2


def changes(pairs, published):
    return sum(pairs[one] != other for one, other in published.items() if one in pairs)


def assert_everyone_once(pairs, tracks):
    assert sorted(pairs) == sorted(pairs.values()) == sorted(tracks)
    assert all(one != other for one, other in pairs.items())


def mixes(size, rng):
    """Every split between two tracks for small classes, and the edges and a sample for large."""
    edges = {0, 1, size // 2, (size + 1) // 2 - 1, size - 1, rng.randint(0, size)}
    for count in range(size + 1) if size <= 30 else sorted(edges):
        yield ["A"] * count + ["B"] * (size - count)
    yield rng.choices(["A", "B", "C", ""], [rng.random() for _ in range(4)], k=size)


def test_the_rules_hold_for_every_class_size():
    rng = random.Random(1)
    for size in range(2, 201):
        for mix in mixes(size, rng):
            tracks = groups(mix)
            pairs = make_pairs(tracks, PairingConstraints(seed=size))
            assert_everyone_once(pairs, tracks)
            largest = max(Counter(filter(None, mix)).values(), default=0)
            assert same_track(pairs, tracks) == max(0, 2 * largest - size), mix
            assert mutual(pairs) == (size == 2), mix


def test_a_late_or_withdrawn_group_changes_one_pair():
    rng = random.Random(2)
    for size in range(3, 201):
        tracks = groups(rng.choices("AB", k=size))
        published = make_pairs(tracks)
        assert make_pairs(tracks, PairingConstraints(published=published)) == published
        gone = rng.choice(list(tracks))
        fewer = {name: track for name, track in tracks.items() if name != gone}
        for now in (fewer, {**tracks, "late": rng.choice("AB")}):
            pairs = make_pairs(now, PairingConstraints(published=published))
            assert_everyone_once(pairs, now)
            assert changes(pairs, published) == 1
            assert mutual(pairs) == (len(now) == 2)


def test_it_is_as_good_as_the_best_of_all_pairings():
    rng, impossible = random.Random(3), 0
    for _ in range(400):
        tracks = groups(rng.choices(["A", "B", "B", ""], k=rng.randint(2, 6)))
        names = list(tracks)
        pins = [tuple(rng.sample(names, 2)) for _ in range(rng.choice((0, 0, 1, 2)))]
        exclusions = [tuple(rng.sample(names, 2)) for _ in range(rng.randint(0, 4))]
        earlier = rng.sample([*names, "gone"], rng.choice((0, len(names))))
        published = dict(zip(earlier, earlier[1:] + earlier[:1], strict=True))

        def is_allowed(pairs, pins=pins, exclusions=exclusions):
            barred = [*exclusions, *(both[::-1] for both in exclusions)]
            is_free = all(both[0] != both[1] and both not in barred for both in pairs.items())
            return is_free and all(pairs[one] == other for one, other in pins)

        def cost(pairs, tracks=tracks, published=published):
            return changes(pairs, published), same_track(pairs, tracks), mutual(pairs)

        every = (dict(zip(names, order, strict=True)) for order in itertools.permutations(names))
        allowed = list(filter(is_allowed, every))
        rules = PairingConstraints(rng.randrange(99), pins, exclusions, published)
        if allowed:
            pairs = make_pairs(tracks, rules)
            assert pairs in allowed
            assert cost(pairs) == min(map(cost, allowed))
        else:
            impossible += 1
            with pytest.raises(UsageError, match=r"follows from --(pin|exclude)"):
                make_pairs(tracks, rules)
    assert 20 < impossible < 300


def test_the_seed_alone_decides_the_draw():
    tracks = groups("AB" * 10)
    backwards = dict(reversed(tracks.items()))
    assert make_pairs(tracks, PairingConstraints(seed=1)) == make_pairs(
        backwards, PairingConstraints(seed=1)
    )
    assert make_pairs(tracks, PairingConstraints(seed=1)) != make_pairs(
        tracks, PairingConstraints(seed=2)
    )


def test_a_group_that_has_written_its_opposition_keeps_its_pair():
    tracks = groups("AB" * 4)
    published = make_pairs(tracks)
    for free in tracks:
        rules = PairingConstraints(published=published, finished=set(tracks) - {free})
        pairs = make_pairs({**tracks, "late": "A"}, rules)
        assert pairs[free] == "late"


def test_a_conflict_names_the_groups_that_are_stuck():
    tracks = groups("A" * 30)
    exclusions = [(one, other) for one in ("g0", "g1") for other in tracks if other != "g2"]
    with pytest.raises(UsageError, match="g0, g1 can oppose only g2 between them"):
        make_pairs(tracks, PairingConstraints(exclusions=exclusions))
