"""All that is known about one group's hand-in, for the teacher to review and the group to read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from grader.course.folder import Course
from grader.course.gradebook.database import Gradebook
from grader.course.gradebook.overruling import without_set_aside
from grader.course.gradebook.records import SLOT_OF_MOMENT, SetAside, Version, finding_key, slot_of
from grader.course.gradebook.scoring import Scored, scores, suggestions
from grader.course.gradebook.standing import Standing
from grader.findings import Finding
from grader.levels import level_of, rank_of
from grader.report.points import Suggestion, suggest
from grader.results import Assessment
from grader.telling import essentials


@dataclass(frozen=True)
class Review:
    standing: Standing
    version: Version | None
    # As it was graded, and as it counts once the teacher has set findings aside.
    automatic: Assessment | None = None
    assessment: Assessment | None = None
    # What was found in the report before its correction, and no longer is.
    mended: tuple[Finding, ...] = ()
    # Of the group's written opposition, where this is a review of its report.
    opposition: Assessment | None = None

    @property
    def findings(self) -> list[tuple[str, Finding, SetAside | None]]:
        """Each finding, with its key and the teacher's decision to set it aside.

        One that only follows from such a decision has no key.
        """
        automatic = {finding_key(f): f for f in (self.automatic.findings if self.automatic else ())}
        counted = {finding_key(f): f for f in (self.assessment.findings if self.assessment else ())}
        aside = self.standing.set_aside
        found = [(k, f, aside.get(k)) for k, f in automatic.items() if k in counted or k in aside]
        found += [("", finding, None) for key, finding in counted.items() if key not in automatic]
        return sorted(found, key=lambda one: rank_of(one[1]))

    @property
    def essentials(self) -> list[tuple[str, Finding, SetAside | None]]:
        """Those of them that the teacher acts on, or has acted on."""
        verdict = self.automatic.verdict if self.automatic else None
        return [one for one in self.findings if one[2] or essentials([one[1]], verdict)]

    def rubric(self, moment: str) -> list[tuple[Scored, Suggestion | None]]:
        """A moment's points, each with the evidence for its suggestion if there is any."""
        scored, slot = self.standing.moments[moment].points, SLOT_OF_MOMENT.get(moment)
        assessment = self.opposition if slot == "opposition" else None
        if self.version and self.version.slot == slot:
            assessment = self.assessment
            suggested = suggestions(assessment, self.version.slot) if assessment else {}
            points = (one.point for one in scored)
            scored = scores(points, suggested, self.standing.decisions, self.version.id)
        checks = ((one, one.point.check) for one in scored)
        return [
            (one, suggest(check, assessment) if check and assessment else None)
            for one, check in checks
        ]


def review(course: Course, standing: Standing, version: Version | None = None) -> Review:
    """Of one of the group's versions: by default its current report."""
    with course.gradebook() as book:
        return _review(course, book, standing, version or standing.report.version)


def reviews(course: Course, found: Iterable[Standing]) -> Iterator[Review]:
    """Of each group's current report, one at a time."""
    with course.gradebook() as book:
        for standing in found:
            yield _review(course, book, standing, standing.report.version)


def _review(course: Course, book: Gradebook, standing: Standing, version: Version | None) -> Review:
    automatic = book.assessment(version.id) if version else None
    slot = slot_of(version.kind) if version else "report"
    opposition = _opposition(course, book, standing) if slot == "report" else None
    if not version or not automatic:
        return Review(standing, version, opposition=opposition)
    counted = without_set_aside(
        automatic, standing.set_aside, course.settings(standing.group), slot
    )
    mended = _mended(book, standing, version, automatic) if version.kind == "corrected" else ()
    return Review(standing, version, automatic, counted, mended, opposition)


def _opposition(course: Course, book: Gradebook, standing: Standing) -> Assessment | None:
    moment = standing.moments.get("written-opposition")
    found = book.assessment(moment.version.id) if moment and moment.version else None
    settings = course.settings(standing.group)
    return without_set_aside(found, standing.set_aside, settings, "opposition") if found else None


def _mended(
    book: Gradebook, standing: Standing, version: Version, now: Assessment
) -> tuple[Finding, ...]:
    # A fault that could not be looked for has not been shown to be mended.
    if now.verdict == "unchecked":
        return ()
    earlier = [v for v in standing.versions if v.kind == "report" and v.id < version.id]
    before = next(filter(None, (book.assessment(v.id) for v in reversed(earlier))), None)
    remaining = {finding.code for finding in now.findings}
    return tuple(
        finding
        for finding in (essentials(before.findings, before.verdict) if before else ())
        # A question was never called a fault.
        if level_of(finding) in ("error", "warning")
        and finding.code not in remaining
        and finding_key(finding) not in standing.set_aside
    )
