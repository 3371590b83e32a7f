"""grader mark"""

from pathlib import Path

import click

from grader.cli import options
from grader.cli.teacher.course_terminal import course_option, show_lines
from grader.course.export.presenting import moment_name, moment_summary
from grader.course.folder import Course, open_course
from grader.course.gradebook import marking
from grader.course.gradebook.grading import outdated
from grader.course.gradebook.records import State
from grader.course.gradebook.standing import Standing, pick, standings
from grader.course.intake.versions import refresh
from grader.course.times import parse_time
from grader.errors import UsageError
from grader.wording import Wording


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
    help="Every waiting group that checks correct and has a finished report.",
)
@click.option("--set-aside", metavar="FINDING", help="A finding's key, or a code for all of them.")
@click.option("--restore", metavar="FINDING", help="Let a finding count again.")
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
    restore: str | None,
    handed_in: str | None,
    folder: Path,
    language: str | None,
) -> None:
    """Pass or return a moment for one group or many, or set aside a finding.

    \b
    grader mark 3 7 --pass
    grader mark 4 --return --comment "State your d."
    grader mark --all --moment presentation --pass
    grader mark 9 --set-aside matrix-norm --comment "That file is a draft."
    """
    asked: dict[State, bool] = {"passed": passes, "returned": returns, "open": clears}
    states = [state for state, is_asked in asked.items() if is_asked]
    finding = set_aside or restore
    if len(states) > 1 or (set_aside and restore):
        raise click.UsageError("These options contradict each other.")
    if not (states or finding or handed_in or comment is not None):
        raise click.UsageError("Give --pass, --return, --comment or --set-aside.")
    if [bool(groups), everyone, correct].count(True) != 1:
        raise click.UsageError("Name the groups, or give either --all or --correct.")
    course = open_course(folder)
    wording, moments = course.wording(language), course.config.moments
    usual = "report" if "report" in moments else moments[0]
    moment = marking.moment_named(course, moment) if moment else usual
    refresh(course)
    chosen = _chosen(course, groups, moment, correct, wording)
    if handed_in:
        try:
            time = parse_time(handed_in, course.config.zone)
        except ValueError as error:
            raise UsageError(f"--handed-in: {error}") from error
        marking.set_hand_in_time(course, chosen, moment, time)
    if finding:
        reason = "" if states else comment or ""
        records = marking.set_aside(course, chosen, finding, reason, active=not restore)
        show_lines(wording.say("course.set-aside-done", record=record) for record in records)
    if states or (comment is not None and not finding):
        marking.mark(course, chosen, moment, next(iter(states), None), comment or "")
    show_lines(
        f"{standing.name}: {moment_name(wording, moment)}: "
        + moment_summary(standing.moments[moment], wording)
        for standing in pick(standings(course), [standing.name for standing in chosen])
    )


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
        raise UsageError("The course has changed since these were checked. Run grader grade first.")
    if correct:
        gaps = {s.name: gap for s in chosen if (gap := s.moments[moment].gap)}
        show_lines(wording.say("course.skipped", group=name, gap=gap) for name, gap in gaps.items())
        chosen = [standing for standing in chosen if standing.name not in gaps]
    if not chosen:
        raise UsageError("No group fits, so nothing was marked.")
    return chosen
