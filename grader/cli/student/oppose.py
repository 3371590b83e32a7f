"""grader oppose"""

from dataclasses import replace
from pathlib import Path

import click
from rich.console import Console

from grader.cli import options
from grader.cli.context import CommandContext, find_context
from grader.cli.student.render import show_rendered
from grader.cli.terminal import plain
from grader.course.opposition import opposing, sides
from grader.findings import Finding
from grader.handin.files import open_hand_in
from grader.judge.answers import Answers
from grader.settings import Settings
from grader.wording import Wording
from grader.write.draft.drafting import Authors


@click.command()
@click.argument("ours", type=options.EXISTING)
@click.argument("theirs", type=options.EXISTING)
@click.option(
    "--out", "folder", type=options.FOLDER, required=True, help="The opposition's folder."
)
@options.data
@click.option("--group", metavar="NAME", help="Your group's name or number.")
@click.option("--against", metavar="NAME", help="The other group's name or number.")
@click.option("--members", metavar="NAMES", multiple=True, help="May be given more than once.")
@options.time_limit
@click.option("--trust", is_flag=True, help="Run your own code without the sandbox. Never theirs.")
@options.language
def command(
    ours: Path,
    theirs: Path,
    folder: Path,
    data: str | None,
    group: str | None,
    against: str | None,
    members: tuple[str, ...],
    time_limit: float | None,
    trust: bool,
    language: str | None,
) -> None:
    """Compare with another group, and start the written opposition.

    OURS and THEIRS are each a file, a folder or a zip. Their report as PDF is enough.
    If you run it again, what you have written is kept.
    """
    earlier = opposing.earlier(folder)
    language = language or earlier.language or None
    context = find_context(ours, data, language, group or earlier.group)
    # Their files set neither the data nor the templates, wherever the command is run from.
    home = context.course.folder if context.course else context.kit
    if home and home.is_relative_to(theirs.resolve()):
        context = CommandContext(ours, data, Settings(), Wording(language or "en"))
    wording = context.wording
    authors = _authors(context, ours, group or earlier.group, members, bool(earlier.members))
    notes = []
    with open_hand_in(ours) as our_files, open_hand_in(theirs) as their_files:
        own = sides.own_files(our_files, ours, theirs, folder)
        other = sides.own_files(their_files, theirs, ours, folder)
        answers = (
            context.answers()
            if data or context.config
            else Answers(sides.our_data(own, ours, theirs))
        )
        may_borrow = answers.dataset.assumed and not context.settings.data_per_group
        if may_borrow and (borrowed := sides.their_data(own, other, theirs, answers.dataset)):
            answers = Answers(borrowed)
            notes.append(Finding("oppose-their-data", "warning", {"data": borrowed.name}))
        opposed = against or _name(theirs, context)
        made = opposing.oppose(
            own,
            other,
            answers,
            folder,
            context.students_wording,
            options.with_code_options(context.settings, trust, time_limit),
            authors,
            opposed,
            context.opposition_pages,
            context.answers_of(opposed),
        )
    console = Console()
    show_rendered(made.rendered, [*notes, *made.findings], wording, console, list_prompts=False)
    console.print(plain(wording.say("oppose.wrote", made=made)), soft_wrap=True)
    console.print(
        plain(wording.say("render.next", path=made.markdown, r=made.rendered)), soft_wrap=True
    )


def _name(path: Path, context: CommandContext) -> str:
    """The course's name for the group, or the 7 of a file called rapport_grupp7."""
    listed = context.course.group_at(path) if context.course else None
    return listed.name if listed else sides.name_in(path)


def _authors(
    context: CommandContext, ours: Path, group: str, members: tuple[str, ...], has_members: bool
) -> Authors:
    """The roster gives the members, unless they are named here or in the earlier opposition."""
    authors = Authors(group or context.kit_group or _name(ours, context), ", ".join(members))
    if (listed := context.group(group or None)) and not members and not has_members:
        names = context.wording.listing([member.name for member in listed.members])
        return replace(authors, members=names, programme=listed.programme)
    return authors
