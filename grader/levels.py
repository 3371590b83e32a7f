"""How a finding is labelled and ordered when it is shown: a question stands apart from warnings."""

from collections.abc import Iterable
from typing import Literal, Protocol, TypeVar, get_args

from grader.findings import Severity

# Most urgent first.
Level = Literal["error", "question", "warning", "note"]


class Rated(Protocol):
    """A finding, or the gradebook's brief of one."""

    @property
    def code(self) -> str: ...

    @property
    def severity(self) -> Severity: ...

    @property
    def question(self) -> bool: ...


R = TypeVar("R", bound=Rated)


def level_of(finding: Rated) -> Level:
    return "question" if finding.question else finding.severity


def rank_of(finding: Rated) -> int:
    """0 for an error, and higher for each less urgent level."""
    return get_args(Level).index(level_of(finding))


def by_level(findings: Iterable[R]) -> list[R]:
    """Errors, questions, warnings and notes, each in the order that they came in."""
    return sorted(findings, key=rank_of)


def count_questions(findings: Iterable[Rated]) -> int:
    return sum(finding.question for finding in findings)
