"""What a hand-in's report claims, and what is found about its form."""

from collections import Counter
from collections.abc import Sequence

from grader.claims.claim import Accuracies, Claim, Evidence
from grader.claims.contents import claims_in
from grader.claims.provenance import Provenance
from grader.data.dataset import Dataset
from grader.errors import Unreadable
from grader.findings import Finding, Source, unreadable
from grader.handin.files import File, HandIn
from grader.read.documents.document import Document
from grader.read.documents.document_contents import contents_of
from grader.read.documents.document_formats import SUFFIXES, read_graphics
from grader.read.pictures.graphic import Graphic
from grader.report.other_files import not_read
from grader.settings import Settings


def reported(hand_in: HandIn, dataset: Dataset, settings: Settings) -> Evidence:
    if not hand_in.with_suffix(*SUFFIXES):
        return Evidence(findings=tuple(not_read(hand_in, has_report=False)))
    # Their patterns take time to compile, which a hand-in with no report need not pay.
    from grader.report import choosing, form, reproducibility
    from grader.report.writing.authorship import own_prose
    from grader.report.writing.ownership import about_heading
    from grader.report.writing.surveying import outline_of, stated_in

    choice = choosing.choose(hand_in, settings.group)
    unchecked = (*choice.findings, *not_read(hand_in, has_report=bool(choice.report)))
    if not choice.report:
        return Evidence(findings=unchecked)
    file, document = choice.report
    evidence = _claims(file, document, dataset)
    evidence += Evidence(facts=stated_in(file.name, document, dataset))
    findings = (
        Finding(
            "report-taken",
            "note",
            {
                "pages": document.pages,
                "others": [],
                "dim": _dim_of(evidence.claims),
                "outline": outline_of(document, dataset, settings),
                "prose": own_prose(document),
            },
            Source(file.name, origin="report"),
        ),
        *unchecked,
        *about_heading(file, document, settings.group),
        *form.check_form(file.name, document, settings),
        *reproducibility.check_reproducibility(file.name, document, dataset, evidence),
    )
    for other in choice.also:
        evidence += _claims(*other, dataset)
    evidence += _illustrations(file, document, dataset)
    return evidence + Evidence(findings=findings)


def _claims(file: File, document: Document, dataset: Dataset) -> Evidence:
    provenance = Provenance(dataset, Source(file.name, origin="report"))
    try:
        return claims_in(contents_of(document), provenance)
    except Unreadable as error:
        return Evidence(findings=(unreadable(file.name, error),))


def _dim_of(claims: Sequence[Claim]) -> int | None:
    """The d that most of its figures are said to be for, or else the only one that it names."""
    stated: Counter[int] = Counter()
    for claim in claims:
        if claim.dim and isinstance(reading := claim.readings[0], Accuracies):
            stated[claim.dim] += len(reading.figures)
    # A d of 1 or 2 is the lecture's example.
    named = {dim for claim in claims for dim in claim.dim_hints if dim > 2}
    return stated.most_common(1)[0][0] if stated else named.pop() if len(named) == 1 else None


def _illustrations(file: File, document: Document, dataset: Dataset) -> Evidence:
    try:
        graphics = read_graphics(file.path, file.suffix, document)
    except Unreadable:
        # Then there is a picture that says nothing, which is left to the teacher.
        graphics = [Graphic()]
    if not graphics:
        return Evidence()
    from grader.claims.pictures.illustrating import illustrations_of

    return Evidence(illustrations=tuple(illustrations_of(graphics, document, file.name, dataset)))
