"""From what a run left behind, or what was saved with a file, to evidence."""

import io
import re
from dataclasses import asdict, replace

import msgspec
import numpy as np

from grader.case import Case
from grader.claims.claim import Accuracies, Claim, Confidence
from grader.claims.contents import Found, claims_in
from grader.claims.intermediates import intermediates_in
from grader.claims.lexicon import methods_in
from grader.claims.provenance import Provenance
from grader.errors import Unreadable
from grader.findings import Finding, Origin, Source, unreadable
from grader.isolation import isolated
from grader.read.arrays import Contents, NamedArray
from grader.read.nested import flatten
from grader.read.printed import read_printed
from grader.reference.catalogue import ANSWERS_COPIED, MISCOUNTS, OFF_BY_ONE
from grader.reference.problem import Floats, Ints
from grader.results import Evidence, Result
from grader.run.entry_point import Entry
from grader.run.recording import Event, Recording

MOST_PRINTED_CLAIMS = 400
_MISCOUNTS = {miscount.name for miscount in MISCOUNTS}
_DIM_IN_CODE = re.compile(
    r"\b(?:d|k|dim\w*|antal_?bas\w*|n\w*_?bas\w*|rank)\s*=\s*(\d{1,3})\s*(?:[;,)%#]|$)"
    r"|\bu\w*\s*[(\[]\s*:\s*,\s*[01]?\s*:\s*(\d{1,3})\s*[)\]]",
    re.IGNORECASE | re.MULTILINE,
)


def is_diagnosed(result: Result) -> bool:
    """A known mistake gives this very result, sample by sample or class by class."""
    is_telling = result.cause not in (None, OFF_BY_ONE, ANSWERS_COPIED)
    return is_telling and (result.evidence != "total" or result.cause in _MISCOUNTS)


def weigh_saved(entry: Entry, case: Case) -> Evidence:
    try:
        found = isolated(_printed, entry.saved, _provenance(entry, case, "saved", None))
    except Unreadable as error:
        return Evidence(findings=(unreadable(entry.name, error),))
    return case.judge.weigh(found.claims)


def weigh_run(entry: Entry, recording: Recording, order: Ints | None, case: Case) -> Evidence:
    """Once a step has gone wrong, what follows can vouch for a group but seldom accuse it."""
    evidence = Evidence(findings=_troubles(entry, recording, case))
    provenance = _provenance(entry, case, "workspace", order)
    try:
        states, printed, printed_later = isolated(_found, recording, provenance)
    except Unreadable as error:
        return evidence + Evidence(findings=(unreadable(entry.name, error),))
    sound: list[Found] = [printed]
    doubtful: list[Found] = [printed_later]
    has_failed = False
    for at, (event, found) in enumerate(zip(recording.events, states, strict=True)):
        has_failed = has_failed or event.kind in ("error", "stopped")
        # What a loop's variables held comes last, so that a vector of the same labels is named.
        group = doubtful if has_failed or _is_cut_short(recording, at) else sound
        group.insert(len(group) if event.kind == "trace" else 0, found)
    weighed = _weigh_together(sound, case)
    if any(event.kind == "input" for event in recording.events) or case.dataset.assumed:
        weighed = _beyond_doubt(weighed)
    if has_failed:
        weighed += _new(_beyond_doubt(_weigh_together(doubtful, case)), weighed)
    return evidence + weighed


def numbers_left(recording: Recording) -> Floats:
    """Every number that a run printed, or left in a variable of its own."""
    try:
        return isolated(_numbers, recording)
    except Unreadable:
        return np.zeros(0)


def _numbers(recording: Recording) -> Floats:
    printed = re.findall(r"\d+(?:\.\d+)?", recording.printed + recording.printed_later)
    kept = [v.values for event in recording.events[-1:] for v in _variables(event).variables]
    return np.array([*printed, *(values.item() for values in kept if values.size == 1)], float)


def _is_cut_short(recording: Recording, at: int) -> bool:
    """Whether this is the trace of a loop that was stopped. A state may come in between."""
    kinds = [event.kind for event in recording.events[at : at + 3]]
    return kinds[0] == "trace" and "stopped" in kinds


def _weigh_together(found: list[Found], case: Case) -> Evidence:
    claims = {_identity(claim): claim for one in found for claim in one.claims}
    weighed = case.judge.weigh(list(claims.values()), found[0].intermediates)
    # The index that min returns is often kept beside the label made from it.
    plain = {result.cause for result in weighed.results if not result.also_off_by_one}
    results = (r for r in weighed.results if not (r.also_off_by_one and r.cause in plain))
    return replace(weighed, results=tuple(results))


def _identity(claim: Claim) -> object:
    """A variable that stays as it is turns up in one state after the other."""
    reading = claim.readings[0]
    if isinstance(reading, Accuracies):
        return claim.source, reading.figures
    return claim.source, *(np.asarray(value).tobytes() for value in vars(reading).values())


