"""The runs of one entry point: at full size first, and then whichever that one calls for."""

from dataclasses import replace
from pathlib import Path

from grader.claims.claim import Evidence
from grader.judge.case import is_draft
from grader.judge.diagnosis import Diagnosis
from grader.reference.catalogue import OFF_BY_ONE, VARIATIONS
from grader.run.attempt import Attempt
from grader.run.entry_point import Entry
from grader.run.recorded.run_claims import identity
from grader.run.run_context import random_for
from grader.run.shrinking import proof_from, small_attempts, with_what_differs, without_begun
from grader.run.supply.ordering import telling_order
from grader.run.trial import Trial


def examine(entry: Entry, trial: Trial) -> tuple[Evidence, frozenset[str]]:
    """The evidence, and the files that were used."""
    first = Attempt(entry, trial)
    evidence = _when_slow(first) if first.recording.is_too_slow else _at_full_size(first)
    return evidence, first.recording.files


def _at_full_size(first: Attempt) -> Evidence:
    last = _in_a_fitting_order(first)
    return last.told + _marked(last.found, _stored(last)) + last.for_all_classes


def _in_a_fitting_order(first: Attempt) -> Attempt:
    is_shuffled = first.trial.order is not None
    return first.again(order=None) if is_shuffled and _may_depend_on_order(first) else first


def _marked(found: Evidence, stored: set[object]) -> Evidence:
    claims = tuple(replace(one, is_stored=identity(one) in stored) for one in found.claims)
    return replace(found, claims=claims)


def _when_slow(first: Attempt) -> Evidence:
    entry, trial, waiting = first.entry, first.trial, first.trial.context.waiting
    if waiting and first.seconds_needed <= waiting.seconds:
        awaited = Attempt(entry, replace(trial, patience="awaited"))
        if not awaited.recording.is_too_slow:
            return _at_full_size(awaited)
    first, small, proof = _in_a_fitting_order(first), None, None
    for small in small_attempts(first):
        if proof := proof_from(small, first):
            break
    if small and proof and not first.steps_that("stopped") & small.steps_that("error"):
        # What other training samples do not change was not worked out from them.
        return _marked(without_begun(first), set(map(identity, small.found.claims))) + proof
    last = _as_far_as_it_goes(first)
    if not last.recording.is_too_slow:
        return _at_full_size(last)
    found = with_what_differs(last, small) + last.for_all_classes
    return _asked_about(last) + found + (proof or Evidence())


def _asked_about(last: Attempt) -> Evidence:
    """A stopped step that nothing is known of must not pass because another one is right."""
    has_begun = any(one.is_classifier and not one.is_complete for one in last.diagnoses)
    is_asked = not (has_begun or is_draft(last.entry.name))
    told = {finding.code: finding for finding in last.told.findings}
    if stopped := told.get("script-stopped"):
        told[stopped.code] = replace(stopped, question=is_asked)
    return Evidence(findings=tuple(told.values()))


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
    has_own_data = any(file.path.name not in data for file in files)
    return has_own_data and not is_found and not attempt.recording.is_too_slow


def _stored(attempt: Attempt) -> set[object]:
    """The identities of the claims that stay the same when the test images are garbled.

    A method whose labels were right in our own order of the test set has shown enough.
    """
    right = [one for one in attempt.diagnoses if one.status == "right" and one.method]
    is_shuffled = attempt.trial.order is not None
    shown = {one.method for one in right if is_shuffled and one.is_classifier}
    if all(one.method in shown or not (one.is_telling or one.claim.confidence) for one in right):
        return set()
    garbled = attempt.again(is_scrambled=True)
    return set(map(identity, garbled.found.claims))
