"""From what a run left behind, or what was saved with a file, to claims."""

import io
import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from grader.claims.claim import Accuracies, Claim, Evidence, Intermediate
from grader.claims.contents import claims_in
from grader.claims.mentions import methods_in
from grader.claims.provenance import Provenance
from grader.claims.tables.keys import as_dims
from grader.data.dataset import Dataset
from grader.errors import Unreadable
from grader.findings import Finding, Origin, Source
from grader.isolation import isolated
from grader.read.arrays import Contents, NamedArray
from grader.read.nested import flatten
from grader.read.printed import read_printed
from grader.reference.problem import Ints
from grader.run.entry_point import Entry
from grader.run.recorded.recording import Event, Recording
from grader.run.recorded.traces import traced_claims
from grader.run.run_context import RunContext
from grader.run.trial import Trial

_CUTS = ("error", "stopped")
_DIM_IN_CODE = re.compile(
    r"\b(?:d|k|dim\w*|antal_?bas\w*|n\w*_?bas\w*|rank)\s*=\s*(\d{1,3})\s*(?:[;,)%#]|$)"
    r"|\bu\w*\s*[(\[]\s*:\s*,\s*[01]?\s*:\s*(\d{1,3})\s*[)\]]",
    re.IGNORECASE | re.MULTILINE,
)
_DIMS_IN_CODE = re.compile(r"[\[(]\s*(\d{1,3}(?:[, ]+\d{1,3}){2,40})\s*[\])]")


def saved_claims(entry: Entry, context: RunContext) -> Evidence:
    return _parsed(entry, _printed, entry.saved, _provenance(entry, context.dataset, "saved", None))


def run_claims(entry: Entry, recording: Recording, trial: Trial) -> Evidence:
    provenance = _provenance(entry, trial.dataset, "workspace", trial.order)
    found = _parsed(entry, _recorded, recording, replace(provenance, is_small=bool(trial.small)))
    if not trial.small:
        return found
    claims = tuple(replace(claim, small=trial.dataset) for claim in found.claims)
    return Evidence(claims, findings=found.findings)


def dims_in(code: str) -> tuple[int, ...]:
    """The values of d that the code seems to set."""
    dims = [int(a or b) for a, b in _DIM_IN_CODE.findall(code)]
    return tuple(dict.fromkeys(dim for dim in dims if dim > 1))


def _parsed(entry: Entry, parse: Callable[..., Evidence], *arguments: object) -> Evidence:
    try:
        return isolated(parse, *arguments)
    except Unreadable as error:
        # The recording is ours, so this is no fault in the group's file.
        values = {"detail": error.detail or error.reason}
        return Evidence(findings=(Finding("script-unread", "warning", values, Source(entry.name)),))


def _recorded(recording: Recording, provenance: Provenance) -> Evidence:
    """What comes after a failed step, or after a guess of ours, is doubtful."""
    events = recording.events
    has_guessed = any(event.kind in ("input", "caught") for event in events)
    own = next((at for at, event in enumerate(events) if event.kind == "prepared"), 0)
    failed = next((at for at, e in enumerate(events) if e.kind in _CUTS), len(events))
    claims: list[Claim] = []
    traces: list[tuple[Event, bool]] = []
    steps: tuple[Intermediate, ...] = ()
    for at, event in enumerate(events[own:], own):
        if event.kind == "trace":
            is_cut_short = any(later.kind == "stopped" for later in events[at : at + 3])
            traces.append((event, at >= failed or is_cut_short))
        elif event.variables:
            found = _in_event(event, provenance)
            claims += _doubted(found.claims, at >= failed or event.kind == "locals")
            steps = steps if at >= failed else found.intermediates or steps
    shown = replace(provenance, source=replace(provenance.source, origin="printed"))
    claims += _printed(recording.printed, shown).claims
    claims += _doubted(_printed(recording.printed_later, shown).claims, True)
    # What a loop's variables held comes last, so that a vector of the same labels is named.
    by_loop = itertools.groupby(traces, lambda one: (one[0].line, one[0].message, one[1]))
    for (_, way, is_doubtful), same in by_loop:
        loops = [_variables(event) for event, _ in same]
        claims += _doubted(traced_claims(loops, way == "backwards", provenance), is_doubtful)
    first: dict[object, Claim] = {}
    for claim in _doubted(claims, has_guessed):
        first.setdefault(identity(claim), claim)
    return Evidence(tuple(first.values()), steps)


def _in_event(event: Event, provenance: Provenance) -> Evidence:
    contents = _variables(event)
    if event.kind == "chart":
        return _charted(event.message[:20], contents, provenance)
    # Zeros stand ready for a later step.
    filled = [variable for variable in contents.variables if variable.values.any()]
    is_cut = event.kind in _CUTS
    return claims_in(replace(contents, variables=filled), replace(provenance, interrupted=is_cut))


def _charted(name: str, contents: Contents, provenance: Provenance) -> Evidence:
    """The x of a chart may be values of d. A matrix is then a line for each class."""
    given = {variable.name: variable.values.astype(float) for variable in contents.variables}
    if "y" not in given or given["y"].ndim != 2:
        return Evidence()
    y, classes = given["y"], provenance.problem.classes
    dims = as_dims(given["x"].ravel(), provenance) if "x" in given else None
    chart = NamedArray(f"{name}(…)", y)
    if dims and sorted(y.shape) == sorted((len(dims), len(classes))) and dims != list(classes + 1):
        rows, columns = tuple(map(str, classes)), tuple(f"d = {dim}" for dim in dims)
        chart = replace(chart, values=y.T if len(y) == len(dims) else y, rows=rows, columns=columns)
    lists = (*filter(None, [dims]), *provenance.dim_lists)
    return Evidence(claims_in(Contents([chart]), replace(provenance, dim_lists=lists)).claims)


def _doubted(claims: Sequence[Claim], is_doubtful: bool) -> list[Claim]:
    return [replace(claim, is_doubtful=True) if is_doubtful else claim for claim in claims]


def identity(claim: Claim) -> object:
    """Its place and its values. A variable turns up in one state after the other."""
    reading = claim.readings[0]
    if isinstance(reading, Accuracies):
        return (
            claim.source,
            reading.figures,
            claim.source.origin == "printed" and (claim.group, claim.method, claim.dim),
        )
    return claim.source, *(np.asarray(value).tobytes() for value in vars(reading).values())


def _provenance(entry: Entry, dataset: Dataset, origin: Origin, order: Ints | None) -> Provenance:
    lists = [list(map(int, re.findall(r"\d+", one))) for one in _DIMS_IN_CODE.findall(entry.code)]
    methods = methods_in(f"{entry.name} {entry.code}")
    return Provenance(
        dataset,
        Source(entry.name, origin=origin, first_index=entry.first_index),
        order,
        method_hints=methods,
        dim_hints=dims_in(entry.code),
        dim_lists=tuple(one for one in lists if one == sorted(set(one)) and one[0]),
    )


def _printed(text: str, provenance: Provenance) -> Evidence:
    return Evidence(claims_in(read_printed(text), provenance).claims)


def _variables(event: Event) -> Contents:
    stream = io.BytesIO(event.variables)
    if event.variables.startswith(b"MATLAB"):
        from scipy.io import loadmat

        return flatten({k: v for k, v in loadmat(stream).items() if not k.startswith("__")})
    if not event.variables:
        return Contents()
    arrays = dict(np.load(stream, allow_pickle=False))
    return flatten(msgspec.json.decode(arrays.pop("").tobytes()) | arrays)
