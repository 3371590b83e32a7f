"""A two-dimensional variable with the meaning of each row and column, turned either way."""

from dataclasses import dataclass, replace

import numpy as np

from grader.claims.lexicon import Meaning, meaning_of
from grader.read.arrays import NamedArray
from grader.read.numbers import stored_step
from grader.reference.problem import Flags, Floats

# Programs print this many digits or more, and drop the zeros at the end. People round.
MACHINE_DIGITS = 4


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    values: Floats
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    meaning: Meaning
    steps: Floats | None
    percent: Flags
    line: int | None
    # What MATLAB writes after the name to pick one of `columns`.
    index: str = "(:,{})"

    @classmethod
    def of(cls, variable: NamedArray, wider: Meaning | None = None) -> "Sheet":
        values = np.asarray(variable.values, dtype=np.float64)
        values = np.where(np.isfinite(values), values, np.nan)
        # In res.svd.pred the last part says what it is, and the others whose.
        parts = [meaning_of(part) for part in reversed(variable.name.split("."))]
        title = meaning_of(variable.title)
        if title.subject == "other" and (variable.columns or variable.rows or variable.name):
            title = replace(title, subject=None)
        return cls(
            variable.name,
            values,
            variable.rows or ("",) * values.shape[0],
            variable.columns or ("",) * values.shape[1],
            parts[0].within(*parts[1:], title, wider or Meaning()),
            variable.steps,
            np.zeros(values.shape, dtype=bool) if variable.percent is None else variable.percent,
            variable.line,
        )

    @property
    def turned(self) -> "Sheet":
        return replace(
            self,
            values=self.values.T,
            rows=self.columns,
            columns=self.rows,
            steps=None if self.steps is None else self.steps.T,
            percent=self.percent.T,
            index="({},:)" if self.index == "(:,{})" else "(:,{})",
        )

    def without_first_row(self, columns: tuple[str, ...]) -> "Sheet":
        steps = None if self.steps is None else self.steps[1:]
        return replace(
            self,
            values=self.values[1:],
            rows=self.rows[1:],
            columns=columns,
            steps=steps,
            percent=self.percent[1:],
        )

    def column_meaning(self, column: int) -> Meaning:
        return meaning_of(self.columns[column]).within(self.meaning)

    def place(self, column: int, first_index: int) -> str:
        if self.columns[column]:
            return ", ".join(filter(None, [self.name, self.columns[column]]))
        if len(self.columns) == 1:
            return self.name
        index = self.index.format(column + first_index)
        return self.name + (index if first_index else f"[{index[1:-1]}]")

    def precision(self, rows: list[int], column: int) -> list[float]:
        """The step of each of these cells. Among 82.7298 and 98.1061, 75 means 75.0000."""
        values = self.values[rows, column]
        steps = np.array([stored_step(value) for value in values])
        if self.steps is not None:
            # MATLAB shows round(x, 2) as 98.8900, so there the zeros at the end say nothing.
            printed = self.steps[rows, column]
            steps = np.where(printed < 1.1e-4, np.maximum(printed, steps), printed)
        magnitudes = 10 ** np.floor(np.log10(np.maximum(np.abs(values), 1e-3)))
        finest = float((steps / magnitudes).min())
        if finest <= 1.001 * 10 ** (1 - MACHINE_DIGITS):
            steps = np.minimum(steps, np.maximum(finest * magnitudes, steps.min()))
        return [float(step) for step in steps]
