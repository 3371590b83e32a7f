"""A course's pairing: the teacher's requests, its lists, and what is stored."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.course.folder import Course
from grader.course.gradebook.records import Pairing
from grader.course.gradebook.review import reviews
from grader.course.gradebook.standing import Standing, standings
from grader.course.names import Directory, Group
from grader.wording import WordedError

Pair = tuple[str, str]


@dataclass(frozen=True)
class Request:
    """What the teacher adds to the stored wishes, with names as typed."""

    # (opponent, opposed)
    pins: Sequence[Pair] = ()
    # Neither opposes the other.
    exclusions: Sequence[Pair] = ()
    # The pins and exclusions between these two are taken back.
    forgotten: Sequence[Pair] = ()
    withdrawn: Sequence[str] = ()
    restored: Sequence[str] = ()
    seed: int | None = None
    # Published pairs need not stay.
    afresh: bool = False


@dataclass(frozen=True)
class PlannedPair:
    opponent: Group
    opposed: Group

    @property
    def is_same_track(self) -> bool:
        return self.opponent.track == self.opposed.track != ""


@dataclass(frozen=True)
class PairList:
    """`name` is its programmes, and empty where the groups have none."""

    name: str
    rows: tuple[PlannedPair, ...]


@dataclass(frozen=True)
class Plan:
    stored: Pairing
    lists: tuple[PairList, ...]
    # The groups that take part, by name.
    standings: Mapping[str, Standing]
    # Opponents that had another group before this request.
    changed: tuple[str, ...] = ()

    @property
    def rows(self) -> list[PlannedPair]:
        return [row for one in self.lists for row in one.rows]

    @property
    def pairs(self) -> dict[str, str]:
        return {row.opponent.name: row.opposed.name for row in self.rows}

    @property
    def has_packets(self) -> bool:
        return any(self.standings[row.opposed.name].verdict for row in self.rows)

    @property
    def unpaired(self) -> list[str]:
        """Groups that have come, or lost their group, since the pairing was made."""
        pairs = self.pairs
        return [name for name in self.standings if name not in pairs]


def stored_plan(course: Course) -> Plan:
    found = _with_tracks(course, standings(course))
    with course.gradebook() as book:
        return _plan(course, found, _renamed(book.pairing(), _finder(course, found)))


def pair(course: Course, request: Request = Request()) -> Plan:
    """Make the pairing, or mend the stored one. Nothing is stored if the request is impossible."""
    from grader.course.likeness.cross_checks import note_doubts
    from grader.course.opposition.pairing import PairingConstraints, make_pairs

    found = _with_tracks(course, standings(course))
    find = _finder(course, found)
    with course.gradebook() as book, book.transaction():
        old = _renamed(book.pairing(), find)
        if old.pairs and request.seed not in (None, old.seed) and not request.afresh:
            raise WordedError("pair.other-seed", seed=old.seed)
        wishes = _with_request(old, request, find)
        lists = _lists(course, [s.group for s in found if s.name not in wishes.withdrawn])
        _refuse_impossible(wishes, lists)
        rules = PairingConstraints(
            wishes.seed,
            wishes.pins,
            wishes.exclusions,
            {} if request.afresh else old.pairs,
            {s.name for s in found if any(v.kind == "opposition" for v in s.versions)},
        )
        pairs: dict[str, str] = {}
        for groups in lists.values():
            pairs |= make_pairs({group.name: group.track for group in groups}, rules)
        new = replace(wishes, pairs=pairs)
        book.save_pairing(new)
    note_doubts(course)
    changed = tuple(name for name in pairs if old.pairs.get(name, pairs[name]) != pairs[name])
    return replace(_plan(course, found, new), changed=changed)


def _with_tracks(course: Course, found: Sequence[Standing]) -> list[Standing]:
    """Where the roster gives no track, it is the only one that has the group's methods."""
    shown = {}
    for review in reviews(course, (s for s in found if not s.group.track and s.verdict)):
        results = review.automatic.results if review.automatic else ()
        methods = {result.method for result in results if result.method and not result.set_aside}
        fitting = [name for name, own in course.config.tracks.items() if methods <= set(own)]
        if methods and len(fitting) == 1:
            standing = review.standing
            shown[standing.name] = replace(
                standing, group=replace(standing.group, track=fitting[0])
            )
    return [shown.get(standing.name, standing) for standing in found]


