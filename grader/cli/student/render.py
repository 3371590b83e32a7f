"""grader render"""

import contextlib
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

import click
from rich.console import Console

from grader.cli import options
from grader.cli.context import find_context
from grader.cli.terminal import plain, show_finding
from grader.errors import UsageError
from grader.findings import Finding
from grader.pool import in_background
from grader.wording import Wording
from grader.write.markdown import front_matter
from grader.write.markdown.dialect import read_source
from grader.write.markdown.front_matter import FrontMatter
from grader.write.render.rendering import FORMATS, Format, Rendered, render
from grader.write.render.watching import changes


@click.command()
@click.argument(
    "path", metavar="FILE.md", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--to", type=click.Choice(FORMATS, case_sensitive=False), default="pdf", show_default=True
)
@click.option("--watch", is_flag=True, help="Set it again each time it is saved, until Ctrl-C.")
@options.data
def command(path: Path, to: Format, watch: bool, data: str | None) -> None:
    """Set a report or an opposition, beside FILE.md, and check a report's numbers.

    Exits with 1 if it is longer than its page limit.
    """
    if not watch:
        sys.exit(1 if _render(path, to, data).lines_over else 0)
    with contextlib.suppress(KeyboardInterrupt):
        for _ in changes(path):
            try:
                _render(path, to, data, is_watching=True)
            except (UsageError, OSError) as error:
                options.show_error(click.get_current_context(), error)


def _render(path: Path, to: Format, data: str | None, is_watching: bool = False) -> Rendered:
    front, _ = front_matter.split(read_source(path))
    context = find_context(path, data, front.language or None)
    wording, limit = context.wording, None
    if context.config:
        is_report = front.kind == "report"
        limit = (context.settings if is_report else context.config.opposition).page_limit
    with in_background(_numbers, path, front, data) as findings:
        rendered = render(path, to, wording.overrides, wording.language, limit)
        show_rendered(rendered, findings(), wording, Console())
    if is_watching:
        click.echo(wording.say("render.watching") + "\n")
    return rendered


def _numbers(path: Path, front: FrontMatter, data: str | None) -> tuple[Finding, ...]:
    from grader.write.draft.number_check import check_numbers, recorded_data

    if front.kind != "report":
        return ()
    context = find_context(path, data, None, front.group)
    if not data and not context.config:
        context = find_context(path, recorded_data(front, path.parent), None)
    if context.lacks_group or ((answers := context.answers()).dataset.assumed and front.data):
        return (Finding("render-no-data", "warning", {"data": front.data}),)
    return check_numbers(path, answers, context.settings)


def show_rendered(
    rendered: Rendered,
    findings: Sequence[Finding],
    wording: Wording,
    console: Console,
    list_prompts: bool = True,
) -> None:
    def say(key: str, style: str = "", **values: object) -> None:
        console.print(
            plain(wording.say(f"render.{key}", r=rendered, **values), style), soft_wrap=True
        )

    for finding in (*rendered.problems, *findings):
        show_finding(finding, wording, console)
    if rendered.prompts:
        say("prompts")
    for line, text in rendered.prompts if list_prompts else ():
        say("prompt", "dim", line=line, text=textwrap.shorten(text, 66, placeholder=" …"))
    if rendered.kept:
        say("kept", "yellow")
    say("wrote")
    if rendered.lines_over:
        say("over", "bold red")
