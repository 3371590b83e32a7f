"""From two hand-ins to the sheet, the chart and the skeleton of the written opposition."""

import filecmp
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from grader.checking import check
from grader.course.layout import STARTER
from grader.course.opposition.comparison import Comparison, Side, compare
from grader.course.opposition.sheet import make_sheet, sheet_page
from grader.course.opposition.sides import check_theirs
from grader.course.opposition.skeleton import CHART, MARKDOWN, SHEET, SHEET_PAGE, write_skeleton
from grader.course.opposition.talking_points import questions
from grader.findings import Finding
from grader.handin.files import CODE_SUFFIXES, File, HandIn
from grader.judge.answers import Answers
from grader.pool import side_by_side
from grader.read.group_numbers import number_in
from grader.results import Assessment
from grader.run.run_context import Waiting
from grader.settings import Settings
from grader.wording import TEMPLATES, Wording
from grader.write.draft.blocks import FRESH_SUFFIX
from grader.write.draft.drafting import Authors
from grader.write.draft.generated_files import save
from grader.write.draft.score_table import at_dim
from grader.write.markdown import front_matter
from grader.write.markdown.dialect import read_source
from grader.write.markdown.front_matter import FrontMatter
from grader.write.render.html_to_pdf import has_pango
from grader.write.render.rendering import Rendered, render_first

_UNNAMED = Authors()
# Why something on the sheet is not known.
_GAPS = ("unreadable", "data-assumed", "wrong-length", "report-not-one", "report-other-data")


@dataclass(frozen=True)
class Opposed:
    """`findings` are what the opponents should be told. Those on the other group are asked."""

    markdown: Path
    rendered: Rendered
    sheet: Path
    chart: Path
    comparison: Comparison
    findings: tuple[Finding, ...]


def oppose(
    ours: HandIn,
    theirs: HandIn,
    answers: Answers,
    folder: Path,
    wording: Wording,
    settings: Settings,
    authors: Authors = _UNNAMED,
    opposed: str = "",
    page_limit: int = 1,
    their_answers: Answers | None = None,
) -> Opposed:
    """`settings` are ours. The groups' names are remembered from an earlier run.

    `their_answers` are for their data, where each group has its own and theirs is at hand.
    """
    findings = []
    if settings.code == "trust" and (shared := _shared_code(ours, theirs)):
        findings.append(Finding("oppose-not-trusted", "warning", {"name": shared.name}))
        settings = replace(settings, code="sandbox")
    before = earlier(folder)
    names = authors.group or before.group, opposed or before.opposes
    comparison = check_both(ours, theirs, answers, settings, names, their_answers)
    made = write_opposition(comparison, folder, wording, authors, page_limit)
    return replace(made, findings=(*findings, *made.findings))


def check_both(
    ours: HandIn,
    theirs: HandIn,
    answers: Answers,
    settings: Settings,
    names: tuple[str, str],
    their_answers: Answers | None = None,
) -> Comparison:
    """`settings` are ours. Their code is never trusted, and may be of any method."""
    for_them = replace(settings, methods=(), tracks=(), dim=None, group=number_in(names[1]))
    if settings.code == "trust":
        for_them = replace(for_them, code="sandbox")
    waiting = Waiting(settings.limits.seconds)

    def our_side() -> tuple[Assessment, bool]:
        own = at_dim(check(ours, answers, settings, waiting), settings.dim)
        # WeasyPrint is slow to load, and the other side may still be at work.
        has_pango()
        return own, True

    def their_side() -> tuple[Assessment, bool]:
        return check_theirs(theirs, answers, their_answers, for_them, waiting)

    (own, _), (found, is_same_data) = side_by_side([our_side, their_side])
    return compare(
        Side(names[0], own),
        Side(names[1], found),
        answers.dataset,
        is_same_data,
    )


def write_opposition(
    comparison: Comparison, folder: Path, wording: Wording, authors: Authors, page_limit: int
) -> Opposed:
    """The sheet, the chart and the skeleton, for two hand-ins that have been checked."""
    findings = list(_to_be_told(comparison.ours.assessment, comparison.theirs.assessment))
    asked = questions(comparison, wording)
    if has_pango():
        made = make_sheet(comparison, asked, wording)
        sheet, content, chart = folder / SHEET, made.pdf, made.chart_png
    else:
        sheet, (content, chart) = folder / SHEET_PAGE, sheet_page(comparison, asked, wording)
    moved = (save(sheet, content), save(folder / CHART, chart))
    findings += [Finding("draft-moved", "note", {"name": kept.name}) for kept in moved if kept]
    path = folder / MARKDOWN
    if write_skeleton(path, comparison, asked, wording, authors, page_limit):
        values = {"name": MARKDOWN, "fresh": MARKDOWN + FRESH_SUFFIX}
        findings.append(Finding("oppose-left", "warning", values))
    rendered = render_first(path, wording)
    return Opposed(path, rendered, sheet, folder / CHART, comparison, tuple(findings))


def earlier(folder: Path) -> FrontMatter:
    """The front matter of the opposition that is already there, if any."""
    path = folder / MARKDOWN
    return front_matter.split(read_source(path))[0] if path.is_file() else FrontMatter()


def _shared_code(ours: HandIn, theirs: HandIn) -> File | None:
    """A copy of their code among our files is still their code."""
    starters = list((TEMPLATES / STARTER).glob("*.*"))
    others = [file.path for file in theirs.with_suffix(*CODE_SUFFIXES) if file.path.stat().st_size]

    def is_among(file: File, paths: list[Path]) -> bool:
        return any(filecmp.cmp(file.path, path, shallow=False) for path in paths)

    copies = (file for file in ours.with_suffix(*CODE_SUFFIXES) if is_among(file, others))
    return next((file for file in copies if not is_among(file, starters)), None)


def _to_be_told(ours: Assessment, theirs: Assessment) -> Iterator[Finding]:
    if ours.verdict == "incorrect":
        yield Finding("oppose-own-incorrect", "warning")
    yield from (found for found in ours.findings if found.code in (*_GAPS, "no-sandbox"))
    yield from (found for found in theirs.findings if found.code in _GAPS)
    # The usual advice, to use --trust, is not for somebody else's code.
    if any(found.code == "no-sandbox" for found in theirs.findings):
        yield Finding("oppose-not-run", "note")
    for is_ours, assessment in ((True, ours), (False, theirs)):
        if not assessment.results:
            yield Finding("oppose-no-results", "warning", {"is_ours": is_ours})
    small = {result.method for result in ours.results if result.small_problem}
    if small - {result.method for result in ours.results if not result.small_problem}:
        yield Finding("oppose-too-slow", "warning")
