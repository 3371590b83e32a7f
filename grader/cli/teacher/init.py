"""grader init"""

from pathlib import Path

import click

from grader.cli import options
from grader.course.creating import create_course, create_from
from grader.course.folder import open_course


@click.command()
@click.argument("folder", metavar="DIR", type=options.FOLDER)
@options.data
@click.option(
    "--from",
    "earlier",
    type=options.FOLDER,
    metavar="DIR",
    help="Start from an earlier course's settings, rubric and saved comments.",
)
@options.language
def command(folder: Path, data: str | None, earlier: Path | None, language: str | None) -> None:
    """Start a course folder: course.toml, submissions/, and starter files for the students."""
    if earlier:
        course = create_from(folder, open_course(earlier), data, language)
    elif data:
        course = create_course(folder, data, language or "en")
    else:
        raise click.UsageError(
            "Name the course's data with --data, or an earlier course with --from."
        )
    say = course.wording().say
    click.echo(say("course.created", folder=folder))
    if earlier:
        click.echo(say("kit.from", has_seed=course.config.data_seed is not None))
