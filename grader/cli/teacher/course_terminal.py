"""What the teacher's commands share: the --course option and the class's tables."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from rich.console import Console
from rich.text import Text

from grader.cli import options
from grader.cli.terminal import STYLES, plain, table, verdict_parts
from grader.course.folder import Course
from grader.course.gradebook.review import reviews
from grader.course.gradebook.standing import Standing
from grader.findings import Finding
from grader.levels import level_of
from grader.reference.problem import METHODS
from grader.results import best_result
from grader.telling import essentials
from grader.wording import Wording

UNBROKEN_NAME = 36

course_option = click.option(
    "--course",
    "folder",
    type=options.FOLDER,
    default=Path(),
    metavar="DIR",
    callback=options.remember,
    help="The course folder. By default the one that you are in.",
)


def tell_if_busy(course: Course, wording: Wording) -> None:
    with course.lock(wait=False) as is_free:
        if not is_free:
            click.echo(wording.say("course.busy"), err=True)


def show_lines(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(plain(line).plain)


def _gist(finding: Finding, wording: Wording) -> Text:
    """A few words, and the code that `mark --set-aside` takes."""
    text = wording.gist(finding.code)
    if finding.question:
        text = f"{wording.say('severity.question')}: {text}"
    return plain(text, STYLES[level_of(finding)]) + plain(f" [{finding.code}]", "dim")


def show_verdicts(course: Course, found: Sequence[Standing], wording: Wording) -> None:
    say = wording.say
    keys = ("course.group", "column.verdict", "course.found")
    made = table(*map(say, keys))
    made.columns[0].no_wrap = all(len(standing.name) <= UNBROKEN_NAME for standing in found)
    for review in reviews(course, found):
        if not (assessment := review.assessment):
            continue
        best = filter(None, (best_result(assessment.results, method) for method in METHODS))
        firsts: dict[tuple[str, bool], Finding] = {}
        for finding in essentials(assessment.findings, assessment.verdict):
            firsts.setdefault((finding.code, finding.question), finding)
        lines = [plain(say("course.result", result=result)) for result in best]
        lines += [_gist(one, wording) for one in firsts.values() if one.severity != "note"]
        if review.standing.report.gap == "no-report":
            lines.append(plain(say("gap.no-report"), STYLES["warning"]))
        if unmet := review.standing.report.unmet:
            lines.append(plain(say("rubric.unmet", count=len(unmet)), STYLES["warning"]))
        if review.standing.report.newer:
            lines.append(plain(say("attention.newer"), "bold"))
        made.add_row(
            plain(review.standing.name),
            Text("\n").join(verdict_parts(assessment, wording)),
            Text("\n").join(lines),
        )
    counts = Counter(standing.verdict for standing in found)
    console = Console()
    if made.row_count:
        console.print(made, "")
    console.print(plain(say("course.verdicts", counts=counts), "bold"))
    show_lines([*no_code_lines(found, wording), *question_lines(found, wording)])


def no_code_lines(found: Sequence[Standing], wording: Wording) -> list[str]:
    groups = [standing.name for standing in found if standing.lacks_code]
    return [wording.say("course.with-no-code", groups=groups)] * bool(groups)


def question_lines(found: Sequence[Standing], wording: Wording) -> list[str]:
    """Which groups have open questions and how to settle one, or nothing."""
    if not (groups := [standing.name for standing in found if standing.questions]):
        return []
    return [wording.say("course.questioned", groups=groups), wording.say("course.how-to-settle")]
