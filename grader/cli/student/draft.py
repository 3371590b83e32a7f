"""grader draft"""

import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.console import Console

from grader.checking import check
from grader.cli import options
from grader.cli.context import find_context
from grader.cli.student.render import show_rendered
from grader.cli.terminal import plain, progress_bar, show_finding
from grader.handin.files import open_hand_in
from grader.reference import Method
from grader.run.run_context import Waiting
from grader.telling import essentials
from grader.wording import Wording
from grader.write.draft import drafting
from grader.write.draft.number_check import recorded_data
from grader.write.markdown.front_matter import FrontMatter

if TYPE_CHECKING:
    from grader.course.names import Group

# A double loop with a matrix norm takes ten minutes in Octave.
LONGEST_WAIT_SECONDS = 1800


@click.command()
@click.argument("path", type=options.EXISTING)
@click.option("--out", "folder", type=options.FOLDER, required=True, help="The report's folder.")
@options.data
@click.option("--group", metavar="N", help="The group's number. Modulo 10, it is the own class.")
@click.option("--members", metavar="NAMES", multiple=True, help="May be given more than once.")
@click.option("--programme", metavar="NAME", help="The study programme.")
@options.method
@click.option("--dim", type=click.IntRange(min=1), help="The d to show, if you have tried several.")
@options.time_limit
@options.trust
@options.language
def command(
    path: Path,
    folder: Path,
    data: str | None,
    group: str | None,
    members: tuple[str, ...],
    programme: str | None,
    methods: tuple[Method, ...],
    dim: int | None,
    time_limit: float | None,
    trust: bool,
    language: str | None,
) -> None:
    """Write a report skeleton from the results in a hand-in: a file, a folder or a zip.

    Run it again when the results change. What you have written is kept.
    """
    if group and re.fullmatch(r"[-−–]\s*\d+|[-−–+]?\d*[.,]\d+", group.strip()):
        raise click.BadParameter(
            "A group's number is whole and not negative.", param_hint="--group"
        )
    earlier = drafting.earlier(folder)
    context = find_context(path, data, language or earlier.language or None, group or earlier.group)
    if not context.data and not context.config:
        context = replace(context, data=recorded_data(earlier, folder))
    settings = options.with_code_options(context.settings, trust, time_limit)
    settings = replace(settings, methods=methods or settings.methods, dim=dim or settings.dim)
    with open_hand_in(path) as hand_in:
        answers = context.answers(hand_in)
        dataset = answers.dataset
        own = drafting.without_draft(hand_in, folder)
        with progress_bar(context.wording.say("render.waiting")) as progress:
            waiting = Waiting(time_limit or LONGEST_WAIT_SECONDS, progress)
            assessment = check(own, answers, settings, waiting)

    wording, console = context.wording, Console()
    for finding in essentials(assessment.findings, assessment.verdict):
        show_finding(finding, wording, console, brief=True)
    console.print(plain(wording.say(f"render.results.{assessment.verdict}"), "bold"))
    authors = drafting.Authors(group or context.kit_group, ", ".join(members), programme or "")
    if listed := context.group(group):
        authors = _with_roster(authors, earlier, listed, wording)
    reference = drafting.data_reference(dataset, folder)
    drafted = drafting.draft(
        assessment, dataset, folder, context.students_wording, settings, authors, reference
    )
    show_rendered(drafted.rendered, drafted.findings, wording, console, list_prompts=False)
    console.print(
        plain(wording.say("render.next", path=drafted.markdown, r=drafted.rendered)), soft_wrap=True
    )
    sys.exit(1 if drafted.rendered.lines_over else 0)


def _with_roster(
    given: drafting.Authors, earlier: FrontMatter, listed: "Group", wording: Wording
) -> drafting.Authors:
    """The options count first, then what the earlier draft says, and last the roster."""
    return drafting.Authors(
        given.group or listed.name,
        given.members or earlier.members or wording.listing([m.name for m in listed.members]),
        given.programme or earlier.programme or listed.programme,
    )
