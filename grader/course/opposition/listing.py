"""The list of who opposes whom: for posting, and with remarks for the teacher alone."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.course.export.result_sheets import csv_file
from grader.course.folder import Course
from grader.course.opposition.planning import Plan
from grader.wording import Wording
from grader.write.draft.generated_files import write_whole
from grader.write.render.html_to_pdf import typeset

PACKETS = "packets.zip"
MOST_NAMED = 20


def list_csv(course: Course, plan: Plan, wording: Wording) -> bytes:
    keys = ("opponent", "opponent-track", "opposed", "opposed-track", "list")
    rows = [
        (row.opponent.name, row.opponent.track, row.opposed.name, row.opposed.track, one.name)
        for one in plan.lists
        for row in one.rows
    ]
    return csv_file([[wording.say(f"pair.column.{key}") for key in keys], *rows], wording)


def list_pdf(course: Course, plan: Plan, wording: Wording) -> bytes:
    """It says nothing of why: pins, exclusions and withdrawals are the teacher's own."""
    return typeset(wording.render("opposition/list.html", course=course.name, plan=plan)).data


def write_list(course: Course, plan: Plan, folder: Path, wording: Wording) -> list[Path]:
    if plan.changed:
        # They would send some group another report than the list says.
        (folder / PACKETS).unlink(missing_ok=True)
    return [
        write_whole(folder / "pairs.csv", list_csv(course, plan, wording)),
        write_whole(folder / "pairs.pdf", list_pdf(course, plan, wording)),
    ]


def remarks(plan: Plan, wording: Wording) -> list[str]:
    return _in_words(_remarkable(plan), wording) + gaps(plan, wording)


def gaps(plan: Plan, wording: Wording) -> list[str]:
    """Why some groups get no packet."""
    groups = plan.standings.items()
    found = {
        "unpaired": plan.unpaired if plan.pairs else [],
        "no-hand-in": [name for name, one in groups if one.report.status == "missing"],
        "ungraded": [name for name, one in groups if one.is_ungraded],
    }
    return _in_words(found.items(), wording)


def _in_words(found: Iterable[tuple[str, list[str]]], wording: Wording) -> list[str]:
    return [
        wording.say(
            f"pair.remark.{key}",
            items=items[:MOST_NAMED],
            more=max(len(items) - MOST_NAMED, 0),
            count=len(items),
        )
        for key, items in found
        if items
    ]


def _remarkable(plan: Plan) -> Iterator[tuple[str, list[str]]]:
    pairs, stored = plan.pairs, plan.stored
    yield "changed", [f"{name} → {pairs[name]}" for name in plan.changed]
    same = (row for row in plan.rows if row.is_same_track)
    yield "same-track", [f"{r.opponent.name} → {r.opposed.name} ({r.opposed.track})" for r in same]
    yield "mutual", [f"{a} ↔ {b}" for a, b in pairs.items() if a < b and pairs.get(b) == a]
    if any(row.opponent.track for row in plan.rows):
        yield "no-track", [row.opponent.name for row in plan.rows if not row.opponent.track]
    yield "pins", [f"{one} → {other}" for one, other in stored.pins]
    yield "exclusions", [f"{one} – {other}" for one, other in stored.exclusions]
    yield "withdrawn", list(stored.withdrawn)
