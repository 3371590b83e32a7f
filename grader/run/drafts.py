"""Which results no longer speak for a group: those of abandoned drafts, and stale output."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.findings import Finding, Source
from grader.read.folding import fold
from grader.reference.catalogue import MISCOUNTS
from grader.reference.problem import Method
from grader.results import Evidence, Result

_DRAFT = re.compile(
    r"\b(?:old|gamm?al\w*|gamla|draft|utkast|backup|bak|kopia|copy|te?mp|untitled|forsok\w*|prov"
    r"|kladd|skrap|scratch|arkiv|archive|unused|exempel|example|forelasning|lecture)\b"
)
_MAIN = re.compile(r"\b(?:main|huvud\w*|final|slutlig\w*)\b")


def standing_of(name: str) -> int:
    """What a file's name says of it: 0 for a draft, 2 for the real thing, and otherwise 1."""
    return 0 if _DRAFT.search(fold(name)) else 2 if _MAIN.search(fold(name)) else 1


def with_saved(fresh: Evidence, saved: Evidence) -> Evidence:
    """Where saved output and a fresh run disagree, the run tells what the code does now."""

    def is_stale(old: Result) -> bool:
        same = [r for r in fresh.results if r.method == old.method or old.method is None]
        wrong = [r for r in same if r.verdict == "incorrect"]
        if old.verdict != "incorrect":
            return bool(wrong) and not any(map(_vouches, same))
        is_in_classifier = old.cause and old.cause not in [one.name for one in MISCOUNTS]
        return not wrong and any(
            r.verdict == "correct" or (is_in_classifier and _vouches(r)) for r in same
        )

    stale = [result for result in saved.results if is_stale(result)]
    notes = [Finding("stale-output", "warning", {}, Source(r.source.file)) for r in stale[:1]]
    return fresh + _setting_aside(saved, stale) + Evidence(findings=tuple(notes))


def without_drafts(by_file: Mapping[str, Evidence], required: Sequence[Method]) -> Evidence:
    total = Evidence()
    for name, evidence in by_file.items():
        standing = standing_of(name)
        right = {
            result.method
            for other, found in by_file.items()
            if other != name and standing_of(other) >= standing and _is_sound(found)
            for result in found.results
            if _vouches(result)
        }
        is_spare = bool(right) and (standing == 0 or bool(required and right >= set(required)))
        wrong = [r for r in evidence.results if r.verdict == "incorrect" and not r.set_aside]
        is_replaced = all(r.method in right or r.method is None for r in wrong)
        if right and (is_spare or is_replaced) and not _is_sound(evidence):
            kept = _setting_aside(evidence, evidence.results)
            softened = [
                replace(f, severity="warning") if f.severity == "error" else f
                for f in kept.findings
            ]
            note = Finding("draft-set-aside", "note", {}, Source(name))
            total += Evidence(kept.results, (*softened, note))
        else:
            total += evidence
    return total


def _vouches(result: Result) -> bool:
    is_strong = result.verdict == "partial" and result.evidence == "predictions"
    return not result.set_aside and (result.verdict == "correct" or is_strong)


def _is_sound(evidence: Evidence) -> bool:
    is_wrong = any(r.verdict == "incorrect" and not r.set_aside for r in evidence.results)
    return not is_wrong and not any(f.severity == "error" for f in evidence.findings)


def _setting_aside(evidence: Evidence, results: Sequence[Result]) -> Evidence:
    marked = (replace(r, set_aside=True) if r in results else r for r in evidence.results)
    return Evidence(tuple(marked), evidence.findings)
