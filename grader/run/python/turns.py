"""Watching a script's loops. This runs inside the sandbox."""

import math
import numbers
import operator
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# A loop of more turns than this is over samples, and not over values of d.
MOST_SHORT_TURNS = 32
FEWEST_LONG_TURNS = 100


class OutOfTime(BaseException):
    """The argument, if any, is how long the loop would have taken."""


class Turns:
    """Stands between each loop and its values. Time is processor time throughout."""

    def __init__(self, plan: dict[str, Any], tell: Callable[..., None]) -> None:
        self.plan, self.tell = plan, tell
        self.deadline = time.process_time() + plan["seconds"]
        # The turns of the loops inside the long one that is running, or None outside such a one.
        self.work: int | None = None

    def __call__(self, values: Any, line: int) -> Any:
        count = operator.length_hint(values)
        if self.work is not None:
            self.work += count
            return values
        frame = sys._getframe(1)
        if count > FEWEST_LONG_TURNS or count in self.plan["traced_counts"]:
            return self._long(values, count, line, lambda: frame.f_locals)
        is_at_top = frame.f_locals is frame.f_globals
        return (
            self._short(values, frame.f_globals)
            if is_at_top and 0 < count <= MOST_SHORT_TURNS
            else values
        )

    def _short(self, values: Any, variables: dict[str, Any]) -> Iterator[Any]:
        """Keeps the predictions that a loop over d is about to overwrite."""
        seen = dict(variables)
        for value in values:
            yield value
            made = {k: v for k, v in variables.items() if seen.get(k) is not v}
            if whole := {k: v for k, v in made.items() if self._is_per_sample(v)}:
                self.tell("state", whole)
            seen = dict(variables)

    def _long(
        self, values: Any, count: int, line: int, variables: Callable[[], Any]
    ) -> Iterator[Any]:
        """Notes each turn's whole numbers, and stops a loop that is too slow."""
        is_traced = count in self.plan["traced_counts"]
        started, rows, self.work = time.process_time(), [_whole_numbers(variables())], 0
        try:
            for done, value in enumerate(values, 1):
                yield value
                rows += [_whole_numbers(variables())] if is_traced else []
                spent = time.process_time() - started
                if done < count and self._is_too_slow(done, count, spent):
                    raise OutOfTime(spent / done * count)
        finally:
            self.work = None
            if len(rows) > 2:
                trace = {name: [row.get(name, math.nan) for row in rows] for name in rows[-1]}
                self.tell("trace", trace, line=line)

    def _is_too_slow(self, done: int, count: int, spent: float) -> bool:
        plan, work, scale = self.plan, self.work or 0, count / done
        if plan["progress"] and spent > 0.5:
            Path(plan["progress"]).write_text(f"{done} {count}\n")
        if plan["patience"] in ("patient", "awaited"):
            has_told = done >= plan["enough"] and spent > plan["seconds"] / 12
            return bool(has_told and time.process_time() + spent * (scale - 1) > self.deadline)
        # Python's turns are quicker than Octave's, so more of them are let through.
        is_much = work > plan["trial_work"] and work * scale > 5 * plan["slow_work"]
        is_long = (
            done > 16 and spent > plan["seconds"] / 40 and spent * scale > plan["slow_seconds"]
        )
        return bool(
            (is_much or is_long) and (plan["patience"] == "brief" or done >= plan["enough"])
        )

    def _is_per_sample(self, value: Any) -> bool:
        shape = (len(value),) if isinstance(value, list) else getattr(value, "shape", None)
        return isinstance(shape, tuple) and shape == (self.plan["samples"],)


def _whole_numbers(variables: dict[str, Any]) -> dict[str, int]:
    return {k: int(v) for k, v in variables.items() if isinstance(v, numbers.Integral)}
