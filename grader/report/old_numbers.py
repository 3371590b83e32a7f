"""Checking a report's numbers: they become claims, and come back with their places."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.findings import Finding, Source
from grader.judge.judge import MOST_CLAIMS, Judge
from grader.read.documents.document import Block, Document, Table
from grader.report import marks
from grader.report.loose_cells import loose_statements
from grader.report.old_context import Context, context_of
from grader.report.old_tables import Found, read_table
from grader.report.placing import Placed, Run, best_fit
from grader.report.sentences import statements_in
from grader.report.statements import place
from grader.results import Evidence, Result

MEAN_OF_CLASSES = "mean-of-classes"


def check_numbers(file: str, document: Document, judge: Judge, code: Sequence[Result]) -> Evidence:
    """`code` are the results that the rest of the hand-in gave."""
    context = context_of(file, document, judge)
    found = Found()
    before: Block | None = None
    for block in document.blocks:
        if isinstance(block, Table):
            read_table(block, before, context, found)
        before = block
    if found.other_sizes and not any(one.run for one in found.placed):
        context = replace(context, other_test_set=True)
    context = context.showing([one.run for one in found.placed if one.run])
    context = context.showing(
        [Run(r.method, r.dim) for r in code if r.method and r.verdict == "correct"]
    )
    statements = [one for table in found.loose for one in loose_statements(*table, context)]
    tabled = frozenset(one.runs[0].method for one in statements if one.is_sure and one.runs)
    context = replace(context, tabled=tabled)
    statements += statements_in(document, context)
    singles = (place(statement, context) for statement in statements[:MOST_CLAIMS])
    placed = [*found.placed, *filter(None, singles)][:MOST_CLAIMS]

    weighed, findings = _weighed(placed, judge)
    if again := {
        one: _nearest_run(one, result, context)
        for one, result in weighed
        if _is_unexplained(one, result)
    }:
        weighed, findings = _weighed([again.get(one, one) for one in placed], judge)
    weighed = [(one, _settled(one, result, weighed, context)) for one, result in weighed]
    if context.answers.dataset.assumed:
        weighed, findings = _without_accusations(weighed, found.seen + len(statements), file)
    else:
        findings += filter(None, (marks.wrong_numbers(*pair, code, context) for pair in weighed))
        findings += filter(None, (marks.wrong_sizes(*sizes, context) for sizes in found.sizes))
        if context.other_test_set and all(result.verdict != "correct" for _, result in weighed):
            dataset = context.answers.dataset
            values = {"data": dataset.name, "size": len(dataset.problem.test_labels)}
            findings.append(Finding("report-other-data", "warning", values, _whole(file)))
    findings += _differences(weighed, code, context)
    checked = sum(len(one.numbers) for one, _ in weighed)
    values = {
        "checked": checked,
        "wrong": sum(len(f.values["marks"]) for f in findings if f.code == "report-numbers"),
        "left": max(found.seen + len(statements) - checked, 0),
    }
    findings.append(Finding("report-summary", "note", values, _whole(file)))
    return Evidence(tuple(result for _, result in weighed), tuple(findings))


def _whole(file: str) -> Source:
    return Source(file, origin="report")


def _weighed(
    placed: list[Placed], judge: Judge
) -> tuple[list[tuple[Placed, Result]], list[Finding]]:
    """While the judge has them, the claims carry their index in place of a line."""
    claims = [
        replace(one.claim, source=replace(one.claim.source, line=at))
        for at, one in enumerate(placed)
    ]
    evidence = judge.weigh(claims)

    def owner(source: Source | None) -> Placed:
        return placed[source.line or 0 if source else 0]

    weighed = [
        (one, replace(result, source=one.claim.source))
        for result in evidence.results
        for one in [owner(result.source)]
    ]
    findings = [replace(f, source=owner(f.source).claim.source) for f in evidence.findings]
    return sorted(weighed, key=lambda pair: placed.index(pair[0])), findings


def _is_unexplained(one: Placed, result: Result) -> bool:
    is_column = bool(result.figures) and not one.run
    return is_column and result.verdict == "incorrect" and not result.cause


def _nearest_run(one: Placed, result: Result, context: Context) -> Placed:
    """With no cause to go by, a column is held, total and all, to the run that gives most of it."""
    claim = replace(one.claim, readings=one.claim.readings[:1])
    fit = best_fit(result.figures, context.answers, context.runs([result.method or "subspace"]))
    if claim.dim or fit.run.method != result.method or 4 * fit.hits < len(result.figures):
        return replace(one, claim=claim)
    claim = replace(claim, method=fit.run.method, dim=fit.run.dim)
    return replace(one, claim=claim, dim_is_stated=fit.run.dim in context.dims)


def _settled(
    one: Placed, result: Result, weighed: Sequence[tuple[Placed, Result]], context: Context
) -> Result:
    """Some variation gives almost any single figure. It takes more than that to show one."""
    if not one.dim_is_stated:
        result = replace(result, stated_dim=None)
    if not one.method_is_stated:
        result = replace(result, stated_method=None)
    if result.verdict != "variation" or result.cause:
        return result
    shown = {other.cause for _, other in weighed if other.method == result.method}
    is_known_run = (
        one.run in context.shown
        or result.evidence != "total"
        or any(
            other.method == result.method and other.verdict in ("correct", "partial")
            for _, other in weighed
        )
    )
    if is_known_run and not {*shown, MEAN_OF_CLASSES} & set(result.candidates):
        return replace(result, verdict="incorrect", candidates=())
    return result


def _without_accusations(
    weighed: list[tuple[Placed, Result]], seen: int, file: str
) -> tuple[list[tuple[Placed, Result]], list[Finding]]:
    """Nobody chose the data, so what does not fit it may be right for the group's own."""
    fitting = [pair for pair in weighed if pair[1].verdict in ("correct", "partial")]
    if not any(result.verdict == "correct" and result.evidence != "total" for _, result in fitting):
        fitting = []
    if len(fitting) == len(weighed) and (fitting or not seen):
        return fitting, []
    # The rest would be called correct, with the doubtful numbers unchecked.
    return [], [Finding("data-assumed", "warning", {}, _whole(file))]


def _differences(
    weighed: Sequence[tuple[Placed, Result]], code: Sequence[Result], context: Context
) -> Iterator[Finding]:
    told = set()
    for one, result in weighed:
        finding = marks.differs_from_code(one, result, code, context)
        if finding and (result.method, result.dim) not in told:
            told.add((result.method, result.dim))
            yield finding
