"""The report skeleton: report.md with its figures, and report.pdf."""

import datetime
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grader.data.dataset import Dataset
from grader.findings import Finding
from grader.handin.files import HandIn
from grader.pool import in_background
from grader.results import Assessment
from grader.settings import Settings
from grader.wording import Wording
from grader.write.draft.blocks import FRESH_SUFFIX, write_refreshed
from grader.write.draft.facts import Facts
from grader.write.draft.generated_files import save
from grader.write.figures import canvas
from grader.write.figures.illustrations import draft_plots
from grader.write.markdown import front_matter
from grader.write.markdown.dialect import escape, read_source
from grader.write.markdown.front_matter import FrontMatter
from grader.write.render.rendering import Rendered, render_first, warm_up

REPORT = "report.md"
FIGURES = "figures"


@dataclass(frozen=True)
class Authors:
    """What is left empty keeps the value that an earlier draft has."""

    group: str = ""
    members: str = ""
    programme: str = ""
    date: str = ""


@dataclass(frozen=True)
class Drafted:
    """`findings` are about the drafting. Those about the results are in the assessment."""

    markdown: Path
    rendered: Rendered
    findings: tuple[Finding, ...]


def draft(
    assessment: Assessment,
    dataset: Dataset,
    folder: Path,
    wording: Wording,
    settings: Settings,
    authors: Authors = Authors(),
    data: str = "",
) -> Drafted:
    """`data` is recorded for later checks of the report's numbers: see `data_reference`."""
    path = folder / REPORT
    group = authors.group or earlier(folder).group
    facts = Facts(dataset, assessment.results, settings, group, wording.answers)
    if dataset.assumed and any(result.verdict == "correct" for result in facts.results):
        # Nobody chose the built-in data, but the results show that it is what they used.
        data = dataset.name
    plots = draft_plots(facts, wording)
    with in_background(canvas.draw, plots) as drawn:
        front = FrontMatter(
            language=wording.language,
            page_limit=settings.page_limit,
            title=wording.say("draft.title", f=facts),
            group=facts.group,
            members=authors.members,
            programme=authors.programme,
            date=authors.date or _today(wording),
            data=data,
        )
        text = f"{front}\n{_body(facts, set(plots), wording)}"
        warm_up(text, path, wording)
        figures = drawn()
    moved = [save(folder / FIGURES / f"{name}.png", png) for name, png in figures.items()]
    findings = [Finding("draft-moved", "note", {"name": kept.name}) for kept in moved if kept]
    if left := write_refreshed(path, text):
        values = {"blocks": left, "name": REPORT, "fresh": REPORT + FRESH_SUFFIX}
        findings.append(Finding("draft-left", "warning", values))
    if facts.has_images and facts.group_number is None:
        findings.append(Finding("draft-no-group", "note"))
    return Drafted(path, render_first(path, wording), tuple(findings))


def earlier(folder: Path) -> FrontMatter:
    """The front matter of the draft that is already there, if any."""
    path = folder / REPORT
    return front_matter.split(read_source(path))[0] if path.is_file() else FrontMatter()


def without_draft(hand_in: HandIn, folder: Path) -> HandIn:
    """An earlier draft in the hand-in must not pass its old numbers on to the new one."""
    home, stem = folder.resolve(), Path(REPORT).stem

    def is_drafted(path: Path) -> bool:
        return path.name.startswith(f"{stem}.") and path.resolve().parent == home

    documents = (".md", ".pdf", ".docx", ".tex")
    files = (f for f in hand_in.files if not (f.suffix in documents and is_drafted(f.path)))
    return replace(hand_in, files=tuple(files)) if (folder / REPORT).is_file() else hand_in


def data_reference(dataset: Dataset, folder: Path) -> str:
    """How to find the data again from the report's folder, also after both have moved."""
    files = {Path(part.file) for part in dataset.parts}
    if dataset.draw:
        # Its files are not where the parts say, and the embedded name would find other samples.
        return dataset.name if files else f"{dataset.name}.mat"
    if not files:
        return "" if dataset.assumed else dataset.name
    place = min(files) if len(files) == 1 else min(files).parent
    if not place.exists():
        return dataset.name
    is_same_drive = place.resolve().drive == folder.resolve().drive
    return Path(os.path.relpath(place, folder.resolve()) if is_same_drive else place).as_posix()


def _today(wording: Wording) -> str:
    today = datetime.date.today()
    month = wording.say("document.months").split()[today.month - 1]
    return wording.say("document.date", day=today.day, month=month, year=today.year)


def _body(facts: Facts, figures: set[str], wording: Wording) -> str:
    dataset = facts.dataset
    values: dict[str, Any] = {
        "f": facts,
        "problem": dataset.problem,
        "data": escape(dataset.name),
        "names": [escape(wording.class_name(name)) for name in dataset.class_names],
        "figures": figures,
    }

    def words(key: str, **more: Any) -> str:
        return wording.say(f"draft.{key}", words=words, **values, **more)

    def heading(section: str) -> str:
        return escape(
            wording.texts.get(f"draft.section.{section}", section[:1].upper() + section[1:])
        )

    values["sections"] = facts.settings.sections
    return wording.render("documents/report.md", words=words, heading=heading, **values)
