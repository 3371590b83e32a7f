"""One run of an entry point, and what it gave."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from grader.claims.claim import Evidence
from grader.judge.answers import Answers
from grader.judge.diagnosing import diagnose
from grader.judge.diagnosis import Diagnosis
from grader.run.entry_point import Entry
from grader.run.one_class import Swap, other_classes
from grader.run.recorded.recording import Recording
from grader.run.recorded.run_claims import run_claims
from grader.run.recorded.troubles import troubles
from grader.run.trial import Patience, Trial

# The runs for the other classes may take this many time limits together.
OTHER_CLASSES_LIMITS = 3


@dataclass(frozen=True)
class Attempt:
    """Nothing is run, read or diagnosed until it is asked for."""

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
            return self.again(swap=swap).found

        context, more = self.trial.context, len(self.answers.problem.classes) - 1
        if more * self.recording.seconds > OTHER_CLASSES_LIMITS * self.trial.seconds:
            return Evidence()
        context = replace(context, answers=self.answers)
        return other_classes(self.entry.code, self.found, context, run)

    @property
    def seconds_needed(self) -> float:
        """How long its stopped loops would have taken, as far as that is known."""
        return sum({(one.file, one.line): one.seconds for one in self.recording.stops}.values())

    @property
    def may_finish(self) -> bool:
        return 0 < self.seconds_needed < self.trial.seconds

    def again(self, **changes: Any) -> "Attempt":
        """A script that finished once is not stopped for being a little slower the next time."""
        patience: Patience = "awaited" if self.trial.is_awaited else "patient"
        is_kept = self.recording.is_too_slow
        trial = replace(self.trial, **changes)
        return Attempt(self.entry, trial if is_kept else replace(trial, patience=patience))

    def steps_that(self, kind: str) -> set[int]:
        return {event.step for event in self.recording.events if event.kind == kind}

    @property
    def told(self) -> Evidence:
        return Evidence(findings=troubles(self.entry, self.recording, self.trial))
