"""Questions to raise about the other group's work. Each comes from something that was found."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from typing import Any

from grader.claims.precision import counts_errors
from grader.course.opposition.comparison import Comparison, Series
from grader.findings import Finding
from grader.reference.catalogue import ANSWERS_COPIED, WRONG_DIMENSION
from grader.report import outline
from grader.report.opposition_answers import Topic
from grader.results import WRONG_DATA
from grader.wording import Wording

MARKS_PER_TABLE = 4
_TABLE = re.compile(r"tab(?:le|ell|\.) ?[\dIVX]+\b(?:\.\d+)?", re.IGNORECASE)
# Findings that are asked about as they are. All others stay between the group and its teacher.
_ASKED: dict[str, Topic] = {
    "wrong-fact": "algorithm",
    "example-mislabelled": "algorithm",
    "report-differs-from-code": "reproducing",
    "report-other-data": "reproducing",
    "report-item-missing": "reproducing",
    "report-no-references": "reproducing",
    "own-class": "mending",
    "section-empty": "mending",
    "report-citation-missing": "mending",
    "report-too-long": "mending",
    "report-sections-missing": "mending",
    "report-prompt": "mending",
    "report-no-figures": "mending",
    "report-no-captions": "mending",
    "report-caption-missing": "mending",
}
# As a note, one of these says that all is well, or that it could not be told.
_NOT_AS_NOTES = ("wrong-fact", "example-mislabelled", "own-class", "section-empty")
# That a result is right for other data is between the group and its teacher.
_UNEXPLAINED = ("unknown-cause", "possible-causes", *WRONG_DATA)
_ARITHMETIC = ("sum", "pair", "no_count")


@dataclass(frozen=True)
class TalkingPoint:
    topic: Topic
    text: str
    # It is about an item that the list of what was not found already names.
    is_listed: bool = False


def questions(comparison: Comparison, wording: Wording) -> list[TalkingPoint]:
    """The weightiest first, and one on each finding before a second on any.

    What a reader needs and the report lacks comes right after the first, so that it is never
    crowded out by a table with many slips.
    """
    firsts, further = [], []
    for finding in _one_of_each_remark(comparison.theirs.assessment.findings):
        about = list(_about(finding, wording)) if _is_in_sight(finding, comparison) else []
        firsts += about[:1]
        further += about[1:]
    missing = [one for one in firsts if one.is_listed] + list(_unknown_dim(comparison, wording))
    weighty = [one for one in firsts if one.topic != "mending" and not one.is_listed]
    on_form = [one for one in firsts if one.topic == "mending"]
    compared = list(_from_results(comparison, wording))
    ranked = (weighty[:1], missing, weighty[1:], compared[:1], on_form, further, compared[1:])
    return list(dict.fromkeys(chain(*ranked)))


def _is_in_sight(finding: Finding, comparison: Comparison) -> bool:
    """False for a mistake in a result that is neither on the sheet nor in the report."""
    values, report = finding.values, outline.report_file(comparison.theirs.assessment.findings)
    if "cause" not in values or outline.stands_in(finding, report):
        return True
    shown = (one.result for one in comparison.series if not one.is_ours and one.result)
    return not any(r.method == values.get("method") and r.source.origin == "report" for r in shown)


def _one_of_each_remark(findings: Sequence[Finding]) -> Iterator[Finding]:
    """One prompt or caption stands for all. Of what is missing, d comes first."""
    seen: set[str] = set()
    for finding in sorted(findings, key=lambda one: one.values.get("item") != "dim"):
        is_repeated = _ASKED.get(finding.code) == "mending" and finding.code in seen
        if not is_repeated and not (finding.severity == "note" and finding.code in _NOT_AS_NOTES):
            seen.add(finding.code)
            yield finding


def _ask(wording: Wording, topic: Topic, key: str, /, **values: Any) -> TalkingPoint:
    text = " ".join(wording.say(f"question.{key}", **values).split())
    return TalkingPoint(topic, text, key == "report-item-missing")


def _about(finding: Finding, wording: Wording) -> Iterator[TalkingPoint]:
    code, values, source = finding.code, finding.values, finding.source
    # Only the report is pointed at: the opponents may have nothing else.
    is_in_report = source is not None and source.origin == "report"
    table = _TABLE.match(source.place) if source and is_in_report else None
    place = table[0] if table else ""
    page = source.page if source and is_in_report else None
    where = wording.say("question.where", place=place, page=page)
    if is_in_report and code in ("report-numbers", "unexplained-number"):
        yield from _about_numbers(finding, place, wording)
    elif code in _ASKED:
        yield _ask(wording, _ASKED[code], code, **{**values, "where": where})
    elif code in _UNEXPLAINED and finding.severity == "error":
        yield _ask(wording, "algorithm", "unexplained", **values)
    # A cause that is only a warning was found in a draft that the group has left behind.
    elif f"cause.{code}.what" in wording.texts and finding.severity != "warning":
        key = code if code in (ANSWERS_COPIED, WRONG_DIMENSION) else "cause"
        yield _ask(wording, "algorithm", key, code=code, **values)


def _about_numbers(finding: Finding, place: str, wording: Wording) -> Iterator[TalkingPoint]:
    """One for each class at most: its number right, its number wrong and its share are one figure.

    Faults of arithmetic come first, since they can be shown without any reference.
    """
    values = finding.values
    by_class: dict[object, dict[str, Any]] = {}
    for mark in sorted(values["marks"], key=_plainness):
        by_class.setdefault((mark["label"], mark.get("dim"), mark.get("is_size")), mark)
    marks = list(by_class.values())
    shown = marks[: 1 if finding.question else MARKS_PER_TABLE]
    # Without the reference's values, all that can be said of these is which they are.
    bare = [] if wording.answers else [m for m in shown if _kind(m) == "number"]
    for mark in (mark for mark in shown if mark not in bare[1:]):
        where = wording.say("question.where", place=place, page=mark["page"])
        is_last = mark is bare[0] if bare else mark is shown[-1]
        told = {"mark": mark, "where": where, "more": is_last * len(marks[len(shown) :])}
        also = bare[1:] if mark in bare else []
        yield _ask(wording, "mathematics", _kind(mark), **{**values, **told, "also": also})


def _kind(mark: dict[str, Any]) -> str:
    return next((key for key in _ARITHMETIC if key in mark), "number")


def _plainness(mark: dict[str, Any]) -> tuple[bool, bool]:
    return _kind(mark) == "number", counts_errors(mark["unit"]) or "taken_for" in mark


def _unknown_dim(comparison: Comparison, wording: Wording) -> Iterator[TalkingPoint]:
    """Where no report was searched for d, and their results do not tell it."""
    if outline.items(comparison.theirs.assessment.findings):
        return
    if any(s.method == "subspace" and not (s.dim or s.is_ours) for s in comparison.series):
        yield _ask(wording, "reproducing", "no-dim")


def _from_results(comparison: Comparison, wording: Wording) -> Iterator[TalkingPoint]:
    """A figure that is doubted is asked about as such, and nothing is built on it."""
    names = [wording.class_name(name) for name in comparison.dataset.class_names]
    theirs = [series for series in comparison.series if not series.is_ours and series.result]
    for other in theirs:
        yield from _weakest_class(other, names, wording)
    yield from _widest_gaps(comparison, names, wording)
    for other in theirs:
        if other.dim and not other.doubted:
            yield _ask(wording, "reproducing", "choice-of-dim", dim=other.dim)
        if other.result and other.result.small_problem:
            yield _ask(wording, "reproducing", "slow", series=other)


def _widest_gaps(
    comparison: Comparison, names: list[str], wording: Wording
) -> Iterator[TalkingPoint]:
    """Between the groups: in one class, and in all."""
    gaps = [
        (abs(a.share - b.share), at, {"ours": one, "theirs": other, "a": a, "b": b})
        for one, other in product(comparison.series, repeat=2)
        if one.is_ours and not other.is_ours
        for at, (a, b) in enumerate(zip(one.figures, other.figures, strict=True))
        if a and b and a.correct != b.correct and at not in one.doubted | other.doubted
    ]
    if in_classes := [gap for gap in gaps if gap[1] < len(names)]:
        _, at, values = max(in_classes, key=lambda gap: gap[0])
        yield _ask(wording, "algorithm", "gap", name=names[at], **values)
    if in_all := [gap for gap in gaps if gap[1] == len(names)]:
        yield _ask(wording, "algorithm", "totals", **max(in_all, key=lambda gap: gap[0])[2])


def _weakest_class(series: Series, names: list[str], wording: Wording) -> Iterator[TalkingPoint]:
    """It can be told only where the figure of every class is known, and none is doubted."""
    known = [(cell.share, at, cell) for at, cell in enumerate(series.cells) if cell]
    if len(known) != len(names) or series.doubted.intersection(range(len(names))):
        return
    share, at, cell = min(known)
    if share < 1:
        taken_for = _commonest_mistake(series, at)
        yield _ask(
            wording,
            "mathematics",
            "weakest",
            series=series,
            name=names[at],
            cell=cell,
            taken_for=None if taken_for is None else names[taken_for],
        )


def _commonest_mistake(series: Series, at: int) -> int | None:
    if not series.result or len(series.result.confusion) != len(series.cells):
        return None
    counts = {given: n for given, n in enumerate(series.result.confusion[at]) if given != at and n}
    most = [given for given, count in counts.items() if count == max(counts.values())]
    return most[0] if len(most) == 1 else None
