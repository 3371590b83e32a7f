"""All the claims in the contents of one file, workspace or printout."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from grader.claims import Claim, Confidence, Figures, Intermediate
from grader.extraction.confusions import confusion_claim
from grader.extraction.intermediates import intermediates_in
from grader.extraction.lines import tables_in_lines
from grader.extraction.numbering import in_the_datas_numbering
from grader.extraction.per_sample import FEWEST_SAMPLES, is_key, per_sample_claims
from grader.extraction.scene import Scene
from grader.extraction.sheets import Sheet
from grader.extraction.surroundings import Surroundings
from grader.extraction.tables import table_claims
from grader.extraction.vocabulary import meaning_of
from grader.findings import Finding
from grader.readers.variables import Contents, Variable

MOST_COLUMNS = 300
MOST_SLICES = 64


@dataclass(frozen=True)
class Found:
    claims: list[Claim]
    intermediates: list[Intermediate]
    findings: list[Finding]


def claims_in(contents: Contents, scene: Scene) -> Found:
    surroundings = Surroundings(contents, scene)
    scene = surroundings.scene
    variables = [v for v in contents.variables if not _is_course_data(v, surroundings)]
    claims, findings = [], []
    for variable in _two_dimensional(variables, scene):
        sheet = Sheet.of(variable, surroundings.stated_beside(variable))
        found = claims_in_sheet(sheet, surroundings.around(variable.line))
        if surroundings.is_alone and len(found) == 1:
            is_labels = is_key(found[0], scene) and _is_called_the_key(sheet, scene)
            found = found if is_labels else [_as_the_whole_file(found[0])]
        claims += found
        if surroundings.is_alone or sheet.meaning.subject == "prediction":
            findings += _why_no_predictions(sheet, scene)
    for variable in tables_in_lines(contents.lines, scene):
        found = claims_in_sheet(Sheet.of(variable), surroundings.around(variable.line))
        # The line says where it stands. Its words would only repeat it.
        claims += [replace(claim, source=replace(claim.source, place="")) for claim in found]
    intermediates = intermediates_in(variables, scene)
    numbered = in_the_datas_numbering(claims, scene)
    findings += [
        Finding("numbering-unknown", "warning", {}, c.source) for c in claims[:1] if not numbered
    ]
    return Found(numbered, intermediates, [] if numbered else findings)


def claims_in_sheet(sheet: Sheet, scene: Scene) -> list[Claim]:
    if per_sample := per_sample_claims(sheet, scene):
        return per_sample
    confusion = confusion_claim(sheet, scene)
    return [confusion] if confusion else table_claims(sheet, scene)


def _is_course_data(variable: Variable, surroundings: Surroundings) -> bool:
    """The data's own variables, unless a file of results holds nothing but the answers."""
    scene = surroundings.scene
    if surroundings.is_alone and surroundings.file.subject in ("prediction", "result"):
        return False
    name = variable.name or PurePosixPath(scene.source.file).stem
    known = [part.variable or PurePosixPath(part.file).stem for part in scene.dataset.parts]
    return name in known and variable.values.size >= scene.problem.test_sizes.max()


def _two_dimensional(variables: list[Variable], scene: Scene) -> Iterator[Variable]:
    """A stack of confusion matrices gives one variable for each. Images and bases give none."""
    count = len(scene.problem.classes)
    for variable in variables:
        values = (
            variable.values
            if variable.values.ndim == 2
            else np.atleast_2d(variable.values.squeeze())
        )
        if values.ndim == 2:
            if min(values.shape) <= MOST_COLUMNS and not _holds_pixels(values.shape, scene):
                yield replace(variable, values=values)
        elif values.ndim == 3 and values.size <= count * count * MOST_SLICES:
            stack = np.moveaxis(values, 2, 0) if values.shape[:2] == (count, count) else values
            for at, matrix in enumerate(stack, 1):
                yield Variable(f"{variable.name}{{{at}}}", matrix)


def _holds_pixels(shape: tuple[int, ...], scene: Scene) -> bool:
    """Samples, centroids and bases all have a row or a column for each pixel."""
    features = scene.problem.features
    return (
        features in shape
        and features >= FEWEST_SAMPLES
        and min(shape) > 1
        and features != len(scene.key)
    )


def _is_called_the_key(sheet: Sheet, scene: Scene) -> bool:
    """Groups keep copies of the labels among their files, under any name like these."""
    names = [*sheet.columns[:3], sheet.name, PurePosixPath(scene.source.file).stem]
    subjects = {meaning_of(name).subject for name in names}
    return bool(subjects & {"answer", "class"})


def _as_the_whole_file(claim: Claim) -> Claim:
    """What is exported on its own is meant as a result, even without a name."""
    reading = claim.readings[0]
    if not isinstance(reading, Figures):
        return replace(claim, confidence=Confidence.STATED)
    if len(reading.figures) > 1 and reading.figures[0].dim is None:
        return replace(claim, confidence=max(claim.confidence, Confidence.LIKELY))
    return claim


def _why_no_predictions(sheet: Sheet, scene: Scene) -> list[Finding]:
    length = sheet.values.size
    is_long_vector = length == max(sheet.values.shape) > 2 * FEWEST_SAMPLES
    source = replace(scene.source, place=sheet.name)
    if length == len(scene.key) and not np.nan_to_num(sheet.values).any():
        return [Finding("never-filled", "warning", {}, source)]
    if not is_long_vector or length in (len(scene.key), len(scene.problem.train_labels)):
        return []
    if np.isin(sheet.values, scene.problem.classes).mean() < 0.8:
        return []
    values = {"length": length, "size": len(scene.key), "data": scene.dataset.name}
    return [Finding("wrong-length", "warning", values, source)]
