"""Single numbers, from sentences and from tables that do not list the classes.

A number is right if any reading that its words allow makes it so. It counts against the group
only if it is plainly meant as their own result, and no such reading does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from grader.claims.claim import Accuracies, Accuracy, Claim, Unit
from grader.claims.precision import counts_errors, share_of
from grader.read.documents.old_printed import Printed
from grader.report.old_context import Context
from grader.report.placing import Placed, Run, figure_of, gap_to, size_of

# A number that is further than this share from the right one may be about something else. How far
# depends on whether its words call it right or wrong answers, or only a result.
NEAR_IF_NAMED = 0.4
NEAR = 0.12
# A total that is this far off, and is the figure of some class, is taken to be that.
NEAR_TOTAL = 0.015


@dataclass(frozen=True)
class Statement:
    """`runs` and `labels` are the readings that the words point to, likeliest first.

    The `other_` ones are those that the words do not rule out.
    """

    number: Printed
    place: str
    runs: Sequence[Run]
    labels: Sequence[int | None]
    other_runs: Sequence[Run] = ()
    other_labels: Sequence[int | None] = ()
    says_right: bool = False
    says_wrong: bool = False
    # It is the group's own result, exactly as printed.
    is_sure: bool = False
    label_is_stated: bool = True
    method_is_stated: bool = False
    # The values of d that the words before it name, if its own name none.
    dims_before: Sequence[int] = ()


def place(statement: Statement, context: Context) -> Placed | None:
    answers, number = context.answers, statement.number
    units = _units(number)

    def readings(
        runs: Sequence[Run], labels: Sequence[int | None]
    ) -> list[tuple[float, Accuracy, Run]]:
        return [
            (gap_to(figure, run, answers) / max(size_of(label, answers), 1), figure, run)
            for run, label, unit in product(dict.fromkeys(runs), dict.fromkeys(labels), units)
            if not run.dim or answers.is_unique(run.dim)
            for figure in [figure_of(number, unit, label)]
        ]

    meant = readings(statement.runs, statement.labels)
    for gap, figure, run in meant:
        if not gap and (statement.is_sure or run.dim or run.method != "subspace"):
            return _placed(statement, figure, run, context)
    if not statement.is_sure or context.other_test_set:
        return None
    runs = [*statement.runs, *statement.other_runs]
    if any(not gap for gap, *_ in readings(runs, [*statement.labels, *statement.other_labels])):
        return None
    likeliest = _likeliest_runs(statement, context)
    worded = [
        r
        for r in readings(likeliest, statement.labels)
        if _agrees_with_words(r[1], statement, context)
    ]
    if not worded:
        return None
    gap, figure, run = min(worded, key=lambda reading: reading[0])
    if not gap:
        # Its d is not known, and there is one that gives it.
        return None
    if gap > (NEAR_IF_NAMED if statement.says_right and statement.label_is_stated else NEAR):
        return None
    may_be_a_class = not statement.label_is_stated and gap > NEAR_TOTAL
    if may_be_a_class and not all(r[0] for r in readings(runs, answers.problem.classes.tolist())):
        return None
    placed = _placed(statement, figure, run, context)
    return replace(placed, claim=replace(placed.claim, dim_hints=()))


def _likeliest_runs(statement: Statement, context: Context) -> list[Run]:
    """What a wrong number is held to. A d is never picked for lying nearest to it."""
    methods = list(dict.fromkeys(run.method for run in statement.runs))
    shown = {*context.tabled, *(run.method for run in context.shown)}
    methods = [method for method in methods if method in shown] or methods
    dims = {run.dim for run in statement.runs if run.method == "subspace"}
    if len(dims) > 1:
        dims = {context.main_dim, *statement.dims_before}
    dim = dims.pop() if len(dims) == 1 else None
    return [Run(method, dim if method == "subspace" else None) for method in methods]


def _units(number: Printed) -> list[Unit]:
    if number.percent:
        return ["percent", "error-percent"]
    if number.is_whole and number.step == 1:
        return ["right", "wrong"]
    if number.value <= 1:
        return ["fraction", "error-fraction"]
    return ["percent", "error-percent"] if number.value <= 100 else ["right", "wrong"]


def _agrees_with_words(figure: Accuracy, statement: Statement, context: Context) -> bool:
    if counts_errors(figure.unit):
        return (
            statement.says_wrong and share_of(figure, size_of(figure.label, context.answers)) > 0.5
        )
    return statement.says_right or not statement.says_wrong or figure.value > 50


def _placed(statement: Statement, figure: Accuracy, run: Run, context: Context) -> Placed:
    number = statement.number
    source = context.source(number.passage, statement.place, number.page)
    claim = Claim(source, (Accuracies((figure,)),), method=run.method, dim=run.dim)
    if run.method == "subspace" and not run.dim:
        claim = replace(claim, dim_hints=context.dims)
    return Placed(
        claim,
        (number,),
        run,
        dim_is_stated=run.dim in context.dims,
        method_is_stated=statement.method_is_stated,
    )
