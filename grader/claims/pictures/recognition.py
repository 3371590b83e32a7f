"""Which sample a blot of ink is.

Cropped to its ink, it is correlated with every image. The grid of pixels of the best few is then
fitted to it, and the grid that fits best is read off and held against every image again.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from grader.claims.illustration import Identity
from grader.claims.pictures.album import Album, Singles, extents_of, shrinking, standardised
from grader.claims.pictures.blots import Blot, Window
from grader.reference.problem import Floats, Ints

# Where the ink ends depends on the colour map, so a blot is cropped at each of these shares.
CROPPED_AT = (0.12, 0.25, 0.5, 0.75)
LEAST_CORRELATION = 0.75
SHORTLIST = 9
RIVALS = 40
# In pixels: the longer side of a blot while grids are fitted, and the room round it.
FITTED_SIDE, ROOM = 96, 72
# The moves of each edge of the grid that are tried in turn, in pixels of the sample.
MOVES = ((-0.8, -0.4, 0, 0.4, 0.8), (-0.2, 0, 0.2))
# How many times as wide as high, or the reverse, a pixel of the sample may be drawn.
MOST_STRETCH = 3
# The share of the variance that a sample may leave unexplained: with no rival, and with some.
MOST_MISFIT, CLOSE = 0.045, 0.012
# In pixels. Under this size, a printed digit is blurred enough to be like a written one.
SMALL = 48
# Of an image's width.
NARROW = 0.35
# A rival is ruled out by so many times the best one's misfit, and this much more.
CLEARLY, NOISE = 4, 0.002


@dataclass(frozen=True)
class Sighting:
    """`frame` is where the whole image lies in the picture."""

    identity: Identity
    frame: Window
    # A ruled line, a dot or a printed l would fit as well.
    is_featureless: bool


@dataclass(frozen=True, eq=False)
class _FittedGrid:
    """An entry's pixels, fitted to a patch. `edges` is (down or across, start or end)."""

    entry: int
    edges: Floats
    ink: Singles
    misfit: float


