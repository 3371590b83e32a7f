"""grader reference"""

import os
import re
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from threadpoolctl import threadpool_limits

from grader.cli import options
from grader.cli.context import find_context
from grader.cli.terminal import plain, print_json, table
from grader.data.dataset import Dataset
from grader.judge.answers import Answers
from grader.reference import METHODS, Method
from grader.wording import WordedError, Wording


@click.command()
@options.data
@options.method
@click.option("--dim", "dims", metavar="D", help="One d, a range such as 1-30, or a list: 5,7,9.")
@click.option("--out", "folder", type=options.FOLDER, help="Also write the figures here.")
@click.option("--group", metavar="NAME", help="Whose data, where each group has its own.")
@options.language
@options.as_json
def command(
    data: str | None,
    methods: tuple[Method, ...],
    dims: str | None,
    folder: Path | None,
    group: str | None,
    language: str | None,
    as_json: bool,
) -> None:
    """Show the right answers for a data set.

    With --dim alone, those of the subspace method. With no option, all three methods.
    """
    context = find_context(None, data, language, group)
    answers = context.answers()
    if answers.is_large:
        threadpool_limits(os.cpu_count())
    features = answers.problem.features
    wanted = _parse_dims(dims, features) if dims else [answers.default_dim]
    methods = methods or (("subspace",) if dims else METHODS)
    rows = [
        _row(answers, method, dim)
        for method in methods
        for dim in (wanted if method == "subspace" else [None])
    ]
    if as_json:
        print_json(
            {"data": answers.dataset.name, "classes": answers.dataset.class_names, "results": rows}
        )
    else:
        _show(rows, answers.dataset, context.wording)
    if folder:
        from grader.write.figures.illustrations import reference_plots, write_plots

        written = write_plots(reference_plots(answers, methods, wanted, context.wording), folder)
        names = [path.name for path in written]
        click.echo(context.wording.say("render.figures", names=names, folder=folder), err=as_json)


def _parse_dims(text: str, features: int) -> list[int]:
    dims: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–:]\s*(\d{1,9})\s*)?", part)
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= features:
            raise WordedError("dims", typed=text, most=features)
        dims += range(int(found[1]), int(found[2] or found[1]) + 1)
    return sorted(set(dims))


def _row(answers: Answers, method: Method, dim: int | None) -> dict[str, Any]:
    score = answers.score(method, dim)
    decisions = answers.outcome(method, dim).decisions
    run = dim - 1 if dim else 0
    return {
        "method": method,
        "dim": dim,
        "correct": score.correct,
        "total": score.total,
        "per_class": score.per_class.tolist(),
        "confusion": score.confusion.tolist(),
        "ties": decisions.tied_samples(run).tolist(),
        "unique": bool(decisions.unique[run]),
    }


def _show(rows: list[dict[str, Any]], dataset: Dataset, wording: Wording) -> None:
    problem, say = dataset.problem, wording.say
    names = [wording.class_name(name) for name in dataset.class_names]
    headers = [say(f"column.{key}") for key in ("method", "dim", "correct", "share")] + names
    made = table(*headers, right=tuple(range(1, len(headers))))
    made.add_row(
        *map(plain, [say("column.size"), "", len(problem.test_labels), "", *problem.test_sizes]),
        style="dim",
    )
    for row in rows:
        share = wording.percent(row["correct"] / row["total"], 2)
        dim = f"{row['dim'] or ''}{'' if row['unique'] else '*'}"
        cells = [say(f"method.{row['method']}"), dim, row["correct"], share, *row["per_class"]]
        made.add_row(*map(plain, cells))
    # Never narrower than the table: a number must not be broken over two lines.
    console = Console(width=max(Console().width, 40 + sum(max(len(name), 5) + 1 for name in names)))
    sizes = {"train": len(problem.train_labels), "features": problem.features}
    console.print(plain(say("reference.heading", data=dataset.name, **sizes)), made)
    if not all(row["unique"] for row in rows):
        console.print(plain(say("reference.not-unique")))
    if tied := max(len(row["ties"]) for row in rows):
        console.print(plain(say("reference.ties", count=tied)))
