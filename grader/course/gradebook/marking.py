"""The teacher's decisions. Each is added to a history, and nothing else ever writes one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from grader.course.folder import Course
from grader.course.gradebook.records import Decision, Hold, Mark, PointState, SetAside, State
from grader.course.gradebook.standing import Standing, latest_mark
from grader.course.names import Directory, Member, is_same_student, run_together
from grader.course.rubric import Point
from grader.course.times import now
from grader.wording import WordedError

LONGEST_COMMENT = 10_000


class StaleMark(WordedError):
    """The moment was marked again after the caller last saw it."""


def moment_named(course: Course, typed: str) -> str:
    """The moment that a teacher means: its key, its name in any language, or the start of one."""
    texts = course.wording().texts
    names = {moment: texts.get(f"moment.{moment}", moment) for moment in course.config.moments}
    return _meant(typed, names, "mark.no-moment")


def point_named(course: Course, typed: str) -> Point:
    """The point of the rubric that a teacher means, by its name or its text."""
    points, wording = {point.name: point for point in course.config.points}, course.wording()
    names = {name: point.title(wording) for name, point in points.items()}
    return points[_meant(typed, names, "mark.no-point")]


def _meant(typed: str, texts: Mapping[str, str], error: str) -> str:
    """The key that is typed, or whose text is, or that alone begins so."""
    wanted = run_together(typed)
    names = {key: (run_together(key), run_together(text)) for key, text in texts.items()}
    found = [key for key in names if wanted in names[key]] or [
        key for key in names if any(name.startswith(wanted) for name in names[key])
    ]
    if len(found) != 1 or not wanted:
        raise WordedError(error, name=typed, moments=list(texts))
    return found[0]


def mark(
    course: Course,
    groups: Sequence[Standing],
    moment: str,
    state: State | None,
    comment: str | None = None,
    seen_mark: int | None = None,
    seen_version: int | None = None,
) -> list[Mark]:
    """Mark all the groups or none. With no `state`, only the comment changes.

    With no `comment`, one that was written for this hand-in and this decision stays.
    `seen_mark` is the id of the moment's mark as the caller saw it, or 0 for none: `StaleMark` is
    raised if there is a later one. `seen_version` is the hand-in that they saw, or 0 for none.
    """
    _require_moment(course, moment)
    comment = None if comment is None else _comment(comment)
    with course.gradebook() as book, book.transaction():
        history, made = defaultdict(list), []
        for one in book.marks():
            history[one.group].append(one)
        for standing in groups:
            old, current = (
                latest_mark(history[standing.name], moment),
                standing.moments[moment].version,
            )
            if seen_mark is not None and seen_mark != (old.id if old else 0):
                raise StaleMark("mark.stale", group=standing.name)
            version = ((current and current.id) if seen_version is None else seen_version) or None
            new = Mark(0, standing.name, moment, state or "open", comment or "", version, now())
            made.append(book.add(_after(old, new, bool(state), comment is not None)))
    return made


def _after(old: Mark | None, new: Mark, has_state: bool, has_comment: bool) -> Mark:
    if old and not has_state:
        return replace(new, state=old.state, version=old.version, comment_version=new.version)
    if old and not has_comment and old.state in ("open", new.state):
        return replace(new, comment=old.comment_about(new.version))
    return new


def decide(
    course: Course,
    groups: Sequence[Standing],
    states: Mapping[Point, PointState],
    seen_version: int | None = None,
) -> None:
    """Decide points of the rubric, about the current hand-in or the one that the caller saw."""
    with course.gradebook() as book, book.transaction():
        for standing in groups:
            for point, state in states.items():
                current = standing.moments[point.moment].version
                version = (current and current.id) if seen_version is None else seen_version
                book.add(Decision(0, standing.name, point.name, state, version or None, now()))


def saved_comments(course: Course) -> dict[int, str]:
    with course.gradebook() as book:
        return book.comments()


def save_comment(course: Course, text: str) -> None:
    if not (comment := _comment(text)):
        raise WordedError("mark.empty-comment")
    with course.gradebook() as book:
        book.save_comment(comment)


def saved_comment(course: Course, number: int) -> str:
    if not (text := saved_comments(course).get(number)):
        raise WordedError("mark.no-comment", number=number)
    return text


def forget_comment(course: Course, number: int) -> None:
    saved_comment(course, number)
    with course.gradebook() as book:
        book.forget_comment(number)


def hold(
    course: Course,
    standing: Standing,
    student: str,
    moment: str = "",
    comment: str = "",
    active: bool = True,
) -> Hold:
    """Hold back one student, by name, address or login. `active=False` releases them."""
    if moment:
        _require_moment(course, moment)
    member = _member(standing, student)
    if not active and not standing.hold_on(member, moment):
        raise WordedError("mark.not-held", name=member.name)
    with course.gradebook() as book, book.transaction():
        return book.add(Hold(0, standing.name, member, moment, active, _comment(comment), now()))


def _member(standing: Standing, typed: str) -> Member:
    members, name = standing.group.members, _comment(typed)
    # With no roster, the name is all that there is to go by.
    if not members and run_together(name):
        return Member(name)
    if student := Directory([standing.group]).student(name, [name] * (" " not in name)):
        return student.member
    known = (*members, *(hold.student for hold in standing.holds))
    if same := next((one for one in known if is_same_student(one, Member(name))), None):
        return same
    names = [member.name for member in members]
    raise WordedError("mark.no-member", name=name, group=standing.name, members=names)


def _require_moment(course: Course, moment: str) -> None:
    if moment not in course.config.moments:
        raise WordedError("mark.no-moment", name=moment, moments=course.config.moments)


def set_aside(
    course: Course,
    groups: Sequence[Standing],
    finding: str,
    comment: str = "",
    active: bool = True,
    only_questions: bool = False,
) -> list[SetAside]:
    """`finding` is one finding's key, or a code for all that have it. `active=False` undoes it.

    An error and a question can have the same code, hence `only_questions`.
    """
    comment = _comment(comment)
    with course.gradebook() as book, book.transaction():
        graded, made = book.graded(), []
        for standing in groups:
            current = [moment.version for moment in (standing.report, *standing.moments.values())]
            briefs = {b for v in current if v and v.id in graded for b in graded[v.id].findings}
            briefs = {brief for brief in briefs if brief.question or not only_questions}
            named = {(b.key, b.code, b.question) for b in briefs if finding in (b.key, b.code)}
            for key, code, question in sorted(named):
                record = SetAside(0, standing.name, key, code, active, comment, now(), question)
                made.append(book.add(record))
        if not made:
            raise WordedError("mark.no-finding", name=finding, is_question=only_questions)
    return made


def set_hand_in_time(
    course: Course, groups: Sequence[Standing], moment: str, time: datetime
) -> None:
    """Record when the current hand-in really came."""
    with course.gradebook() as book, book.transaction():
        versions = {version.id: version for version in book.versions()}
        for standing in groups:
            if not (version := standing.moments[moment].version):
                raise WordedError("mark.nothing", group=standing.name, moment=moment)
            book.update(replace(versions[version.id], handed_in_at=time))


def _comment(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if len(text) > LONGEST_COMMENT:
        raise WordedError("mark.too-long", length=len(text), most=LONGEST_COMMENT)
    return text.encode(errors="replace").decode()
