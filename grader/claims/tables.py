"""Accuracies in tables and scalars: which cells belong together as one claim."""

from collections import Counter, defaultdict
from dataclasses import replace

from grader.claims.claim import Claim, Confidence
from grader.claims.figures import figure_claim
from grader.claims.keys import Keyed, with_keys
from grader.claims.provenance import Provenance
from grader.claims.sheets import Sheet

MOST_ROWS = 400
MOST_COLUMNS = 64
# Up to this many numbers with no words are taken one by one: a total for each method.
LOOSE_NUMBERS = 3


def table_claims(sheet: Sheet, provenance: Provenance) -> list[Claim]:
    if max(sheet.values.shape) > MOST_ROWS or min(sheet.values.shape) > MOST_COLUMNS:
        return []
    views = [with_keys(view, provenance) for view in (sheet, sheet.turned)]
    keyed = [view for view in views if view.has_classes] or [v for v in views if v.has_dims]
    if keyed:
        return _by_column(keyed[0], provenance)

    classes = len(provenance.problem.classes)
    plain = [view for view in views if not view.has_words]
    per_class = [view for view in plain if len(view.rows) - classes in (0, classes > 2)]
    if len(per_class) == 2:
        # The classes could run either way, and the wrong way must accuse nobody.
        both = [claim for view in per_class for claim in _by_column(view, provenance)]
        return [replace(claim, confidence=Confidence.POSSIBLE) for claim in both]
    curves = [view for view in plain if len(view.columns) <= LOOSE_NUMBERS < len(view.rows)]
    if per_class or curves:
        return _by_column((per_class or curves)[0], provenance)
    if len(plain) == 2 and sheet.values.size > LOOSE_NUMBERS:
        return []
    view = max(views, key=lambda view: len(view.sheet.columns) - len(view.columns))
    return _claims(view, view.columns, [[row] for row in range(len(view.rows))], provenance)


def _by_column(view: Keyed, provenance: Provenance) -> list[Claim]:
    # A curve over k for nearest neighbour is no curve over d: each row stands alone.
    votes = [
        c
        for c in view.columns
        if view.has_dims and view.sheet.column_meaning(c).method == "nearest"
    ]
    alone = [[row] for row in range(len(view.rows))]
    if view.has_classes:
        return _claims(view, view.columns, _runs_of_classes(view), provenance)
    by_method = defaultdict(list)
    for row, meaning in enumerate(view.rows):
        # Under a curve, a row called Total is a spreadsheet's sum.
        if view.has_dims and meaning.is_total and not view.rows[0].is_total:
            continue
        by_method[row if meaning.method == "nearest" else meaning.method].append(row)
    others = [column for column in view.columns if column not in votes]
    return _claims(view, others, list(by_method.values()), provenance) + _claims(
        view, votes, alone, provenance
    )


def _runs_of_classes(view: Keyed) -> list[list[int]]:
    """The rows of each method and d. A class that comes again begins a new run."""
    runs: dict[object, list[int]] = defaultdict(list)
    seen: Counter[object] = Counter()
    for row, meaning in enumerate(view.rows):
        if meaning.label is None and not meaning.is_total and view.sheet.rows[row]:
            runs[row].append(row)
        else:
            procedure = (meaning.method, meaning.dim, meaning.k)
            seen[procedure, meaning.label] += 1
            runs[procedure, seen[procedure, meaning.label]].append(row)
    return list(runs.values())


def _claims(
    view: Keyed, columns: list[int], groups: list[list[int]], provenance: Provenance
) -> list[Claim]:
    found = (figure_claim(view, rows, column, provenance) for column in columns for rows in groups)
    return [claim for claim in found if claim]
