"""The digits that a report pictures: those of the group's own class, and those called wrong."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from grader.claims.illustration import Illustration, Specimen
from grader.data.dataset import Dataset
from grader.findings import Finding, Source
from grader.judge.reports.described import DescribedRuns
from grader.read.table import Box
from grader.reference.problem import Flags, Ints

# The assignment asks for two or three of each kind.
FEWEST_EXAMPLES = 2
# So many test digits of one class, and few of any other, are a study of that class.
A_STUDY = 3
LONGEST_QUOTE = 160


def framed(boxes: Iterable[Box | None]) -> dict[str, Any]:
    """The values of a finding whose places are pictures."""
    rounded = [[box.page, *(round(side, 1) for side in box[1:])] for box in boxes if box]
    return {"boxes": rounded, "is_framed": True}


def quoted(text: str) -> str:
    return textwrap.shorten(text[:1000], LONGEST_QUOTE, placeholder=" …")


def examples_shown(pictures: Sequence[Illustration], dataset: Dataset) -> Iterator[Finding]:
    specimens = [one for picture in pictures for one in picture.specimens]
    if specimens:
        labels = sorted({one.identity.label for one in specimens})
        values = {
            "count": len(specimens),
            "training": sum(not one.identity.tests for one in specimens),
            "labels": [dataset.names[label] for label in labels],
            **framed(picture.box for picture in pictures if picture.specimens),
        }
        yield Finding("examples-shown", "note", values, _first(pictures, specimens))


def mislabelled(pictures: Sequence[Illustration], runs: DescribedRuns) -> Iterator[Finding]:
    """One for each caption or title. A digit that may be a training digit is in no run."""
    said: dict[tuple[str, str], list[Specimen]] = {}
    for picture in pictures if runs.is_complete else ():
        for one in picture.specimens:
            tests = list(one.identity.tests)
            is_right = not one.identity.may_be_training and not runs.may_be_wrong[:, tests].any()
            if one.called_wrong and is_right:
                said.setdefault((picture.source.place, one.called_wrong), []).append(one)
    for (_, words), specimens in said.items():
        values = {
            "count": len(specimens),
            "quote": quoted(words),
            "samples": [
                one.identity.tests[0] + 1 for one in specimens if len(one.identity.tests) == 1
            ],
            **framed(one.box for one in specimens),
        }
        source = _first(pictures, specimens)
        yield Finding("example-mislabelled", "warning", values, source, question=True)


def own_class(
    pictures: Sequence[Illustration], runs: DescribedRuns, label: int, dataset: Dataset
) -> Finding:
    """For a report with pictures. What was not recognised counts in the group's favour."""
    everything = [one for picture in pictures for one in picture.specimens]
    tested = _test_digits(everything)
    untested = [one.identity.label for one in everything if not one.identity.tests]
    own = [one for one in tested if one.identity.label == label]
    of_class = dataset.problem.test_labels == label
    wanted = _wanted(runs, of_class)
    likely, possible = _right_and_wrong(own, runs)
    too_few = sum(wanted) - len(own)
    lacking = max(too_few, int(np.maximum(wanted - possible, 0).sum()))
    studied = _studied_instead(tested, label)
    shown = [one for one in tested if one.identity.label == studied] or own
    values = {
        "label": dataset.names[label],
        "pictures": len(pictures),
        "count": len(own),
        "right": int(possible[0]),
        "wrong": int(possible[1]),
        "wanted_wrong": wanted[1],
        "training": untested.count(label),
        "studied": None if studied is None else dataset.names[studied],
        **framed(one.box for one in shown),
    }
    pictures = _fullest_first(pictures, shown)
    if too_few <= 0 and (likely >= wanted).all():
        return Finding("own-class-shown", "note", values, _first(pictures, shown))
    unread = _unread(pictures, is_another_studied=studied is not None)
    if _have_room(unread, lacking) or (too_few <= 0 and not runs.is_complete):
        values |= framed(one.box for one in unread) if unread else {}
        return Finding("own-class-unknown", "note", values, _first(unread or pictures, shown))
    return Finding("own-class", "warning", values, _first(pictures, shown), question=True)


def _fullest_first(pictures: Sequence[Illustration], shown: list[Specimen]) -> list[Illustration]:
    """A first basis vector can pass for a plain digit, so the place is where most of them are."""
    return sorted(pictures, key=lambda picture: -sum(one in shown for one in picture.specimens))


def _test_digits(specimens: Sequence[Specimen]) -> list[Specimen]:
    """The same digit twice is one example. Two plain ones may well be two."""
    distinct: dict[object, Specimen] = {}
    for at, one in enumerate(specimens):
        distinct.setdefault(one.identity if len(one.identity.tests) == 1 else at, one)
    return [one for one in distinct.values() if one.identity.tests]


def _wanted(runs: DescribedRuns, of_class: Flags) -> list[int]:
    """How many right and how many wrong examples every run is sure to have, up to two."""
    return [
        min(FEWEST_EXAMPLES, int((~others[:, of_class]).sum(axis=1).min()))
        for others in (runs.may_be_wrong, runs.may_be_right)
    ]


def _right_and_wrong(own: Sequence[Specimen], runs: DescribedRuns) -> tuple[Ints, Ints]:
    """How many some run gets right, and how many wrong: those that are likely, and at the most."""
    kinds = np.stack([runs.may_be_right.any(axis=0), runs.may_be_wrong.any(axis=0)], axis=1)
    shares = np.array([kinds[list(one.identity.tests)].mean(axis=0) for one in own]).reshape(-1, 2)
    return (shares >= 0.5).sum(axis=0), (shares > 0).sum(axis=0)


def _studied_instead(tested: Sequence[Specimen], label: int) -> int | None:
    counts = Counter(one.identity.label for one in tested)
    most, count = counts.most_common(1)[0] if counts else (label, 0)
    return most if count >= A_STUDY + counts[label] else None


def _unread(pictures: Sequence[Illustration], is_another_studied: bool) -> list[Illustration]:
    """Those that may hold more examples. Beside another class's study, their words must say so."""
    # One digit to a picture is usual, with a caption for several.
    with_digits = {one.caption for one in pictures if one.specimens and one.caption}
    unread = [
        one
        for one in pictures
        if one.unrecognised != 0
        if one.theme != "other" or one.specimens or one.caption in with_digits
    ]
    unread.sort(key=lambda one: (one.theme != "examples", not one.caption))
    if is_another_studied:
        return [one for one in unread if one.theme == "examples" and not one.specimens]
    return unread


def _have_room(unread: Sequence[Illustration], lacking: int) -> bool:
    return sum(one.unrecognised or lacking for one in unread) >= lacking


def _first(pictures: Sequence[Illustration], specimens: Sequence[Specimen]) -> Source:
    """The place of the first picture that has one of them."""
    having = (
        p for p in pictures if any(one is other for one in p.specimens for other in specimens)
    )
    return next(having, pictures[0]).source
