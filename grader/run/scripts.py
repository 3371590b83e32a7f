"""Scripts, live scripts and notebooks, run as they were handed in."""

from functools import partial

from grader.claims.claim import Evidence
from grader.claims.mentions import methods_in
from grader.findings import Finding, Source
from grader.judge.case import is_draft
from grader.pool import side_by_side
from grader.reference.catalogue import TRUNCATED_TRAINING
from grader.reference.problem import Ints
from grader.run.entry_point import Entry
from grader.run.examining import examine
from grader.run.matlab import matlab_scripts
from grader.run.python import python_scripts
from grader.run.python.modules import from_modules
from grader.run.recorded.run_claims import saved_claims
from grader.run.run_context import RunContext, random_for
from grader.run.sandbox.supervision import why_code_cannot_run
from grader.run.supply.ordering import telling_order
from grader.run.trial import Trial

MOST_ENTRY_POINTS = 12


def from_code(context: RunContext) -> Evidence:
    """What a hand-in's modules and scripts gave when run, and what was saved with them."""
    evidence = from_modules(context)
    in_matlab = matlab_scripts.find(context)
    in_python = python_scripts.find(context, {claim.source.file for claim in evidence.claims})
    findings, idle = in_matlab.findings + in_python.findings, in_matlab.idle | in_python.idle
    entries = sorted(in_matlab.entries + in_python.entries, key=lambda entry: is_draft(entry.name))
    runnable = _runnable(entries, context, findings, idle)
    jobs = [partial(examine, entry, Trial(context, _order(entry, context))) for entry in runnable]
    # One progress bar cannot follow two runs.
    for found, used in [job() for job in jobs] if context.waiting else side_by_side(jobs):
        evidence += found
        idle = {name: reason for name, reason in idle.items() if name not in used}
    for entry in entries:
        evidence += saved_claims(entry, context) if entry.saved else Evidence()
    if runnable:
        findings.append(Finding("scripts-run", "note", {"files": [e.name for e in runnable]}))
    if idle:
        findings.append(Finding("code-idle", "note", {"files": list(map(list, idle.items()))}))
    return evidence + Evidence(findings=tuple(findings))


def _runnable(
    entries: list[Entry], context: RunContext, findings: list[Finding], idle: dict[str, str]
) -> list[Entry]:
    """The entry points to run. Why the others are not is added to `findings` or to `idle`."""
    runnable: list[Entry] = []
    for entry in (entry for entry in entries if entry.run):
        if any(entry.code == other.code for other in runnable):
            idle[entry.name] = "copy"
        elif obstacle := why_code_cannot_run(context.settings) or entry.obstacle:
            findings.append(obstacle)
        elif len(runnable) == MOST_ENTRY_POINTS:
            values = {"most": MOST_ENTRY_POINTS}
            findings.append(Finding("script-not-run", "warning", values, Source(entry.name)))
        else:
            runnable.append(entry)
    return runnable


def _order(entry: Entry, context: RunContext) -> Ints | None:
    """A loop over too few training samples may not show on a small problem, so it must at once."""
    if any(part.label is not None for part in context.dataset.parts):
        # Where each class has a variable of its own, the order says what the answers are.
        return None
    methods = methods_in(f"{entry.name} {entry.code}")
    causes = context.answers.causes("nearest") if "nearest" in methods or not methods else []
    causes = [cause for cause in causes if cause.name == TRUNCATED_TRAINING]
    return telling_order(context.answers, causes, random_for(entry.code))