def recognised(blot: Blot, album: Album) -> Sighting | None:
    ink = blot.ink[blot.window.slices]
    darkest = max(float(np.partition(ink, -1 - ink.size // 50, axis=None)[-1 - ink.size // 50]), 1)
    entries, turns, crops = _shortlist(np.minimum(ink / np.float32(darkest), 1), album)
    if not len(entries):
        return None
    # The mean of the likeliest class has its own grid fitted too.
    entries = np.append(entries, album.mean_beside(entries[0]))
    turns, crops = np.append(turns, turns[0]), np.concatenate([crops, crops[:1]])
    patch, scale = _patch(blot)
    fits = {
        turn: _fitted(
            _turned(patch, turn),
            album,
            entries[turns == turn],
            _spans_turned(ROOM + scale * crops[turns == turn], turn, len(patch)),
        )
        for turn in np.unique(turns).tolist()
    }
    turn = min(fits, key=lambda turn: fits[turn].misfit)
    fit = fits[turn]
    pitches = np.diff(fit.edges).ravel() / album.images.shape[1:]
    is_distorted = pitches.min() <= 0 or pitches.max() > MOST_STRETCH * pitches.min()
    if fit.misfit > CLEARLY * MOST_MISFIT or is_distorted or fit.entry >= album.samples:
        return None
    edges = _spans_turned(_spans_turned(fit.edges, turn & 1, len(patch)), turn & 2, len(patch))
    frame = Window(*((edges - ROOM) / scale).T.ravel().round().astype(int).tolist())
    return _identified(fit, frame.moved(*blot.place[:2]), album)


def _identified(fit: _FittedGrid, frame: Window, album: Album) -> Sighting | None:
    inner = album.inner(fit.ink)
    scores = album.outlines[: album.samples] @ standardised(inner)
    rivals = np.union1d(_highest(scores, RIVALS), [fit.entry])
    misfits = _misfits(album, rivals, fit.ink[None])
    least = float(misfits.min())
    near = rivals[misfits <= CLEARLY * least + NOISE]
    most = MOST_MISFIT if frame.height >= SMALL else MOST_MISFIT / 2
    if least > (most if len(near) == 1 else CLOSE):
        return None
    along_strokes = min(inner.var(axis=axis).mean() for axis in (0, 1)) / max(inner.var(), 1e-9)
    is_stroke = along_strokes < CLEARLY * least + 3 * NOISE
    is_narrow = np.ptp(album.extents[fit.entry, 1]) < NARROW * album.images.shape[2]
    is_sharp = len(near) == 1 and least < NOISE / 4
    is_featureless = bool(is_stroke or ((is_narrow or _is_convex(inner)) and not is_sharp))
    identity = album.identity(near)
    # A grid fits a mere stroke in many places, so it tells no more than the class.
    if identity and is_featureless:
        identity = album.identity(np.flatnonzero(album.labels[: album.samples] == identity.label))
    return Sighting(identity, frame, is_featureless) if identity else None


def _is_convex(ink: Singles) -> bool:
    """Whether no row and no column meets the ink twice."""
    marked = ink > ink.max() / 2
    return all(np.diff(marked, 1, axis, False, False).sum(axis=axis).max() <= 2 for axis in (0, 1))


def _turned(image: Singles, turn: int) -> Singles:
    """Upright again, if it was drawn transposed (1), upside down (2) or both (3)."""
    image = image[::-1] if turn & 2 else image
    return image.T if turn & 1 else image


def _spans_turned(spans: Floats, turn: int, size: int) -> Floats:
    """The same for spans (…, down or across, start or end) in a square of this size."""
    if turn & 2:
        spans = np.stack([size - spans[..., 0, ::-1], spans[..., 1, :]], axis=-2)
    return spans[..., ::-1, :] if turn & 1 else spans


def _highest(scores: Singles, count: int) -> Ints:
    return np.argpartition(-scores, min(count, len(scores) - 1))[:count]


def _shortlist(ink: Singles, album: Album) -> tuple[Ints, Ints, Floats]:
    """The likeliest entries, each with its turn and with the crop of the ink that is like it."""
    # One dark pixel of a tick does not move the crop.
    broad = ndimage.uniform_filter(ink, 1 + len(ink) // 40)
    peaks = broad.max(axis=1), broad.max(axis=0)
    crops = np.unique(
        [[extents_of(peak > share) for peak in peaks] for share in CROPPED_AT], axis=0
    )
    toned = np.sqrt(np.maximum(ink - 0.05, 0))
    sketches = [
        shrinking(bottom - top) @ toned[top:bottom, left:right] @ shrinking(right - left).T
        for (top, bottom), (left, right) in crops.tolist()
    ]
    queries = np.array([_turned(sketch, turn) for sketch in sketches for turn in range(4)])
    scores = standardised(queries) @ album.sketches.T
    highest = scores.max(axis=0)
    entries = _highest(highest, SHORTLIST)
    entries = entries[np.argsort(-highest[entries])]
    entries = entries[highest[entries] > LEAST_CORRELATION]
    crop, turns = np.divmod(scores[:, entries].argmax(axis=0), 4)
    return entries, turns, crops[crop].astype(np.float64)


def _patch(blot: Blot) -> tuple[Singles, float]:
    """The blot at a fixed size, with its corner at (ROOM, ROOM) in a square, and the scale."""
    window, size = blot.window, FITTED_SIDE + 2 * ROOM
    scale = FITTED_SIDE / max(window.height, window.width)
    top, left = window.top - ROOM / scale, window.left - ROOM / scale
    corner = int(np.floor(left)), int(np.floor(top))
    side = int(size / scale) + 2
    around = Image.fromarray(blot.ink).crop((*corner, corner[0] + side, corner[1] + side))
    x, y = left - corner[0], top - corner[1]
    box = x, y, x + size / scale, y + size / scale
    patch = np.asarray(around.resize((size, size), Image.Resampling.BOX, box), dtype=np.float32)
    return ndimage.uniform_filter(patch, 3), scale


def _fitted(patch: Singles, album: Album, entries: Ints, crops: Floats) -> _FittedGrid:
    """The grid of the entry that fits best. It starts out with its ink on the entry's crop."""
    shape, extents = album.images.shape[1:], album.extents[entries]
    images = album.inner(album.images[entries])
    # A colour map may reach its darkest long before the ink does.
    tones = standardised(np.stack([images, np.minimum(2 * images, 1)], axis=1))
    crops, every = crops.copy(), np.arange(len(entries))

    def places(axis: int, spans: Floats, cells: Floats) -> Floats:
        first, count = extents[:, axis, :1, None], np.diff(extents[:, axis])[..., None]
        return spans[..., :1] + (cells - first) * np.diff(spans) / count

    def read_off(spans: list[Floats]) -> Singles:
        rows, columns = (
            places(axis, spans[axis], np.arange(0.5, shape[axis])).clip(0, len(patch) - 1)
            for axis in (0, 1)
        )
        return np.asarray(patch[rows.astype(int)[..., None], columns.astype(int)[..., None, :]])

    for moves, axis in ((moves, axis) for moves in MOVES for axis in (1, 0)):
        pairs = np.array(sorted(((a, b) for a in moves for b in moves), key=np.linalg.norm))
        pitch = np.diff(crops[:, axis]) / np.diff(extents[:, axis])
        spans = [crops[:, None, 0], crops[:, None, 1]]
        spans[axis] = spans[axis] + pitch[..., None] * pairs
        scores = standardised(album.inner(read_off(spans))) @ tones.transpose(0, 2, 1)
        crops[:, axis] = spans[axis][every, scores.max(axis=2).argmax(axis=1)]
    spans = [crops[:, None, 0], crops[:, None, 1]]
    grids = read_off(spans)[:, 0]
    misfits = _misfits(album, entries, grids)
    best = int(misfits.argmin())
    edges = [places(axis, spans[axis], np.array([0.0, shape[axis]]))[best, 0] for axis in (0, 1)]
    return _FittedGrid(int(entries[best]), np.array(edges), grids[best], float(misfits[best]))


def _misfits(album: Album, entries: Ints, grids: Singles) -> Floats:
    """The share of each grid's variance that no tone curve or smoothing of an entry explains."""
    images = album.images[entries]
    smooth = ndimage.gaussian_filter(images, (0, 0.6, 0.6), radius=1)
    terms = [np.minimum(images, knee) for knee in (0.15, 0.35, 0.5, 0.85, 1)]
    terms += [np.minimum(smooth, knee) for knee in (0.5, 1)]
    basis = standardised(album.inner(np.stack(terms, axis=1))).astype(np.float64)
    shared = basis @ standardised(album.inner(grids))[..., None]
    weights = np.linalg.solve(basis @ basis.transpose(0, 2, 1) + 1e-6 * np.eye(len(terms)), shared)
    return np.asarray(1 - (weights * shared).sum(axis=(1, 2)))
