"""grader grade"""

from pathlib import Path

import click
import msgspec

from grader.cli import options
from grader.cli.teacher.course_terminal import show_verdicts, tell_if_busy
from grader.cli.terminal import print_json, progress_bar
from grader.course.folder import Course, open_course
from grader.course.gradebook.grading import grade
from grader.course.gradebook.review import reviews
from grader.course.gradebook.standing import pick, standings
from grader.summary import as_json as to_json


@click.command()
@click.argument(
    "folder", metavar="[DIR]", type=options.FOLDER, default=Path(), callback=options.remember
)
@click.option("--jobs", type=click.IntRange(1, 256), help="Checks at once. By default one a core.")
@click.option(
    "--again", metavar="GROUP", multiple=True, help="Check this group even if nothing has changed."
)
@options.time_limit
@options.trust
@options.language
@options.as_json
def command(
    folder: Path,
    jobs: int | None,
    again: tuple[str, ...],
    time_limit: float | None,
    trust: bool,
    language: str | None,
    as_json: bool,
) -> None:
    """Check every group in a course. Each entry of DIR/submissions/ is a group.

    Only what has changed is checked again. Exits with 0 once it is through the class.
    """
    course = open_course(folder)
    limits = options.with_code_options(course.settings(), trust, time_limit).limits
    course = Course(course.folder, msgspec.structs.replace(course.config, limits=limits))
    wording = course.wording(language)
    repeated = [standing.name for standing in pick(standings(course), again)] if again else []
    tell_if_busy(course, wording)
    with progress_bar(wording.say("course.grading")) as progress:
        grading = grade(course, jobs, trust, progress, repeated)
    click.echo(wording.say("course.graded", grading=grading), err=True)
    found = standings(course)
    if as_json:
        groups = [
            {"name": review.standing.name, **to_json(review.assessment, wording)}
            for review in reviews(course, found)
            if review.assessment
        ]
        print_json({"groups": groups})
    else:
        show_verdicts(course, found, wording)
