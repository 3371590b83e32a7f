"""A check as the self-check's page shows it, to students who have nothing installed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from grader.course.export.presenting import (
    Digit,
    ReferenceComparison,
    comparisons,
    differing_digits,
)
from grader.findings import Finding
from grader.handin.files import HandIn
from grader.judge.answers import Answers
from grader.levels import by_level
from grader.reference.problem import METHODS, Method
from grader.results import Assessment, Result, best_result
from grader.settings import Settings
from grader.telling import for_the_group
from grader.web import previews
from grader.wording import Wording
from grader.write.draft.score_table import ClassScore, at_dim, column_of, known_dim

# These ask for code, which is of no use where none is run. Each has a text under selfcheck-CODE.
_ASKS_FOR_CODE = ("code-not-run", "no-results", "method-missing")
_LACKING = ("no-results", "method-missing", "incomplete")


@dataclass(frozen=True)
class MethodLine:
    """What the verdict says of one method. `result` is None where a required one is missing."""

    method: Method
    dim: int | None
    result: Result | None = None
    total: ClassScore | None = None


@dataclass(frozen=True)
class Checked:
    assessment: Assessment
    settings: Settings
    files: tuple[str, ...]
    lines: tuple[MethodLine, ...]
    classes: tuple[str, ...]
    # Of each class, and then of the whole test set.
    sizes: tuple[int, ...]
    comparisons: Sequence[ReferenceComparison]
    digits: Sequence[Digit]
    excerpts: dict[str, list[previews.CodeLine]]
    report: previews.Report | None

    @property
    def is_opposition(self) -> bool:
        return any(finding.code == "opposition-taken" for finding in self.assessment.findings)


def checked(
    hand_in: HandIn, assessment: Assessment, answers: Answers, settings: Settings, wording: Wording
) -> Checked:
    """The figures are those for the d that the group has chosen, where it has any."""
    assessment = replace(assessment, findings=for_the_page(assessment.findings, settings))
    chosen, file = at_dim(assessment, settings.dim), previews.report_in(hand_in, assessment)
    sizes = answers.problem.test_sizes.tolist()
    return Checked(
        assessment,
        settings,
        tuple(one.name for one in hand_in.files),
        _lines(chosen, answers, settings),
        tuple(map(wording.class_name, answers.dataset.class_names)),
        (*sizes, sum(sizes)),
        comparisons(chosen, answers),
        differing_digits(assessment, answers),
        previews.excerpts(hand_in, assessment.findings),
        previews.preview(file, assessment, wording) if file and file.suffix == ".pdf" else None,
    )


def for_the_page(findings: Iterable[Finding], settings: Settings) -> tuple[Finding, ...]:
    """Most urgent first. Where code is not run, none of them asks for code."""
    found = by_level(for_the_group(findings))
    if settings.code != "never":
        return tuple(found)
    codes = {one.code for one in found}

    def reworded(one: Finding) -> Finding:
        if one.code == "code-not-run" and not codes.intersection(_LACKING):
            return replace(one, code="selfcheck-code-beside", severity="note")
        return replace(one, code=f"selfcheck-{one.code}") if one.code in _ASKS_FOR_CODE else one

    # That the code was not run is why there is no result.
    kept = (one for one in found if not ("code-not-run" in codes and one.code == "no-results"))
    return tuple(by_level(map(reworded, kept)))


def _lines(assessment: Assessment, answers: Answers, settings: Settings) -> tuple[MethodLine, ...]:
    """A method has two where it is wrong in one place and right in another."""
    problem, lines = answers.problem, []
    sizes, labels = tuple(problem.test_sizes.tolist()), tuple(problem.classes.tolist())
    wrong = tuple(result for result in assessment.results if result.verdict == "incorrect")
    others = tuple(result for result in assessment.results if result.verdict != "incorrect")
    for method in METHODS:
        shown = [best for some in (wrong, others) if (best := best_result(some, method))]
        lines += [
            MethodLine(method, known_dim(one), one, column_of(method, one, sizes, labels).total)
            for one in shown
        ]
        if not shown and method in settings.required_methods:
            lines.append(MethodLine(method, settings.dim if method == "subspace" else None))
    return tuple(lines)
