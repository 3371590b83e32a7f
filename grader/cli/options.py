"""Options that several commands share, each declared once."""

from dataclasses import replace
from pathlib import Path

import click

from grader.reference.problem import METHODS
from grader.settings import Settings
from grader.wording import LANGUAGES

EXISTING = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

data = click.option(
    "--data", metavar="D", help="A data file, a folder of them, optdigits or vegetables."
)
method = click.option(
    "--method",
    "methods",
    type=click.Choice(METHODS, case_sensitive=False),
    multiple=True,
    help="May be given more than once.",
)
language = click.option(
    "--lang",
    "language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="The language. By default the course's, or English.",
)
trust = click.option(
    "--trust", is_flag=True, help="Run code without the sandbox. Only for your own code."
)
as_json = click.option(
    "--json", "as_json", is_flag=True, help="Write only JSON to standard output."
)
time_limit = click.option(
    "--time-limit",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="For each run of a group's code.",
)


def with_code_options(settings: Settings, trust: bool, seconds: float | None = None) -> Settings:
    limits = replace(settings.limits, seconds=seconds or settings.limits.seconds)
    return replace(settings, code="trust" if trust else settings.code, limits=limits)
