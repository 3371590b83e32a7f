"""The check of a report's numbers, for the text that the students are still writing."""

from dataclasses import replace
from pathlib import Path

from grader.checking import check
from grader.data.embedded import EMBEDDED
from grader.findings import Finding
from grader.handin.files import File, HandIn
from grader.judge.answers import Answers
from grader.settings import Settings
from grader.write.markdown.front_matter import FrontMatter

_BESIDE_THE_POINT = (
    # These ask for more evidence than a report alone can give.
    *("no-results", "method-missing", "incomplete", "run-required"),
    # These tell the writers nothing that the rendering does not.
    *("report-prompt", "report-taken", "report-item-found", "report-drafted", "examples-shown"),
)


def check_numbers(path: Path, answers: Answers, settings: Settings) -> tuple[Finding, ...]:
    hand_in = HandIn((File(path.with_suffix(".md").name, path),))
    assessment = check(hand_in, answers, replace(settings, code="never"))
    told = (found for found in assessment.findings if found.code not in _BESIDE_THE_POINT)
    # A section that is empty but for its prompt is listed with the prompts.
    return tuple(found for found in told if not found.values.get("has_prompt"))


def recorded_data(front: FrontMatter, folder: Path) -> str | None:
    """The data that a document names, if it is still there. Only for the user's own documents."""
    if front.data and (folder / front.data).exists():
        return str(folder / front.data)
    return front.data if front.data in EMBEDDED else None
