"""Scripts, live scripts and notebooks."""

from grader.case import Case
from grader.results import Evidence


def examine(case: Case, from_modules: Evidence) -> Evidence:
    """All the evidence from a hand-in's code, that of its modules included."""
    return from_modules
