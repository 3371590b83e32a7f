"""The claims in one array: a value for each sample, a confusion matrix, or series of figures."""

from collections import Counter, defaultdict
from dataclasses import replace

from grader.claims.claim import TELLING_CLASSES, TELLING_POINTS, Claim, Confidence
from grader.claims.provenance import Provenance
from grader.claims.tables.confusions import confusion_claims
from grader.claims.tables.keys import Keyed, KeyedCell, with_keys
from grader.claims.tables.per_sample import per_sample_claims
from grader.claims.tables.series import series_claims
from grader.claims.tables.sheets import Sheet

MOST_ROWS = 400
MOST_COLUMNS = 64
# Up to this many numbers with no words are taken one by one: a total for each method.
LOOSE_NUMBERS = 3


def claims_in_sheet(sheet: Sheet, provenance: Provenance, group: object) -> list[Claim]:
    """`group` tells this table's claims from those of other tables."""
    claims = [] if provenance.is_report else per_sample_claims(sheet, provenance)
    claims = claims or confusion_claims(sheet, provenance) or _figure_claims(sheet, provenance)
    return [replace(claim, group=group) for claim in claims]


def _figure_claims(sheet: Sheet, provenance: Provenance) -> list[Claim]:
    if max(sheet.values.shape) > MOST_ROWS or min(sheet.values.shape) > MOST_COLUMNS:
        return []
    views = [with_keys(view, provenance) for view in (sheet, sheet.turned)]
    keyed = [view for view in views if view.has_classes] or [v for v in views if v.has_dims]
    if keyed:
        return _claims(keyed[0], _keyed_series(keyed[0], provenance), provenance)
    return _unkeyed_claims(views, provenance)


def _unkeyed_claims(views: list[Keyed], provenance: Provenance) -> list[Claim]:
    """Only its length tells what a column is for."""
    classes = len(provenance.problem.classes)
    bare = [view for view in views if not view.has_words]
    per_class = [view for view in bare if len(view.sheet.rows) - classes in (0, classes > 2)]
    sweeps = [view for view in bare if view.width <= LOOSE_NUMBERS < len(view.sheet.rows)]
    if chosen := per_class or sweeps[:1]:
        claims = [c for view in chosen for c in _claims(view, _columns(view), provenance)]
        # Where the classes could run either way, the wrong way is no result.
        return (
            [replace(c, confidence=Confidence.POSSIBLE) for c in claims] if chosen[1:] else claims
        )
    if len(bare) == 2 and views[0].sheet.values.size > LOOSE_NUMBERS:
        return []
    view = min(views, key=lambda view: len(view.entries))
    return _claims(view, [[entry] for entry in view.entries], provenance)


def _claims(view: Keyed, series: list[list[KeyedCell]], provenance: Provenance) -> list[Claim]:
    return [claim for one in series for claim in series_claims(view.sheet, one, provenance)]


def _columns(view: Keyed) -> list[list[KeyedCell]]:
    columns = defaultdict(list)
    for entry in view.entries:
        columns[entry.position[1]].append(entry)
    return list(columns.values())


def _keyed_series(view: Keyed, provenance: Provenance) -> list[list[KeyedCell]]:
    """The entries of each run, or of each sweep. A key that comes again begins a new one."""
    series: dict[object, list[KeyedCell]] = defaultdict(list)
    seen: Counter[object] = Counter()
    by_class = view.has_classes
    for entry in (entry for entry in view.entries if view.sheet.has_figure(entry.position)):
        row = entry.row
        if by_class:
            shared, key = (entry.series, row.method, row.dim, row.k), row.label
            is_total = (
                row.is_total or row.is_rate or row.admits or not view.sheet.rows[entry.position[0]]
            )
            belongs = key is not None or (is_total and not row.is_other)
        else:
            shared, key = (entry.series, row.method, row.label, row.says_more), row.dim or row.k
            belongs = key is not None and not _is_a_vote(view.sheet, entry, provenance)
            if row.is_total and not view.entries[0].row.is_total:
                # Under a sweep it is a spreadsheet's sum.
                continue
        seen[shared, key] += 1
        series[(shared, seen[shared, key]) if belongs else entry].append(entry)

    fewest = min(TELLING_CLASSES, len(provenance.problem.classes)) if by_class else TELLING_POINTS
    return [
        part
        for one in series.values()
        for part in ([one] if len(one) >= fewest else [[entry] for entry in one])
    ]


def _is_a_vote(sheet: Sheet, entry: KeyedCell, provenance: Provenance) -> bool:
    """A sweep over k for nearest neighbour is no sweep over d."""
    header = provenance.meaning(sheet.columns[entry.position[1]])
    method = entry.row.within(header, sheet.meaning, sheet.title).method
    return (method,) == ("nearest",) or (not method and provenance.method_hints == ("nearest",))
