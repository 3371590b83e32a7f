"""Checking the report in a hand-in."""

from grader.case import Case
from grader.findings import Finding, Source
from grader.read.documents.document_formats import SUFFIXES
from grader.results import Evidence


def examine(case: Case, from_code: Evidence) -> Evidence:
    """The report's own evidence. `from_code` is what the rest of the hand-in gave."""
    if not case.hand_in.with_suffix(*SUFFIXES):
        return Evidence()
    # Their patterns take time to compile, which a hand-in with no report need not pay.
    from grader.report import choosing, form, old_numbers, reproducibility

    choice = choosing.choose(case.hand_in)
    if not choice.report:
        return Evidence(findings=choice.findings)
    file, document = choice.report
    values = {"pages": document.pages, "others": list(choice.others)}
    checked = old_numbers.check_numbers(file.name, document, case.judge, from_code.results)
    findings = (
        Finding("report-taken", "note", values, Source(file.name, origin="report")),
        *choice.findings,
        *checked.findings,
        *form.check_form(file.name, document, case.settings),
        *reproducibility.check_reproducibility(file.name, document, case.dataset, checked.results),
    )
    return Evidence(checked.results, findings)
