"""All the claims in the contents of one file, workspace or printout."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from grader.claims.claim import Accuracies, Claim, Confidence, Intermediate
from grader.claims.confusions import confusion_claim
from grader.claims.intermediates import intermediates_in
from grader.claims.lexicon import meaning_of
from grader.claims.lines import tables_in_lines
from grader.claims.numbering import in_the_datas_numbering
from grader.claims.per_sample import FEWEST_SAMPLES, is_key, per_sample_claims
from grader.claims.provenance import Provenance
from grader.claims.sheets import Sheet
from grader.claims.surroundings import Surroundings
from grader.claims.tables import table_claims
from grader.findings import Finding
from grader.read.arrays import Contents, NamedArray

MOST_COLUMNS = 300
MOST_SLICES = 64


@dataclass(frozen=True)
class Found:
    claims: list[Claim]
    intermediates: list[Intermediate]
    findings: list[Finding]


def claims_in(contents: Contents, provenance: Provenance) -> Found:
    surroundings = Surroundings(contents, provenance)
    provenance = surroundings.provenance
    variables = [v for v in contents.variables if not _is_course_data(v, surroundings)]
    claims, findings = [], []
    for variable in _two_dimensional(variables, provenance):
        sheet = Sheet.of(variable, surroundings.stated_beside(variable))
        found = claims_in_sheet(sheet, surroundings.around(variable.line))
        if surroundings.is_alone and len(found) == 1:
            is_labels = is_key(found[0], provenance) and _is_called_the_key(sheet, provenance)
            found = found if is_labels else [_as_the_whole_file(found[0])]
        claims += found
        if surroundings.is_alone or sheet.meaning.subject == "prediction":
            findings += _why_no_predictions(sheet, provenance)
    for variable in tables_in_lines(contents.lines, provenance):
        found = claims_in_sheet(Sheet.of(variable), surroundings.around(variable.line))
        # The line says where it stands. Its words would only repeat it.
        claims += [replace(claim, source=replace(claim.source, place="")) for claim in found]
    intermediates = intermediates_in(variables, provenance)
    numbered = in_the_datas_numbering(claims, provenance)
    findings += [
        Finding("numbering-unknown", "warning", {}, c.source) for c in claims[:1] if not numbered
    ]
    return Found(numbered, intermediates, [] if numbered else findings)


def claims_in_sheet(sheet: Sheet, provenance: Provenance) -> list[Claim]:
    if per_sample := per_sample_claims(sheet, provenance):
        return per_sample
    confusion = confusion_claim(sheet, provenance)
    return [confusion] if confusion else table_claims(sheet, provenance)


def _is_course_data(variable: NamedArray, surroundings: Surroundings) -> bool:
    """The data's own variables, unless a file of results holds nothing but the answers."""
    provenance = surroundings.provenance
    if surroundings.is_alone and surroundings.file.subject in ("prediction", "result"):
        return False
    name = variable.name or PurePosixPath(provenance.source.file).stem
    known = [part.variable or PurePosixPath(part.file).stem for part in provenance.dataset.parts]
    return name in known and variable.values.size >= provenance.problem.test_sizes.max()


def _two_dimensional(variables: list[NamedArray], provenance: Provenance) -> Iterator[NamedArray]:
    """A stack of confusion matrices gives one variable for each. Images and bases give none."""
    count = len(provenance.problem.classes)
    for variable in variables:
        values = (
            variable.values
            if variable.values.ndim == 2
            else np.atleast_2d(variable.values.squeeze())
        )
        if values.ndim == 2:
            if min(values.shape) <= MOST_COLUMNS and not _holds_pixels(values.shape, provenance):
                yield replace(variable, values=values)
        elif values.ndim == 3 and values.size <= count * count * MOST_SLICES:
            stack = np.moveaxis(values, 2, 0) if values.shape[:2] == (count, count) else values
            for at, matrix in enumerate(stack, 1):
                yield NamedArray(f"{variable.name}{{{at}}}", matrix)


def _holds_pixels(shape: tuple[int, ...], provenance: Provenance) -> bool:
    """Samples, centroids and bases all have a row or a column for each pixel."""
    features = provenance.problem.features
    return (
        features in shape
        and features >= FEWEST_SAMPLES
        and min(shape) > 1
        and features != len(provenance.key)
    )


def _is_called_the_key(sheet: Sheet, provenance: Provenance) -> bool:
    """Groups keep copies of the labels among their files, under any name like these."""
    names = [*sheet.columns[:3], sheet.name, PurePosixPath(provenance.source.file).stem]
    subjects = {meaning_of(name).subject for name in names}
    return bool(subjects & {"answer", "class"})


def _as_the_whole_file(claim: Claim) -> Claim:
    """What is exported on its own is meant as a result, even without a name."""
    reading = claim.readings[0]
    if not isinstance(reading, Accuracies):
        return replace(claim, confidence=Confidence.STATED)
    if len(reading.figures) > 1 and reading.figures[0].dim is None:
        return replace(claim, confidence=max(claim.confidence, Confidence.LIKELY))
    return claim


def _why_no_predictions(sheet: Sheet, provenance: Provenance) -> list[Finding]:
    length = sheet.values.size
    is_long_vector = length == max(sheet.values.shape) > 2 * FEWEST_SAMPLES
    source = replace(provenance.source, place=sheet.name)
    if length == len(provenance.key) and not np.nan_to_num(sheet.values).any():
        return [Finding("never-filled", "warning", {}, source)]
    if not is_long_vector or length in (len(provenance.key), len(provenance.problem.train_labels)):
        return []
    if np.isin(sheet.values, provenance.problem.classes).mean() < 0.8:
        return []
    values = {"length": length, "size": len(provenance.key), "data": provenance.dataset.name}
    return [Finding("wrong-length", "warning", values, source)]
