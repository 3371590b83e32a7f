"""The places in a picture where a digit may stand. Recognition decides which of them hold one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from grader.claims.pictures.ink import FAINTEST, commonest, ground_of, ink_on, without_lines
from grader.read.pictures.graphic import Pixels
from grader.reference.problem import Flags

# In pixels: the least height of a digit, and the widths of the lines that are wiped out in turn.
LOWEST = 20
THICKNESSES = (1, 3, 6, 11)
# Of a digit's width to its height, in axes that may be stretched or transposed.
NARROWEST, WIDEST = 0.07, 12
# The share of its window that a digit covers. An empty frame covers less.
LEAST_INKED = 0.1
# Anything of which more would fit across the picture is lettering.
MOST_ACROSS = 24
# A plot in a window on a screen.
MOST_NESTING = 2
MOST_PIECES = 400


class Window(NamedTuple):
    """In pixels, from the top left corner. `bottom` and `right` lie just outside."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def size(self) -> int:
        return max(self.height, self.width)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def moved(self, down: int, across: int) -> "Window":
        return Window(self.top + down, self.left + across, self.bottom + down, self.right + across)

    def shared(self, other: "Window") -> int:
        """The area that lies in both."""
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        width = min(self.right, other.right) - max(self.left, other.left)
        return max(height, 0) * max(width, 0)

    def overlaps(self, other: "Window") -> bool:
        return self.shared(other) > 0.3 * min(self.shared(self), other.shared(other))


@dataclass(frozen=True, eq=False)
class Blot:
    """`window` is within `ink`: the picture, or a panel at `origin` in it."""

    ink: NDArray[np.uint8]
    window: Window
    origin: tuple[int, int]

    @property
    def place(self) -> Window:
        return self.window.moved(*self.origin)


def blots_in(pixels: Pixels) -> list[Blot]:
    """Largest first. One digit may give several, which differ in what they take in."""
    least = max(LOWEST, max(pixels.shape) // MOST_ACROSS)
    ground, margin = ground_of(pixels), commonest(pixels[:, [0, -1]])
    # Dark panels may leave only a thin margin of the page.
    grounds = [ground, margin] if ink_on(ground, margin[None])[0] > FAINTEST else [ground]
    found = (blot for one in grounds for blot in _blots(pixels, one, least, (0, 0), 0))
    return sorted(found, key=lambda blot: -blot.window.height)


def _blots(
    pixels: Pixels, ground: Pixels, least: int, origin: tuple[int, int], depth: int
) -> Iterator[Blot]:
    ink = ink_on(ground, pixels)
    marked, seen = ink > FAINTEST, np.full((1, 4), -1000)
    for thickness in reversed(THICKNESSES):
        kept = without_lines(marked, thickness)
        for window in _windows(kept, least):
            if np.abs(seen - window).max(axis=1).min() <= window.height / 24:
                continue
            seen = np.vstack([seen, window])
            if depth < MOST_NESTING and _is_panel(kept[window.slices]):
                corner = origin[0] + window.top, origin[1] + window.left
                inside = pixels[window.slices]
                yield from _blots(inside, ground_of(inside), least, corner, depth + 1)
            is_shaped = NARROWEST <= window.width / window.height <= WIDEST
            if is_shaped and kept[window.slices].mean() > LEAST_INKED:
                yield Blot(ink, window, origin)


def _is_panel(marked: Flags) -> bool:
    """Whether it is a rectangle with a ground of its own, as an image with a colour map is."""
    height, width = marked.shape
    sides = marked[:, [width // 25, -1 - width // 25]]
    corners = sides[[height // 25, -1 - height // 25]]
    is_filled = sides.mean() > 0.8 or (corners.sum() >= 3 and sides.mean() > 0.4)
    return min(height, width) >= max(LOWEST, height / 3) and bool(is_filled)


def _windows(marked: Flags, least: int) -> list[Window]:
    """Round each connected piece, and round the pieces that seem to be of one broken shape."""
    spans = ndimage.find_objects(ndimage.label(marked, np.ones((3, 3)))[0])
    pieces = [Window(rows.start, cols.start, rows.stop, cols.stop) for rows, cols in spans]
    pieces = sorted(pieces, key=lambda piece: -piece.height)[:MOST_PIECES]
    wholes = _wholes(pieces, least / 2)
    return [one for one in dict.fromkeys([*wholes, *pieces]) if one.size >= least]


def _wholes(pieces: list[Window], least: float) -> Iterator[Window]:
    """A pen skips, and a white digit cuts its black panel in two."""
    sides = np.array(pieces)
    is_free = np.ones(len(pieces), dtype=bool)
    for at, piece in enumerate(pieces):
        if not is_free[at] or piece.height < least:
            continue
        is_free[at], whole = False, piece
        for _ in range(2):
            gaps = np.maximum(sides[:, :2] - whole[2:], whole[:2] - sides[:, 2:])
            is_level = (np.abs(sides[:, ::2] - whole[::2]) <= 2).all(axis=1)
            is_half = is_level & (gaps[:, 1] < 0.3 * whole.height)
            is_half &= whole.width + sides[:, 3] - sides[:, 1] < 1.35 * whole.height
            near = is_free & ((gaps.max(axis=1) < 0.09 * max(whole.height, whole.width)) | is_half)
            is_free &= ~near
            both = np.vstack([sides[near], whole])
            whole = Window(*both[:, :2].min(axis=0).tolist(), *both[:, 2:].max(axis=0).tolist())
        yield whole
