"""From what a run left behind, or what was saved with a file, to claims."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

import msgspec
import numpy as np

from grader.claims.claim import Accuracies, Claim, Confidence, Evidence, Intermediate
from grader.claims.contents import claims_in
from grader.claims.mentions import methods_in
from grader.claims.provenance import Provenance
from grader.errors import Unreadable
from grader.findings import Finding, Origin, Source, unreadable
from grader.isolation import isolated
from grader.read.arrays import Contents, NamedArray
from grader.read.nested import flatten
from grader.read.printed import read_printed
from grader.reference.problem import Ints
from grader.run.entry_point import Entry
from grader.run.recording import Event, Recording
from grader.run.run_context import RunContext

_DIM_IN_CODE = re.compile(
    r"\b(?:d|k|dim\w*|antal_?bas\w*|n\w*_?bas\w*|rank)\s*=\s*(\d{1,3})\s*(?:[;,)%#]|$)"
    r"|\bu\w*\s*[(\[]\s*:\s*,\s*[01]?\s*:\s*(\d{1,3})\s*[)\]]",
    re.IGNORECASE | re.MULTILINE,
)
_DIMS_IN_CODE = re.compile(r"[\[(]\s*(\d{1,3}(?:[, ]+\d{1,3}){2,40})\s*[\])]")


def saved_claims(entry: Entry, context: RunContext) -> Evidence:
    return _parsed(entry, _printed, entry.saved, _provenance(entry, context, "saved", None))


def run_claims(
    entry: Entry, recording: Recording, order: Ints | None, context: RunContext
) -> Evidence:
    found = _parsed(entry, _recorded, recording, _provenance(entry, context, "workspace", order))
    return Evidence(findings=_troubles(entry, recording, context)) + found


def _parsed(entry: Entry, parse: Callable[..., Evidence], *arguments: object) -> Evidence:
    try:
        return isolated(parse, *arguments)
    except Unreadable as error:
        return Evidence(findings=(unreadable(entry.name, error),))


def _recorded(recording: Recording, provenance: Provenance) -> Evidence:
    """What comes after a failed step, or after a guessed input, is doubtful."""
    has_guessed = any(event.kind == "input" for event in recording.events)
    has_failed = False
    claims: list[Claim] = []
    traces: list[Claim] = []
    steps: tuple[Intermediate, ...] = ()
    for at, event in enumerate(recording.events):
        is_cut = event.kind in ("error", "stopped")
        has_failed |= is_cut
        contents = _variables(event)
        if event.kind == "trace":
            traces += _doubted(
                _traced(contents, provenance), has_failed or _is_cut_short(recording, at)
            )
        else:
            # Zeros stand ready for a later step.
            filled = [variable for variable in contents.variables if variable.values.any()]
            found = claims_in(
                replace(contents, variables=filled), replace(provenance, interrupted=is_cut)
            )
            claims += _doubted(found.claims, has_failed)
            steps = steps if has_failed else found.intermediates or steps
    shown = replace(provenance, source=replace(provenance.source, origin="printed"))
    claims += _printed(recording.printed, shown).claims
    claims += _doubted(_printed(recording.printed_later, shown).claims, True)
    # What a loop's variables held comes last, so that a vector of the same labels is named.
    first: dict[object, Claim] = {}
    for claim in _doubted([*claims, *traces], has_guessed):
        first.setdefault(_identity(claim), claim)
    return Evidence(tuple(first.values()), steps)


def _doubted(claims: Sequence[Claim], is_doubtful: bool) -> list[Claim]:
    return [replace(claim, is_doubtful=True) if is_doubtful else claim for claim in claims]


def _is_cut_short(recording: Recording, at: int) -> bool:
    """Whether this is the trace of a loop that was stopped. A state may come in between."""
    kinds = [event.kind for event in recording.events[at : at + 3]]
    return kinds[0] == "trace" and "stopped" in kinds


def _identity(claim: Claim) -> object:
    """A variable that stays as it is turns up in one state after the other."""
    reading = claim.readings[0]
    if isinstance(reading, Accuracies):
        return claim.source, reading.figures, claim.source.origin == "printed" and claim
    return claim.source, *(np.asarray(value).tobytes() for value in vars(reading).values())


def _provenance(
    entry: Entry, context: RunContext, origin: Origin, order: Ints | None
) -> Provenance:
    dims = [int(a or b) for a, b in _DIM_IN_CODE.findall(entry.code)]
    lists = [list(map(int, re.findall(r"\d+", one))) for one in _DIMS_IN_CODE.findall(entry.code)]
    methods = methods_in(f"{entry.name} {entry.code}")
    return Provenance(
        context.dataset,
        Source(entry.name, origin=origin, first_index=entry.first_index),
        order,
        method_hints=methods,
        dim_hints=tuple(dict.fromkeys(dim for dim in dims if dim > 1)),
        dim_lists=tuple(one for one in lists if one == sorted(set(one)) and one[0]),
    )


def _printed(text: str, provenance: Provenance) -> Evidence:
    return Evidence(claims_in(read_printed(text), provenance).claims)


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


def _troubles(entry: Entry, recording: Recording, context: RunContext) -> tuple[Finding, ...]:
    """Of several errors only the first is told, since the others tend to follow from it."""
    limits = asdict(context.settings.limits)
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