def _beyond_doubt(evidence: Evidence) -> Evidence:
    right = {r.method for r in evidence.results if r.verdict in ("correct", "partial")}
    kept = tuple(
        result
        for result in evidence.results
        if result.verdict != "incorrect"
        or (is_diagnosed(result) and (result.cause in _MISCOUNTS or result.method not in right))
    )
    return evidence if kept == evidence.results else Evidence(kept)


def _new(evidence: Evidence, known: Evidence) -> Evidence:
    return replace(evidence, results=tuple(r for r in evidence.results if r not in known.results))


def _provenance(entry: Entry, case: Case, origin: Origin, order: Ints | None) -> Provenance:
    dims = [int(a or b) for a, b in _DIM_IN_CODE.findall(entry.code)]
    methods = methods_in(f"{entry.name} {entry.code}")
    return Provenance(
        case.dataset,
        Source(entry.name, origin=origin, first_index=entry.first_index),
        order,
        method_hints=methods,
        dim_hints=tuple(dict.fromkeys(dim for dim in dims if dim > 1)),
    )


def _printed(text: str, provenance: Provenance) -> Found:
    claims = claims_in(read_printed(text), provenance).claims[-MOST_PRINTED_CLAIMS:]
    # The lines are those of the output, and would be taken for lines of the file.
    return Found([replace(c, source=replace(c.source, line=None)) for c in claims], [], [])


def _found(recording: Recording, provenance: Provenance) -> tuple[list[Found], Found, Found]:
    states = []
    for event in recording.events:
        contents = _variables(event)
        if event.kind == "trace":
            states.append(Found(_traced(contents, provenance), [], []))
        else:
            is_cut = event.kind in ("error", "stopped")
            kept = [v for v in contents.variables if _may_be_a_result(v, provenance)]
            found = claims_in(
                replace(contents, variables=kept), replace(provenance, interrupted=is_cut)
            )
            steps = [] if is_cut else intermediates_in(contents.variables, provenance)
            states.append(replace(found, intermediates=steps))
    shown = replace(provenance, source=replace(provenance.source, origin="printed"))
    return states, _printed(recording.printed, shown), _printed(recording.printed_later, shown)


def _may_be_a_result(variable: NamedArray, provenance: Provenance) -> bool:
    """Images are not, and zeros stand ready for a later step."""
    shape, problem = variable.values.shape, provenance.problem
    features = problem.features
    holds_vectors = features in shape and features > 2 * len(problem.classes)
    holds_images = shape[:2] == problem.image_shape != (len(problem.classes),) * 2
    is_pixels = (holds_vectors or holds_images) and len(provenance.key) not in shape
    return bool(variable.values.any()) and not is_pixels


def _traced(contents: Contents, provenance: Provenance) -> list[Claim]:
    """A counter that goes up by one or not at all tells which samples were hits."""
    columns = []
    for variable in contents.variables:
        values = variable.values.ravel().astype(float)
        steps = np.diff(values[1:], prepend=np.nan_to_num(values[0]))
        is_counter = np.isin(steps[1:], (0, 1)).all()
        if is_counter and steps[0] not in (0, 1):
            steps[0] = np.nan
        columns.append(NamedArray(variable.name, (steps if is_counter else values[1:])[:, None]))
    is_cut = any(len(column.values) < len(provenance.key) for column in columns)
    claims = claims_in(Contents(columns), replace(provenance, interrupted=is_cut)).claims
    return [
        replace(claim, confidence=Confidence.POSSIBLE)
        for claim in claims
        if not isinstance(claim.readings[0], Accuracies)
    ]


def _variables(event: Event) -> Contents:
    stream = io.BytesIO(event.variables)
    if event.variables.startswith(b"MATLAB"):
        from scipy.io import loadmat

        return flatten({k: v for k, v in loadmat(stream).items() if not k.startswith("__")})
    if not event.variables:
        return Contents()
    arrays = dict(np.load(stream, allow_pickle=False))
    return flatten(msgspec.json.decode(arrays.pop("").tobytes()) | arrays)


def _troubles(entry: Entry, recording: Recording, case: Case) -> tuple[Finding, ...]:
    """Of several errors only the first is told, since the others tend to follow from it."""
    limits = asdict(case.settings.limits)
    findings: dict[str, Finding] = {}
    for event in recording.events:
        follows = event.kind == "error" and "stopped" in findings
        if event.kind in ("error", "stopped", "input") and not follows:
            source = Source(event.file, origin="workspace", line=max(event.line, 0) or None)
            detail = " ".join(event.message.split())[:200]
            values = {"detail": detail, "octave": entry.first_index == 1, **limits}
            finding = Finding(f"script-{event.kind}", "warning", values, source)
            findings.setdefault(event.kind, finding)
    if not any(event.kind == "end" for event in recording.events):
        code = "script-ended" if recording.ending == "exited" else f"code-{recording.ending}"
        findings["end"] = Finding(code, "warning", limits, Source(entry.name, origin="workspace"))
    return tuple(findings.values())
