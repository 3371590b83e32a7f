"""Plots of results and of images. They take plain numbers and finished words."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from grader.reference.problem import Floats
from grader.write.figures.canvas import COLOURS, DASHES, WIDTH, place, ruled, sheet, ticks_with

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# With more classes than this, a cell has no room for its count.
MOST_COUNTED_CLASSES = 16
MOST_MARKED_POINTS = 40
TEXT_HEIGHT = 3.6


@dataclass(frozen=True)
class Tile:
    """An image, 0 for black to 255 for white, with a few letters under it."""

    image: NDArray[Any]
    note: str = ""
    is_marked: bool = False


@dataclass(frozen=True)
class Strip:
    """A row of tiles. None leaves a place empty."""

    name: str
    tiles: tuple[Tile | None, ...]


def strips(rows: Sequence[Strip], headings: Sequence[tuple[str, int]] = ()) -> "Figure":
    """`headings` stand over the rows, each with the number of tiles that it covers."""
    left = min(1.5 * max(len(row.name) for row in rows), 13) + 2 * any(row.name for row in rows)
    count = max(len(row.tiles) for row in rows)
    pitch = min((WIDTH - left) / count, 12)
    side = pitch * 0.86
    has_notes = any(tile and tile.note for row in rows for tile in row.tiles)
    top, step = TEXT_HEIGHT * bool(headings) + 0.6, side + 1 + TEXT_HEIGHT * has_notes
    figure = sheet(top + step * len(rows) - 0.4, left + pitch * count)
    axes = ruled(figure)
    start = left
    for heading, covered in headings:
        axes.text(start + pitch * covered / 2, 0.2, heading, ha="center", va="top")
        start += pitch * covered
    for at, row in enumerate(rows):
        y = top + at * step
        axes.text(0, y + side / 2, row.name.replace(" ", "\n", 1), va="center")
        for column, tile in enumerate(row.tiles):
            if tile is None:
                continue
            x = left + column * pitch + (pitch - side) / 2
            extent = (x, x + side, y + side, y)
            shades = {"cmap": "gray", "vmin": 0, "vmax": 255, "interpolation": "nearest"}
            axes.imshow(tile.image, extent=extent, aspect="auto", **shades)  # type: ignore[arg-type]
            edge = ("black", 1.1) if tile.is_marked else ("0.6", 0.4)
            corners = (x, x + side, x + side, x), (y, y, y + side, y + side)
            axes.fill(*corners, fill=False, edgecolor=edge[0], linewidth=edge[1])
            axes.text(x + side / 2, y + side + 3.1, tile.note, ha="center", size=8)
    return figure


def confusion(counts: NDArray[Any], names: Sequence[str], true: str, taken: str) -> "Figure":
    """Only the mistakes are shaded: the diagonal would outweigh them all."""
    size, names = len(names), [name[:14] for name in names]
    longest = max(map(len, names))
    left, top = 6.5 + 1.5 * longest, 8.2
    across, down = min((WIDTH - left - 0.5) / size, 16), min(max(42 / size, 4), 70 / size, 8)
    figure = sheet(top + down * size + 0.5, left + across * size + 0.5)
    axes = ruled(figure)
    mistakes = np.where(np.eye(size, dtype=bool), 0, counts)
    shade = 0.75 * (mistakes / max(mistakes.max(), 1)) ** 0.75
    xs, ys = left + across * np.arange(size + 1), top + down * np.arange(size + 1)
    axes.pcolormesh(xs, ys, 1 - shade, cmap="gray", vmin=0, vmax=1, ec="0.75", lw=0.3)
    centred: dict[str, Any] = {"ha": "center", "va": "center_baseline"}
    for at in range(0, size, ceil(size / 20)):
        axes.text(xs[at] + across / 2, top - 1.2, names[at][: int(across / 1.4) + 1], ha="center")
        axes.text(left - 1.2, ys[at] + down / 2, names[at], ha="right", va="center_baseline")
    for row, column in np.argwhere(counts) if size <= MOST_COUNTED_CLASSES else ():
        axes.text(
            xs[column] + across / 2,
            ys[row] + down / 2,
            str(counts[row, column]),
            size=min(8, across * 5 / len(str(counts.max()))),
            weight="bold" if row == column else "normal",
            color="white" if shade[row, column] > 0.5 else "black",
            **centred,
        )
    axes.text(xs.mean(), 0.3, taken, ha="center", va="top")
    axes.text(0.3, ys.mean(), true, rotation=90, ha="left", va="center")
    return figure


def accuracy(
    shares: dict[int, float], chosen: int | None, labels: tuple[str, str], decimal: str
) -> "Figure":
    """The share correct against d, with a ring round the chosen d."""
    from matplotlib.ticker import MaxNLocator

    figure = sheet(38)
    axes = place(figure, 11.5, 8.2, WIDTH - 13.5, 28.3, xlabel=labels[0], ylabel=labels[1])
    dims = sorted(shares)
    marker = "o" if len(dims) <= MOST_MARKED_POINTS else ""
    axes.plot(dims, [100 * shares[dim] for dim in dims], color="black", marker=marker, ms=2.5)
    if chosen in shares:
        axes.plot(chosen, 100 * shares[chosen], "o", ms=7, mfc="none", mec="black", mew=0.7)
    axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(ticks_with(decimal))
    axes.margins(0.04, 0.12)
    axes.grid(axis="y")
    return figure


def singular_values(
    values: Floats, names: Sequence[str], labels: tuple[str, str], decimal: str
) -> "Figure":
    """`values` has a row for each class. Zeros, past a class's rank, are left out."""
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

    figure = sheet(56)
    axes = place(figure, 12, 8.2, WIDTH - 14, 46, xlabel=labels[0], ylabel=labels[1], yscale="log")
    for at, (row, name) in enumerate(zip(values, names, strict=True)):
        kept = row[row > 1e-6 * row[0]]
        dashes = DASHES[(at + at // len(COLOURS)) % len(DASHES)]
        style = {"color": COLOURS[at % len(COLOURS)], "ls": dashes, "lw": 0.8}
        axes.plot(np.arange(1, len(kept) + 1), kept, label=name[:14], **style)
    axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter(ticks_with(decimal))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="y")
    if len(names) <= MOST_COUNTED_CLASSES:
        axes.legend(ncols=ceil(len(names) / 4), loc="upper right")
    return figure
