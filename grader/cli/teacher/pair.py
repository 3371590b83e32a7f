"""grader pair"""

import os
from pathlib import Path

import click

from grader.cli import options
from grader.cli.teacher.course_terminal import course_option, show_lines, tell_if_busy
from grader.cli.terminal import print_json, progress_bar
from grader.course.export.exporting import EXPORT, save
from grader.course.folder import open_course
from grader.course.gradebook.grading import grade
from grader.course.gradebook.standing import standings
from grader.course.intake.versions import refresh
from grader.course.opposition.listing import remarks, write_list
from grader.course.opposition.planning import Pair, Request, pair

MOST_SHOWN = 100


@click.command()
@course_option
@click.option("--pin", "pins", nargs=2, multiple=True, metavar="A B", help="A opposes B.")
@click.option(
    "--exclude",
    "exclusions",
    nargs=2,
    multiple=True,
    metavar="A B",
    help="Neither opposes the other.",
)
@click.option(
    "--forget", nargs=2, multiple=True, metavar="A B", help="Take back a pin or an exclusion."
)
@click.option("--withdraw", multiple=True, metavar="GROUP", help="Leave a group out.")
@click.option("--restore", multiple=True, metavar="GROUP", help="Take a withdrawn group back in.")
@click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="For the draw. At first 0."
)
@click.option("--afresh", is_flag=True, help="Draw again, with no regard for the published pairs.")
@click.option("--no-packets", is_flag=True, help="Write only the list.")
@click.option("--out", type=options.FOLDER, help="By default the course's export/ folder.")
@options.language
@options.as_json
def command(
    folder: Path,
    pins: tuple[Pair, ...],
    exclusions: tuple[Pair, ...],
    forget: tuple[Pair, ...],
    withdraw: tuple[str, ...],
    restore: tuple[str, ...],
    seed: int | None,
    afresh: bool,
    no_packets: bool,
    out: Path | None,
    language: str | None,
    as_json: bool,
) -> None:
    """Decide who opposes whom, and write the list and a packet for each group.

    The pairs and your wishes are stored. Run it again when a group comes late or withdraws:
    as few pairs as possible change. Each option about groups may be given more than once.
    """
    course = open_course(folder)
    wording, out = course.wording(language), out or course.folder / EXPORT
    if not no_packets and course.entries():
        tell_if_busy(course, wording)
        refresh(course)
        # Later on it is the teacher's to say when, and with which options, a class is graded.
        if not any(standing.verdict for standing in standings(course)):
            with progress_bar(wording.say("course.grading")) as progress:
                grade(course, progress=progress)
    plan = pair(course, Request(pins, exclusions, forget, withdraw, restore, seed, afresh))
    lines = remarks(plan, wording)
    if not as_json:
        show_lines(f"{a} → {b}" for a, b in plan.pairs.items() if len(plan.standings) <= MOST_SHOWN)
        show_lines([wording.say("pair.made", plan=plan), *lines])
    written = write_list(course, plan, out, wording)
    lacking = []
    if not no_packets and plan.has_packets:
        from grader.course.opposition.packets import packets_zip

        with progress_bar(wording.say("pair.packing")) as progress:
            made = packets_zip(course, plan, wording, progress, os.cpu_count() or 1)
        written += save(made, out)
        lacking = [note for note in made.notes if note not in lines]
    if as_json:
        pairs = [{"opponent": one, "opposed": other} for one, other in plan.pairs.items()]
        told = {"changed": plan.changed, "remarks": lines + lacking, "files": [*map(str, written)]}
        print_json({"seed": plan.stored.seed, "pairs": pairs, **told})
    else:
        show_lines([*lacking, *(wording.say("pair.wrote", path=path) for path in written)])
