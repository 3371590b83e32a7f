"""grader status"""

from collections import Counter
from pathlib import Path
from typing import Any

import click
import msgspec
from rich.console import Console

from grader.cli import options
from grader.cli.teacher.course_terminal import (
    course_option,
    no_code_lines,
    question_lines,
    show_lines,
)
from grader.cli.terminal import (
    STYLES,
    plain,
    print_json,
    show_finding,
    show_untold,
    show_wrapped,
    table,
)
from grader.course.export.presenting import hold_line, local_time, moment_name, moment_summary
from grader.course.folder import Course, open_course
from grader.course.gradebook.grading import outdated
from grader.course.gradebook.review import Review, review
from grader.course.gradebook.standing import (
    Moment,
    Standing,
    feedback_due,
    pick,
    standings,
    unused_settings,
    without_final_report,
)
from grader.course.intake.versions import refresh
from grader.course.layout import FOLDERS
from grader.levels import level_of
from grader.summary import finding_as_json
from grader.wording import Wording

_STYLES = {
    **{"passed": "green", "returned": "yellow", "waiting": "bold", "open": "dim"},
    **{"met": "green", "not-met": "red", "unknown": "yellow"},
}


@click.command()
@click.argument("groups", nargs=-1)
@click.option("--programme", help="Only this programme's groups.")
@course_option
@options.details
@options.language
@options.as_json
def command(
    groups: tuple[str, ...],
    programme: str | None,
    folder: Path,
    details: bool,
    language: str | None,
    as_json: bool,
) -> None:
    """Show the class by moment, what is waiting, and when feedback is due.

    With the name of a group: its findings, versions and marks.
    """
    # As for `grader grade`, the course's folder may be given.
    if len(groups) == 1 and Path(groups[0], FOLDERS["report"]).is_dir():
        folder, groups = Path(groups[0]), ()
    course = open_course(folder)
    wording = course.wording(language)
    refresh(course)
    everyone = standings(course)
    found = pick(everyone, groups) if groups else everyone
    if programme:
        found = [s for s in found if s.group.programme.casefold() == programme.casefold()]
    if as_json:
        print_json({"groups": [_as_json(course, standing, wording) for standing in found]})
    elif groups:
        for standing in found:
            _show_group(course, standing, wording, details)
    else:
        _show_class(course, found, wording)
    for key in unused_settings(course, everyone):
        click.echo(wording.say("course.unused", key=key), err=True)


def _show_class(course: Course, found: list[Standing], wording: Wording) -> None:
    say, moments = wording.say, course.config.moments
    made = table(say("course.group"), *(moment_name(wording, name) for name in moments))
    for standing in found:
        cells = (
            plain(moment_summary(moment, wording), _STYLES.get(moment.status, "red"))
            for moment in standing.moments.values()
        )
        made.add_row(plain(standing.name, "green" if standing.passed else ""), *cells)
    Console().print(made, "")
    lines = []
    for name in moments:
        states = [standing.moments[name] for standing in found]
        due = Counter(filter(None, (feedback_due(course, moment) for moment in states)))
        if waiting := sum(moment.is_waiting for moment in states):
            values = {"moment": moment_name(wording, name), "due": sorted(due.items())}
            lines.append(say("course.waiting", count=waiting, **values))
    lines += no_code_lines(found, wording) + question_lines(found, wording)
    lines += [f"{s.name}: {hold_line(hold, wording)}" for s in found for hold in s.holds]
    if outdated(course, found):
        lines.append(say("course.ungraded"))
    if finals := without_final_report(found):
        lines.append(say("course.no-final", groups=finals))
    passed = sum(standing.passed for standing in found)
    show_lines([*lines, say("course.passed", count=passed, total=len(found))])


