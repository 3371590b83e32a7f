"""Showing things in a terminal. Text from a hand-in is never read as markup or control codes."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.findings import Finding
from grader.levels import by_level, count_questions, level_of
from grader.results import Assessment, Result
from grader.telling import essentials
from grader.wording import Wording

PROMPTS_SHOWN = 3
STYLES = {
    "correct": "green",
    **dict.fromkeys(("incorrect", "error"), "red"),
    **dict.fromkeys(("unchecked", "partial", "warning"), "yellow"),
    **dict.fromkeys(("variation", "note"), "cyan"),
    "question": "magenta",
}


def plain(text: object, style: str = "") -> Text:
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", str(text)), style)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error, and only in a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda done, total: None
        return
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # No thread of its own: hand-ins are parsed in forks.
    with Progress(*columns, console=console, transient=True, auto_refresh=False) as bar:
        task = bar.add_task(label, total=None)
        bar.refresh()
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value))


def table(*headers: str, right: tuple[int, ...] = ()) -> Table:
    """`right` lists the columns that hold numbers."""
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for at, header in enumerate(headers):
        made.add_column(plain(header), justify="right" if at in right else "left", overflow="fold")
    return made


def show_assessment(
    assessment: Assessment, wording: Wording, console: Console, details: bool
) -> None:
    if assessment.results:
        keys = ("source", "evidence", "method", "dim", "correct", "verdict")
        results = table(*(wording.say(f"column.{key}") for key in keys), right=(3, 4))
        for result in assessment.results:
            results.add_row(*_cells(result, wording))
        console.print(results, "")
    told = (
        by_level(assessment.findings)
        if details
        else essentials(assessment.findings, assessment.verdict)
    )
    prompts = [finding for finding in told if finding.code == "report-prompt" and not details]
    for finding in (one for one in told if one not in prompts[PROMPTS_SHOWN:]):
        show_finding(finding, wording, console, brief=not details)
    if more := len(prompts[PROMPTS_SHOWN:]):
        console.print(plain(wording.say("rubric.more-prompts", count=more), "dim"))
    show_untold(len(assessment.findings) - len(told), wording, console)
    if assessment.proof:
        console.print(plain(wording.say("proof.line", proof=assessment.proof)))
    verdict = Text(", ").join(verdict_parts(assessment, wording))
    console.print(Text.assemble(wording.say("column.verdict"), ": ", verdict, style="bold"))


def verdict_parts(assessment: Assessment, wording: Wording) -> list[Text]:
    """The verdict, and then the number of open questions if there are any."""
    parts = [plain(wording.say(f"verdict.{assessment.verdict}"), STYLES[assessment.verdict])]
    if count := count_questions(assessment.findings):
        parts.append(plain(wording.say("questions.open", count=count), STYLES["question"]))
    return parts


def show_untold(count: int, wording: Wording, console: Console) -> None:
    if count:
        console.print(plain(wording.say("rubric.details", count=count), "dim"))


def show_finding(finding: Finding, wording: Wording, console: Console, brief: bool = False) -> None:
    level = level_of(finding)
    label = plain(wording.say(f"severity.{level}"), STYLES[level])
    place = plain(f" {finding.source}:" if finding.source else "", "bold")
    line = Text.assemble(label, place, " ", plain(wording.message(finding, brief)))
    show_wrapped(line, console)
    if finding.severity != "note":
        console.print()


def show_wrapped(line: Text, console: Console, indent: str = "") -> None:
    """Every line but the first is indented, and with `indent` that one too."""
    first, *rest = line.wrap(console, console.width - 2)
    for part in (Text(indent) + first, *(Text("  ") + one for one in rest)):
        part.rstrip()
        console.print(part)


def _cells(result: Result, wording: Wording) -> list[Text]:
    verdict = wording.say(f"verdict.{result.verdict}")
    if result.set_aside:
        verdict += f" ({wording.say('column.set-aside')})"
    return [
        plain(result.source),
        plain(wording.say(f"evidence.{result.evidence}")),
        plain(wording.say(f"method.{result.method}") if result.method else "?"),
        plain(result.dim or ""),
        plain(wording.say("column.count", result=result)),
        plain(verdict, "dim" if result.set_aside else STYLES[result.verdict]),
    ]