def _finder(course: Course, found: Sequence[Standing]) -> Callable[[str], str | None]:
    names = {standing.name for standing in found}
    directory = Directory(standing.group for standing in found)

    def find(name: str) -> str | None:
        if name in names:
            return name
        group = directory.group(name) or course.directory.owner(name)
        return group.name if group else None

    return find


def _renamed(pairing: Pairing, find: Callable[[str], str | None]) -> Pairing:
    """A roster that comes later may spell a group in another way."""

    def now(pairs: Iterable[Pair]) -> tuple[Pair, ...]:
        return tuple((find(one) or one, find(other) or other) for one, other in pairs)

    withdrawn = tuple(find(name) or name for name in pairing.withdrawn)
    pairs = dict(now(pairing.pairs.items()))
    return Pairing(pairing.seed, pairs, now(pairing.pins), now(pairing.exclusions), withdrawn)


def _with_request(old: Pairing, request: Request, find: Callable[[str], str | None]) -> Pairing:
    remembered = {name for both in (*old.pins, *old.exclusions) for name in both}

    def name(typed: str) -> str:
        if not (meant := find(typed)) and typed not in remembered:
            raise WordedError("no-group", name=typed)
        return meant or typed

    def named(pairs: Iterable[Pair]) -> list[Pair]:
        return [(name(one), name(other)) for one, other in pairs]

    forgotten = [set(both) for both in named(request.forgotten)]
    for both in forgotten:
        if both not in map(set, (*old.pins, *old.exclusions)):
            raise WordedError("pair.no-wish", groups=sorted(both))

    def merged(stored: Iterable[Pair], added: Iterable[Pair]) -> tuple[Pair, ...]:
        kept = (both for both in stored if set(both) not in forgotten)
        return tuple(dict.fromkeys((*kept, *named(added))))

    withdrawn = {*old.withdrawn} - {*map(name, request.restored)} | {*map(name, request.withdrawn)}
    for one, other in named(request.pins):
        if gone := withdrawn & {one, other}:
            raise WordedError("pair.withdrawn", wish=("pin", one, other), name=min(gone))
    return Pairing(
        old.seed if request.seed is None else request.seed,
        old.pairs,
        merged(old.pins, request.pins),
        merged(old.exclusions, request.exclusions),
        tuple(sorted(withdrawn)),
    )


def _lists(course: Course, groups: Iterable[Group]) -> dict[str, list[Group]]:
    lists = defaultdict(list)
    for group in groups:
        lists[", ".join(course.opposition_list(group))].append(group)
    return dict(sorted(lists.items()))


def _refuse_impossible(wishes: Pairing, lists: Mapping[str, Sequence[Group]]) -> None:
    list_of = {group.name: name for name, groups in lists.items() for group in groups}
    if len(list_of) < 2:
        raise WordedError("pair.too-few")
    for name, groups in lists.items():
        if len(groups) == 1:
            raise WordedError("pair.alone", name=groups[0].name, programme=name)
    excluded = set(map(frozenset, wishes.exclusions))
    taken: dict[tuple[int, str], tuple[str, str, str]] = {}
    for one, other in (pin for pin in wishes.pins if pin[0] in list_of and pin[1] in list_of):
        pin = ("pin", one, other)
        if one == other:
            raise WordedError("pair.itself", wish=pin)
        if list_of[one] != list_of[other]:
            raise WordedError("pair.other-list", wish=pin)
        if {one, other} in excluded:
            raise WordedError("pair.conflict", wish=pin, other=("exclude", one, other))
        for role in enumerate((one, other)):
            if taken.setdefault(role, pin) != pin:
                raise WordedError("pair.conflict", wish=pin, other=taken[role])


def _plan(course: Course, found: Sequence[Standing], pairing: Pairing) -> Plan:
    present = {s.name: s for s in found if s.name not in pairing.withdrawn}
    paired = (s.group for name, s in present.items() if pairing.pairs.get(name) in present)
    lists = tuple(
        PairList(name, tuple(PlannedPair(g, present[pairing.pairs[g.name]].group) for g in groups))
        for name, groups in _lists(course, paired).items()
    )
    return Plan(pairing, lists, present)
