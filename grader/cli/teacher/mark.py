"""grader mark"""

from datetime import datetime
from pathlib import Path

import click

from grader.cli import options
from grader.cli.teacher.course_terminal import course_option, show_lines
from grader.course.export.presenting import hold_line, moment_name, moment_summary
from grader.course.folder import Course, open_course
from grader.course.gradebook import marking
from grader.course.gradebook.grading import outdated
from grader.course.gradebook.records import State
from grader.course.gradebook.standing import Standing, pick, standings
from grader.course.intake.versions import refresh
from grader.course.times import parse_time
from grader.wording import WordedError, Wording

_CONTRADICTION = "These options contradict each other."


@click.command()
@click.argument("groups", nargs=-1)
@click.option("--moment", "-m", help="By default the report.")
@click.option("--pass", "passes", is_flag=True, help="Pass the moment.")
@click.option("--return", "returns", is_flag=True, help="Return it, to be done again.")
@click.option("--clear", "clears", is_flag=True, help="Take a mark back.")
@click.option("--comment", "-c", help="The group reads it in its feedback.")
@click.option("--all", "everyone", is_flag=True, help="Every group, but for a missing hand-in.")
@click.option(
    "--correct",
    is_flag=True,
    help="Every waiting group that checks correct, with a finished report and no open question.",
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
    groups: tuple[str, ...],
    moment: str | None,
    passes: bool,
    returns: bool,
    clears: bool,
    comment: str | None,
    everyone: bool,
    correct: bool,
    set_aside: str | None,
    settle: str | None,
    restore: str | None,
    hold: str | None,
    release: str | None,
    handed_in: str | None,
    folder: Path,
    language: str | None,
) -> None:
    """Pass or return a moment for one group or many, or set aside a finding.

    --all and --correct pass no group that has an open question.

    \b
    grader mark 3 7 --pass
    grader mark 4 --return --comment "State your d."
    grader mark --all --moment presentation --pass
    grader mark 9 --set-aside matrix-norm --comment "That file is a draft."
    grader mark 5 --settle 53a1d0ab --comment "It is an extra experiment."
    grader mark 7 --hold "Bo Ek" --moment presentation --comment "Present on 3 March."
    """
    state = _only({"passed": passes, "returned": returns, "open": clears})
    finding, *others = list(filter(None, (set_aside, settle, restore))) or [""]
    student = hold or release
    if others or (hold and release) or (student and finding):
        raise click.UsageError(_CONTRADICTION)
    if not any((state, finding, student, handed_in, comment is not None)):
        raise click.UsageError("Give --pass, --return, --comment, --set-aside, --settle or --hold.")
    if [bool(groups), everyone, correct].count(True) != 1 or (student and len(groups) != 1):
        raise click.UsageError(
            "Name one group." if student else "Name the groups, or give either --all or --correct."
        )
    course = open_course(folder)
    wording, asked, moment = course.wording(language), moment, _moment(course, moment)
    refresh(course)
    chosen = _chosen(course, groups, moment, correct, wording)
    if student:
        # The comment is about the student, and the rest of the group must not read it.
        made = marking.hold(
            course, chosen[0], student, moment if asked else "", comment or "", bool(hold)
        )
        comment, name = None, made.student.name
        show_lines(
            [hold_line(made, wording) if hold else wording.say("course.released", name=name)]
        )
    if handed_in:
        marking.set_hand_in_time(course, chosen, moment, _time(course, handed_in))
    if finding:
        reason = "" if state else comment or ""
        for record in marking.set_aside(course, chosen, finding, reason, not restore, bool(settle)):
            key = "course.settled-done" if record.question else "course.set-aside-done"
            show_lines([wording.say(key, record=record)])
    if passes and not groups:
        chosen = _without_questions(_afresh(course, chosen), moment, wording)
    if state or (comment is not None and not finding):
        marking.mark(course, chosen, moment, state, comment)
    show_lines(
        f"{standing.name}: {moment_name(wording, moment)}: "
        + moment_summary(standing.moments[moment], wording)
        for standing in _afresh(course, chosen)
    )


def _only(asked: dict[State, bool]) -> State | None:
    """The one state that was asked for, if any."""
    states = [state for state, is_asked in asked.items() if is_asked]
    if len(states) > 1:
        raise click.UsageError(_CONTRADICTION)
    return states[0] if states else None


def _moment(course: Course, typed: str | None) -> str:
    if typed:
        return marking.moment_named(course, typed)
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


def _without_questions(chosen: list[Standing], moment: str, wording: Wording) -> list[Standing]:
    """The groups that may be passed in bulk. The others are named."""
    counts = {s.name: count for s in chosen if (count := s.moments[moment].questions)}
    for name, count in counts.items():
        show_lines([wording.say("course.skipped-questions", group=name, count=count)])
    if len(counts) == len(chosen):
        raise WordedError("mark.none-fits")
    return [standing for standing in chosen if standing.name not in counts]
