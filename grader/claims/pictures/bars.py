"""The bars in a picture of a chart, standing or lying, with their lengths in pixels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from grader.claims.pictures.ink import (
    FAINTEST,
    commonest,
    ground_of,
    ink_on,
    stretches,
    without_lines,
)
from grader.read.pictures.graphic import Pixels
from grader.reference.problem import Flags, Ints

# In pixels: anything thinner is a line or a letter.
THINNEST_BAR = 4
FEWEST_BARS = 4
MOST_BASELINES = 6
# Of 255, between two pixels of one bar.
SAME_COLOUR = 36


@dataclass(frozen=True, eq=False)
class Bar:
    left: int
    right: int
    # NaN where a legend hides its end.
    length: float
    colour: Pixels

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def rows_of_bars(pixels: Pixels) -> list[list[Bar]]:
    """For each baseline, the equally wide bars on it, in their order along it."""
    return next(filter(None, (list(_rows_on(one, pixels)) for one in _grounds(pixels))), [])


def _rows_on(ground: Pixels, pixels: Pixels) -> Iterator[list[Bar]]:
    solid = without_lines(ink_on(ground, pixels) > FAINTEST, THINNEST_BAR)
    for turns in (0, 1):
        view, free = np.rot90(pixels, turns), np.rot90(solid, turns)
        for baseline in _baselines(free):
            bars = _bars_on(baseline, view, free)
            lengths = [bar.length for bar in bars if bar.length > 0]
            # Equal ones are stripes, or the gaps between bars that were taken for the ground.
            if len(lengths) >= FEWEST_BARS and np.ptp(lengths) > 2:
                yield bars
                # A gridline across them is no second baseline.
                top = max(baseline - int(max(lengths)), 0)
                free[top : baseline + 1, bars[0].left : bars[-1].right] = False


def _grounds(pixels: Pixels) -> list[Pixels]:
    """That of the plot, where it differs as in a screenshot of a window, and the picture's."""
    middle = tuple(slice(side // 6, side - side // 6, 8) for side in pixels.shape[:2])
    outer, inner = ground_of(pixels), commonest(pixels[middle])
    is_grey = np.ptp(inner) < FAINTEST / 2
    return [inner, outer] if is_grey and not _is_like(inner[None], outer)[0] else [outer]


def _baselines(solid: Flags) -> Iterator[int]:
    """The rows at which much that is solid ends."""
    ends = (solid[:-1] & ~solid[1:]).sum(axis=1)
    near = np.convolve(np.append(ends, solid[-1].sum()), np.ones(3), "same")
    for _ in range(MOST_BASELINES):
        row = int(near.argmax())
        if near[row] < max(FEWEST_BARS * THINNEST_BAR, solid.shape[1] / 20):
            return
        near[max(row - 5, 0) : row + 6] = 0
        if row > 3 * THINNEST_BAR:
            yield row


def _bars_on(baseline: int, pixels: Pixels, solid: Flags) -> list[Bar]:
    # Above the axis, and the outline of the bars.
    foot = baseline - 3 - len(pixels) // 250
    # A median wipes out the ticks and gridlines within a bar, if the bar is wider than it.
    rows = (_median_across(pixels[foot - 2 : foot + 1], reach) for reach in (3, 2, 0))
    spans = max((_equally_wide(_feet(row, solid[foot])) for row in rows), key=_worth)
    if len(spans) < FEWEST_BARS:
        return []
    columns = {span: pixels[foot::-1, slice(*span)] for span in spans}
    colours = {
        span: np.median(upward[:2], axis=(0, 1)).astype(np.uint8)
        for span, upward in columns.items()
    }
    unlike = {span: ink_on(colours[span], upward) for span, upward in columns.items()}
    parts = {span: found for span in spans if (found := _parts(unlike[span]))}
    if len(parts) < 0.8 * len(spans):
        return []
    # Where most bars go on above a gap, those are the bars of another chart.
    has_legend = sum(len(ends) > 1 for ends in parts.values()) < 0.6 * len(parts)
    between = np.flatnonzero(~np.convolve(solid[foot], np.ones(3), "same").astype(bool))
    between = between[(spans[0][0] - 8 < between) & (between < spans[-1][1] + 8)]
    bars = []
    for span, ends in parts.items():
        length = _length(unlike[span], ends[-1 if has_legend else 0]) + baseline - foot
        bar = Bar(*span, length, colours[span])
        is_hidden = _is_hidden(bar, baseline, pixels, between)
        bars.append(replace(bar, length=np.nan) if is_hidden else bar)
    return bars


def _median_across(rows: Pixels, reach: int) -> Pixels:
    padded = np.pad(rows, ((0, 0), (reach, reach), (0, 0)), mode="edge")
    near = np.concatenate([padded[:, at : at + rows.shape[1]] for at in range(2 * reach + 1)])
    return np.asarray(np.sort(near, axis=0)[len(near) // 2])


def _equally_wide(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    widths = np.array([right - left for left, right in spans])
    alike = np.abs(widths - widths[:, None]) <= 2 + widths[:, None] / 6
    # Slivers are many, so the width that covers the most is taken.
    usual = alike[(alike @ widths * (alike.sum(axis=1) >= FEWEST_BARS)).argmax()] if spans else []
    return list(compress(spans, usual))


def _worth(spans: list[tuple[int, int]]) -> float:
    return sum(right - left + 2 for left, right in spans)


def _is_like(pixels: Pixels, colour: Pixels) -> Flags:
    return ink_on(colour, pixels) <= SAME_COLOUR


def _feet(row: Pixels, solid: Flags) -> list[tuple[int, int]]:
    """The stretches of one colour in a row of pixels."""
    is_even = np.abs(row[2:].astype(int) - row[:-2]).max(axis=1) <= SAME_COLOUR * 2 / 3
    return [span for span in stretches(np.pad(is_even, 1) & solid) if span[1] - span[0] >= 2]


def _parts(unlike: Pixels) -> list[int]:
    """Where a bar ends, and where it ends again if it goes on beyond something that lies over it.

    Takes how far its pixels are from its colour, in rows from its foot. Empty if it is no bar.
    """
    # A number may be written in the bar, and a gridline may cross it.
    shares = (unlike <= SAME_COLOUR).mean(axis=1)
    parts: list[list[int]] = []
    for start, stop in stretches(shares > 0.2):
        gap, fullest = start - parts[-1][1] if parts else np.inf, shares[start:stop].max()
        is_behind_a_line = gap <= 3 + len(unlike) // 200 and fullest > 0.55
        if is_behind_a_line or (gap <= len(unlike) / 24 and fullest > 0.75):
            parts[-1][1] = stop
        else:
            parts.append([start, stop])
    ends = [
        stop
        for start, stop in parts
        if np.median(shares[start:stop]) >= 0.5 and shares[max(stop - 3, 0) : stop].max() >= 0.45
        # A legend's own patches of colour are short.
        if start == 0 or stop - start > len(unlike) / 16
    ]
    return ends[:2] if parts and parts[0][0] == 0 and parts[0][1] in ends else []


def _length(unlike: Pixels, end: int) -> float:
    """The pixels at the end are partly covered, which places it within a pixel."""
    edge = np.median(unlike[end - 1 : end + 3], axis=1)
    covered = 1 - np.maximum.accumulate(edge) / max(float(edge.max()), 1)
    return end - 1 + float(covered.sum())


def _is_hidden(bar: Bar, baseline: int, pixels: Pixels, between: Ints) -> bool:
    """Whether it ends at a line that goes on beside it, but not across the chart: a legend's."""
    top = round(baseline - bar.length)
    if top < 6 or top + 5 >= len(pixels) or not len(between):
        return False
    strip = pixels[top - 5 : top + 6, between].astype(int)
    over, under = (np.abs(strip[3:8] - strip[row]).max(axis=2) for row in (0, -1))
    is_line = (np.minimum(over, under) > FAINTEST / 3).any(axis=0)
    at = np.searchsorted(between, bar.middle)
    # Further than a number at the bar's end reaches.
    reach = max(3, len(between) // 10)
    sides = is_line[max(at - reach, 0) : at], is_line[at : at + reach]
    return any(len(side) and side.all() for side in sides) and bool(is_line.mean() < 0.75)
