"""All the claims in the contents of one file, workspace or printout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from grader.claims import Claim, Confidence, Figures, Intermediate, Predictions
from grader.extraction.confusions import confusion_claim
from grader.extraction.intermediates import intermediates_in
from grader.extraction.lines import heading_above, tables_in_lines
from grader.extraction.per_sample import is_key, per_sample_claims
from grader.extraction.scene import Scene
from grader.extraction.sheets import Sheet
from grader.extraction.tables import as_dims, table_claims
from grader.extraction.vocabulary import Meaning, meaning_of, methods_in
from grader.findings import Finding
from grader.readers.variables import Contents, Variable

MOST_SLICES = 64
# A file with no more variables than this was put together on purpose, so its d is meant.
DELIBERATE_VARIABLES = 6
_PLAIN_DIM = re.compile(r"d|dim|dimension|antal_?bas\w*", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    claims: list[Claim]
    intermediates: list[Intermediate]
    findings: list[Finding]


def claims_in(contents: Contents, scene: Scene) -> Found:
    variables = [v for v in contents.variables if not _is_course_data(v, contents, scene)]
    file_words = _file_meaning(scene)
    scene = _with_hints(scene, contents, file_words)
    is_alone = len(contents.variables) == 1 and scene.source.origin == "export"
    dim_lists = [
        dims
        for variable in variables
        if 1 < variable.values.size == max(variable.values.shape) < 300
        if (dims := as_dims(variable.values.ravel().astype(np.float64), scene))
    ]
    tables = [
        (v, heading_above(v.line, contents.lines)) for v in _two_dimensional(variables, scene)
    ]
    tables += tables_in_lines(contents.lines, scene)
    claims, findings = [], []
    for variable, heading in tables:
        wider = _from_siblings(variable, contents, scene).within(
            file_words if is_alone else Meaning()
        )
        sheet = Sheet.of(variable, wider)
        nearby = replace(
            scene,
            method_hints=(heading.method,) if heading.method else scene.method_hints,
            dim_hints=(
                *filter(None, [heading.dim, heading.k]),
                *_dims_above(variable, variables),
                *scene.dim_hints,
            ),
        )
        found = per_sample_claims(sheet, nearby)
        if not found and (confusion := confusion_claim(sheet, nearby)):
            found = [confusion]
        found = found or table_claims(sheet, nearby, dim_lists)
        if is_alone and len(found) == 1 and sheet.meaning.subject != "answer":
            found = [_as_the_whole_file(found[0])]
        if not found and _has_wrong_length(sheet, scene, is_alone):
            values = {
                "length": max(sheet.values.shape),
                "size": len(scene.key),
                "data": scene.dataset.name,
            }
            findings.append(
                Finding("wrong-length", "warning", values, replace(scene.source, place=sheet.name))
            )
        claims += found
    return Found(_counted_from_one(claims, scene), intermediates_in(variables, scene), findings)


def _is_course_data(variable: Variable, contents: Contents, scene: Scene) -> bool:
    """The data's own variables, unless a file of results holds nothing but the answers."""
    if len(contents.variables) == 1 and _file_meaning(scene).subject in ("prediction", "result"):
        return False
    name = variable.name or PurePosixPath(scene.source.file).stem
    known = [part.variable or PurePosixPath(part.file).stem for part in scene.dataset.parts]
    return name in known and variable.values.size >= min(
        scene.problem.test_sizes.max(), len(scene.key)
    )


def _file_meaning(scene: Scene) -> Meaning:
    meaning = meaning_of(PurePosixPath(scene.source.file).stem)
    is_telling = meaning.subject in (
        "prediction",
        "result",
        "answer",
        "confusion",
        "right",
        "wrong",
        "rate",
        "other",
    )
    return replace(meaning, subject=meaning.subject if is_telling else None, is_derived=False)


def _with_hints(scene: Scene, contents: Contents, file_words: Meaning) -> Scene:
    dims = [file_words.dim, file_words.k]
    for variable in contents.variables:
        words = meaning_of(variable.name.rpartition(".")[2])
        if variable.values.size == 1 and words.subject == "dim":
            dims += as_dims(variable.values.ravel().astype(np.float64), scene) or []
    told = " ".join(text for text in contents.strings.values() if len(text) < 60)
    methods = methods_in(told) or methods_in(PurePosixPath(scene.source.file).stem)
    return replace(
        scene,
        method_hints=methods or scene.method_hints,
        dim_hints=(*filter(None, dims), *scene.dim_hints),
    )


