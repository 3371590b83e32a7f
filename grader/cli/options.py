"""Options that several commands share, each declared once."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import click

from grader.course.layout import CONFIG, course_around, language_of, rules_beside
from grader.reference.problem import METHODS
from grader.settings import Settings
from grader.wording import LANGUAGES, Wording

EXISTING = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

T = TypeVar("T")


def remember(context: click.Context, parameter: click.Parameter, value: T) -> T:
    """A callback for the language and the course's folder, which decide how an error is worded."""
    context.meta[f"grader.{parameter.name}"] = value
    return value


def _wording_in_use(context: click.Context) -> Wording:
    """Without the course's own templates, since the error may be about those."""
    folder = course_around(context.meta.get("grader.folder", Path()))
    settings = folder / CONFIG if folder else rules_beside(None)
    asked = context.meta.get("grader.language") or (settings and language_of(settings))
    return Wording(asked if asked in LANGUAGES else "en")


def show_error(context: click.Context, error: Exception) -> None:
    wording = _wording_in_use(context)
    click.echo(wording.say("error.line", message=wording.error(error)), err=True)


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
    callback=remember,
    help="The language. By default the course's, or English.",
)
details = click.option("--details", is_flag=True, help="Also every note, and every wrong number.")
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
