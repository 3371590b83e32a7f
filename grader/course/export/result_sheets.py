"""The results with a row for each student, as CSV and xlsx. Nothing in them can be a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

from grader.course.export.presenting import lateness, moment_name
from grader.course.folder import Course
from grader.course.gradebook.standing import Standing
from grader.course.names import Member
from grader.wording import Wording

_WIDEST_COLUMN = 50


def result_rows(course: Course, found: Sequence[Standing], wording: Wording) -> list[list[str]]:
    """With the header first. A group whose members are not known has one row."""
    say = wording.say
    moments = [moment_name(wording, name) for name in course.config.moments]
    keys = ("student", "email", "id", "group", "programme", "track", "outcome")
    in_order = (
        p for moment in course.config.moments for p in course.config.points if p.moment == moment
    )
    points = [point.title(wording) for point in in_order]
    header = [*(say(f"course.{key}") for key in keys), *moments]
    rows = [[*header, say("course.check"), say("course.lateness"), say("course.comments"), *points]]
    for standing in found:
        # With no roster, those who are held back are the only members that are known.
        held = dict.fromkeys(hold.student for hold in standing.holds)
        members = standing.group.members or (Member(""), *held)
        rows += [_row(standing, member, wording) for member in members]
    return rows


def _row(standing: Standing, member: Member, wording: Wording) -> list[str]:
    say, group, hold = wording.say, standing.group, standing.hold_on(member)
    return [
        *(member.name, member.email, member.id, group.name, group.programme, group.track),
        say("status.passed" if standing.passed and not hold else "course.not-yet"),
        *(
            say(
                "course.held-status"
                if standing.hold_on(member, name)
                else f"status.{moment.status}"
            )
            for name, moment in standing.moments.items()
        ),
        say(f"verdict.{standing.verdict}") if standing.verdict else "",
        "\n".join(
            f"{moment_name(wording, name)}: {lateness(moment, wording)}"
            for name, moment in standing.moments.items()
            if moment.late
        ),
        "\n".join(filter(None, (comments(standing, wording), hold.comment if hold else ""))),
        *(
            "" if scored.state == "unknown" else say("rubric.standing", scored=scored)
            for moment in standing.moments.values()
            for scored in moment.points
        ),
    ]


def comments(standing: Standing, wording: Wording) -> str:
    return "\n".join(
        f"{moment_name(wording, name)}: {moment.mark.comment}"
        for name, moment in standing.moments.items()
        if moment.mark and moment.mark.comment
    )


def results_csv(course: Course, found: Sequence[Standing], wording: Wording) -> bytes:
    return csv_file(result_rows(course, found, wording), wording)


def csv_file(rows: Iterable[Sequence[str]], wording: Wording) -> bytes:
    stream = io.StringIO(newline="")
    # Excel splits at the list separator of the user's language, and needs the mark to see UTF-8.
    writer = csv.writer(stream, delimiter=wording.say("course.separator"), quoting=csv.QUOTE_ALL)
    writer.writerows([as_text(cell) for cell in row] for row in rows)
    return stream.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def results_xlsx(course: Course, found: Sequence[Standing], wording: Wording) -> bytes:
    import xlsxwriter

    rows, stream = result_rows(course, found, wording), io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(wording.say("course.results"))
        bold = workbook.add_format({"bold": True})
        text = workbook.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        for at, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write_string(at, column, cell, text if at else bold)
        for column, cells in enumerate(zip(*rows, strict=True)):
            sheet.set_column(column, column, min(max(map(len, cells)) + 3, _WIDEST_COLUMN))
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
    return stream.getvalue()
