"""From the columns of a table to claims. Those of one run, such as right and wrong, make one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.claims.claim import Accuracies, Accuracy, Claim
from grader.claims.lexicon import Meaning, methods_in
from grader.claims.precision import is_count, share_of
from grader.claims.units import possible_units
from grader.judge.answers import Answers
from grader.reference import Method
from grader.report import cues, language
from grader.report.columns import Reading, figures_of
from grader.report.old_context import Context
from grader.report.old_grids import Entry
from grader.report.placing import Placed, best_fit, figure_of, gap_to, size_of
from grader.report.quoting import shortened


def placed_columns(readings: Sequence[Reading], title: str, context: Context) -> Iterator[Placed]:
    groups: dict[object, list[Reading]] = defaultdict(list)
    for reading in _agreeing(readings, context):
        first = reading.column.entries[0]
        by_place = (first.series, first.words, first.key, first.number.percent)
        groups[(reading.fit.run, reading.dim) if reading.is_placed else by_place].append(reading)
    for group in groups.values():
        # The judge counts by the last figure that it is given for a class.
        yield from _placed(sorted(group, key=lambda one: one.unit == "right"), title, context)


def _agreeing(readings: Sequence[Reading], context: Context) -> Iterator[Reading]:
    """The numbers of one cell are about the same run, whichever d fits each of them best."""
    cells: dict[object, list[Reading]] = defaultdict(list)
    for reading in readings:
        cells[reading.column.entries[0].cell[0]].append(reading)
    for parts in cells.values():
        runs = [one.fit.run for one in parts if one.is_placed]
        if len(parts) == 1 or not runs:
            yield from parts
            continue
        figures = [f for one in parts for f in figures_of(one.column.entries, one.unit)]
        run = best_fit(figures, context.answers, runs).run
        for one in parts:
            # Shares that are mostly off, beside right counts, have a cause of their own.
            joins = one.is_placed or one.unit in ("right", "wrong")
            confidence = max(part.confidence for part in parts)
            joined = replace(one, fit=one.fit._replace(run=run), is_placed=True)
            yield replace(joined, confidence=confidence) if joins else one


def _placed(group: list[Reading], title: str, context: Context) -> Iterator[Placed]:
    main, answers = group[-1], context.answers
    run, dim = main.fit.run, _dim(group, context)
    numbers = [entry.number for one in group for entry in one.column.entries]
    figures = [figure for one in group for figure in figures_of(one.column.entries, one.unit)]
    classes = len(figures)
    apart = []
    for one in group:
        for entry in one.column.totals:
            total = _total_figure(entry, one, answers)
            if total and main.is_placed and not is_count(total) and gap_to(total, run, answers):
                # It may be the mean of the classes, which must not spoil their own figures.
                apart.append((entry, total))
            elif total:
                numbers.append(entry.number)
                figures.append(total)
    figures = [replace(figure, anchor=at) for at, figure in enumerate(figures)]
    readings = [Accuracies(tuple(figures))]
    if not main.is_placed and len(figures) > classes:
        readings.append(Accuracies(tuple(figures[:classes])))
    place = main.column.place(title)
    headed = _headed_method(group)
    claim = Claim(
        context.source(numbers[0].passage, place),
        tuple(readings),
        min(one.confidence for one in group),
        headed or (run.method if main.is_placed else main.method),
        dim,
        method_hints=context.methods,
        dim_hints=context.dims,
    )
    is_stated = dim in (main.dim, *context.dims)
    yield Placed(
        claim,
        tuple(numbers),
        run if main.is_placed else None,
        dim_is_stated=is_stated,
        method_is_stated=bool(headed),
    )
    for entry, total in apart:
        source = context.source(
            entry.number.passage, f"{place}, {shortened(entry.key, 40)}".strip(", ")
        )
        alone = replace(
            claim, source=source, readings=(Accuracies((total,)),), method=run.method, dim=run.dim
        )
        yield Placed(alone, (entry.number,), run, dim_is_stated=is_stated and run.dim == dim)


def _headed_method(group: list[Reading]) -> Method | None:
    """The method in the headers of columns that are right throughout, for it or for another.

    A caption will not do: it may name a method to compare with, or belong to the next table.
    """
    named = {method for one in group for method in methods_in(one.column.words)}
    is_whole = all(one.is_placed and one.fit.hits == len(one.column.entries) > 3 for one in group)
    return named.pop() if is_whole and len(named) == 1 else None


def _dim(group: list[Reading], context: Context) -> int | None:
    main = group[-1]
    if not main.is_placed:
        return main.dim or (context.chosen_dim if main.method == "subspace" else None)
    if main.fit.run.method != "subspace":
        return None
    # Where a whole column is right for another d than the report's, that is the fault.
    is_whole = all(one.fit.hits == len(one.column.entries) > 3 for one in group)
    return main.dim or (context.chosen_dim if is_whole else None) or main.fit.run.dim


def _total_figure(entry: Entry, reading: Reading, answers: Answers) -> Accuracy | None:
    """None where it is the mean of the column, or the column does not have every class."""
    number, entries = entry.number, reading.column.entries
    size = size_of(None, answers)
    if len(entries) < (answers.problem.test_sizes > 0).sum():
        return None
    is_of_counts = reading.unit in ("right", "wrong")
    key = language.plain(entry.key)
    if cues.MEAN.search(key):
        mean = sum(one.number.value for one in entries) / len(entries)
        is_the_mean = abs(number.value - mean) <= number.step + entries[0].number.step / 2
        if is_the_mean or is_of_counts or "median" in key:
            return None
    if is_of_counts and number.is_whole and not cues.SHARE.search(key):
        return figure_of(number, reading.unit, None) if number.value != size else None
    if not is_of_counts and not number.percent and number.value > 100 + 20 * number.is_whole:
        return None
    right = answers.score(*reading.fit.run).correct / size
    units = possible_units([number.value], Meaning(is_rate=True), number.percent, size)
    figures = [figure_of(number, unit, None) for unit in units]
    return min(figures, key=lambda figure: abs(share_of(figure, size) - right), default=None)
