"""What a hand-in's report claims, and what is found about its form."""

from grader.claims.claim import Evidence
from grader.claims.contents import claims_in
from grader.claims.provenance import Provenance
from grader.data.dataset import Dataset
from grader.errors import Unreadable
from grader.findings import Finding, Source, unreadable
from grader.handin.files import HandIn
from grader.read.documents.document_contents import contents_of
from grader.read.documents.document_formats import SUFFIXES
from grader.settings import Settings


def reported(hand_in: HandIn, dataset: Dataset, settings: Settings) -> Evidence:
    if not hand_in.with_suffix(*SUFFIXES):
        return Evidence()
    # Their patterns take time to compile, which a hand-in with no report need not pay.
    from grader.report import choosing, form, reproducibility

    choice = choosing.choose(hand_in)
    if not choice.report:
        return Evidence(findings=choice.findings)
    file, document = choice.report
    source = Source(file.name, origin="report")
    try:
        evidence = claims_in(contents_of(document), Provenance(dataset, source))
    except Unreadable as error:
        evidence = Evidence(findings=(unreadable(file.name, error),))
    values = {"pages": document.pages, "others": list(choice.others)}
    findings = (
        Finding("report-taken", "note", values, source),
        *choice.findings,
        *form.check_form(file.name, document, settings),
        *reproducibility.check_reproducibility(file.name, document, dataset, evidence.claims),
    )
    return evidence + Evidence(findings=findings)
