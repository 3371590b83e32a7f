"""grader export"""

from pathlib import Path

import click

from grader.cli import options
from grader.cli.teacher.course_terminal import course_option, show_lines
from grader.cli.terminal import progress_bar
from grader.course.export.exporting import EXPORT, PARTS, export
from grader.course.export.platform_grades import fill_in
from grader.course.folder import open_course
from grader.course.gradebook.grading import outdated
from grader.course.gradebook.marking import moment_named
from grader.course.gradebook.standing import pick, standings
from grader.course.intake.versions import refresh
from grader.write.draft.generated_files import write_whole


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS, case_sensitive=False))
@click.option("--out", type=options.FOLDER, help="By default export/ in the course folder.")
@click.option("--group", "groups", multiple=True, help="Only this group. May be given again.")
@click.option(
    "--fill",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your Canvas gradebook or Moodle worksheet. A copy is filled in.",
)
@click.option("--moment", "-m", help="With --fill: one moment, and not the whole project.")
@click.option("--column", help="With --fill: the assignment's column.")
@click.option("--passed", metavar="GRADE", help="With --fill: what to write for a pass.")
@click.option("--returned", metavar="GRADE", help="With --fill: what to write for a return.")
@course_option
@options.language
def command(
    parts: tuple[str, ...],
    out: Path | None,
    groups: tuple[str, ...],
    fill: Path | None,
    moment: str | None,
    column: str | None,
    passed: str | None,
    returned: str | None,
    folder: Path,
    language: str | None,
) -> None:
    """Write the results per student, the class overview, the feedback and the highlighted reports.

    By default all four. With --fill, only the parts that are named.
    """
    if not fill and (moment or column or passed or returned):
        raise click.UsageError("--moment, --column, --passed and --returned go with --fill.")
    course = open_course(folder)
    wording, out = course.wording(language), out or course.folder / EXPORT
    say = wording.say
    refresh(course)
    found = pick(standings(course), groups) if groups else standings(course)
    lines = []
    if fill:
        moment = moment and moment_named(course, moment)
        made = fill_in(course, found, fill, moment, column, passed, returned)
        path = write_whole(out / f"{fill.stem}-filled.csv", made.content)
        lines.append(say("course.filled", path=path, count=made.filled))
        lines += [say("course.no-group", names=made.unmatched)] if made.unmatched else []
        lines += [say("course.no-row", names=made.absent)] if made.absent else []
    with progress_bar(say("course.exporting")) as progress:
        written = export(course, found, out, wording, parts or (() if fill else PARTS), progress)
    lines += [say("course.wrote", path=path) for path in written]
    if outdated(course, found):
        lines.append(say("course.ungraded"))
    show_lines(lines)
