"""What every examiner of a hand-in is given."""

from dataclasses import dataclass

from grader.data.dataset import Dataset
from grader.handin.files import HandIn
from grader.judge.judge import Judge
from grader.settings import Settings


@dataclass(frozen=True)
class Case:
    hand_in: HandIn
    judge: Judge

    @property
    def dataset(self) -> Dataset:
        return self.judge.answers.dataset

    @property
    def settings(self) -> Settings:
        return self.judge.settings
