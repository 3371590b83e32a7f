"""The command line. Each command is a module here, imported only when it is called."""

import importlib
import io
import os
import sys
from typing import Any

import click

from grader import __version__
from grader.errors import UsageError

COMMANDS = {
    "demo": "Build and grade a sample course, with every kind of document.",
    "reference": "Show the right answers for a data set.",
    "check": "Check one hand-in: a file, a folder or a zip.",
    "draft": "Write a report skeleton from a group's own results.",
    "render": "Set a report or an opposition as PDF, Word or LaTeX.",
    "oppose": "Compare with another group, and start the written opposition.",
    "init": "Start a course folder.",
    "collect": "Take in a learning platform's download.",
    "grade": "Check every group in a course.",
    "status": "Show the class by moment, and what is waiting.",
    "mark": "Pass or return a moment, or set aside a finding.",
    "pair": "Decide who opposes whom.",
    "export": "Write results, feedback and the class overview.",
    "serve": "Open the teacher's desk or the students' self-check in a browser.",
}
_FOR_ONE_HAND_IN = ("reference", "check", "draft", "render", "oppose")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # On matrices of this size more threads gain nothing, and on a busy machine they spin.
        # It must be said before numpy is imported.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        user = "student" if cmd_name in _FOR_ONE_HAND_IN else "teacher"
        command: click.Command = importlib.import_module(f"grader.cli.{user}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UsageError, OSError) as error:
            from grader.cli.options import show_error

            show_error(ctx, error)
            sys.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="grader")
def main() -> None:
    """Grade the digit classification project, and help write its report."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows cannot hold every letter, and a name is no reason to stop.
            stream.reconfigure(errors="replace")
