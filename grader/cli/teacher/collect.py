"""grader collect"""

from pathlib import Path

import click

from grader.cli import options
from grader.cli.teacher.course_terminal import course_option, show_lines, tell_if_busy
from grader.cli.terminal import progress_bar
from grader.course.config import KINDS, Kind
from grader.course.export.presenting import collected_lines
from grader.course.folder import open_course
from grader.course.intake.collecting import collect
from grader.course.intake.hand_in_times import read_times, record_times


@click.command()
@click.argument("download", type=options.EXISTING)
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
@course_option
@options.language
def command(
    download: Path,
    kind: Kind,
    group: str | None,
    assign: tuple[str, ...],
    times: Path | None,
    folder: Path,
    language: str | None,
) -> None:
    """Take in a download: from Canvas or Moodle, a zip of folders or of zips, or a folder.

    Every version is kept, and collecting the same download again changes nothing.
    """
    pairs = [text.rpartition("=") for text in assign]
    if not all(sender and name for sender, _, name in pairs):
        raise click.UsageError("Write --assign as SENDER=GROUP.")
    course = open_course(folder)
    wording = course.wording(language)
    handed_in = read_times(course, times) if times else []
    assigned = {sender: name for sender, _, name in pairs}
    tell_if_busy(course, wording)
    with progress_bar(wording.say("collect.collecting")) as progress:
        collected = collect(course, download, kind, assigned, group, progress)
    lines = collected_lines(collected, wording)
    if collected.unmatched:
        lines.append(wording.say("collect.how-to-assign"))
    if handed_in and (strangers := record_times(course, kind, handed_in)):
        lines.append(wording.say("course.no-group", names=strangers))
    show_lines(lines)
