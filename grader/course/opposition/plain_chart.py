"""The sheet's chart drawn by matplotlib, for a computer that cannot set the sheet as a PDF."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from grader.course.opposition.chart import COLOURS, DOUBT_COLOUR, Chart
from grader.wording import Wording
from grader.write.figures import canvas

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKERS = {"subspace": "o", "centroid": "s", "nearest": "^", None: "D"}
_MILLIMETRES_PER_POINT = canvas.MILLIMETRES_PER_INCH / 72
_LONGEST_TITLE = 24


def plain_chart(
    chart: Chart, classes: Sequence[str], titles: Mapping[bool, str], wording: Wording
) -> bytes:
    """A PNG. `titles` are what our group (True) and theirs are called."""
    return canvas.draw({"chart": lambda: _figure(chart, classes, titles, wording)})["chart"]


def _figure(
    chart: Chart, classes: Sequence[str], titles: Mapping[bool, str], wording: Wording
) -> "Figure":
    (width, height), (left, right, top, bottom) = chart.size, chart.frame
    figure = canvas.sheet(height * _MILLIMETRES_PER_POINT, width * _MILLIMETRES_PER_POINT)
    axes = canvas.ruled(figure)
    axes.set(xlim=(0, width), ylim=(height, 0))

    def text(x: float, y: float, words: object, align: str = "center", **more: Any) -> None:
        axes.text(x, y, str(words), ha=align, va="center_baseline", size=10, **more)

    for percent, y in chart.ticks:
        axes.plot((left, right), (y, y), color="#c4c9d0", lw=0.4)
        text(left - 4, y, percent, "right")
    for middle, name in zip(chart.middles, (*classes, wording.say("column.total")), strict=True):
        text(middle, bottom + 9, name[: int(chart.band // 5)])
    text((left + right) / 2, bottom + 21, wording.say("column.class"))
    text(6, (top + bottom) / 2, wording.say("plot.share"), rotation=90, rotation_mode="anchor")
    for is_ours, y in {line.series.is_ours: line.key[1] for line in chart.lines}.items():
        text(138, y, f"{titles[is_ours][:_LONGEST_TITLE]}:", "right", color=COLOURS[is_ours])
    for line in chart.lines:
        colour, (x, y) = COLOURS[line.series.is_ours], line.key
        text(x + (8 if line.points else -4), y, wording.say("sheet.key", line=line), "left")
        if line.points:
            face = colour if line.series.is_ours else "white"
            xs, ys = zip(line.key, *line.points, strict=True)
            axes.plot(xs, ys, _MARKERS[line.series.method], ms=6, mec=colour, mfc=face, mew=1.3)
    if key := chart.doubt_key:
        xs, ys = zip(key, *(point for line in chart.lines for point in line.doubted), strict=True)
        axes.plot(xs, ys, "o", ms=12, mec=DOUBT_COLOUR, mfc="none", mew=0.9)
        text(key[0] + 10, key[1], wording.say("sheet.ring"), "left", color=DOUBT_COLOUR)
    return figure
