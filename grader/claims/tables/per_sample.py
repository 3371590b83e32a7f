"""Predictions and hit flags: a value for each test sample, or for some of them."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.claims.claim import Claim, Confidence, Hits, Predictions, Reading
from grader.claims.meaning import Meaning, meaning_of
from grader.claims.provenance import Provenance
from grader.claims.tables.sheets import Sheet
from grader.read.arrays import NamedArray
from grader.reference.problem import Floats, Ints

FEWEST_SAMPLES = 15
# A run of equal values this long at the end was never filled in. A shorter one is a wrong result.
UNFILLED_RUN = 16
# Values that agree with the answer key this often are about the test set, whatever their name.
AGREEMENT = 0.5


def per_sample_claims(sheet: Sheet, provenance: Provenance) -> list[Claim]:
    size = len(provenance.key)
    rows, columns = sheet.values.shape
    if columns == size != rows or (rows != size and columns > rows):
        sheet = sheet.turned
    rows, columns = sheet.values.shape
    if rows < min(FEWEST_SAMPLES, size):
        return []
    sheet = _from_marks(_with_numeric_header(sheet, provenance), provenance)
    listed = _listed_samples(sheet, provenance)
    claims = (_column_claim(sheet, at, listed, provenance) for at in range(len(sheet.columns)))
    return _mark_double_key([claim for claim in claims if claim], provenance)


def _column_claim(
    sheet: Sheet, column: int, listed: Ints | None, provenance: Provenance
) -> Claim | None:
    header = meaning_of(sheet.columns[column])
    name = header.within(sheet.meaning)
    meaning = name.within(sheet.title)
    readings = _read_column(sheet.values[:, column], meaning, listed, provenance)
    agrees = bool(readings) and _agrees(readings[0], provenance)
    # Whatever a name such as pred_norm2 suggests, no distance agrees with the answer key.
    if not readings or (
        not agrees and (meaning.is_other or header.subject in ("position", "index", "dim", "size"))
    ):
        return None
    # A name over several columns, such as result, does not say which of them it means.
    is_own = (
        len(sheet.columns) == 1 or header.subject or (meaning.subject == "prediction" and agrees)
    )
    is_whole_set = len(sheet.rows) >= len(provenance.key) or listed is not None
    confidence = _confidence(
        readings[0], meaning if is_own and is_whole_set else Meaning(), provenance
    )
    if is_whole_set and _is_handed_in_as_labels(sheet, readings[0], name, provenance):
        confidence = max(confidence, Confidence.LIKELY)
    place = sheet.place(column, provenance.source.first_index)
    return provenance.claim(place, readings, confidence, replace(name, measure=None), sheet.title)


def _is_handed_in_as_labels(
    sheet: Sheet, reading: Predictions | Hits, name: Meaning, provenance: Provenance
) -> bool:
    """Labels under a method's name, or beside the answer key, are a result however bad they are."""
    key = provenance.key
    if not provenance.is_curated or isinstance(reading, Hits) or len(sheet.values) < len(key):
        return False
    has_key = (sheet.values[: len(key)] == key[:, None]).all(axis=0).any()
    return set(reading.labels) == set(key) and bool(name.method or (has_key and not name.subject))


def _confidence(
    reading: Predictions | Hits, meaning: Meaning, provenance: Provenance
) -> Confidence:
    if provenance.interrupted and len(reading.samples) > len(provenance.key) - UNFILLED_RUN:
        # The vector may be half overwritten, with an earlier method's labels in the rest.
        return Confidence.POSSIBLE
    if isinstance(reading, Hits):
        is_named = meaning.subject in ("right", "wrong") and not provenance.interrupted
        return Confidence.STATED if is_named else Confidence.POSSIBLE
    is_named = meaning.subject == "prediction" or (
        meaning.subject == "result" and provenance.is_curated
    )
    if reading.of_training:
        return Confidence.STATED if is_named and provenance.is_curated else Confidence.POSSIBLE
    if is_named:
        return Confidence.STATED
    return Confidence.LIKELY if _agrees(reading, provenance) else Confidence.POSSIBLE


