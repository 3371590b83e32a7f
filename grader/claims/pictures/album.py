"""The data's images, laid out for comparison with the digits in pictures."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.claims.illustration import Identity
from grader.data.dataset import Dataset
from grader.reference.problem import Ints

Singles = NDArray[np.float32]

# The pixels that are looked through of each set: 40,000 images of 28 × 28.
MOST_SEARCHED = 32_000_000
# An image is cropped to what is darker than this, and compared at so many pixels each way.
INKED = 0.25
SKETCH_SIDE = 12
# From this size, an image can spare its outermost pixels, where a plot has its frame and ticks.
SPARES_A_RIM = 12


class Album:
    """The test images, then the training images, then the mean of each class.

    A mean is no sample, but that of the ones is more like a one than many ones are.
    """

    def __init__(self, dataset: Dataset) -> None:
        problem = dataset.problem
        most = MOST_SEARCHED // problem.features
        sets = (problem.test[:, :most], problem.train[:, :most])
        samples = np.concatenate([problem.images(one) for one in sets], dtype=np.float32)
        labels = np.concatenate([problem.test_labels[:most], problem.train_labels[:most]])
        self.tests, self.samples = sets[0].shape[1], len(samples)
        classes, trained = np.unique(labels[self.tests :]), samples[self.tests :]
        means = [trained[labels[self.tests :] == label].mean(axis=0) for label in classes]
        images = np.concatenate([samples, means])
        images -= np.median(images[:200, :, [0, -1]])
        np.abs(images, out=images)
        images /= np.maximum(images.max(axis=(1, 2), keepdims=True), 1e-9)
        # Ink is 1 and the ground 0.
        self.images: Singles = images
        self.labels = np.concatenate([labels, classes])
        self.rim = int(min(images.shape[1:]) >= SPARES_A_RIM)
        toned = np.sqrt(images)
        self.outlines = standardised(self.inner(toned))
        inked = images > INKED
        # (images, down or across, start or end)
        self.extents = np.stack([extents_of(inked.any(axis=axis)) for axis in (2, 1)], axis=1)
        self.sketches = standardised(_cropped(toned, self.extents))

    def inner(self, images: NDArray[Any]) -> Singles:
        height, width = images.shape[-2:]
        return images[..., self.rim : height - self.rim, self.rim : width - self.rim]

    def mean_beside(self, entry: int) -> int:
        """The entry that is the mean of this one's class."""
        return self.samples + int((self.labels[self.samples :] == self.labels[entry]).argmax())

    def identity(self, entries: Ints) -> Identity | None:
        """None unless the samples are of one class."""
        labels = set(self.labels[entries].tolist())
        if len(labels) != 1:
            return None
        tests = tuple(sorted(entries[entries < self.tests].tolist()))
        return Identity(labels.pop(), tests, len(tests) < len(entries))


@lru_cache(maxsize=1)
def album_of(dataset: Dataset) -> Album:
    return Album(dataset)


def standardised(images: NDArray[Any]) -> Singles:
    """Each image as a row, such that the product of two rows is their correlation."""
    rows = images.reshape(*images.shape[:-2], -1).astype(np.float32)
    rows -= rows.mean(axis=-1, keepdims=True)
    rows /= np.maximum(np.sqrt(np.einsum("...i,...i", rows, rows))[..., None], 1e-6)
    return rows


def extents_of(flags: Any) -> Ints:
    """For each row, where its true values start and end."""
    return np.stack([flags.argmax(axis=-1), flags.shape[-1] - flags[..., ::-1].argmax(axis=-1)], -1)


@cache
def shrinking(size: int) -> Singles:
    """(SKETCH_SIDE, size): the share that each pixel has in each pixel of a sketch."""
    edges = np.linspace(0, size, SKETCH_SIDE + 1)[:, None]
    covered = np.diff(np.clip(edges - np.arange(size), 0, 1), axis=0)
    return np.asarray(covered * SKETCH_SIDE / size, dtype=np.float32)


def _cropped(images: Singles, extents: Ints) -> Singles:
    sketches = np.empty((len(images), SKETCH_SIDE, SKETCH_SIDE), dtype=np.float32)
    keys = extents.reshape(-1, 4) @ (max(images.shape[1:]) + 1) ** np.arange(4)
    order = np.argsort(keys)
    for same in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        (top, bottom), (left, right) = extents[same[0]].tolist()
        crops = images[same, top:bottom, left:right]
        sketches[same] = shrinking(bottom - top) @ crops @ shrinking(right - left).T
    return sketches
