"""The comparison sheet on one A4 page, and its chart as a picture."""

import io
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from grader.course.opposition.chart import chart_of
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
# Rows of digits, questions, and letters of a quotation, until the sheet fits on its page.
_ATTEMPTS = ((2, 6, 95), (1, 6, 95), (1, 4, 80), (1, 2, 50), (0, 1, 30))
_FREE_LINES, _LINES_OF_DIGITS, _LETTERS_IN_A_LINE = 35, 6.5, 120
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
    values = _values(comparison, wording)
    rows = [
        (duel, _digits(duel, comparison, wording))
        for duel in comparison.duels
        if duel.disagreements and comparison.dataset.problem.image_shape
    ]
    for digit_rows, told, letters in _ATTEMPTS:
        lines = len(comparison.series) + len(comparison.duels) + len(values["items"])
        lines += sum(1 + len(question.text) // _LETTERS_IN_A_LINE for question in asked[:told])
        # Setting the page is most of the work, so what cannot fit is not tried.
        if digit_rows and lines + _LINES_OF_DIGITS * len(rows[:digit_rows]) > _FREE_LINES:
            continue
        html = wording.render(
            "opposition/sheet.html",
            **values,
            digit_rows=rows[:digit_rows],
            questions=asked[:told],
            untold=len(asked[told:]),
            letters=letters,
        )
        if (pdf := typeset(html)).pages == 1:
            break
    return ComparisonSheet(pdf.data, _chart_picture(pdf))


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
