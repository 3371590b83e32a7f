"""What every runner of a hand-in's code is given."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grader.data.dataset import Dataset
from grader.handin.files import HandIn
from grader.judge.answers import Answers
from grader.settings import Settings


@dataclass(frozen=True)
class Waiting:
    """Full results are wanted, and a slow script has this long to give them."""

    seconds: float
    progress: Callable[[int, int], None] = lambda done, count: None


@dataclass(frozen=True)
class RunContext:
    hand_in: HandIn
    answers: Answers
    settings: Settings
    waiting: Waiting | None = None
    reported_dim: int | None = None

    @property
    def dim(self) -> int:
        """The d to give to code that asks for one: the stated one, the report's, or the usual."""
        usual, chosen = self.answers.default_dim, self.reported_dim
        chosen = chosen if chosen and self.answers.is_unique(chosen) else None
        low, high = self.settings.allowed_dims or (1, usual)
        return self.settings.dim or chosen or max(low, min(usual, high))

    @property
    def dataset(self) -> Dataset:
        return self.answers.dataset


def random_for(code: str) -> np.random.Generator:
    """The same for the same code, and another for code that was changed to fit it."""
    return np.random.default_rng(zlib.crc32(code.encode(errors="replace")))
