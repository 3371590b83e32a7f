"""The class on one page that needs no other file. It is for the teacher only."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import get_args

from grader.course.export.feedback import page_values
from grader.course.export.presenting import cause_of, local_time, moment_name, moment_summary
from grader.course.folder import Course
from grader.course.gradebook.review import reviews
from grader.course.gradebook.standing import Attention, Standing, feedback_due
from grader.course.likeness.similar_code import similar_code
from grader.course.rubric import Point
from grader.course.times import now
from grader.findings import Finding
from grader.levels import level_of
from grader.telling import items_of
from grader.wording import Wording

MISTAKES_SHOWN = 12
# A question is not known to be a mistake.
_FAULTS = ("error", "warning")


def common_mistakes(found: Sequence[Standing]) -> list[tuple[str, list[str]]]:
    """The code of each error or warning, and the groups that have it. The most common first."""
    groups = defaultdict(list)
    for standing in found:
        for code in {b.code for b in standing.report.findings if level_of(b) in _FAULTS}:
            groups[code].append(standing.name)
    return sorted(groups.items(), key=lambda item: (-len(item[1]), item[0]))


def missed_points(
    course: Course, found: Sequence[Standing]
) -> list[tuple[Point, Counter[str], list[str]]]:
    """Each point, how the hand-ins stand on it, and the groups that have not met it."""
    states: dict[Point, dict[str, str]] = {point: {} for point in course.config.points}
    for standing in found:
        for moment in standing.moments.values():
            for scored in moment.points:
                if moment.version or scored.state != "unknown":
                    states[scored.point][standing.name] = scored.state
    return [
        (point, Counter(own.values()), [name for name in own if own[name] == "not-met"])
        for point, own in states.items()
        if own
    ]


def overview_html(course: Course, found: Sequence[Standing], wording: Wording) -> str:
    pages = []
    examples: dict[str, Finding] = {}
    for review in reviews(course, found):
        answers = course.answers_for(review.standing.group)
        pages.append(page_values(review, answers, wording, digits=8))
        examples |= {f.code: f for f in reversed(pages[-1]["findings"]) if not f.question}

    def describe(code: str) -> str:
        return cause_of(wording, code) or wording.message(examples[code])

    piles: dict[str, list[Standing]] = {attention: [] for attention in get_args(Attention)}
    for standing in found:
        piles[standing.attention].append(standing)
    mistakes = [item for item in common_mistakes(found) if item[0] in examples][:MISTAKES_SHOWN]
    return wording.render(
        "course/overview.html",
        course=course.name,
        made=local_time(course, now()),
        counts=Counter(standing.verdict for standing in found),
        questioned=[standing.name for standing in found if standing.questions],
        anchors={standing.name: f"group-{at}" for at, standing in enumerate(found, start=1)},
        moment_names=[moment_name(wording, name) for name in course.config.moments],
        piles={attention: pile for attention, pile in piles.items() if pile},
        mistakes=[(code, describe(code), groups) for code, groups in mistakes],
        likenesses=similar_code(course, found),
        pages=pages,
        items_of=items_of,
        title=lambda point: point.title(wording),
        missed=missed_points(course, found),
        summary=partial(moment_summary, wording=wording),
        due=partial(feedback_due, course),
        local_time=partial(local_time, course),
    )
