"""The terms of one run of a script: the data that it gets, and how long it may take."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from grader.claims.tables.per_sample import FEWEST_SAMPLES
from grader.data.dataset import Dataset
from grader.reference.problem import Ints
from grader.run.recorded import recording
from grader.run.run_context import RunContext
from grader.run.sandbox.supervision import Sandbox, open_sandbox
from grader.run.supply.small_problem import SmallProblem
from grader.run.supply.supplied_data import Language, SuppliedData

# The harness stops itself at the time limit, to keep the variables. This is for when it cannot.
GRACE_SECONDS = 5
# A loop is slow if it would take this share of the time limit, or this many turns of the loops
# inside it. The second is known after TRIAL_WORK turns, which are 17 test digits on the USPS data.
# Few scripts lie near that share, where the speed of the machine decides.
SLOW_SHARE = 3 / 4
SLOW_WORK = 800_000
TRIAL_WORK = 120_000
# A patient run stops a loop that cannot finish in time after this many turns.
ENOUGH_SAMPLES = 200
# A variable with more numbers than this for each test sample holds images, and no results.
MOST_NUMBERS_PER_SAMPLE = 64

# Otherwise a temporary as large as the training set takes new pages, and five times as long.
_KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**28), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
# brief: a slow loop is stopped at once. telling: after ENOUGH_SAMPLES. patient: the same, unless
# it can finish in time. awaited: it has the time that the context waits, and tells its progress.
Patience = Literal["brief", "telling", "patient", "awaited"]


@dataclass(frozen=True, eq=False)
class Trial:
    context: RunContext
    # The order of the test set, or None for the data's own.
    order: Ints | None = None
    small: SmallProblem | None = None
    patience: Patience = "brief"
    # The test images are garbled, so that any result that follows them changes.
    is_scrambled: bool = False
    # For a script that tests one class: the class that it is written for, and the one to test.
    swap: tuple[int, int] | None = None

    @property
    def dataset(self) -> Dataset:
        return self.small.dataset if self.small else self.context.dataset

    @property
    def is_awaited(self) -> bool:
        return self.patience == "awaited"

    @property
    def seconds(self) -> float:
        waiting = self.context.waiting
        return (
            waiting.seconds if waiting and self.is_awaited else self.context.settings.limits.seconds
        )

    def resized(self, code: str) -> str:
        return self.small.resized(code) if self.small else code

    @contextlib.contextmanager
    def sandbox(self, language: Language) -> Iterator[tuple[Sandbox, dict[str, Any]]]:
        """A sandbox with the data in it, and the plan that tells a harness what to do."""
        settings, problem, small = self.context.settings, self.dataset.problem, self.small
        limits = replace(settings.limits, seconds=self.seconds + GRACE_SECONDS)
        train, test = (small.stored_train, small.test) if small else (None, self.order)
        data = SuppliedData(self.context, train, test, self.is_scrambled)
        with open_sandbox(replace(settings, limits=limits)) as sandbox:
            plan = data.put_into(sandbox, language) | {
                "outbox": sandbox.outbox("events")[1],
                "progress": sandbox.outbox("progress")[1] if self.is_awaited else "",
                "mark": recording.MARK,
                "most_bytes": recording.MOST_BYTES,
                "most_events": recording.MOST_EVENTS,
                "most_lines": recording.MOST_LINES,
                "largest": MOST_NUMBERS_PER_SAMPLE * max(len(problem.test_labels), 1000),
                "samples": len(problem.test_labels),
                "traced_counts": [
                    n
                    for n in (len(problem.test_labels), *problem.test_sizes.tolist())
                    if n >= FEWEST_SAMPLES
                ],
                "label": self.swap[1] if self.swap else 1,
                "dim": self.context.dim,
                "is_small": bool(self.small),
                "patience": self.patience,
                "seconds": self.seconds,
                "enough": ENOUGH_SAMPLES,
                "slow_seconds": SLOW_SHARE * self.seconds,
                "slow_work": SLOW_WORK,
                "most_work": SLOW_WORK if self.patience == "brief" else 10**15,
                "trial_work": TRIAL_WORK,
            }
            yield sandbox, plan

    def record(
        self, sandbox: Sandbox, command: Sequence[str], entry: str, files: Mapping[str, str]
    ) -> recording.Recording:
        """`files` gives the group's own file for each name that the harness may report."""
        outbox, progress = (sandbox.outbox(name)[0] for name in ("events", "progress"))
        run = sandbox.run(command, _KEEP_FREED_MEMORY, lambda: self._tell_progress(progress))
        return recording.read_recording(outbox, run, entry, files)

    def _tell_progress(self, progress: Path) -> bool:
        if self.is_awaited and self.context.waiting:
            with contextlib.suppress(ValueError), progress.open("rb") as stream:
                done, count = map(int, stream.read(40).split())
                self.context.waiting.progress(done, count)
        return False
