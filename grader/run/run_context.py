"""What every runner of a hand-in's code is given."""

import zlib
from dataclasses import dataclass

import numpy as np

from grader.data.dataset import Dataset
from grader.handin.files import HandIn
from grader.judge.answers import Answers
from grader.settings import Settings


@dataclass(frozen=True)
class RunContext:
    hand_in: HandIn
    answers: Answers
    settings: Settings

    @property
    def dataset(self) -> Dataset:
        return self.answers.dataset


def random_for(code: str) -> np.random.Generator:
    """The same for the same code, and another for code that was changed to fit it."""
    return np.random.default_rng(zlib.crc32(code.encode(errors="replace")))
