"""Questions to raise about the other group's work. Each comes from something that was found."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from grader.course.opposition.comparison import Comparison, Series
from grader.findings import Finding
from grader.reference.catalogue import ANSWERS_COPIED, WRONG_DIMENSION
from grader.report.opposition_answers import Topic
from grader.wording import Wording

MARKS_PER_TABLE = 2
_TABLE = re.compile(r"tab(?:le|ell|\.) ?[\dIVX]+\b(?:\.\d+)?", re.IGNORECASE)
# Findings that are asked about as they are. All others stay between the group and its teacher.
_ASKED: dict[str, Topic] = {
    "report-differs-from-code": "reproducing",
    "report-other-data": "reproducing",
    "report-item-missing": "reproducing",
    "report-no-references": "reproducing",
    "report-citation-missing": "mending",
    "report-too-long": "mending",
    "report-sections-missing": "mending",
    "report-prompt": "mending",
    "report-no-figures": "mending",
    "report-no-captions": "mending",
    "report-caption-missing": "mending",
}
_ARITHMETIC = ("sum", "pair", "no_count")


@dataclass(frozen=True)
class TalkingPoint:
    topic: Topic
    text: str
    # It is about an item that the list of what was not found already names.
    is_listed: bool = False


def questions(comparison: Comparison, wording: Wording) -> list[TalkingPoint]:
    """The weightiest first. Those from the comparison come before remarks on form."""
    findings = comparison.theirs.assessment.findings
    seen: set[str] = set()
    asked: list[TalkingPoint] = []
    for finding in findings:
        # One prompt or caption stands for all.
        if _ASKED.get(finding.code) != "mending" or finding.code not in seen:
            asked += _about(finding, wording)
        seen.add(finding.code)
    weighty = [question for question in asked if question.topic != "mending"]
    on_form = [question for question in asked if question.topic == "mending"]
    compared = list(_from_results(comparison, wording))
    return list(dict.fromkeys([*weighty, *compared[:1], *on_form, *compared[1:]]))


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
        yield _ask(wording, _ASKED[code], code, where=where, **values)
    elif code in ("unknown-cause", "possible-causes") and finding.severity == "error":
        yield _ask(wording, "algorithm", "unexplained", **values)
    # A cause that is only a warning was found in a draft that the group has left behind.
    elif f"cause.{code}.what" in wording.texts and finding.severity != "warning":
        key = code if code in (ANSWERS_COPIED, WRONG_DIMENSION) else "cause"
        yield _ask(wording, "algorithm", key, code=code, **values)


def _about_numbers(finding: Finding, place: str, wording: Wording) -> Iterator[TalkingPoint]:
    """Faults of arithmetic come first: they can be shown without any reference."""
    values = finding.values
    marks = sorted(values["marks"], key=lambda mark: not any(key in mark for key in _ARITHMETIC))
    for at, mark in enumerate(marks[: 1 if finding.question else MARKS_PER_TABLE]):
        kind = next((key for key in _ARITHMETIC if key in mark), "number")
        where = wording.say("question.where", place=place, page=mark["page"])
        more = 0 if at else max(len(marks) - MARKS_PER_TABLE, 0)
        yield _ask(wording, "mathematics", kind, mark=mark, where=where, more=more, **values)


def _from_results(comparison: Comparison, wording: Wording) -> Iterator[TalkingPoint]:
    names = [wording.class_name(name) for name in comparison.dataset.class_names]
    ours = [series for series in comparison.series if series.is_ours]
    # A wrong figure is asked about as such, and nothing is built on it.
    theirs = [
        series
        for series in comparison.series
        if not series.is_ours and series.result and series.result.verdict != "incorrect"
    ]
    for other in theirs:
        yield from _weakest_class(other, names, wording)
    gaps = [
        (abs(a.share - b.share), {"ours": one, "theirs": other, "name": name, "a": a, "b": b})
        for one in ours
        for other in theirs
        for name, a, b in zip(names, one.cells, other.cells, strict=True)
        if a and b and a.correct != b.correct
    ]
    if gaps:
        yield _ask(wording, "algorithm", "gap", **max(gaps, key=lambda gap: gap[0])[1])


def _weakest_class(series: Series, names: list[str], wording: Wording) -> Iterator[TalkingPoint]:
    """It can be told only where the figure of every class is known."""
    known = [(cell.share, at, cell) for at, cell in enumerate(series.cells) if cell]
    if len(known) != len(names):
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
