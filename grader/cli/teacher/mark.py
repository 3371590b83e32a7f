"""grader mark"""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from grader.cli import options
from grader.cli.teacher.course_terminal import course_option, show_lines
from grader.course.export.presenting import hold_line, moment_name, moment_summary
from grader.course.folder import Course, open_course
from grader.course.gradebook import marking
from grader.course.gradebook.grading import outdated
from grader.course.gradebook.records import PointState, State
from grader.course.gradebook.standing import Standing, pick, standings
from grader.course.intake.versions import refresh
from grader.course.times import parse_time
from grader.wording import WordedError, Wording

_CONTRADICTION = "These options contradict each other."


@dataclass(frozen=True)
class MarkOptions:
    groups: tuple[str, ...]
    everyone: bool
    correct: bool
    moment: str | None
    passes: bool
    returns: bool
    clears: bool
    comment: str | None
    use: tuple[int, ...]
    save_comment: bool
    met: tuple[str, ...]
    not_met: tuple[str, ...]
    undecided: tuple[str, ...]
    set_aside: str | None
    settle: str | None
    restore: str | None
    hold: str | None
    release: str | None
    handed_in: str | None

    @property
    def state(self) -> State | None:
        return (
            "passed"
            if self.passes
            else "returned"
            if self.returns
            else "open"
            if self.clears
            else None
        )

    @property
    def finding(self) -> str | None:
        return self.set_aside or self.settle or self.restore

    @property
    def student(self) -> str | None:
        return self.hold or self.release

    @property
    def points(self) -> dict[PointState, tuple[str, ...]]:
        return {"met": self.met, "not-met": self.not_met, "unknown": self.undecided}

    def refuse_wrong_call(self) -> None:
        subjects = (self.set_aside, self.settle, self.restore, self.hold, self.release)
        if self.passes + self.returns + self.clears > 1 or sum(map(bool, subjects)) > 1:
            raise click.UsageError(_CONTRADICTION)
        actions = (self.state, self.handed_in, self.use, *subjects, *self.points.values())
        if not any(actions) and self.comment is None:
            raise click.UsageError(
                "Give --pass, --return, --comment, --met, --set-aside, --settle or --hold."
            )
        if self.student and len(self.groups) != 1:
            raise click.UsageError("Name the student's group.")
        if bool(self.groups) + self.everyone + self.correct != 1:
            raise click.UsageError("Name the groups, or give either --all or --correct.")


@click.command()
@click.argument("groups", nargs=-1)
@click.option("--moment", "-m", help="By default the report.")
@click.option("--pass", "passes", is_flag=True, help="Pass the moment.")
@click.option("--return", "returns", is_flag=True, help="Return it, to be done again.")
@click.option("--clear", "clears", is_flag=True, help="Take a mark back.")
@click.option("--comment", "-c", help="The group reads it in its feedback.")
@click.option("--save-comment", is_flag=True, help="Keep the comment, to use for other groups.")
@click.option("--use", type=int, multiple=True, metavar="N", help="Add a saved comment.")
@click.option("--comments", "lists_comments", is_flag=True, help="List the saved comments.")
@click.option("--forget-comment", type=int, metavar="N", help="Remove a saved comment.")
@click.option("--all", "everyone", is_flag=True, help="Every group, but for a missing hand-in.")
@click.option(
    "--correct",
    is_flag=True,
    help="Every waiting group that checks correct, with a finished report.",
)
@click.option("--met", multiple=True, metavar="POINT", help="This point of the rubric is met.")
@click.option("--not-met", multiple=True, metavar="POINT", help="This point is not.")
@click.option(
    "--undecided", multiple=True, metavar="POINT", help="Leave it to the suggestion again."
)
@click.option("--set-aside", metavar="FINDING", help="A finding's key, or a code for all of them.")
@click.option("--settle", metavar="QUESTION", help="The same, for questions only.")
@click.option(
    "--restore", metavar="FINDING", help="Let a finding count again, or reopen a question."
)
@click.option("--hold", metavar="STUDENT", help="This member does not pass with the group.")
@click.option("--release", metavar="STUDENT", help="End a hold.")
@click.option("--handed-in", metavar="TIME", help="When the hand-in came: 2027-02-12 17:05.")
@course_option
@options.language
def command(
    folder: Path,
    language: str | None,
    lists_comments: bool,
    forget_comment: int | None,
    **given: Any,
) -> None:
    """Pass or return a moment for one group or many, decide the rubric, or set aside a finding.

    --all and --correct pass no group that has an open question or a point that is not met.

    \b
    grader mark 3 7 --pass
    grader mark 4 --return --not-met reproducibility -c "State your d." --save-comment
    grader mark --all --moment presentation --pass
    grader mark 9 --set-aside matrix-norm --comment "That file is a draft."
    grader mark 5 --settle 53a1d0ab --comment "It is an extra experiment."
    grader mark 7 --hold "Bo Ek" --moment presentation --comment "Present on 3 March."
    """
    asked = MarkOptions(**given)
    if not (lists_comments or forget_comment is not None):
        asked.refuse_wrong_call()
        course = open_course(folder)
        _mark(course, asked, course.wording(language))
        return
    if any(given.values()):
        raise click.UsageError(_CONTRADICTION)
    course = open_course(folder)
    if forget_comment is not None:
        marking.forget_comment(course, forget_comment)
    saved = [f"{number}. {text}" for number, text in marking.saved_comments(course).items()]
    show_lines(saved or [course.wording(language).say("rubric.none-saved")])


