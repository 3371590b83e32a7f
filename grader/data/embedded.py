"""Data that needs no file."""

from collections.abc import Callable
from importlib.resources import as_file, files

import numpy as np

from grader.data.dataset import Dataset
from grader.reference.problem import Floats, Problem

OPTDIGITS_TRAINING = 1200
VEGETABLES_PER_CLASS = 20


def optdigits() -> Dataset:
    """Real handwriting, 8 × 8 pixels: see optdigits.NOTICE. The first 1200 are for training."""
    with as_file(files("grader.data") / "optdigits.csv.gz") as path:
        table = np.loadtxt(path, delimiter=",", dtype=np.int64)
    labels = table[:, -1]
    vectors = (table[:, :-1].reshape(-1, 8, 8).transpose(0, 2, 1).reshape(-1, 64) / 16).T
    train, test = slice(OPTDIGITS_TRAINING), slice(OPTDIGITS_TRAINING, None)
    problem = Problem(vectors[:, train], labels[train], vectors[:, test], labels[test], (8, 8))
    return Dataset("optdigits", problem, tuple("0123456789"))


def vegetables() -> Dataset:
    """Made-up potatoes and carrots in R³, after the lecture's example."""
    # RandomState's stream is frozen, so the data is the same under every version of numpy.
    random = np.random.RandomState(5)
    typical = np.array([[6.0, 7.0, 3.2], [3.2, 11.0, 2.2]])
    labels = np.repeat([1, 2], VEGETABLES_PER_CLASS)

    def harvest() -> Floats:
        sizes = random.uniform(0.7, 1.3, (len(labels), 1))
        noise = random.normal(0, [1.0, 1.3, 0.6], (len(labels), 3))
        return np.asarray(np.abs(sizes * typical[labels - 1] + noise).round(1).T)

    return Dataset(
        "vegetables", Problem(harvest(), labels, harvest(), labels), ("potato", "carrot")
    )


EMBEDDED: dict[str, Callable[[], Dataset]] = {"optdigits": optdigits, "vegetables": vegetables}
