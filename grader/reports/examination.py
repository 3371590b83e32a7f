"""Checking the report in a hand-in."""

from grader.case import Case
from grader.results import Evidence


def examine(case: Case, from_code: Evidence) -> Evidence:
    """The report's own evidence. `from_code` is what the rest of the hand-in gave."""
    return Evidence()
