"""Running a slow script on a small problem, and whether that settles it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Claim, Evidence, Predictions
from grader.findings import Finding, Source
from grader.judge.answers import Answers
from grader.judge.diagnosing import diagnose
from grader.judge.diagnosis import Diagnosis
from grader.judge.shrunk import admitted, is_cut_off, is_refuted
from grader.reference.catalogue import OFF_BY_ONE
from grader.run.attempt import Attempt
from grader.run.recorded.run_claims import dims_in
from grader.run.supply.small_problem import small_problem

# The small problem has room for a d up to this, if the code sets one.
LARGEST_SMALL_DIM = 24


def small_attempts(first: Attempt) -> Iterator[Attempt]:
    """With fewer training samples. Then, as a last resort, with fewer test samples too."""
    code, context = first.entry.code, first.trial.context
    dims = [context.dim, *(dim for dim in dims_in(code) if dim <= LARGEST_SMALL_DIM)]
    dim = max(dims) if re.search(r"svd|eig", code, re.IGNORECASE) else 0
    if not (problem := small_problem(context.dataset, dim, shrinks_test=False)):
        return
    trial = replace(first.trial, order=None, small=problem)
    yield (small := Attempt(first.entry, trial))
    # A loop that gives no sign of its length may never end, whatever the data.
    has_an_end = any(s.seconds or s.identifier == "grader:work" for s in first.recording.stops)
    if _is_still_slow(small, first) and has_an_end and not first.may_finish:
        problem = small_problem(context.dataset, dim, shrinks_test=True)
        yield Attempt(first.entry, replace(trial, small=problem, patience="patient"))


def proof_from(small: Attempt, first: Attempt) -> Evidence | None:
    """The evidence of the small run, if it settles something that the first left open."""
    if _is_still_slow(small, first):
        return None
    answers, settings = first.answers, first.trial.context.settings
    finished = without_begun(first).claims
    begun = [claim for claim in first.found.claims if claim not in finished]
    found = small.found + small.for_all_classes
    on_small = diagnose(found.claims, small.answers, settings)
    new = admitted(on_small, diagnose(finished, answers, settings), answers)
    order = (
        np.arange(answers.problem.test_size(None))
        if first.trial.order is None
        else first.trial.order
    )
    is_refused = any(is_refuted(one, new, order, answers) for one in begun)
    if is_refused or not any(_settles(one, answers) for one in new):
        return None
    return Evidence(findings=_told(small, first)) + found


def without_begun(first: Attempt) -> Evidence:
    """What the first run finished. The few samples of a stopped loop only serve as a check."""
    claims = tuple(claim for claim in first.found.claims if not _is_begun(claim, first.answers))
    told = (f for f in first.told.findings if f.code not in ("script-stopped", "code-time-limit"))
    return replace(first.found, claims=claims) + Evidence(findings=tuple(told))


def _is_still_slow(small: Attempt, first: Attempt) -> bool:
    """A step that finished at full size has no need to finish here."""
    is_stopped = small.steps_that("stopped") & first.steps_that("stopped")
    return bool(is_stopped) or small.recording.ending == "time-limit"


def _settles(one: Diagnosis, answers: Answers) -> bool:
    if one.figures or one.status == "unknown":
        return False
    if one.status == "right":
        return one.is_complete or is_cut_off(one, answers)
    return one.cause != OFF_BY_ONE or bool(one.claim.confidence)


def _is_begun(claim: Claim, answers: Answers) -> bool:
    reading = claim.readings[0]
    if isinstance(reading, Accuracies) or not claim.is_doubtful:
        return False
    return len(reading.samples) < len(answers.problem.test_labels)


def _told(small: Attempt, first: Attempt) -> tuple[Finding, ...]:
    """Of the small run's errors, one about a size may be ours. One about a name is not."""
    stop = next(iter(first.recording.stops), None)
    source = Source(stop.file, line=stop.line or None) if stop else Source(first.entry.name)
    problem = small.answers.problem
    values = {"training": len(problem.train_labels), "test": problem.test_size(None)}
    values["is_all_tested"] = values["test"] == first.answers.problem.test_size(None)
    told = {finding.code for finding in first.told.findings}
    new = [finding for finding in small.told.findings if finding.code not in told]
    later = [finding for finding in new if "undefined" in finding.values.get("detail", "")]
    return Finding("small-problem", "note", values, source), *later


def with_what_differs(last: Attempt, small: Attempt | None) -> Evidence:
    """What a stopped loop gave at full size, where the small run ended with unexplained labels.

    The loop's labels are no longer in doubt if the small run never changed that variable again.
    Where it left none, the small run's own are added, to be asked about.
    """
    if not small or small.steps_that("error") or small.recording.is_too_slow:
        return last.found
    vectors = [one for one in small.diagnoses if isinstance(one.reading, Predictions)]
    counts = Counter(one.claim.source for one in vectors)
    right = {one.claim.source for one in last.diagnoses if one.status == "right"}
    odd = {
        one.claim.source: one.claim
        for one in vectors
        if one.is_classifier and one.is_complete and one.status == "unknown"
        if counts[one.claim.source] == 1 and one.claim.source not in right
    }
    claims = (
        replace(claim, is_doubtful=False, confidence=odd[claim.source].confidence)
        if claim.source in odd
        else claim
        for claim in last.found.claims
    )
    places = {claim.source for claim in last.found.claims}
    return replace(last.found, claims=(*claims, *(odd[one] for one in odd if one not in places)))