def _mark(course: Course, asked: MarkOptions, wording: Wording) -> None:
    # All that can be mistyped comes first, so that a wrong call changes nothing.
    points = {
        marking.point_named(course, n): state for state, ns in asked.points.items() for n in ns
    }
    comment = _comment(course, asked)
    moment = _moment(course, asked.moment, {point.moment for point in points})
    time = _time(course, asked.handed_in) if asked.handed_in else None
    refresh(course)
    chosen = _chosen(course, asked.groups, moment, asked.correct, wording)
    if time:
        marking.set_hand_in_time(course, chosen, moment, time)
    if _spends_comment(course, chosen, asked, moment, comment or "", wording):
        comment = None
    marking.decide(course, chosen, points)
    if asked.passes and not asked.groups:
        chosen = _fit_for_bulk(_afresh(course, chosen), moment, wording)
    if asked.state or comment is not None:
        marking.mark(course, chosen, moment, asked.state, comment)
    if asked.save_comment:
        marking.save_comment(course, asked.comment or "")
    show_lines(
        f"{standing.name}: {moment_name(wording, moment)}: "
        + moment_summary(standing.moments[moment], wording)
        for standing in _afresh(course, chosen)
    )


def _spends_comment(
    course: Course,
    chosen: list[Standing],
    asked: MarkOptions,
    moment: str,
    comment: str,
    wording: Wording,
) -> bool:
    """Hold a student or set a finding aside. True if the comment was about that, and not a mark."""
    if asked.student:
        held_in = moment if asked.moment else ""
        hold = marking.hold(course, chosen[0], asked.student, held_in, comment, bool(asked.hold))
        released = wording.say("course.released", name=hold.student.name)
        show_lines([hold_line(hold, wording) if hold.active else released])
    elif asked.finding:
        choices = ("" if asked.state else comment, not asked.restore, bool(asked.settle))
        for record in marking.set_aside(course, chosen, asked.finding, *choices):
            key = "course.settled-done" if record.question else "course.set-aside-done"
            show_lines([wording.say(key, record=record)])
    return bool(asked.student or (asked.finding and not asked.state))


def _comment(course: Course, asked: MarkOptions) -> str | None:
    if asked.save_comment and not (asked.comment or "").strip():
        raise WordedError("mark.empty-comment")
    saved = [marking.saved_comment(course, number) for number in asked.use]
    return "\n".join(filter(None, (*saved, asked.comment))) if saved else asked.comment


def _moment(course: Course, typed: str | None, of_points: set[str]) -> str:
    if typed:
        return marking.moment_named(course, typed)
    if len(of_points) == 1:
        return min(of_points)
    return "report" if "report" in course.config.moments else course.config.moments[0]


def _time(course: Course, typed: str) -> datetime:
    try:
        return parse_time(typed, course.config.zone)
    except ValueError as error:
        raise WordedError("time", typed=typed) from error


def _afresh(course: Course, chosen: list[Standing]) -> list[Standing]:
    return pick(standings(course), [standing.name for standing in chosen])


def _chosen(
    course: Course, names: tuple[str, ...], moment: str, correct: bool, wording: Wording
) -> list[Standing]:
    found = standings(course)
    if names:
        return pick(found, names)
    chosen = [
        standing
        for standing in found
        if (state := standing.moments[moment]).status != "missing"
        and (not correct or (state.is_waiting and state.verdict == "correct"))
    ]
    if correct and outdated(course, chosen):
        raise WordedError("mark.outdated")
    if correct:
        gaps = {s.name: state for s in chosen if (state := s.moments[moment]).gap}
        show_lines(
            wording.say("course.skipped", group=name, gap=state.gap, questions=state.questions)
            for name, state in gaps.items()
        )
        chosen = [standing for standing in chosen if standing.name not in gaps]
    if not chosen:
        raise WordedError("mark.none-fits")
    return chosen


def _fit_for_bulk(chosen: list[Standing], moment: str, wording: Wording) -> list[Standing]:
    """The groups that may be passed in bulk. The others are named, with the reasons."""
    fit = []
    for standing in chosen:
        state, name = standing.moments[moment], standing.name
        if asked := [wording.gist(brief.code) for brief in state.findings if brief.question]:
            show_lines(
                [wording.say("course.skipped-questions", group=name, count=len(asked), gists=asked)]
            )
        if unmet := [scored.point.title(wording) for scored in state.unmet]:
            show_lines([wording.say("rubric.skipped", group=name, points=unmet)])
        fit += [] if asked or unmet else [standing]
    if not fit:
        raise WordedError("mark.none-fits")
    return fit
