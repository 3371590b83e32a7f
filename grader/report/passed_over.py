"""The findings about documents that are not checked: a note, or a question where it may matter."""

from collections.abc import Sequence
from dataclasses import replace

from grader.errors import Unreadable
from grader.findings import Finding, Source, unreadable
from grader.handin.files import File
from grader.read.documents.document import Document
from grader.report.comparing import results_beyond
from grader.report.document_kinds import DocumentKind, has_outcome, kind_named

NUMBERS_SHOWN = 4
_NOTE = "document-not-checked"
# Their numbers are somebody else's results.
_BY_OTHERS = ("opposition", "assignment", "lecture", "paper", "theirs", "sheet")


def note(files: Sequence[File], kind: str) -> Finding:
    """`kind` is a key under [report.kind] in the wording."""
    return Finding(_NOTE, "note", {"kind": kind, "files": [file.name for file in files]})


def not_the_report(
    file: File, document: Document, kind: DocumentKind, report: Document | None
) -> Finding:
    """A question if the document may be the report after all, or has results that it lacks."""
    is_named = kind_named(file.name) == "report"
    is_like_one = kind in ("unclear", "slides") or has_outcome(document)
    may_be_it = kind == "report" or (is_named and kind not in _BY_OTHERS)
    if not report:
        may_be_it = is_named or is_like_one or kind == "opposition"
    results = [] if kind in _BY_OTHERS else results_beyond(document, report)
    if not (may_be_it or results):
        return note([file], kind)
    numbers = list(dict.fromkeys(text[:40] for text, _ in results))
    values = {
        "kind": kind,
        "numbers": numbers[:NUMBERS_SHOWN],
        "more": len(numbers[NUMBERS_SHOWN:]),
    }
    first = results[0][1] if results else None
    source = Source(file.name, line=first.line, page=first.page) if first else Source(file.name)
    code = "report-not-one" if may_be_it else "document-has-results"
    return Finding(code, "warning", values, source, question=True)


def not_readable(file: File, error: Unreadable, has_report: bool) -> Finding:
    named = kind_named(file.name)
    is_aside = has_report or named in ("figure", "notes")
    if error.reason in ("scanned", "empty") and is_aside and named != "report":
        return note([file], "no-text")
    return replace(unreadable(file.name, error), question=named == "report" or not is_aside)


def not_opened(files: Sequence[File], most: int) -> list[Finding]:
    """About the documents past the limit."""
    if not files:
        return []
    if all(kind_named(file.name) == "figure" for file in files):
        return [note(files, "figure")]
    values = {"files": [file.name for file in files], "most": most}
    return [Finding("documents-not-opened", "warning", values, question=True)]


def merged(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """With one note for each reason, however many documents it is about."""
    files: dict[str, list[str]] = {}
    for finding in findings:
        if finding.code == _NOTE:
            files.setdefault(finding.values["kind"], []).extend(finding.values["files"])
    notes = (Finding(_NOTE, "note", {"kind": k, "files": names}) for k, names in files.items())
    return (*(finding for finding in findings if finding.code != _NOTE), *notes)
