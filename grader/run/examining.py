"""The runs of one entry point: at full size first, and then whichever that one calls for."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from grader.claims.claim import Accuracies, Claim, Evidence, Predictions
from grader.findings import Finding, Source
from grader.judge.answers import Answers
from grader.judge.diagnosing import diagnose
from grader.judge.diagnosis import Diagnosis
from grader.judge.shrunk import admitted, is_cut_off, is_refuted
from grader.reference.catalogue import OFF_BY_ONE, VARIATIONS
from grader.run.entry_point import Entry
from grader.run.one_class import Swap, other_classes
from grader.run.ordering import telling_order
from grader.run.recording import Recording
from grader.run.run_claims import dims_in, identity, run_claims
from grader.run.run_context import random_for
from grader.run.small_problem import SmallProblem, small_problem
from grader.run.trial import Trial
from grader.run.troubles import troubles

# The small problem has room for a d up to this, if the code sets one.
LARGEST_SMALL_DIM = 24


@dataclass(frozen=True)
class Attempt:
    """One run, and what it gave."""

    entry: Entry
    trial: Trial

    @cached_property
    def recording(self) -> Recording:
        assert self.entry.run
        return self.entry.run(self.trial)

    @cached_property
    def found(self) -> Evidence:
        return run_claims(self.entry, self.recording, self.trial)

    @cached_property
    def answers(self) -> Answers:
        return Answers(self.trial.dataset) if self.trial.small else self.trial.context.answers

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return diagnose(self.found.claims, self.answers, self.trial.context.settings)

    @cached_property
    def for_all_classes(self) -> Evidence:
        def run(swap: Swap) -> Evidence:
            return Attempt(self.entry, replace(self.trial, swap=swap)).found

        context = replace(self.trial.context, answers=self.answers)
        return other_classes(self.entry.code, self.found, context, run)

    @property
    def seconds_needed(self) -> float:
        """How long its stopped loops would have taken, as far as that is known."""
        return sum({(one.file, one.line): one.seconds for one in self.recording.stops}.values())

    @property
    def may_finish(self) -> bool:
        return 0 < self.seconds_needed < self.trial.seconds

    @property
    def told(self) -> Evidence:
        return Evidence(findings=troubles(self.entry, self.recording, self.trial))


def examine(entry: Entry, trial: Trial) -> tuple[Evidence, frozenset[str]]:
    """The evidence, and the files that were used."""
    first = Attempt(entry, trial)
    evidence = _when_slow(first) if first.recording.is_too_slow else _at_full_size(first)
    return evidence, first.recording.files


def _at_full_size(first: Attempt) -> Evidence:
    last = first
    if first.trial.order is not None and _may_depend_on_order(first):
        last = Attempt(first.entry, replace(first.trial, order=None))
    stored = _stored(last)
    claims = tuple(replace(one, is_stored=identity(one) in stored) for one in last.found.claims)
    return last.told + replace(last.found, claims=claims) + last.for_all_classes


def _when_slow(first: Attempt) -> Evidence:
    entry, trial, waiting = first.entry, first.trial, first.trial.context.waiting
    if waiting and first.seconds_needed <= waiting.seconds:
        awaited = Attempt(entry, replace(trial, patience="awaited"))
        if not awaited.recording.is_too_slow:
            return _at_full_size(awaited)
    small = None
    for shrinks_test in (False, True):
        if not (problem := _small_problem(first, shrinks_test)):
            break
        small = Attempt(entry, replace(trial, order=None, small=problem))
        if evidence := _on_small_problem(first, small):
            return evidence
        # Fewer test samples help only a loop that is still slow, and they are a last resort.
        if not small.recording.is_too_slow or first.may_finish or not _loops_over_samples(first):
            break
    last = _as_far_as_it_goes(first)
    if not last.recording.is_too_slow:
        return _at_full_size(last)
    return last.told + _confirmed(last.found, small) + last.for_all_classes


def _as_far_as_it_goes(first: Attempt) -> Attempt:
    """At full size, for a script that the small problem broke."""
    entry, trial, answers = first.entry, first.trial, first.answers
    if not first.recording.stops:
        return first
    if first.may_finish:
        # A tenth of the work is enough to name a mistake.
        begun = Attempt(entry, replace(trial, patience="telling"))
        is_named = any(_is_a_known_mistake(one) and not one.figures for one in begun.diagnoses)
        if is_named or not begun.recording.is_too_slow:
            return begun
    elif trial.order is not None:
        order = telling_order(answers, answers.causes("nearest"), random_for(entry.code))
        trial = replace(trial, order=order)
    return Attempt(entry, replace(trial, patience="patient"))


def _small_problem(first: Attempt, shrinks_test: bool) -> SmallProblem | None:
    code, context = first.entry.code, first.trial.context
    dims = [context.dim, *(dim for dim in dims_in(code) if dim <= LARGEST_SMALL_DIM)]
    has_bases = re.search(r"svd|eig", code, re.IGNORECASE)
    return small_problem(context.dataset, max(dims) if has_bases else 0, shrinks_test)


def _on_small_problem(first: Attempt, small: Attempt) -> Evidence | None:
    """None unless the small problem settles what the run at full size left open."""
    if small.recording.is_too_slow:
        return None
    context = first.trial.context
    # The few samples that a stopped loop had time for only serve as a check.
    begun = [claim for claim in first.found.claims if _is_begun(claim, context.answers)]
    finished = [claim for claim in first.found.claims if claim not in begun]
    at_full_size = diagnose(finished, context.answers, context.settings)
    found = small.found + small.for_all_classes
    on_small = diagnose(found.claims, small.answers, context.settings)
    new = [one for one in admitted(on_small, at_full_size, context.answers) if not one.figures]
    settles = any(
        (one.status == "right" and (one.is_complete or is_cut_off(one, context.answers)))
        or (one.status == "caused" and (one.cause != OFF_BY_ONE or one.claim.confidence))
        for one in new
    )
    if not settles or any(is_refuted(one, begun, context.answers) for one in new):
        return None
    stop = next(iter(first.recording.stops), None)
    source = Source(stop.file, line=stop.line or None) if stop else Source(first.entry.name)
    problem = small.trial.dataset.problem
    sizes = {"training": len(problem.train_labels), "test": len(problem.test_labels)}
    sizes["is_all_tested"] = sizes["test"] == context.answers.problem.test_size(None)
    note = Finding("small-problem", "note", sizes, source)
    told = [f for f in first.told.findings if f.code not in ("script-stopped", "code-time-limit")]
    return (
        Evidence(tuple(finished), first.found.intermediates, (note, *told, *_later(first, small)))
        + found
    )


def _later(first: Attempt, small: Attempt) -> list[Finding]:
    """The troubles that only a finished loop leads to. A size may be ours, but a name is not."""
    told = {finding.code for finding in first.told.findings}
    return [
        finding
        for finding in small.told.findings
        if finding.code not in told and "undefined" in finding.values.get("detail", "")
    ]


def _is_begun(claim: Claim, answers: Answers) -> bool:
    reading = claim.readings[0]
    if isinstance(reading, Accuracies) or not claim.is_doubtful:
        return False
    return len(reading.samples) < len(answers.problem.test_labels)


def _loops_over_samples(first: Attempt) -> bool:
    """As opposed to one that never ends, whatever the data."""
    return any(stop.seconds or stop.identifier == "grader:work" for stop in first.recording.stops)


def _confirmed(found: Evidence, small: Attempt | None) -> Evidence:
    """A stopped loop's labels are no longer in doubt, if the script gives them as they are.

    On the small problem it got to its end, and there that variable was never changed again.
    """
    if not small or any(event.kind in ("error", "stopped") for event in small.recording.events):
        return found
    vectors = [one for one in small.diagnoses if isinstance(one.reading, Predictions)]
    counts = Counter(one.claim.source for one in vectors)
    final = {
        one.claim.source
        for one in vectors
        if one.is_classifier and one.is_complete and one.status == "unknown"
        if counts[one.claim.source] == 1
    }
    claims = (
        replace(claim, is_doubtful=False) if claim.source in final else claim
        for claim in found.claims
    )
    return replace(found, claims=tuple(claims))


def _is_a_known_mistake(one: Diagnosis) -> bool:
    return one.status == "caused" and one.cause not in (None, OFF_BY_ONE, *VARIATIONS)


def _may_depend_on_order(attempt: Attempt) -> bool:
    """A script may pick samples by number, or keep its own copy of the samples or answers."""
    found, context = attempt.diagnoses, attempt.trial.context
    meant = [one for one in found if one.claim.confidence and not one.claim.is_doubtful]
    if any(one.status == "unknown" and (one.is_telling or one.claim.is_plain) for one in meant):
        return not any(map(_is_a_known_mistake, meant))
    data = {Path(part.file).name for part in context.dataset.parts}
    files = context.hand_in.with_suffix(".mat", ".npy", ".npz", ".csv", ".xlsx")
    is_found = any(one.status in ("right", "caused") for one in found)
    return not is_found and any(f.path.name not in data for f in files)


def _stored(attempt: Attempt) -> set[object]:
    """The identities of the claims that stay the same when the test images are garbled.

    A method whose labels were right in our own order of the test set has shown enough.
    """
    right = [one for one in attempt.diagnoses if one.status == "right" and one.method]
    is_shuffled = attempt.trial.order is not None
    shown = {one.method for one in right if is_shuffled and one.is_classifier}
    if all(one.method in shown or not (one.is_telling or one.claim.confidence) for one in right):
        return set()
    garbled = Attempt(attempt.entry, replace(attempt.trial, is_scrambled=True))
    return set(map(identity, garbled.found.claims))
