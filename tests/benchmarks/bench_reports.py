"""Checking a two-page report, once the data has been seen."""

from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from tests.benchmarks.measuring import Ratio
from tests.pictures import drawings, illustrated_reports
from tests.pictures.illustrated_reports import Shown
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
    word = illustrated_reports.word(_illustrated(answers), bench.scratch)
    for path in (*illustrated_reports.through_libreoffice([word], bench.scratch), word):
        arguments = ("check", path, "--data", bench.data, "--group", 8, "--json")
        bench.grader(*arguments, runs=1, statuses=(3,))
        time = bench.grader(*arguments, runs=5, statuses=(3,))
        yield Ratio(f"check a two-page report with 8 pictures, {path.suffix}", time, at_most=4)


def _illustrated(answers):
    """Ten training digits in one picture, six examples in one each, and a bar chart."""
    problem = answers.problem
    right, wrong = illustrated_reports.examples_of(answers, 8)
    data = drawings.digits(drawings.images_of(problem, training=range(10)), 5, axes="off")
    chart = drawings.bars(100 * answers.score("subspace", 10).per_class / problem.test_sizes)
    return illustrated_reports.around(
        Shown([drawings.saved(data)], "Figur 1. Träningsbilder."),
        *[FILLER] * 4,
        Shown(illustrated_reports.one_each(answers, right[:3]), "Figur 2-4. Rätt klassade."),
        Shown(illustrated_reports.one_each(answers, wrong[:3]), "Figur 5-7. Felklassade."),
        *[FILLER] * 4,
        Shown([drawings.saved(chart)], "Figur 8. Andel rätt per siffra."),
    )
