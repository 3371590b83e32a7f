"""grader demo"""

import shlex
from pathlib import Path

import click
from rich.console import Console

from grader import example_course
from grader.cli import options
from grader.cli.teacher.course_terminal import show_lines, show_verdicts
from grader.cli.teacher.status import show_rubric
from grader.cli.terminal import progress_bar
from grader.course.folder import Course
from grader.course.gradebook.grading import grade
from grader.course.gradebook.review import review
from grader.course.gradebook.standing import pick, standings
from grader.run.sandbox.bubblewrap import sandbox_problem


@click.command()
@click.argument("folder", metavar="[DIR]", type=options.FOLDER, default=Path("demo"))
@options.language
def command(folder: Path, language: str | None) -> None:
    """Build and grade a sample course, with every kind of document. By default in demo/."""
    course = example_course.start(folder, language or "en")
    wording = course.wording()
    show_lines([wording.say("demo.collect"), ""])
    _grade(course)
    show_verdicts(course, standings(course), wording)

    show_lines(["", wording.say("demo.mark"), ""])
    example_course.mark_reports(course)
    example_course.oppose(course)
    _grade(course)
    show_verdicts(course, pick(standings(course), [example_course.CORRECTED]), wording)
    example_course.pass_the_correction(course)

    show_lines(["", wording.say("demo.rubric", group=example_course.OPPONENT), ""])
    (opponent,) = pick(standings(course), [example_course.OPPONENT])
    show_rubric(review(course, opponent), wording, Console(), details=False)

    show_lines([wording.say("demo.documents")])
    written = [*example_course.write_draft(course), *example_course.write_exports(course)]
    show_lines(f"   {folder / path.relative_to(course.folder)}" for path in written)
    show_lines(["", wording.say("demo.next", folder=shlex.quote(str(folder)))])


def _grade(course: Course) -> None:
    # The examples are the product's own code, so they may run where there is no sandbox.
    with progress_bar(course.wording().say("course.grading")) as progress:
        grade(course, trust=sandbox_problem() is not None, progress=progress)
