"""A page of feedback for each group. It is made from that group's review, and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from grader.course.export.presenting import (
    comparisons,
    differing_digits,
    local_time,
    moment_name,
)
from grader.course.export.saving import notes_on
from grader.course.folder import Course
from grader.course.gradebook.grading import Progress
from grader.course.gradebook.records import PointState
from grader.course.gradebook.review import Review, reviews
from grader.course.gradebook.scoring import Scored
from grader.course.gradebook.standing import Moment, Standing
from grader.course.times import now
from grader.findings import Finding
from grader.judge.answers import Answers
from grader.report.points import Suggestion
from grader.telling import essentials, for_the_group, items_of
from grader.wording import Wording
from grader.write.render.html_to_pdf import typeset

# The items that are told in full, and the size of the type in points, until it fits on a page.
_ATTEMPTS = ((16, 10), (12, 9), (8, 8.5), (5, 8.5), (3, 8), (1, 8))
# These go by how a text is worded, and may have missed what is there.
_NOT_FOUND = ("report-item-missing", "report-sections-missing", "opposition-not-placed")
# These ask for another hand-in, which a group that has passed does not owe.
_NOT_OWED = (*_NOT_FOUND, "report-differs-from-code")


@dataclass(frozen=True)
class ToldPoint:
    """A point of the rubric as the group reads it. `reasons` are for one that is not met."""

    title: str
    state: PointState
    is_decided: bool
    reasons: tuple[Finding, ...] = ()


def page_values(
    review: Review, answers: Answers, wording: Wording, digits: int = 10
) -> dict[str, Any]:
    """What course/group.html shows of one group."""
    assessment = review.assessment
    # Digits that differ illustrate an error, so they go when the teacher sets that aside.
    is_wrong = assessment is not None and assessment.verdict == "incorrect"
    both = filter(None, (assessment, review.opposition))
    return {
        "review": review,
        "moments": [(moment_name(wording, n), m) for n, m in review.standing.moments.items()],
        "classes": [wording.class_name(name) for name in answers.dataset.class_names],
        "class_name": wording.class_name,
        "sizes": [*answers.problem.test_sizes.tolist(), len(answers.problem.test_labels)],
        "comparisons": comparisons(assessment, answers) if assessment else [],
        "digits": differing_digits(assessment, answers, digits) if assessment and is_wrong else [],
        "findings": [found for one in both for found in essentials(one.findings, one.verdict)],
    }


def feedback_pdf(course: Course, review: Review, answers: Answers, language: str) -> bytes:
    """One page. The teacher's comments are never cut: only they can make it longer."""
    wording = course.wording(language, terminal=False, for_students=True)
    values = page_values(review, answers, wording)
    findings = told_findings(review)
    moments = review.standing.moments
    html = partial(
        wording.render,
        "course/feedback.html",
        course=course.name,
        page=values | {"findings": findings},
        items=items_of(findings),
        due=_final_report_due(course, review.standing),
        remaining=[name for name, moment in values["moments"] if not moment.mark],
        returned=[n for n, m in values["moments"] if m.status == "returned" and not m.newer],
        rubrics=[
            (moment_name(wording, name), points)
            for name, moment in moments.items()
            if (points := _told_points(review.rubric(name), moment, findings, wording))
        ],
    )
    for told, size in _ATTEMPTS:
        if (pdf := typeset(html(told=told, size=size))).pages == 1:
            return pdf.data
    told, size = _ATTEMPTS[1]
    return typeset(html(told=told, size=size)).data


def feedback_pages(
    course: Course, found: Sequence[Standing], wording: Wording, progress: Progress
) -> tuple[dict[str, bytes], list[str]]:
    """A PDF for each group that has been graded or marked, and notes on what they lack."""
    wanted = [standing for standing in found if standing.verdict or standing.marks]
    pages = {}
    for done, review in enumerate(reviews(course, wanted), start=1):
        answers = course.answers_for(review.standing.group)
        pages[review.standing.name] = feedback_pdf(course, review, answers, wording.language)
        progress(done, len(wanted))
    lacking = {
        "no-feedback": [standing.name for standing in found if standing.name not in pages],
        "unmarked": [standing.name for standing in wanted if standing.report.is_waiting],
    }
    return pages, notes_on(wording, lacking)


def told_findings(review: Review) -> list[Finding]:
    """A pass answers the questions, and shows that the teacher found what the check did not."""
    told = []
    written = review.standing.moments.get("written-opposition")
    for found, moment in (
        (review.assessment, review.standing.report),
        (review.opposition, written),
    ):
        if found and moment:
            is_passed = moment.status == "passed" and not moment.newer
            own = for_the_group(essentials(found.findings, found.verdict))
            told += [f for f in own if not (is_passed and (f.question or f.code in _NOT_OWED))]
    return told


def _final_report_due(course: Course, standing: Standing) -> str:
    """Empty unless the group still owes one, by a deadline that had not passed at the mark."""
    report, deadline = standing.report, course.deadline(standing.group, "corrected")
    is_owed = not report.newer and (
        report.status == "returned" or (report.status == "passed" and not standing.has_final_report)
    )
    is_ahead = deadline and deadline > (report.mark.at if report.mark else now())
    return local_time(course, deadline) if deadline and is_owed and is_ahead else ""


def _told_points(
    rubric: Sequence[tuple[Scored, Suggestion | None]],
    moment: Moment,
    told: Sequence[Finding],
    wording: Wording,
) -> list[ToldPoint]:
    """Empty where nothing is known of any. A pass overrules a fault that was only suggested."""
    points = []
    for scored, suggestion in rubric:
        is_decided, state = scored.decided != "unknown", scored.state
        is_upheld = scored.suggested == "not-met" and (moment.status != "passed" or moment.newer)
        if state == "not-met" and not (is_decided or is_upheld):
            state = "unknown"
        agrees = suggestion is not None and suggestion.state == state == "not-met"
        reasons = suggestion.reasons if suggestion and agrees else ()
        new = tuple(reason for reason in reasons if reason not in told)
        points.append(ToldPoint(scored.point.title(wording), state, is_decided, new))
    return points if any(point.state != "unknown" for point in points) else []
