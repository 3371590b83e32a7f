"""grader collect"""

from pathlib import Path

import click

from grader.cli import options
from grader.cli.teacher.course_terminal import course_option, show_lines, tell_if_busy
from grader.cli.terminal import progress_bar
from grader.course.config import KINDS, Kind
from grader.course.export.presenting import collection_name
from grader.course.folder import open_course
from grader.course.intake.collected import Collected, collected_lines
from grader.course.intake.collecting import collect
from grader.course.intake.hand_in_times import read_times
from grader.course.intake.undoing import remove_group, undo
from grader.wording import Wording


@click.command()
@click.argument("download", type=options.EXISTING, required=False)
@click.option(
    "--as",
    "kind",
    type=click.Choice(KINDS, case_sensitive=False),
    default="report",
    show_default=True,
    help="What was handed in.",
)
@click.option("--group", help="All of the download is this one group's.")
@click.option(
    "--assign",
    metavar="SENDER=GROUP",
    multiple=True,
    help="The group of a sender that was not matched.",
)
@click.option(
    "--times",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A table of hand-in times, such as Moodle's grading worksheet.",
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--undo", "undoes", is_flag=True, help="Take back the last collection or removal.")
@click.option("--remove-group", "removed", metavar="GROUP", help="Remove a group made by mistake.")
@course_option
@options.language
def command(
    download: Path | None,
    kind: Kind,
    group: str | None,
    assign: tuple[str, ...],
    times: Path | None,
    dry_run: bool,
    undoes: bool,
    removed: str | None,
    folder: Path,
    language: str | None,
) -> None:
    """Take in a download: from Canvas or Moodle, a zip of folders or of zips, or a folder.

    Every version is kept, and collecting the same download again changes nothing.
    """
    pairs = [text.rpartition("=") for text in assign]
    if not all(sender and name for sender, _, name in pairs):
        raise click.UsageError("Write --assign as SENDER=GROUP.")
    if [bool(download), undoes, bool(removed)].count(True) != 1:
        raise click.UsageError("Name the download, or give either --undo or --remove-group.")
    if not download and any((group, assign, times, dry_run)):
        raise click.UsageError("--group, --assign, --times and --dry-run go with a download.")
    course = open_course(folder)
    wording = course.wording(language)
    say = wording.say
    tell_if_busy(course, wording)
    if removed:
        show_lines([say("collect.removed", group=remove_group(course, removed))])
    elif not download:
        undone = undo(course)
        what = collection_name(course, undone.collection, wording)
        show_lines([say("collect.undone", undone=undone, what=what)])
    else:
        handed_in = read_times(course, times) if times else []
        assigned = {sender: name for sender, _, name in pairs}
        with progress_bar(say("collect.collecting")) as progress:
            told = collect(
                course, download, kind, assigned, group, progress, times=handed_in, dry_run=dry_run
            )
        show_lines(_lines(told, wording))


def _lines(told: Collected, wording: Wording) -> list[str]:
    lines = [wording.say("collect.planned")] * (not told.is_done) + collected_lines(told, wording)
    if told.left:
        lines.append(wording.say("collect.how-to-assign", senders=told.left))
    if told.is_done and any((told.made, told.displaced, told.dropped, told.report_like)):
        lines.append(wording.say("collect.how-to-undo"))
    return lines
