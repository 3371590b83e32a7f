"""A picture in a document, whichever format it came in, and the limits on pictures."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grader.read.table import Box, Passage

# (height, width, red green blue), on white.
Pixels = NDArray[np.uint8]

MOST_GRAPHICS = 60
# A larger picture is scaled down to this.
LONGEST_SIDE = 1200
# An image with no more pixels than this each way may have one for each pixel of a sample.
TINY_SIDE = 48
ENLARGEMENT = 6
# Of all of a document's pictures together, after scaling.
MOST_PIXELS = 24_000_000


@dataclass(frozen=True)
class Plotted:
    """A series of a bar chart whose numbers the file holds. NaN stands for an empty cell."""

    values: tuple[float, ...]
    categories: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Graphic:
    """With neither `pixels` nor `plotted`, it is a picture that could not be read."""

    pixels: Pixels | None = None
    # How many of `pixels` one of the original's is wide.
    grain: float = 1
    plotted: tuple[Plotted, ...] = ()
    box: Box | None = None
    line: int | None = None
    caption: Passage | None = None
    # The text right before it.
    lead: str = ""
    # The short lines of text in and around it, such as the titles of its plots.
    lettering: tuple[Passage, ...] = ()


class PixelBudget:
    """What is left for a document's pictures. Those that come after it is spent stay unread."""

    def __init__(self) -> None:
        self.graphics, self.pixels = MOST_GRAPHICS, MOST_PIXELS

    @property
    def is_spent(self) -> bool:
        return self.graphics <= 0 or self.pixels <= 0

    def spend(self, graphic: Graphic) -> Graphic:
        self.graphics -= 1
        self.pixels -= 0 if graphic.pixels is None else graphic.pixels[..., 0].size
        return graphic
