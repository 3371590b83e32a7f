"""A page of feedback for each group. It is made from that group's review, and nothing else."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from grader.course.export.presenting import cause_of, comparisons, differing_digits, moment_name
from grader.course.export.saving import notes_on
from grader.course.folder import Course
from grader.course.gradebook.grading import Progress
from grader.course.gradebook.review import Review, reviews
from grader.course.gradebook.standing import Standing
from grader.findings import Finding
from grader.judge.answers import Answers
from grader.levels import rank_of
from grader.report.outline import items
from grader.wording import Wording
from grader.write.render.html_to_pdf import typeset

# The findings that are told in full, and the size of the type in points, until it fits on a page.
_ATTEMPTS = ((16, 10), (12, 9), (8, 8.5), (5, 8.5), (3, 8), (1, 8))
_TOLD_TOGETHER = 2
_ITEM_FOUND = "report-item-found"


def page_values(
    course: Course, review: Review, answers: Answers, wording: Wording, digits: int = 10
) -> dict[str, Any]:
    """What course/group.html shows of one group."""
    assessment = review.assessment
    # Digits that differ illustrate an error, so they go when the teacher sets that aside.
    is_wrong = assessment is not None and assessment.verdict == "incorrect"
    findings = (*(assessment.findings if assessment else ()), *review.opposition_findings)
    return {
        "review": review,
        "moments": [(moment_name(wording, n), m) for n, m in review.standing.moments.items()],
        "classes": [wording.class_name(name) for name in answers.dataset.class_names],
        "class_name": wording.class_name,
        "cause_of": partial(cause_of, wording),
        "sizes": [*answers.problem.test_sizes.tolist(), len(answers.problem.test_labels)],
        "comparisons": comparisons(assessment, answers) if assessment else [],
        "digits": differing_digits(assessment, answers, digits) if assessment and is_wrong else [],
        "findings": _by_weight([finding for finding in findings if finding.code != _ITEM_FOUND]),
        "stated": [wording.say(f"report.item.{i['item']}") for i in items(findings) if i["found"]],
    }


def _by_weight(findings: Sequence[Finding]) -> list[Finding]:
    """By level. A warning that comes many times must not crowd out one that comes once."""
    seen: Counter[str] = Counter()

    def weight(finding: Finding) -> tuple[int, bool]:
        seen[finding.code] += 1
        return rank_of(finding), seen[finding.code] > _TOLD_TOGETHER

    return sorted(findings, key=weight)


def feedback_pdf(course: Course, review: Review, answers: Answers, wording: Wording) -> bytes:
    """One page. The teacher's comments are never cut: only they can make it longer."""
    values = page_values(course, review, answers, wording)
    html = partial(wording.render, "course/feedback.html", course=course.name, page=values)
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
        pages[review.standing.name] = feedback_pdf(course, review, answers, wording)
        progress(done, len(wanted))
    lacking = {
        "no-feedback": [standing.name for standing in found if standing.name not in pages],
        "unmarked": [standing.name for standing in wanted if standing.report.is_waiting],
    }
    return pages, notes_on(wording, lacking)
