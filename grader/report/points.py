"""The points of the rubric that the product can make a suggestion for, and its suggestions."""

from typing import TYPE_CHECKING

from grader.report.opposition_answers import TOPICS
from grader.report.outline import Excerpt
from grader.report.suggestions import opposition_points, report_points
from grader.report.suggestions.suggestion import Suggestion

if TYPE_CHECKING:
    from grader.results import Assessment

__all__ = ["OPPOSITION_CHECKS", "REPORT_CHECKS", "Excerpt", "Suggestion", "suggest"]

REPORT_CHECKS: tuple[str, ...] = tuple(report_points.CHECKS)
OPPOSITION_CHECKS: tuple[str, ...] = TOPICS


def suggest(check: str, assessment: "Assessment") -> Suggestion:
    """From the stored findings alone. Leave out those that the teacher has set aside."""
    if check in OPPOSITION_CHECKS:
        return opposition_points.suggestion_for(check, assessment.findings)
    return report_points.suggestion_for(check, assessment.findings)
