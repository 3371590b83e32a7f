"""grader check"""

import sys
from dataclasses import replace
from pathlib import Path

import click
from rich.console import Console

from grader.checking import check, check_either
from grader.cli import options
from grader.cli.context import CommandContext, find_context, tell_rules
from grader.cli.terminal import print_json, show_assessment
from grader.course.layout import FOLDERS
from grader.errors import Unreadable, UsageError
from grader.findings import unreadable
from grader.handin.files import HandIn, open_hand_in
from grader.reference import Method
from grader.report.outline import report_file
from grader.results import Assessment
from grader.summary import as_json as to_json
from grader.wording import WordedError, Wording

EXIT_STATUS = {"correct": 0, "incorrect": 1, "unchecked": 3}


@click.command()
@click.argument("path", type=options.EXISTING)
@options.data
@options.method
@click.option("--dim", type=click.IntRange(min=1), help="The d that the hand-in is meant to use.")
@click.option(
    "--group",
    type=click.IntRange(min=0),
    metavar="N",
    help="The group's number, which decides its own class.",
)
@click.option(
    "--page-limit", type=click.IntRange(min=1), metavar="N", help="Of the report or opposition."
)
@click.option(
    "--as",
    "kind",
    type=click.Choice(("report", "opposition"), case_sensitive=False),
    help="What the hand-in is. By default its content decides.",
)
@click.option(
    "--highlight",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.pdf",
    help="Write a copy of the report with each finding marked where it stands.",
)
@options.time_limit
@options.trust
@options.details
@options.language
@options.as_json
def command(
    path: Path,
    data: str | None,
    methods: tuple[Method, ...],
    dim: int | None,
    group: int | None,
    page_limit: int | None,
    kind: str | None,
    highlight: Path | None,
    time_limit: float | None,
    trust: bool,
    details: bool,
    language: str | None,
    as_json: bool,
) -> None:
    """Check one hand-in: a file, a folder or a zip. A written opposition is checked as one.

    Exits with 0 if it is correct, 1 if it is incorrect, and 3 if that could not be told.
    """
    context = find_context(path, data, language, group)
    settings = options.with_code_options(context.settings, trust, time_limit)
    settings = replace(
        settings,
        methods=methods or settings.methods,
        dim=dim or settings.dim,
        group=settings.group if group is None else group,
        page_limit=page_limit or settings.page_limit,
    )
    pages = page_limit or context.opposition_pages
    with open_hand_in(path) as hand_in:
        answers = context.answers(hand_in)
        match kind or _kind_by_place(path, context):
            case "report":
                assessment = check(hand_in, answers, settings)
            case "opposition":
                from grader.report.written_opposition import check_opposition

                assessment = check_opposition(hand_in, answers, replace(settings, page_limit=pages))
            case _:
                assessment = check_either(hand_in, answers, settings, pages)
        if as_json:
            print_json(to_json(assessment, context.wording))
        else:
            tell_rules(context)
            show_assessment(assessment, context.wording, Console(), details)
        if highlight:
            _write_highlighted(highlight, hand_in, assessment, context.wording)
    sys.exit(EXIT_STATUS[assessment.verdict])


def _kind_by_place(path: Path, context: CommandContext) -> str | None:
    """In a course, what lies among the oppositions is one, as it is for `grader grade`."""
    home = context.course and context.course.folder / FOLDERS["opposition"]
    return "opposition" if home and path.resolve().is_relative_to(home) else None


def _write_highlighted(
    target: Path, hand_in: HandIn, assessment: Assessment, wording: Wording
) -> None:
    from grader.report.highlight import highlighted

    taken = report_file(assessment.findings)
    report = next((file for file in hand_in.with_suffix(".pdf") if file.name == taken), None)
    if report is None:
        raise WordedError("document.no-pdf")
    if target.exists() and target.samefile(report.path):
        raise WordedError("document.itself", path=target)
    try:
        target.write_bytes(highlighted(report.path, assessment, wording))
    except Unreadable as error:
        raise UsageError(wording.located(unreadable(report.name, error))) from error
