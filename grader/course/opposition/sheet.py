"""The comparison sheet on one A4 page, and its chart as a picture."""

import io
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from grader.course.opposition.chart import COLOURS, DOUBT_COLOUR, chart_of
from grader.course.opposition.comparison import Comparison, Duel, Side
from grader.course.opposition.talking_points import TalkingPoint
from grader.reference.problem import METHODS, Problem
from grader.report import outline
from grader.wording import Wording
from grader.write.figures.pictures import SIDE, data_uri, greys
from grader.write.markdown.dialect import printable
from grader.write.render.html_to_pdf import Pdf, collector_paused, typeset

PICTURE_WIDTH = 1800
DIGITS_IN_A_ROW = 15
LONGEST_NAME = 36
MOST_QUESTIONS = 24
QUOTED_LETTERS = 95
# Rows of digits, and the questions that must fit beside them.
_ATTEMPTS = ((2, 6), (1, 4), (0, 0))
_FREE_LINES, _LINES_OF_DIGITS, _LETTERS_IN_A_LINE = 31, 6.5, 120
_POINTS_PER_PIXEL = 0.75
_CELL_OVER_DIGIT = 1.25
# PDFium is not safe for threads.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class ComparisonSheet:
    pdf: bytes
    chart_png: bytes


# Until the layout is dropped, each collection would go through all of it in vain.
@collector_paused()
def make_sheet(
    comparison: Comparison, asked: Sequence[TalkingPoint], wording: Wording
) -> ComparisonSheet:
    """With as many of the questions as there is room for. It needs Pango."""
    values, rows = _values(comparison, wording), _digit_rows(comparison, wording)
    for digit_rows, fewest in _ATTEMPTS:
        lines = len(comparison.series) + len(comparison.duels) + len(values["items"])
        lines += sum(1 + len(question.text) // _LETTERS_IN_A_LINE for question in asked[:fewest])
        # Setting the page is most of the work, so what cannot fit is not tried.
        if digit_rows and lines + _LINES_OF_DIGITS * len(rows[:digit_rows]) > _FREE_LINES:
            continue
        told = min(len(asked), MOST_QUESTIONS)
        while told >= min(fewest, len(asked)):
            html = _html(values, rows[:digit_rows], asked, told, wording)
            # A course's own template may be longer than a page with no question at all.
            pdf = typeset(html, most_pages=1 if told or digit_rows else None)
            if pdf.data:
                return ComparisonSheet(pdf.data, _chart_picture(pdf))
            told = min(told - 1, _questions_on(pdf.layout[0]) or told // 2)
    raise AssertionError("the last attempt always gives a sheet")


def sheet_page(
    comparison: Comparison, asked: Sequence[TalkingPoint], wording: Wording
) -> tuple[bytes, bytes]:
    """The sheet as HTML, and its chart as PNG. These need no Pango."""
    from grader.course.opposition.plain_chart import plain_chart

    values, rows = _values(comparison, wording), _digit_rows(comparison, wording)
    html = _html(values, rows[: _ATTEMPTS[0][0]], asked, MOST_QUESTIONS, wording)
    titles = {True: values["we"], False: values["they"]}
    return html.encode(errors="replace"), plain_chart(
        values["chart"], values["classes"], titles, wording
    )


def _html(
    values: dict[str, Any],
    rows: Sequence[tuple[Duel, dict[str, Any]]],
    asked: Sequence[TalkingPoint],
    told: int,
    wording: Wording,
) -> str:
    more = {"digit_rows": rows, "questions": asked[:told], "untold": len(asked[told:])}
    return wording.render("opposition/sheet.html", **values, **more)


def _questions_on(page: Any) -> int:
    return sum(name.startswith("question-") for name in page.anchors)


def _digit_rows(comparison: Comparison, wording: Wording) -> list[tuple[Duel, dict[str, Any]]]:
    return [
        (duel, _digits(duel, comparison, wording))
        for duel in comparison.duels
        if duel.disagreements and comparison.dataset.problem.image_shape
    ]


def title_of(side: Side, is_ours: bool, wording: Wording) -> str:
    """What a group is called: "7" becomes "Group 7", and no name becomes "We" or "They"."""
    name = printable(" ".join(side.name.split()))
    name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
    return wording.say("sheet.group", name=name, is_ours=is_ours)


def _values(comparison: Comparison, wording: Wording) -> dict[str, Any]:
    dataset, findings = comparison.dataset, comparison.theirs.assessment.findings
    sizes = dataset.problem.test_sizes.tolist()
    present = {series.method for series in comparison.series}
    return {
        "c": comparison,
        "we": title_of(comparison.ours, True, wording),
        "they": title_of(comparison.theirs, False, wording),
        "classes": [wording.class_name(dataset.class_names[at]) for at in comparison.shown],
        "sizes": [*(sizes[at] for at in comparison.shown), sum(sizes)],
        "absent": [wording.say(f"the-method.{m}") for m in METHODS if m not in present],
        "chart": chart_of(comparison),
        "colours": COLOURS,
        "doubt_colour": DOUBT_COLOUR,
        "letters": QUOTED_LETTERS,
        "items": outline.items(findings),
    }


def _digits(duel: Duel, comparison: Comparison, wording: Wording) -> dict[str, Any]:
    """The first disagreements: one picture of them all, and three rows of labels."""
    dataset, problem = comparison.dataset, comparison.dataset.problem
    names = dataset.names
    assert duel.ours.result and duel.theirs.result
    labels = {
        "true": problem.test_labels.tolist(),
        "ours": duel.ours.result.predictions,
        "theirs": duel.theirs.result.predictions,
    }
    shown = duel.disagreements[:DIGITS_IN_A_ROW]
    rows = {
        key: [wording.class_name(names.get(row[at], str(row[at]))) for at in shown]
        for key, row in labels.items()
    }
    return {"uri": _strip_uri(problem, shown), "count": len(shown), **rows}


def _strip_uri(problem: Problem, samples: list[int]) -> str:
    """Test samples side by side, each in the middle of a white square cell of its own."""
    images = greys(problem, problem.test[:, samples])
    side = round(max(images.shape[1:]) * _CELL_OVER_DIGIT)
    margins = [((side - size) // 2, (side - size + 1) // 2) for size in images.shape[1:]]
    cells = np.pad(images, [(0, 0), *margins], constant_values=255)
    scale = max(1, SIDE // side)
    stream = io.BytesIO()
    strip = Image.fromarray(np.hstack(list(cells)).repeat(scale, 0).repeat(scale, 1))
    strip.save(stream, "PNG")
    return data_uri(stream.getvalue(), "image/png")


def _chart_picture(pdf: Pdf) -> bytes:
    """Cut from the sheet, so that the two cannot differ. A course's template may have no chart."""
    import pypdfium2

    laid_out = pdf.layout[0]
    left, top, right, bottom = laid_out.anchors.get(
        "chart", (0, 0, laid_out.width, laid_out.height)
    )
    margins = (left, laid_out.height - bottom, laid_out.width - right, top)
    stream = io.BytesIO()
    with _ONE_AT_A_TIME, pypdfium2.PdfDocument(pdf.data) as document:
        bitmap = document[0].render(
            scale=PICTURE_WIDTH / ((right - left) * _POINTS_PER_PIXEL),
            crop=[margin * _POINTS_PER_PIXEL for margin in margins],
            rev_byteorder=True,
        )
        bitmap.to_pil().save(stream, "PNG", compress_level=1)
        bitmap.close()
    return stream.getvalue()
