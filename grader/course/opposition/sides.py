"""Keeping two groups' files apart on a student's disk, and choosing the data for both."""

import re
from dataclasses import replace
from pathlib import Path

from grader.checking import check
from grader.course.names import group_label
from grader.course.opposition.skeleton import MARKDOWN, SHEET
from grader.data.dataset import Dataset
from grader.data.loading import data_beside, data_files
from grader.handin.files import CODE_SUFFIXES, File, HandIn, shown
from grader.judge.answers import Answers
from grader.read.folding import GROUP_WORD
from grader.results import Assessment
from grader.run.run_context import Waiting
from grader.settings import Settings


def own_files(hand_in: HandIn, path: Path, other: Path, out: Path) -> HandIn:
    """The hand-in at `path`, less the other group's if it lies inside, and less earlier output."""
    root = path.resolve()
    if not root.is_dir():
        return hand_in
    other, out = other.resolve(), out.resolve()
    written = tuple(f"{Path(name).stem}." for name in (MARKDOWN, SHEET))
    is_inside = other != root and other.is_relative_to(root)

    def is_own(file: File) -> bool:
        # What is unpacked from a zip lies elsewhere, and only its name tells where it came from.
        places = (file.path.resolve(), root / file.name)
        if is_inside and any(place.is_relative_to(other) for place in places):
            return False
        return not (places[0].parent == out and places[0].name.startswith(written))

    return replace(hand_in, files=tuple(filter(is_own, hand_in.files)))


def name_in(path: Path) -> str:
    """The 7 of a file called rapport_grupp7. Empty if its name has no group in it."""
    label = group_label(shown(path.resolve().name)) or ""
    return re.sub(rf"(?i)^{GROUP_WORD}[ ._#-]*", "", label)


def our_data(ours: HandIn, path: Path, theirs: Path) -> Dataset:
    """In our hand-in or beside it, but never a file of theirs. Else the embedded digits."""
    dataset = data_beside(ours)
    if not dataset.assumed:
        return dataset
    beside = {*data_files(path.resolve().parent), *data_files(Path())}
    files = (File(one.name, one) for one in beside if not one.is_relative_to(theirs.resolve()))
    return data_beside(HandIn(tuple(files)))


def their_data(ours: HandIn, theirs: HandIn, path: Path, embedded: Dataset) -> Dataset | None:
    """The last resort: not even this while our own results are about the embedded digits."""
    dataset = data_beside(theirs, path.resolve().parent)
    if dataset.assumed:
        return None
    results = check(ours, Answers(embedded), Settings(code="never")).results
    return None if any(r.evidence != "total" for r in results) else dataset


def check_theirs(
    theirs: HandIn, ours: Answers, own: Answers | None, settings: Settings, waiting: Waiting
) -> tuple[Assessment, bool]:
    """The other group's assessment, and whether its results are about our own test samples."""
    settings = replace(settings, data_is_unknown=settings.data_per_group and not own)
    if not settings.data_is_unknown:
        return check(theirs, own or ours, settings, waiting), not own
    # A run on our data would hide the figures that they got on theirs, so it is the last resort.
    stated = check(theirs, ours, replace(settings, code="never"))
    if stated.results or not theirs.with_suffix(*CODE_SUFFIXES):
        return stated, False
    return check(theirs, ours, settings, waiting), True
