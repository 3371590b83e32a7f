"""What to tell a group about how a run went."""

from collections.abc import Iterator
from dataclasses import asdict

from grader.findings import Finding, Severity, Source
from grader.judge.case import is_draft
from grader.run.entry_point import Entry
from grader.run.recorded.recording import Event, Recording
from grader.run.trial import Trial

_CODES = {
    "error": "script-error",
    "caught": "script-error",
    "printing": "script-not-printed",
    "stopped": "script-stopped",
    "input": "script-input",
}


def troubles(entry: Entry, recording: Recording, trial: Trial) -> tuple[Finding, ...]:
    """Of each kind only the first is told, since the others tend to follow from it."""
    limits = asdict(trial.context.settings.limits) | {"seconds": trial.seconds}
    findings: dict[str, Finding] = {}
    for code, event in _worth_telling(recording, is_matlab=entry.first_index == 1):
        source = Source(event.file, origin="workspace", line=max(event.line, 0) or None)
        values = {
            "detail": " ".join(event.message.split())[:200].rstrip(".;"),
            "octave": entry.first_index == 1,
            "is_syntax": event.identifier == "grader:syntax",
            **limits,
        }
        severity: Severity = "note" if code == "script-not-printed" else "warning"
        is_asked = code == "script-fault" and not is_draft(entry.name)
        findings.setdefault(code, Finding(code, severity, values, source, is_asked))
    if not any(event.kind == "end" for event in recording.events):
        code = "script-ended" if recording.ending == "exited" else f"code-{recording.ending}"
        findings["end"] = Finding(code, "warning", limits, Source(entry.name, origin="workspace"))
    return tuple(findings.values())


def _worth_telling(recording: Recording, is_matlab: bool) -> Iterator[tuple[str, Event]]:
    missing = None
    for event in recording.events:
        missing = missing or (event if event.kind == "missing" else None)
        if event.identifier == "grader:follows":
            continue
        if missing and event.kind == "error" and "undefined" in event.message:
            yield "script-file-missing", missing
        elif event.is_own:
            yield "script-fault", event
        elif event.kind in _CODES:
            yield _CODES[event.kind], event
        # MATLAB runs nothing of a file with a syntax error. Python has no mark for what follows.
        if event.identifier == "grader:syntax" or (event.kind == "stopped" and not is_matlab):
            return
