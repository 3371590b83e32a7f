"""All the digits of the data that a picture shows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from grader.claims.illustration import Theme
from grader.claims.pictures.album import album_of, extents_of
from grader.claims.pictures.blots import LOWEST, Blot, Window, blots_in
from grader.claims.pictures.ink import FAINTEST, without_lines
from grader.claims.pictures.recognition import Sighting, recognised
from grader.data.dataset import Dataset
from grader.read.pictures.graphic import Pixels

# Blots that are tried, in one picture and in one report.
MOST_IN_A_PICTURE, MOST_IN_A_REPORT = 150, 500
# The largest blots come first, so a picture with no digit among these has none.
MOST_IN_VAIN = 30
# Digits are looked for in about this many pixels.
SEARCHED_PIXELS = 250_000
# Beside a recognised digit, a blot that is lower than this share of it is lettering.
AS_HIGH = 0.55
# The share of its image that the ink of a plain one covers.
THINNEST_DIGIT = 0.15
# Of a picture's height.
FILLS = 0.5


@dataclass
class DigitSearch:
    """Through one report's pictures. `tries` is what is left of the limit."""

    dataset: Dataset
    tries: int = MOST_IN_A_REPORT

    def through(
        self, pixels: Pixels, theme: Theme | None = None
    ) -> tuple[list[Sighting], int | None]:
        """The digits, and how many more there may be. That is None where none was recognised."""
        step = max(1, int((pixels[..., 0].size / SEARCHED_PIXELS) ** 0.5))
        small = np.asarray(Image.fromarray(pixels).reduce(step)) if step > 1 else pixels
        found, failed, is_finished = self._search(blots_in(small))
        kept = _credible(found, failed, Window(0, 0, *small.shape[:2]), theme)
        left = _left_over(failed, kept, small.shape[:2]) if kept and is_finished else None
        return [_enlarged(one, step) for one in kept], left

    def _search(self, waiting: list[Blot]) -> tuple[list[Sighting], list[Blot], bool]:
        """The digits, the blots that are not surely one, and whether all were tried."""
        found, failed, cut_up = list[Sighting](), list[Blot](), list[Blot]()
        last_try = max(self.tries - MOST_IN_A_PICTURE, 0)
        while waiting or cut_up:
            is_whole = bool(waiting)
            blot = (waiting or cut_up).pop(0)
            if _is_settled(blot, found):
                continue
            if self.tries <= last_try or (len(failed) >= MOST_IN_VAIN and not found):
                return found, failed, False
            self.tries -= 1
            sighting = _new(recognised(blot, album_of(self.dataset)), found)
            if sighting:
                found.append(sighting)
                cut_up += _neighbours(blot, sighting.frame)
            if is_whole and (not sighting or sighting.is_featureless):
                failed.append(blot)
                cut_up += _tops(blot) if len(failed) <= 3 else []
        return found, failed, True


def _is_settled(blot: Blot, found: list[Sighting]) -> bool:
    """Whether it is part of a digit that has been found, or too small to be one like them."""
    heights = [one.frame.height for one in found if not one.is_featureless]
    is_low = blot.window.size < AS_HIGH * min(heights, default=0)
    return is_low or any(_is_within(blot.place, one.frame) for one in found)


def _new(sighting: Sighting | None, found: list[Sighting]) -> Sighting | None:
    is_known = sighting and any(sighting.frame.overlaps(one.frame) for one in found)
    return None if is_known else sighting


def _credible(
    found: list[Sighting], failed: list[Blot], picture: Window, theme: Theme | None
) -> list[Sighting]:
    """A plain stroke is a digit only if it is as large as a sure digit.

    With none, the largest stroke passes for one if the words announce examples, or if it fills a
    picture that has nothing else in it.
    """
    frames = [one.frame for one in found if not one.is_featureless]
    strokes = [one for one in found if _may_be_axes(one.frame, picture)][:1]
    if strokes and not frames and theme != "other":
        share = strokes[0].frame.height / picture.height
        is_alone = share > FILLS and not _left_over(failed, strokes, picture[2:])
        is_announced = theme == "examples" and share > FILLS / 3
        frames = [strokes[0].frame] if is_alone or is_announced else []
    return [one for one in found if any(_is_as_large(one.frame, frame) for frame in frames)]


def _may_be_axes(frame: Window, picture: Window) -> bool:
    is_inside = frame.shared(picture) > 0.9 * frame.shared(frame)
    return is_inside and 0.6 * frame.height < frame.width < 1.6 * frame.height


def _is_as_large(own: Window, frame: Window) -> bool:
    return abs(own.height / frame.height - 1) < 0.1 and abs(own.width / frame.width - 1) < 0.35


def _is_within(window: Window, frame: Window) -> bool:
    return window.shared(frame) > 0.5 * window.shared(window)


def _enlarged(sighting: Sighting, step: int) -> Sighting:
    return replace(sighting, frame=Window(*(step * side for side in sighting.frame)))


def _inked(blot: Blot, window: Window) -> Iterator[Blot]:
    """The ink within a window of the blot's panel, if it is high enough for a digit."""
    top, left = max(window.top, 0), max(window.left, 0)
    marked = blot.ink[top : max(window.bottom, 0), left : max(window.right, 0)] > FAINTEST
    if marked.size and marked.mean() > 0.05:
        (top_, bottom), (left_, right) = (extents_of(marked.any(axis=a)).tolist() for a in (1, 0))
        if bottom - top_ >= max(LOWEST, AS_HIGH * window.height):
            yield replace(blot, window=Window(top_, left_, bottom, right).moved(top, left))


def _tops(blot: Blot) -> Iterator[Blot]:
    """Where images are joined with no gaps, a column of digits is one blot."""
    window = blot.window
    for rows in (2, 3, 4):
        if 0.9 * rows < window.height / window.width < 2.2 * rows:
            yield from _inked(blot, window._replace(bottom=window.top + window.height // rows))


def _neighbours(blot: Blot, frame: Window) -> Iterator[Blot]:
    """There, one digit's frame also tells where the next ones are."""
    frame = frame.moved(-blot.origin[0], -blot.origin[1])
    for down, across in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        yield from _inked(blot, frame.moved(down * frame.height, across * frame.width))


def _left_over(failed: list[Blot], found: list[Sighting], shape: tuple[int, ...]) -> int:
    """At most how many digits the ink that was not recognised would make."""
    usual = min((one.frame for one in found), key=lambda frame: frame.height)
    left = np.zeros(shape, dtype=bool)
    for blot in (blot for blot in failed if blot.window.size >= AS_HIGH * usual.height):
        left[blot.place.slices] |= blot.ink[blot.window.slices] > FAINTEST
    rim = usual.height // 16
    for top, start, bottom, end in (one.frame for one in found):
        left[max(top - rim, 0) : bottom + rim, max(start - rim, 0) : end + rim] = False
    strokes = without_lines(left, max(2, usual.height // 20))
    return round(int(strokes.sum()) / (THINNEST_DIGIT * usual.shared(usual)))
