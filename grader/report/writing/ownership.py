"""Which of a hand-in's reports are another group's. The one that it opposes may lie there."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from grader.findings import Finding, Source
from grader.handin.files import File, HandIn
from grader.read.documents.document import Document
from grader.read.group_numbers import GROUP_LABEL, number_in
from grader.report.document_kinds import kind_named

# The title, the authors and the like.
HEAD_LETTERS = 250


def of_other_groups(
    reports: Sequence[tuple[File, Document]], hand_in: HandIn, group: int | None
) -> list[File]:
    """Never all of them. One that is headed with the group's own number is always its own."""
    named = {file: _groups_named(file, document) for file, document in reports}
    has_own = any(group in numbers for numbers in named.values())
    theirs = [
        file
        for file, numbers in named.items()
        if group not in numbers and ((has_own and numbers) or _is_in_a_packet(file, hand_in))
    ]
    return theirs if len(theirs) < len(reports) else []


def about_heading(file: File, document: Document, group: int | None) -> Iterator[Finding]:
    """Two groups' files may have been swapped, by them or as they were collected."""
    named = _groups_named(file, document)
    if group is not None and named and group not in named:
        source = Source(file.name, origin="report")
        yield Finding("report-other-group", "warning", {"group": group}, source)


def _groups_named(file: File, document: Document) -> set[int]:
    head = f"{file.stem}\n{document.text[:HEAD_LETTERS]}"
    return {number_in(label) or 0 for label in GROUP_LABEL.findall(head)}


def _is_in_a_packet(file: File, hand_in: HandIn) -> bool:
    """A packet has one document called report, beside the sheet. A draft's PDF has its source."""
    folder = PurePosixPath(file.name).parent
    beside = [one for one in hand_in.files if PurePosixPath(one.name).parent == folder]
    is_single = [one for one in beside if one.stem == "report"] == [file]
    return is_single and any(kind_named(one.name) == "sheet" for one in beside)
