"""The training set as a file. It is the same for every module, and so is written only once."""

import contextlib
import shutil
import tempfile
from pathlib import Path
from weakref import WeakKeyDictionary, finalize

import numpy as np

from grader.judge.answers import Answers

_kept: WeakKeyDictionary[Answers, Path] = WeakKeyDictionary()


def save_training_set(path: Path, answers: Answers) -> None:
    """Make `path`, in the temporary folder, a .npy file. A link is kept while `answers` lives."""
    answers = answers.shared
    # Not every disk has hard links, and old temporary files may have been cleared away.
    with contextlib.suppress(KeyError, OSError):
        path.hardlink_to(_kept[answers])
        return
    np.save(path, answers.problem.train)
    with contextlib.suppress(OSError):
        folder = Path(tempfile.mkdtemp(prefix="grader-"))
        finalize(answers, shutil.rmtree, folder, ignore_errors=True)
        (folder / path.name).hardlink_to(path)
        _kept[answers] = folder / path.name
