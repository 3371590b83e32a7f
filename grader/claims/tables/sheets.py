"""A two-dimensional array with what its name and its title mean, turned either way."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.claims.claim import Accuracy
from grader.claims.meaning import Meaning
from grader.claims.provenance import Provenance
from grader.read.arrays import NamedArray
from grader.read.numbers import stored_step
from grader.reference.problem import Flags, Floats

# Programs print this many digits or more, and drop the zeros at the end. People round.
MACHINE_DIGITS = 4

# The row and the column of a number.
Position = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Sheet:
    """The fields are those of a `NamedArray`, with none left out."""

    name: str
    values: Floats
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    meaning: Meaning
    title: Meaning
    steps: Floats
    percent: Flags
    spots: NDArray[Any]
    part: int = 0
    # What MATLAB writes after the name to pick one of `columns`.
    index: str = "(:,{})"

    @classmethod
    def of(cls, array: NamedArray, provenance: Provenance, wider: Meaning | None = None) -> "Sheet":
        values = np.asarray(array.values, dtype=np.float64)
        values = np.where(np.isfinite(values), values, np.nan)
        # In res.svd.pred the last part says what it is, and the others whose.
        first, *others = map(provenance.meaning, reversed(array.name.split(".")))
        title = provenance.meaning(array.title)
        if array.columns or array.rows or array.name or title.measure:
            title = replace(title, is_other=False)

        def filled(given: Any, default: Any) -> Any:
            return np.broadcast_to(default, values.shape) if given is None else given

        return cls(
            array.name,
            values,
            array.rows or ("",) * values.shape[0],
            array.columns or ("",) * values.shape[1],
            first.within(*others, wider or Meaning()),
            title,
            filled(array.steps, np.nan),
            filled(array.percent, False),
            filled(array.spots, np.array(None)),
            array.part,
        )

    @property
    def turned(self) -> "Sheet":
        index = "({},:)" if self.index == "(:,{})" else "(:,{})"
        return replace(
            self._changed(np.transpose), rows=self.columns, columns=self.rows, index=index
        )

    def without_first_row(self, columns: tuple[str, ...]) -> "Sheet":
        return replace(self._changed(lambda cells: cells[1:]), rows=self.rows[1:], columns=columns)

    def _changed(self, change: Any) -> "Sheet":
        cells = ("values", "steps", "percent", "spots")
        return replace(self, **{field: change(getattr(self, field)) for field in cells})

    def place(self, column: int, first_index: int) -> str:
        if self.columns[column]:
            return ", ".join(filter(None, [self.name, self.columns[column][:60]]))
        if len(self.columns) == 1 or any(self.spots[:, column]):
            return self.name
        index = self.index.format(column + first_index)
        return self.name + (index if first_index else f"[{index[1:-1]}]")

    def has_figure(self, position: Position) -> bool:
        return not np.isnan(self.values[position]) and bool(not self.part or self.spots[position])

    def figures(
        self, positions: list[Position], leeway: tuple[float, float], is_typed: bool
    ) -> list[Accuracy]:
        """These cells, each with its precision. Among 82.7298 and 98.1061, 75 means 75.0000."""
        at = tuple(np.transpose(positions))
        values, steps = self.values[at], self.steps[at]
        if not is_typed:
            # MATLAB shows round(x, 2) as 98.8900, so there the zeros at the end say nothing.
            stored = np.array([stored_step(value) for value in values])
            steps = np.where(steps >= 1.1e-4, steps, np.fmax(steps, stored))
            magnitudes = 10 ** np.floor(np.log10(np.maximum(np.abs(values), 1e-3)))
            finest = float((steps / magnitudes).min())
            if finest <= 1.001 * 10 ** (1 - MACHINE_DIGITS):
                steps = np.minimum(steps, np.maximum(finest * magnitudes, steps.min()))
        return [
            Accuracy(value, step, "right", leeway=leeway, spot=spot)
            for value, step, spot in zip(
                values.tolist(), steps.tolist(), self.spots[at], strict=True
            )
        ]
