"""What a check found, as data. Words are chosen when it is shown: see `grader.wording`."""

from dataclasses import dataclass, field
from typing import Any, Literal

from grader.errors import Unreadable

Severity = Literal["error", "warning", "note"]
# export: a file of results. module: what a Python module returned. workspace and printed: from a
# run of a script. saved: output stored in a live script or a notebook. report: the written report.
Origin = Literal["export", "module", "workspace", "printed", "saved", "report"]


@dataclass(frozen=True)
class Source:
    """Where in a hand-in something stands. `place` is a variable, a sheet or a table."""

    file: str
    place: str = ""
    origin: Origin = "export"
    line: int | None = None
    page: int | None = None
    # What the student's language calls the first sample: 1 in MATLAB, 0 in Python.
    first_index: int = 1

    def __str__(self) -> str:
        file = f"{self.file}:{self.line}" if self.line else self.file
        return f"{file}: {self.place}" if self.place else file


@dataclass(frozen=True)
class Finding:
    """`code` is a key under [finding] in the wording, and `values` are plain JSON values.

    An error makes the hand-in incorrect, so it is only ever for what the group got wrong.
    A question is a warning that a person must settle before the group is passed in bulk.
    """

    code: str
    severity: Severity
    values: dict[str, Any] = field(default_factory=dict)
    source: Source | None = None
    question: bool = False


def unreadable(file: str, error: Unreadable) -> Finding:
    values = {"reason": error.reason, "detail": error.detail}
    return Finding("unreadable", "warning", values, Source(file))
