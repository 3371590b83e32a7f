"""grader init"""

from pathlib import Path

import click

from grader.cli import options
from grader.course.folder import create_course


@click.command()
@click.argument("folder", metavar="DIR", type=options.FOLDER)
@options.data
@options.language
def command(folder: Path, data: str | None, language: str | None) -> None:
    """Start a course folder: course.toml, submissions/, and starter files for the students."""
    if not data:
        raise click.UsageError("Name the course's data with --data.")
    course = create_course(folder, data, language or "en")
    click.echo(course.wording().say("course.created", folder=folder))
