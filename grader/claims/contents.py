"""All the claims in the contents of one file, workspace or printout."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from grader.claims.claim import Accuracies, Claim, Confidence, Evidence, is_telling
from grader.claims.intermediates import intermediates_in
from grader.claims.meaning import meaning_of
from grader.claims.prose.lines import claims_in_lines
from grader.claims.provenance import Provenance
from grader.claims.surroundings import Surroundings
from grader.claims.tables.interpreter import claims_in_sheet
from grader.claims.tables.numbering import in_the_datas_numbering
from grader.claims.tables.per_sample import FEWEST_SAMPLES, is_key
from grader.claims.tables.sheets import Sheet
from grader.errors import Unreadable
from grader.findings import Finding
from grader.read.arrays import Contents, NamedArray

MOST_CLAIMS = 2000
MOST_COLUMNS = 300
MOST_SLICES = 64


def claims_in(contents: Contents, provenance: Provenance) -> Evidence:
    """Raises `Unreadable` past the limit on results."""
    surroundings = Surroundings(contents, provenance)
    provenance = surroundings.provenance
    variables = [v for v in contents.variables if not _is_course_data(v, surroundings)]
    claims: list[Claim] = []
    findings = []
    for variable in _two_dimensional(variables, provenance):
        sheet = Sheet.of(variable, provenance, surroundings.stated_beside(variable))
        about = surroundings.about(surroundings.topic_before(variable.lines_before))
        # The arrays of a table with cells such as 353/6 have all this in common.
        table = variable.name, variable.title, variable.columns, variable.lines_before
        found = claims_in_sheet(sheet, about, table)
        if surroundings.is_alone and len(found) == 1:
            is_labels = is_key(found[0], provenance) and _is_called_the_key(sheet, provenance)
            found = found if is_labels else [_as_the_whole_file(found[0])]
        claims += found
        if surroundings.is_alone or sheet.meaning.subject == "prediction":
            findings += _why_no_predictions(sheet, provenance)
        _check_count(claims)
    for claim in claims_in_lines(contents.lines, surroundings):
        claims.append(claim)
        _check_count(claims)

    claims = [_at_chosen_dim(claim, surroundings) for claim in claims]
    numbered = in_the_datas_numbering(claims, provenance)
    if claims and not numbered:
        findings.append(Finding("numbering-unknown", "warning", {}, claims[0].source))
    has_results = any(claim.confidence > Confidence.POSSIBLE for claim in numbered)
    steps = intermediates_in(variables, provenance)
    return Evidence(tuple(numbered), tuple(steps), () if has_results else tuple(findings))


def _check_count(claims: list[Claim]) -> None:
    if len(claims) > MOST_CLAIMS:
        raise Unreadable("too-many-results", str(MOST_CLAIMS))


def _at_chosen_dim(claim: Claim, surroundings: Surroundings) -> Claim:
    """A reader takes a report's plain table of classes to be for the d that the report chose."""
    reading, classes = claim.readings[0], len(surroundings.provenance.problem.classes)
    is_by_class = (
        isinstance(reading, Accuracies) and not reading.is_sweep and is_telling(reading, classes)
    )
    if is_by_class and claim.is_plain and not claim.dim and claim.method in (None, "subspace"):
        return replace(claim, dim=surroundings.chosen_dim)
    return claim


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
            is_pixels = variable.steps is None and _holds_pixels(values.shape, provenance)
            if min(values.shape) <= MOST_COLUMNS and not is_pixels:
                yield replace(variable, values=values)
        elif _holds_pixels(values.shape[:2], provenance) or _holds_pixels(
            values.shape[1:], provenance
        ):
            continue
        elif values.ndim == 3 and values.size <= count * count * MOST_SLICES:
            stack = np.moveaxis(values, 2, 0) if values.shape[:2] == (count, count) else values
            for at, matrix in enumerate(stack, 1):
                if count in matrix.shape:
                    yield NamedArray(f"{variable.name}{{{at}}}", matrix)


def _holds_pixels(shape: tuple[int, ...], provenance: Provenance) -> bool:
    """An image, or samples, centroids and bases, which have a row or a column for each pixel."""
    problem = provenance.problem
    holds_vectors = problem.features in shape and problem.features > 2 * len(problem.classes)
    is_image = shape == problem.image_shape != (len(problem.classes),) * 2
    return (holds_vectors or is_image) and len(provenance.key) not in shape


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
    if len(reading.figures) > 1 and not reading.is_sweep:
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