def _dims_above(variable: Variable, variables: list[Variable]) -> list[int]:
    """In a printout, the d that was shown last."""
    shown = (
        [
            int(other.values.flat[0])
            for other in variables
            if variable.line
            and other.line
            and other.line < variable.line
            and other.values.size == 1
            if meaning_of(other.name).subject == "dim" and 1 <= other.values.flat[0] < 1e6
        ]
        if variable.line and len(variables) < 500
        else []
    )
    return shown[-1:]


def _from_siblings(variable: Variable, contents: Contents, scene: Scene) -> Meaning:
    """The method and d that stand beside a variable in a small struct, or in a small file."""
    if scene.source.origin != "export" or variable.line or len(contents.variables) > 200:
        return Meaning()
    home = variable.name.rpartition(".")[0]
    siblings = [v for v in contents.variables if v.name.rpartition(".")[0] == home]
    per_sample = [
        v
        for v in siblings
        if len(scene.key) in v.values.shape and meaning_of(v.name).subject != "answer"
    ]
    has_many = len(per_sample) > 1 or any(min(v.values.shape) > 1 for v in per_sample)
    if len(siblings) > DELIBERATE_VARIABLES or has_many:
        return Meaning()
    words = [text for name, text in contents.strings.items() if name.rpartition(".")[0] == home]
    methods = methods_in(" ".join(words))
    dims = [
        dims[0]
        for sibling in siblings
        if sibling.values.size == 1 and _PLAIN_DIM.fullmatch(sibling.name.rpartition(".")[2])
        if (dims := as_dims(sibling.values.ravel().astype(np.float64), scene))
    ]
    is_curve = not per_sample and variable.values.size not in (
        1,
        len(scene.problem.classes),
        len(scene.problem.classes) ** 2,
    )
    return Meaning(
        method=methods[0] if len(methods) == 1 else None,
        dim=dims[0]
        if len(dims) == 1 and not is_curve and (per_sample or len(siblings) <= 3)
        else None,
    )


def _two_dimensional(variables: list[Variable], scene: Scene) -> Iterator[Variable]:
    """A stack of confusion matrices gives one variable for each."""
    count = len(scene.problem.classes)
    for variable in variables:
        values = variable.values
        if values.ndim > 2:
            values = np.atleast_2d(values.squeeze())
        if values.ndim == 2:
            if (
                min(values.shape) <= 300
                and values.size < 2 * 10**7
                and scene.problem.features != min(values.shape)
            ) or min(values.shape) < 20:
                yield replace(variable, values=values)
        elif values.ndim == 3 and values.size <= count * count * MOST_SLICES:
            stack = np.moveaxis(values, 2, 0) if values.shape[:2] == (count, count) else values
            for at, matrix in enumerate(stack, 1):
                yield Variable(f"{variable.name}{{{at}}}", matrix)


def _as_the_whole_file(claim: Claim) -> Claim:
    """What is exported on its own is meant as a result, even without a name."""
    reading = claim.readings[0]
    if not isinstance(reading, Figures):
        return replace(claim, confidence=Confidence.STATED)
    if len(reading.figures) > 1 and reading.figures[0].dim is None:
        return replace(claim, confidence=max(claim.confidence, Confidence.LIKELY))
    return claim


def _has_wrong_length(sheet: Sheet, scene: Scene, is_alone: bool) -> bool:
    length = max(sheet.values.shape)
    is_meant = sheet.meaning.subject == "prediction" or (
        is_alone and sheet.meaning.subject != "answer"
    )
    sizes = (len(scene.key), len(scene.problem.train_labels))
    are_labels = np.isin(sheet.values, scene.problem.classes).mean() > 0.8
    return bool(
        is_meant
        and are_labels
        and length > 30
        and length not in sizes
        and min(sheet.values.shape) == 1
    )


def _counted_from_one(claims: list[Claim], scene: Scene) -> list[Claim]:
    """A group that numbers the answers from 1 as well compares like with like."""
    if not any(is_key(claim, scene, shift=1) for claim in claims) or any(
        is_key(c, scene) for c in claims
    ):
        return claims
    return [
        replace(claim, readings=(*claim.readings, replace(reading, labels=reading.labels - 1)))
        if isinstance(reading := claim.readings[0], Predictions)
        else claim
        for claim in claims
    ]
