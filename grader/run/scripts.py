"""Scripts, live scripts and notebooks, run as they were handed in."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.claims.claim import Evidence
from grader.claims.mentions import methods_in
from grader.findings import Finding, Source
from grader.judge.case import is_draft
from grader.judge.diagnosing import diagnose
from grader.reference.catalogue import OFF_BY_ONE
from grader.run.entry_point import Entry
from grader.run.matlab import matlab_scripts
from grader.run.one_class import Swap, other_classes
from grader.run.ordering import telling_order
from grader.run.python import python_scripts
from grader.run.python.modules import from_modules
from grader.run.run_claims import run_claims, saved_claims
from grader.run.run_context import RunContext, random_for
from grader.run.sandbox.supervision import why_code_cannot_run
from grader.run.supplied_data import SuppliedData

MOST_ENTRY_POINTS = 12


def from_code(context: RunContext) -> Evidence:
    """What a hand-in's modules and scripts gave when run, and what was saved with them."""
    evidence = from_modules(context)
    in_matlab, findings = matlab_scripts.find(context)
    in_python, unread = python_scripts.find(context, {c.source.file for c in evidence.claims})
    findings += unread
    entries = sorted([*in_matlab, *in_python], key=lambda entry: is_draft(entry.name))
    if runnable := _runnable(entries, context, findings):
        evidence += _run_all(runnable, context)
    for entry in entries:
        evidence += saved_claims(entry, context) if entry.saved else Evidence()
    return evidence + Evidence(findings=tuple(findings))


def _runnable(entries: list[Entry], context: RunContext, findings: list[Finding]) -> list[Entry]:
    """The entry points to run. What is run, and why the others are not, is added to `findings`."""
    runnable: list[Entry] = []
    for entry in entries:
        if not entry.run or any(entry.code == other.code for other in runnable):
            continue
        if obstacle := why_code_cannot_run(context.settings) or entry.obstacle:
            findings.append(obstacle)
        elif len(runnable) == MOST_ENTRY_POINTS:
            values = {"most": MOST_ENTRY_POINTS}
            findings.append(Finding("script-not-run", "warning", values, Source(entry.name)))
        else:
            runnable.append(entry)
    if runnable:
        findings.append(Finding("scripts-run", "note", {"files": [e.name for e in runnable]}))
    return runnable


def _run_all(entries: list[Entry], context: RunContext) -> Evidence:
    # Where each class has a variable of its own, the order says what the answers are.
    is_fixed = any(part.label is not None for part in context.dataset.parts)
    random = random_for("".join(entry.code for entry in entries))
    if is_fixed:
        order = None
    elif not any(map(_may_be_slow, entries)):
        order = random.permutation(len(context.dataset.problem.test_labels))
    else:
        order = telling_order(context.answers, random)
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        reordered = SuppliedData(context, order, Path(scratch, "reordered"))
        original = SuppliedData(context, None, Path(scratch, "original"))
        evidence = Evidence()
        for entry in entries:
            found = _run(entry, reordered)
            if order is not None and _may_depend_on_order(found, context):
                found = _run(entry, original)
            evidence += found + other_classes(
                entry.code, found, context, partial(_run, entry, reordered)
            )
        return evidence


def _may_be_slow(entry: Entry) -> bool:
    """Only nearest neighbour is. To a script that finishes, no order tells more than another."""
    methods = methods_in(f"{entry.name} {entry.code}")
    return "nearest" in methods or not methods


def _run(entry: Entry, supply: SuppliedData, swap: Swap | None = None) -> Evidence:
    assert entry.run
    recording = entry.run(replace(supply, swap=swap) if swap else supply)
    return run_claims(entry, recording, supply.order, supply.context)


def _may_depend_on_order(evidence: Evidence, context: RunContext) -> bool:
    """A script may pick samples by number, or keep its own copy of the samples or answers."""
    found = diagnose(evidence.claims, context.answers, context.settings)
    meant = [one for one in found if one.claim.confidence and not one.claim.is_doubtful]
    is_diagnosed = any(
        one.status == "caused" and one.cause not in (None, OFF_BY_ONE) for one in meant
    )
    if any(one.status == "unknown" and (one.is_telling or one.claim.is_plain) for one in meant):
        return not is_diagnosed
    data = {Path(part.file).name for part in context.dataset.parts}
    files = context.hand_in.with_suffix(".mat", ".npy", ".npz", ".csv")
    is_slow = any(finding.code == "script-stopped" for finding in evidence.findings)
    is_found = any(one.status in ("right", "caused") for one in found)
    return not is_found and not is_slow and any(f.path.name not in data for f in files)
