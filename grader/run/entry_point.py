"""A file that a group would start, in whatever language."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.findings import Finding
from grader.run.recorded.recording import Recording
from grader.run.trial import Trial


@dataclass(frozen=True)
class Entry:
    name: str
    # Its code, and that of the files that it uses.
    code: str
    run: Callable[[Trial], Recording] | None
    # The output that a live script or a notebook was saved with.
    saved: str = ""
    first_index: int = 1
    # Why it cannot be run on this machine.
    obstacle: Finding | None = None


@dataclass(frozen=True)
class CodeFiles:
    """A hand-in's files in one language. `idle` says why a file is neither started nor used."""

    entries: list[Entry]
    idle: dict[str, str]
    findings: list[Finding]