def is_key(claim: Claim, provenance: Provenance, shift: int = 0) -> bool:
    reading = claim.readings[0]
    if not isinstance(reading, Predictions) or reading.of_training:
        return False
    return np.array_equal(reading.labels, provenance.problem.test_labels[reading.samples] + shift)


def _mark_double_key(claims: list[Claim], provenance: Provenance) -> list[Claim]:
    """In an exported table of answers and predictions, only one column may be the key."""
    keys = [claim for claim in claims if is_key(claim, provenance)]
    confidence = Confidence.LIKELY
    if len(keys) == len(claims) and provenance.is_curated:
        if len(keys) == 1:
            return claims
        confidence = Confidence.STATED
    elif len(claims) == 1 and not provenance.interrupted:
        return claims
    return [replace(claim, confidence=confidence) if claim in keys else claim for claim in claims]


def _with_numeric_header(sheet: Sheet, provenance: Provenance) -> Sheet:
    """pandas heads its columns 0, 1, 2, and people head them with the values of d."""
    if len(sheet.values) != len(provenance.key) + 1:
        return sheet
    below, above = (
        (values == provenance.key[:, None]).sum()
        for values in (sheet.values[1:], sheet.values[:-1])
    )
    return sheet.without_first_row(sheet.columns) if below > above else sheet


def _from_marks(sheet: Sheet, provenance: Provenance) -> Sheet:
    """One column for each class, with a mark for each sample, becomes one column of labels."""
    classes, marked = provenance.problem.classes, sheet.values == 1
    has_one_mark = (
        sheet.values.shape == (len(provenance.key), len(classes)) and marked.sum(1).min() == 1
    )
    if (
        not has_one_mark
        or marked.sum() != len(marked)
        or not np.isin(sheet.values, (-1, 0, 1)).all()
    ):
        return sheet
    labels = classes[marked.argmax(axis=1), None]
    return replace(Sheet.of(NamedArray(sheet.name, labels), provenance), meaning=sheet.meaning)


def _listed_samples(sheet: Sheet, provenance: Provenance) -> Ints | None:
    """The positions that a column of indices gives, for a table that was sorted or filtered."""
    size = len(provenance.key)
    columns = sheet.values.T
    for indices, first in itertools.product(columns[: 3 * (len(columns) > 1)], (1, 0)):
        if not _are_whole(indices) or len(np.unique(indices)) < len(indices):
            continue
        if indices.min() >= first and indices.max() < size + first:
            positions: Ints = indices.astype(np.int64) - first
            agreement = (columns == provenance.key[positions]).mean(axis=1).max()
            if agreement == 1 or (agreement > AGREEMENT and len(positions) == size):
                return positions
    return None


def _read_column(
    values: Floats, meaning: Meaning, listed: Ints | None, provenance: Provenance
) -> list[Predictions | Hits]:
    train_labels, size = provenance.problem.train_labels, len(provenance.key)
    known = values[~np.isnan(values)]
    if len(known) < min(FEWEST_SAMPLES, size) or not _are_whole(known[:size]) or not np.ptp(known):
        return []
    if len(values) == len(train_labels) != size and _are_whole(values):
        agreement = (values == train_labels).mean()
        if agreement > AGREEMENT:
            on_training = Predictions(np.arange(len(values)), values.astype(np.int64), True)
            return [on_training] if agreement < 1 else []
    candidates = [
        reading
        for positions, part in _alignments(values, listed, provenance)
        for reading in _readings(positions, part, meaning, provenance)
    ]
    agreeing = [reading for reading in candidates if _agrees(reading, provenance)]
    # Only its length ties a vector that disagrees with the key to the test set.
    return agreeing or (candidates[:1] if len(values) == size or listed is not None else [])


