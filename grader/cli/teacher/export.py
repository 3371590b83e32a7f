"""grader export"""

from collections.abc import Sequence
from pathlib import Path

import click

from grader.cli import options
from grader.cli.teacher.course_terminal import course_option, show_lines
from grader.cli.terminal import progress_bar
from grader.course.config import KINDS, Kind
from grader.course.export.exporting import (
    CONTENTS,
    EXPORT,
    PARTS,
    USUAL_PARTS,
    Uploading,
    make,
    save,
)
from grader.course.export.platform_grades import Grades, fill_in, filled_lines
from grader.course.folder import Course, open_course
from grader.course.gradebook.marking import moment_named
from grader.course.gradebook.standing import Standing, pick, standings
from grader.course.intake.versions import refresh
from grader.course.names import file_name
from grader.wording import Wording
from grader.write.draft.generated_files import write_whole


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS, case_sensitive=False))
@click.option("--out", type=options.FOLDER, help="By default export/ in the course folder.")
@click.option(
    "--group",
    "groups",
    multiple=True,
    help="Only this group, in a folder of its own. May be given again.",
)
@click.option(
    "--fill",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your Canvas gradebook or Moodle worksheet. A copy is filled in.",
)
@click.option("--moment", "-m", help="With --fill: one moment, and not the whole project.")
@click.option("--column", help="With --fill: the assignment's column.")
@click.option("--passed", metavar="GRADE", help="With --fill: what to write for a pass.")
@click.option("--returned", metavar="GRADE", help="With --fill: what to write for a return.")
@click.option(
    "--with",
    "content",
    type=click.Choice(CONTENTS, case_sensitive=False),
    help="With upload: what the groups get. By default their feedback.",
)
@click.option(
    "--as",
    "kind",
    type=click.Choice(KINDS, case_sensitive=False),
    help="With upload: the assignment that it goes to. By default the latest with reports.",
)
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
    content: str | None,
    kind: Kind | None,
    folder: Path,
    language: str | None,
) -> None:
    """Write the results per student, the class overview, the feedback and the highlighted reports.

    By default those four. `upload` is a zip to give back to Canvas or Moodle, and `kit` is what
    students start from. With --fill, only the parts that are named are written.
    """
    if not fill and any((moment, column, passed, returned)):
        raise click.UsageError("--moment, --column, --passed and --returned go with --fill.")
    if (content or kind) and "upload" not in parts:
        raise click.UsageError("--with and --as go with upload.")
    course = open_course(folder)
    wording = course.wording(language)
    refresh(course)
    found = pick(standings(course), groups) if groups else standings(course)
    out = _folder(course.folder / EXPORT, out, found if groups else ())
    if fill:
        grades = Grades(moment and moment_named(course, moment), column, passed, returned)
        _fill(course, found, fill, grades, out, wording)
    if "kit" in parts:
        _kit(course, found, out, wording)
    if wanted := set(parts or (() if fill else USUAL_PARTS)) - {"kit"}:
        with progress_bar(wording.say("course.exporting")) as progress:
            made = make(
                course, found, wording, wanted, progress, Uploading(content or CONTENTS[0], kind)
            )
        written = [wording.say("course.wrote", path=path) for path in save(made, out)]
        show_lines([*written, *made.notes, *made.advice])


def _fill(
    course: Course,
    found: Sequence[Standing],
    source: Path,
    grades: Grades,
    out: Path,
    wording: Wording,
) -> None:
    filled = fill_in(course, found, source, grades)
    path = write_whole(out / f"{source.stem}-filled.csv", filled.content)
    show_lines([*filled_lines(filled, wording), wording.say("course.wrote", path=path)])


def _kit(course: Course, found: Sequence[Standing], out: Path, wording: Wording) -> None:
    from grader.course.export.kit import write_kits

    with progress_bar(wording.say("web.step.kit")) as progress:
        home = write_kits(course, found, out, wording.language, progress)
    advice = wording.say("kit.hand-out", is_per_group=course.config.data_for == "group")
    show_lines([wording.say("course.wrote", path=home), advice])


def _folder(usual: Path, asked: Path | None, only: Sequence[Standing]) -> Path:
    """What is about some groups only never takes the place of the class's files."""
    if only and (not asked or asked.resolve() == usual):
        return usual / "groups" / file_name("+".join(standing.name for standing in only))
    return asked or usual
