"""grader demo"""

from pathlib import Path

import click

from grader import demo
from grader.cli import options
from grader.cli.course_terminal import progress_bar, show_verdicts
from grader.course.grading import grade
from grader.course.standing import standings
from grader.runners.bubblewrap import sandbox_problem


@click.command()
@click.argument("folder", metavar="[DIR]", type=options.FOLDER, default=Path("demo"))
@options.language
def command(folder: Path, language: str | None) -> None:
    """Build and grade a sample course, with every kind of document."""
    course = demo.start(folder, language or "en")
    wording = course.wording()
    with progress_bar(wording.say("course.grading")) as progress:
        grade(course, trust=sandbox_problem() is not None, progress=progress)
    show_verdicts(course, standings(course), wording)
