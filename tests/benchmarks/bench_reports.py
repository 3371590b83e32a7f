"""Checking a two-page report, once the data has been seen."""

from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from tests.benchmarks.measuring import Ratio
from tests.report import samples
from tests.report.producers import Report, produce

FILLER = "Varje testbild jämförs med alla klasser, och resultatet sparas i en tabell. " * 12


def measure(bench):
    answers = Answers(load_dataset(bench.data))
    reports = []
    for name, slips in (("right", 0), ("wrong", 0.15)):
        writer = samples.Writer(answers, 1, "sv", slips)
        (table,) = samples.right_and_wrong(writer)
        table.split_at = None
        results = [table, *samples.prose(writer), *[FILLER] * 8]
        reports.append(Report(f"rapport-{name}", samples.around(writer, results), columns=2))
    for name, path in produce(reports, bench.scratch).items():
        arguments = ("check", path, "--data", bench.data, "--json")
        bench.grader(*arguments, runs=1, statuses=(0, 1))
        time = bench.grader(*arguments, runs=5, statuses=(0, 1))
        yield Ratio(f"check a two-page report, {name.split('-')[1]} numbers", time, at_most=3)
