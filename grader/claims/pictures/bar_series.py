"""Which bars of a chart are one series, with a bar for each class."""

from collections.abc import Iterator, Sequence

import numpy as np

from grader.claims.illustration import BarSeries
from grader.claims.meaning import meaning_of
from grader.claims.pictures.bars import SAME_COLOUR, Bar, rows_of_bars
from grader.data.dataset import Dataset
from grader.read.pictures.graphic import Graphic, Plotted
from grader.reference.problem import Floats

# A measured bar may be off by so many of the original's pixels, or by this share of the
# difference between the longest and the shortest.
OFF_BY_PIXELS, OFF_BY_SHARE = 1.3, 0.015
# Bars that are too short to be seen.
MOST_MISSING = 2
MOST_DECIMALS = 6


def series_in(graphic: Graphic, dataset: Dataset) -> list[BarSeries]:
    if graphic.pixels is None:
        return [series for one in graphic.plotted for series in _stored(one, dataset)]
    count, found = len(dataset.names), []
    for bars in rows_of_bars(graphic.pixels):
        for lengths in _lengths(bars, count):
            known = lengths[~np.isnan(lengths)]
            if len(known) >= max(count - MOST_MISSING - 1, 1) and (spread := np.ptp(known)) > 2:
                tolerance = max(OFF_BY_PIXELS * graphic.grain, OFF_BY_SHARE * float(spread))
                is_whole = len(known) == len(lengths) == count
                found.append(BarSeries(_orders(lengths, count), tolerance, is_whole=is_whole))
    return found


def _stored(plotted: Plotted, dataset: Dataset) -> Iterator[BarSeries]:
    values, count = np.array(plotted.values), len(dataset.names)
    if not count <= len(values) <= count + 1 or np.isnan(values).sum() > MOST_MISSING:
        return
    labels = [meaning_of(name, dataset).label for name in plotted.categories[: len(values)]]
    if set(dataset.names) <= set(labels):
        orders = values[None, [labels.index(label) for label in dataset.names]]
    else:
        orders = _orders(values, count)
    known = values[~np.isnan(values)]
    decimals = next(
        (n for n in range(MOST_DECIMALS) if np.allclose(known.round(n), known, 0, 1e-9)),
        MOST_DECIMALS,
    )
    # A whole step, since a number may have been cut off and not rounded.
    yield BarSeries(
        orders, 0.999 * 10.0**-decimals, True, orders.shape[0] == 1 or len(known) == count
    )


def _lengths(bars: Sequence[Bar], count: int) -> Iterator[Floats]:
    """Methods may differ in colour with their bars in turn, or have a chart or a group each."""
    by_colour: list[list[Bar]] = []
    for bar in bars:
        alike = (same for same in by_colour if _is_same_colour(same[0], bar))
        if same := next(alike, None):
            same.append(bar)
        else:
            by_colour.append([bar])
    in_turn = [
        bars[at::step] for step in (2, 3, 4) if len(bars) == step * count for at in range(step)
    ]
    for groups in ([bars], by_colour, in_turn):
        found = [one for group in groups for one in _evenly_spaced(group, count)]
        if found:
            yield from found
            return


def _is_same_colour(one: Bar, other: Bar) -> bool:
    return bool(np.abs(one.colour.astype(int) - other.colour).max() <= SAME_COLOUR)


def _evenly_spaced(bars: Sequence[Bar], count: int) -> Iterator[Floats]:
    """The lengths in each stretch that has about `count` places, with NaN in an empty one."""
    if len(bars) < max(count - MOST_MISSING, 2):
        return
    gaps = np.diff([bar.middle for bar in bars])
    steps = gaps / np.median(gaps)
    is_even = (np.abs(steps - steps.round()) < 0.12 * steps) & (steps.round() >= 1)
    is_within = is_even & (steps < (1.5 if len(bars) > count + 1 else MOST_MISSING + 1.5))
    for part in np.split(np.arange(len(bars)), np.flatnonzero(~is_within) + 1):
        places = np.append(0, steps[part[:-1]].round().cumsum()).astype(int)
        if count - 1 <= places[-1] + 1 <= count + 1:
            lengths = np.full(places[-1] + 1, np.nan)
            lengths[places] = [bars[at].length for at in part]
            yield lengths


def _orders(lengths: Floats, count: int) -> Floats:
    """A total may stand at either end, the zeros last as in MATLAB, and the first at the bottom."""
    if len(lengths) < count:
        lengths = np.pad(lengths, 1, constant_values=np.nan)
    rows = [lengths[start : start + count] for start in range(len(lengths) - count + 1)]
    return np.array(
        [np.roll(row[::way], shift) for shift in (0, 1) for way in (1, -1) for row in rows]
    )
