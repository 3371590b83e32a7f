"""Where things stand in the chart. templates/opposition/chart.html draws it."""

import math
from dataclasses import dataclass

from grader.course.opposition.comparison import Comparison, Series

# In the chart's own units, which are points on the sheet.
WIDTH, HEIGHT = 510, 176
LEFT, RIGHT, TOP, BOTTOM = 40, 506, 34, 148
KEYS_IN_A_ROW = 3
MOST_TICKS = 6
# Colour tells the group: ours, or not.
COLOURS = {True: "#1f4e79", False: "#c2570c"}
DOUBT_COLOUR = "#b00020"


@dataclass(frozen=True)
class PlottedSeries:
    """A series: where its key stands, and a point for each figure that is known."""

    series: Series
    key: tuple[float, float]
    points: tuple[tuple[float, float], ...]
    # Those of the points that the check doubts.
    doubted: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True)
class Chart:
    lines: tuple[PlottedSeries, ...]
    # A percentage and its height.
    ticks: tuple[tuple[int, float], ...]
    # The middle of each class's band, and last of the total's.
    middles: tuple[float, ...]
    band: float
    size: tuple[int, int] = (WIDTH, HEIGHT)
    frame: tuple[int, int, int, int] = (LEFT, RIGHT, TOP, BOTTOM)

    @property
    def doubt_key(self) -> tuple[float, float] | None:
        """Where the ring is explained, if any point has one."""
        return (LEFT + 6, HEIGHT - 7) if any(line.doubted for line in self.lines) else None


def chart_of(comparison: Comparison) -> Chart:
    """Dots and not bars, since the axis need not start at zero."""
    shares = {
        series: [
            min(max(100 * cell.share, 0), 100) if cell else None
            for cell in (series.figures[at] for at in comparison.columns)
        ]
        for series in comparison.series
    }
    lowest = min((s for row in shares.values() for s in row if s is not None), default=0)
    step = next(step for step in (1, 2, 5, 10, 20) if 100 - lowest <= step * (MOST_TICKS - 1))
    floor = max(min(step * math.floor(lowest / step - 0.1), 100 - step), 0)
    band = (RIGHT - LEFT) / (len(comparison.shown) + 1)
    middles = tuple(LEFT + band * (at + 0.5) for at in range(len(comparison.shown) + 1))
    apart = min(0.85 * band / len(shares), 10)

    def height(percent: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (percent - floor) / (100 - floor), 2)

    lines = []
    for at, (series, row) in enumerate(shares.items()):
        shift = apart * (at - (len(shares) - 1) / 2)
        points = {
            column: (round(middle + shift, 2), height(share))
            for column, middle, share in zip(comparison.columns, middles, row, strict=True)
            if share is not None
        }
        doubted = tuple(point for column, point in points.items() if column in series.doubted)
        place = sum(other.is_ours == series.is_ours for other in comparison.series[:at])
        key = (150 + place * (RIGHT - 150) / KEYS_IN_A_ROW, 8 if series.is_ours else 21)
        lines.append(PlottedSeries(series, key, tuple(points.values()), doubted))
    ticks = tuple((percent, height(percent)) for percent in range(floor, 101, step))
    return Chart(tuple(lines), ticks, middles, band)
