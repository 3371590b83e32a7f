"""Where a command gets its data, settings and language: the options, the course, the defaults."""

from dataclasses import dataclass
from pathlib import Path

from grader.data.dataset import Dataset
from grader.data.loading import data_beside, load_dataset
from grader.handin.files import HandIn
from grader.settings import Settings
from grader.wording import Wording


@dataclass(frozen=True)
class Context:
    path: Path | None
    data: str | None
    settings: Settings
    wording: Wording

    def dataset(self, hand_in: HandIn | None = None) -> Dataset:
        if self.data:
            return load_dataset(self.data)
        beside = self.path.parent if self.path and self.path.is_file() else None
        return data_beside(hand_in or HandIn(()), beside)


def find_context(path: Path | None, data: str | None, language: str | None) -> Context:
    """`path` is the hand-in or the document that the command is about, if there is one."""
    return Context(path, data, Settings(), Wording(language or "en"))
