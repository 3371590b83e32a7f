"""What the terminal, the pages and the PDFs all show, worked out once."""

import math
from dataclasses import dataclass
from datetime import datetime

from grader.course.folder import Course
from grader.course.gradebook.records import Collection, Hold
from grader.course.gradebook.standing import Moment
from grader.judge.answers import Answers
from grader.results import Assessment
from grader.wording import Wording
from grader.write.draft.score_table import ClassScore, MethodScores, score_table


@dataclass(frozen=True)
class ComparedCount:
    """The number right, by the group and by the reference. None where it is not known.

    Where the group gave a rounded share that fits several counts, both are shares, to be shown
    as percentages with `decimals`.
    """

    theirs: float | None
    reference: float | None
    differs: bool
    decimals: int | None = None


@dataclass(frozen=True)
class ReferenceComparison:
    method: str
    dim: int | None
    # One for each class, and then the total.
    cells: tuple[ComparedCount, ...]

    @property
    def has_classes(self) -> bool:
        return any(cell.theirs is not None for cell in self.cells[:-1])


@dataclass(frozen=True)
class Digit:
    """A test sample on which the group and the reference differ. `number` is as they count."""

    number: int
    picture: str | None
    truth: str
    theirs: str | None
    reference: str


def comparisons(assessment: Assessment, answers: Answers) -> list[ReferenceComparison]:
    """The group's figures for each method, beside the reference's."""
    return [_comparison(column, answers) for column in _columns(assessment, answers)]


def differing_digits(assessment: Assessment, answers: Answers, most: int = 10) -> list[Digit]:
    """The first few, from the first wrong result that has any."""
    from grader.write.figures.pictures import digit_uri

    problem = answers.problem
    names = answers.dataset.names
    for result in assessment.results:
        dim = result.stated_dim or result.dim
        is_wrong = result.verdict == "incorrect" and not result.set_aside and result.differing
        # It may have been graded on other data than the course has now.
        if not (is_wrong and result.method and len(result.per_class) == len(names)):
            continue
        if max(result.differing) >= len(problem.test_labels):
            continue
        right = answers.predictions(result.method, dim)
        theirs = result.predictions or (None,) * len(right)
        return [
            Digit(
                sample + result.source.first_index,
                digit_uri(problem, sample) if problem.image_shape else None,
                names[problem.test_labels[sample]],
                None if (label := theirs[sample]) is None else names.get(label, str(label)),
                names[right[sample]],
            )
            for sample in result.differing[:most]
        ]
    return []


def _columns(assessment: Assessment, answers: Answers) -> tuple[MethodScores, ...]:
    classes = len(answers.problem.classes)
    counted = (result for result in assessment.results if not result.small_problem)
    fitting = tuple(result for result in counted if len(result.per_class) in (0, classes))
    return score_table(fitting, answers.dataset).columns


def _comparison(column: MethodScores, answers: Answers) -> ReferenceComparison:
    result = column.result
    dim = (result.stated_dim or result.dim) if column.method == "subspace" else None
    theirs = (*column.cells, column.total)
    right: list[int | None] = [None] * len(theirs)
    if column.method != "subspace" or (dim and answers.is_unique(dim)):
        score = answers.score(column.method, dim)
        right = [*score.per_class.tolist(), score.correct]
    # A right result can differ on digits that tie.
    is_wrong = result.verdict in ("incorrect", "variation")
    cells = (_cell(own, other, is_wrong) for own, other in zip(theirs, right, strict=True))
    return ReferenceComparison(column.method, dim, tuple(cells))


def _cell(own: ClassScore | None, right: int | None, is_wrong: bool) -> ComparedCount:
    if not own:
        return ComparedCount(None, right, False)
    differs = is_wrong and right is not None and own.correct != right
    if own.stated is None:
        return ComparedCount(own.correct, right, differs)
    return ComparedCount(
        own.share, None if right is None else right / own.size, differs, own.decimals
    )


def cause_of(wording: Wording, code: str) -> str:
    """What a group does to get a finding of this code. Empty unless it is a known cause."""
    return wording.say(key) if (key := f"cause.{code}.what") in wording.texts else ""


def moment_name(wording: Wording, name: str) -> str:
    """A course's own moments go by the names that it gave them."""
    return str(wording.texts.get(f"moment.{name}", name))


def local_time(course: Course, time: datetime) -> str:
    return f"{time.astimezone(course.config.zone):%Y-%m-%d %H:%M}"


def lateness(moment: Moment, wording: Wording) -> str:
    if not moment.late:
        return ""
    hours, minutes = divmod(math.ceil(moment.late.total_seconds() / 60), 60)
    return wording.say("course.late", days=hours // 24, hours=hours % 24, minutes=minutes)


def moment_summary(moment: Moment, wording: Wording) -> str:
    """Such as "returned, new version, 2 h late"."""
    notes = [wording.say(f"status.{moment.status}")]
    if moment.newer:
        notes.append(wording.say("course.newer"))
    if moment.is_waiting and moment.verdict:
        notes.append(wording.say(f"verdict.{moment.verdict}"))
    if moment.is_waiting and moment.is_overruled and moment.verdict:
        notes.append(wording.gist("overruled").lower())
    if moment.questions:
        notes.append(wording.say("questions.open", count=moment.questions))
    if moment.is_waiting and moment.unmet:
        notes.append(wording.say("rubric.unmet", count=len(moment.unmet)))
    if moment.is_waiting and moment.gap:
        notes.append(wording.say(f"gap.{moment.gap}"))
    return ", ".join(filter(None, [*notes, lateness(moment, wording)]))


def collection_name(course: Course, collection: Collection, wording: Wording) -> str:
    return wording.say("collect.last", last=collection, time=local_time(course, collection.at))


def hold_line(hold: Hold, wording: Wording) -> str:
    return wording.say(
        "course.held", hold=hold, moment=hold.moment and moment_name(wording, hold.moment)
    )
