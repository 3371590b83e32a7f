"""Scripts, live scripts and notebooks, run as they were handed in."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from grader.case import Case
from grader.claims.lexicon import methods_in
from grader.findings import Finding, Source
from grader.reference.problem import Floats
from grader.results import Evidence
from grader.run.drafts import standing_of, with_saved, without_drafts
from grader.run.entry_point import Entry
from grader.run.matlab import matlab_scripts as matlab
from grader.run.one_class import Swap, other_classes
from grader.run.ordering import telling_order
from grader.run.python import python_scripts as python
from grader.run.run_claims import is_diagnosed, numbers_left, weigh_run, weigh_saved
from grader.run.sandbox.supervision import why_code_cannot_run
from grader.run.supplied_data import SuppliedData

MOST_ENTRY_POINTS = 12


def examine(case: Case, from_modules: Evidence) -> Evidence:
    """All the evidence from a hand-in's code, that of its modules included."""
    by_file: dict[str, Evidence] = {}
    for result in from_modules.results:
        name = result.source.file
        by_file[name] = by_file.get(name, Evidence()) + Evidence((result,))
    for finding in from_modules.findings:
        name = finding.source.file if finding.source else ""
        by_file[name] = by_file.get(name, Evidence()) + Evidence(findings=(finding,))
    in_matlab, findings = matlab.find(case)
    in_python, unread = python.find(case, {result.source.file for result in from_modules.results})
    findings += unread
    entries = sorted([*in_matlab, *in_python], key=lambda entry: -standing_of(entry.name))
    runnable = _runnable(entries, case, findings)
    fresh = _run_all(runnable, case) if runnable else {}
    for entry in entries:
        saved = weigh_saved(entry, case) if entry.saved else Evidence()
        found = with_saved(fresh.get(entry.name, Evidence()), saved)
        by_file[entry.name] = by_file.get(entry.name, Evidence()) + found
    return without_drafts(by_file, case.settings.methods) + Evidence(findings=tuple(findings))


def _runnable(entries: list[Entry], case: Case, findings: list[Finding]) -> list[Entry]:
    """The entry points to run. What is run, and why the others are not, is added to `findings`."""
    runnable: list[Entry] = []
    for entry in entries:
        if not entry.run or any(entry.code == other.code for other in runnable):
            continue
        if obstacle := why_code_cannot_run(case.settings) or entry.obstacle:
            findings.append(obstacle)
        elif len(runnable) == MOST_ENTRY_POINTS:
            values = {"most": MOST_ENTRY_POINTS}
            findings.append(Finding("script-not-run", "warning", values, Source(entry.name)))
        else:
            runnable.append(entry)
    if runnable:
        findings.append(Finding("scripts-run", "note", {"files": [e.name for e in runnable]}))
    return runnable


def _run_all(entries: list[Entry], case: Case) -> dict[str, Evidence]:
    # Where each class has a variable of its own, the order says what the answers are.
    is_fixed = any(part.label is not None for part in case.dataset.parts)
    random = np.random.default_rng()
    if is_fixed:
        order = None
    elif not any(map(_may_be_slow, entries)):
        order = random.permutation(len(case.dataset.problem.test_labels))
    else:
        order = telling_order(case.judge.answers, random)
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        reordered = SuppliedData(case, order, Path(scratch, "reordered"))
        original = SuppliedData(case, None, Path(scratch, "original"))
        found = {}
        for entry in entries:
            evidence = _run(entry, reordered)
            if order is not None and _may_depend_on_order(evidence, case):
                evidence = _run(entry, original)
            found[entry.name] = evidence + other_classes(
                entry.code, evidence, case, partial(_run_swapped, entry, reordered)
            )
        return found


def _run_swapped(
    entry: Entry, supply: SuppliedData, swap: Swap, weighs: bool
) -> tuple[Evidence, Floats]:
    assert entry.run
    recording = entry.run(replace(supply, swap=swap))
    if weighs:
        return weigh_run(entry, recording, supply.order, supply.case), np.zeros(0)
    return Evidence(), numbers_left(recording)


def _may_be_slow(entry: Entry) -> bool:
    """Only nearest neighbour is. To a script that finishes, no order tells more than another."""
    methods = methods_in(f"{entry.name} {entry.code}")
    return "nearest" in methods or not methods


def _run(entry: Entry, supply: SuppliedData) -> Evidence:
    assert entry.run
    return weigh_run(entry, entry.run(supply), supply.order, supply.case)


def _may_depend_on_order(evidence: Evidence, case: Case) -> bool:
    """A script may pick samples by number, or keep its own copy of the samples or answers."""
    wrong = [result for result in evidence.results if result.verdict == "incorrect"]
    if wrong:
        return not any(map(is_diagnosed, wrong))
    data = {Path(part.file).name for part in case.dataset.parts}
    files = case.hand_in.with_suffix(".mat", ".npy", ".npz", ".csv")
    is_slow = any(finding.code == "script-stopped" for finding in evidence.findings)
    return not evidence.results and not is_slow and any(f.path.name not in data for f in files)
