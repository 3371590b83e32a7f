"""Each group's own report, with the findings highlighted where they stand."""

from collections.abc import Sequence
from dataclasses import replace

from grader.course.export.feedback import told_findings
from grader.course.export.saving import notes_on
from grader.course.folder import Course
from grader.course.gradebook.grading import Progress
from grader.course.gradebook.review import Review, reviews
from grader.course.gradebook.standing import Standing
from grader.errors import Unreadable
from grader.handin.files import open_hand_in
from grader.report.outline import report_file
from grader.wording import Wording


def marked_report(course: Course, review: Review, language: str) -> bytes | None:
    """None unless the report is a PDF that can be read. What is set aside is not marked."""
    from grader.report.highlight import highlighted

    if not review.assessment or not review.version:
        return None
    name = report_file(review.assessment.findings)
    if not name or not name.lower().endswith(".pdf"):
        return None
    wording, found = course.wording(language, terminal=False, for_students=True), review.assessment
    taken = [finding for finding in found.findings if finding.code == "report-taken"]
    told = replace(found, findings=(*taken, *told_findings(replace(review, opposition=None))))
    with open_hand_in(course.folder / review.version.path) as hand_in:
        path = next((file.path for file in hand_in.files if file.name == name), None)
        try:
            return highlighted(path, told, wording) if path else None
        except Unreadable:
            return None


def marked_reports(
    course: Course, found: Sequence[Standing], wording: Wording, progress: Progress
) -> tuple[dict[str, bytes], list[str]]:
    """By group, and a note on the hand-ins that gave none."""
    reports = {}
    for done, review in enumerate(reviews(course, found), start=1):
        if content := marked_report(course, review, wording.language):
            reports[review.standing.name] = content
        progress(done, len(found))
    lacking = [s.name for s in found if s.report.version and s.name not in reports]
    return reports, notes_on(wording, {"no-highlights": lacking})