def _alignments(
    values: Floats, listed: Ints | None, provenance: Provenance
) -> Iterator[tuple[Ints, Floats]]:
    """The positions in the test set that the values may be for, likeliest first."""
    size = len(provenance.key)
    if listed is not None:
        yield listed, values
        return
    surplus = values[size:]
    if len(surplus) > FEWEST_SAMPLES and np.ptp(np.nan_to_num(surplus, nan=-1)):
        # More than a few rows of sums, or places that were never filled: it is for other data.
        return
    values = values[:size]
    filled = _filled_length(values, provenance)
    classes = [np.flatnonzero(provenance.key == label) for label in provenance.problem.classes]
    for members in classes if len(values) == size and len(classes) > 2 else ():
        if len(members) and np.ptp(np.nan_to_num(np.delete(values, members), nan=-1)) == 0:
            # One class was tested, and the other places were left as they were allocated.
            yield members, values[members]
            return
    if len(values) == size or len(values) not in map(len, classes) or provenance.interrupted:
        yield np.arange(filled), values[:filled]
    if len(values) == size:
        yield np.concatenate(classes)[:filled], values[:filled]
    yield from ((members, values) for members in classes if len(members) == len(values))


def _filled_length(values: Floats, provenance: Provenance) -> int:
    last = values[-1]
    changes = np.flatnonzero(~np.isnan(values) if np.isnan(last) else values != last)
    before_run = int(changes[-1]) + 1 if len(changes) else 0
    run = provenance.key[before_run : len(values)]
    could_be_true = (run == last).mean() > AGREEMENT or (last == 1 and np.nanmax(values) == 1)
    if len(provenance.problem.classes) == 2 and last > 0 and len(set(run)) == 1:
        # Two classes are as often numbered the other way round.
        could_be_true = True
    if last == 0 and np.nanmax(values) == 1 and np.nanmean(values) < AGREEMENT / 2:
        # Flags for mistakes end in zeros as a matter of course.
        could_be_true = len(run) < len(values) / 10
    # Nobody fills a vector with sevens to make room in it.
    could_be_true |= (
        bool(1 < last < provenance.problem.classes[-1] + 1) and not provenance.interrupted
    )
    was_grown = len(values) < len(provenance.key)
    if provenance.interrupted and (was_grown or len(run) >= UNFILLED_RUN):
        # The last value may be the best so far in a search that never ended.
        return max((len(values) if was_grown and last == 1 else before_run) - 1, 0)
    return before_run if len(run) >= UNFILLED_RUN and not could_be_true else len(values)


def _readings(
    positions: Ints, values: Floats, meaning: Meaning, provenance: Provenance
) -> list[Predictions | Hits]:
    classes = provenance.problem.classes
    known = ~np.isnan(values)
    samples, labels = provenance.samples[positions[known]], values[known].astype(np.int64)
    if len(labels) < min(FEWEST_SAMPLES, len(provenance.key)):
        return []
    distinct = np.unique(labels)
    readings: list[Predictions | Hits] = []
    if provenance.dataset.has_named_classes and len(distinct) == len(classes):
        # The data gives its classes no numbers, so 0 and 1 are as good as 1 and 2.
        readings.append(Predictions(samples, classes[np.searchsorted(distinct, labels)]))
    elif np.isin(labels, [*classes, classes[-1] + 1]).mean() > 0.9:
        are_flags = set(distinct) <= {0, 1} and len(classes) > 2
        if not are_flags or (labels == provenance.problem.test_labels[samples]).mean() > AGREEMENT:
            readings.append(Predictions(samples, labels))
        if classes.tolist() == list(range(10)) and 0 not in distinct and 10 in distinct:
            # MATLAB has no index 0, so the zeros are often kept as class 10.
            readings.append(Predictions(samples, labels % 10))
    are_labels = readings and len(classes) == 2 and meaning.subject not in ("right", "wrong")
    if set(distinct) == {0, 1} and not are_labels:
        polarities = {"right": [1], "wrong": [0]}.get(meaning.subject or "", [1, 0])
        readings += [Hits(samples, labels == hit) for hit in polarities]
    return readings


def _agrees(reading: Reading, provenance: Provenance) -> bool:
    if isinstance(reading, Predictions):
        key = (
            provenance.problem.train_labels
            if reading.of_training
            else provenance.problem.test_labels
        )
        return bool((reading.labels == key[reading.samples]).mean() > AGREEMENT)
    return isinstance(reading, Hits) and bool(reading.hits.mean() > AGREEMENT)


def _are_whole(values: Floats) -> bool:
    return bool((np.abs(values) < 1e9).all() and (values == np.round(values)).all())
