"""Telling what is drawn in a picture from its ground, and broad strokes from thin lines."""

import numpy as np
from numpy.typing import NDArray

from grader.read.pictures.graphic import Pixels
from grader.reference.problem import Flags

# Of 255. A plot's grey background and the noise of JPEG stay under it.
FAINTEST = 44


def ink_on(ground: Pixels, pixels: Pixels) -> NDArray[np.uint8]:
    """How far each pixel is from the colour of the ground, whatever the colour map."""
    red, green, blue = (
        np.maximum(plane, shade) - np.minimum(plane, shade)
        for plane, shade in zip(np.moveaxis(pixels, -1, 0).copy(), ground, strict=True)
    )
    return np.asarray(np.maximum(np.maximum(red, green), blue))


def ground_of(pixels: Pixels) -> Pixels:
    """The commonest colour near the left and right edges, and above all in the corners."""
    height, width = pixels.shape[:2]
    columns = [width // 50, width // 16, -1 - width // 16, -1 - width // 50]
    near_ends = np.linspace(0.03, 0.1, 16)
    rows = np.concatenate([np.linspace(0, 0.99, 32), near_ends, 1 - near_ends]) * height
    return commonest(pixels[np.ix_(rows.astype(int), columns)])


def commonest(pixels: Pixels) -> Pixels:
    colours = pixels.reshape(-1, 3)
    coarse = (colours // 32).astype(int) @ (64, 8, 1)
    return np.median(colours[coarse == np.bincount(coarse).argmax()], axis=0).astype(np.uint8)


def without_lines(marked: Flags, thickness: int) -> Flags:
    """What is left of the marks when all that is thinner is wiped out: an opening by a square."""
    kept = marked.copy()
    for view in (kept, kept.T):
        for _ in range(thickness - 1):
            view[:-1] &= view[1:]
            view[-1] = False
    for view in (kept, kept.T):
        for _ in range(thickness - 1):
            view[1:] |= view[:-1]
    return kept


def stretches(flags: Flags) -> list[tuple[int, int]]:
    """The start and end of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