def _show_group(course: Course, standing: Standing, wording: Wording, details: bool) -> None:
    say, console = wording.say, Console()
    console.print(plain(say("course.about", group=standing.group), "bold"))
    for name, moment in standing.moments.items():
        values = {
            "moment": moment_name(wording, name),
            "summary": moment_summary(moment, wording),
            "deadline": moment.deadline and local_time(course, moment.deadline),
            "due": feedback_due(course, moment),
        }
        show_lines([say("course.moment-line", **values)])
    show_lines(hold_line(hold, wording) for hold in standing.holds)
    console.print()
    current = (moment.version for moment in (standing.report, *standing.moments.values()))
    for version in {version.id: version for version in current if version}.values():
        _show_findings(review(course, standing, version), wording, console, details)
    show_rubric(review(course, standing), wording, console, details)
    events = [(v.seen_at, say("course.version-line", version=v)) for v in standing.versions]
    events += [
        (mark.at, say("course.mark-line", moment=moment_name(wording, mark.moment), mark=mark))
        for mark in standing.marks
    ]
    show_lines(f"{local_time(course, time)}  {line}" for time, line in sorted(events))


def _show_findings(seen: Review, wording: Wording, console: Console, details: bool) -> None:
    if seen.assessment and seen.assessment.proof:
        console.print(plain(wording.say("proof.line", proof=seen.assessment.proof)), end="\n\n")
    told = seen.findings if details else seen.essentials
    for key, finding, aside in told:
        line = "course.question-line" if finding.question else "course.finding-line"
        note = wording.say(line, key=key, code=finding.code, aside=aside)
        if key:
            console.print(plain(note, "dim" if aside else STYLES[level_of(finding)]))
        show_finding(finding, wording, console, brief=not details)
    show_untold(len(seen.findings) - len(told), wording, console)


def show_rubric(seen: Review, wording: Wording, console: Console, details: bool) -> None:
    """With the reasons and the first place of each point that is not plainly met."""
    for name, moment in seen.standing.moments.items():
        for scored, suggestion in seen.rubric(name) if moment.status != "missing" else ():
            line = wording.say("rubric.line", scored=scored, title=scored.point.title(wording))
            console.print(plain(line, _STYLES[scored.state]))
            if suggestion and (details or scored.state != "met"):
                places = suggestion.places if details else suggestion.places[:1]
                told = [wording.message(reason, brief=True) for reason in suggestion.reasons]
                told += [
                    f"{wording.say('rubric.place', place=one)} “{one.quote}”".strip()
                    for one in places
                ]
                for text in told:
                    show_wrapped(plain(text, "dim"), console, "  ")
    console.print()


def _open_questions(
    course: Course, standing: Standing, moment: Moment, wording: Wording
) -> list[dict[str, Any]]:
    findings = review(course, standing, moment.version).findings if moment.questions else []
    return [
        {"key": key, **finding_as_json(finding, wording)}
        for key, finding, aside in findings
        if finding.question and not aside
    ]


def _as_json(course: Course, standing: Standing, wording: Wording) -> dict[str, Any]:
    moments = {
        name: {
            "status": moment.status,
            "comment": moment.mark.comment if moment.mark else "",
            "verdict": moment.verdict,
            "gap": moment.gap,
            "questions": _open_questions(course, standing, moment, wording),
            "rubric": [
                {
                    "name": one.point.name,
                    "state": one.state,
                    "suggested": one.suggested,
                    "decided": one.decided != "unknown",
                }
                for one in moment.points
            ],
            "newer": moment.newer,
            "deadline": moment.deadline,
            "handed_in": moment.version and moment.version.handed_in_at,
            "late_seconds": None if moment.late is None else moment.late.total_seconds(),
            "feedback_due": feedback_due(course, moment),
        }
        for name, moment in standing.moments.items()
    }
    group = msgspec.to_builtins(standing.group)
    held = [
        {"name": h.student.name, "moment": h.moment or None, "comment": h.comment}
        for h in standing.holds
    ]
    return {
        **group,
        "passed": standing.passed,
        "held": held,
        "moments": msgspec.to_builtins(moments),
    }
