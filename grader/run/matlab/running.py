"""One run of an entry point in Octave."""

import itertools
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.run.matlab.project import MOST_STEPS, Program, Project, Step
from grader.run.matlab.silent import GRAPHICS, stand_in
from grader.run.matlab.syntax import Statement
from grader.run.matlab.translation import Translator
from grader.run.recording import Recording, record
from grader.run.sandbox.supervision import open_to_all
from grader.run.supplied_data import SuppliedData

OCTAVE = "octave-cli"
_OPTIONS = ("--quiet", "--norc", "--no-history", "--no-window-system", "--no-line-editing")


def run(project: Project, entries: Sequence[Program], supply: SuppliedData) -> Recording:
    """Run scripts one after the other in one workspace. The last is the entry point."""
    entry = entries[-1]
    every_step = (step for one in entries for step in project.steps(one))
    steps = list(itertools.islice(every_step, MOST_STEPS))
    used = list(dict.fromkeys(file for one in entries for file in project.used_by(one)))
    with supply.sandbox("matlab") as (sandbox, plan):
        code = sandbox.work.with_name("code")
        for folder in ("harness", "supplied"):
            shutil.copytree(Path(__file__).with_name(folder), code, dirs_exist_ok=True)
        for name in GRAPHICS:
            (code / f"{name}.m").write_text(stand_in(name), encoding="utf-8")
        files = _write_code(code, used, steps)
        plan |= {"folder": str(entry.folder), "steps": _planned(steps)}
        (code / "plan.json").write_bytes(msgspec.json.encode(plan))
        open_to_all(code)
        inside = sandbox.share(code, "code").replace("'", "''")
        start = f"warning('off', 'all'); addpath('{inside}'); __grader_run__('{inside}');"
        octave = shutil.which(OCTAVE) if sandbox.trusted else OCTAVE
        return record(sandbox, [octave or OCTAVE, *_OPTIONS, "--eval", start], entry.name, files)


def _write_code(folder: Path, used: list[Program], steps: list[Step]) -> dict[str, str]:
    """Returns the group's file behind each of the files written."""
    units: dict[str, tuple[Program, list[Statement]]] = {}
    for program in reversed(used):
        if not program.is_function or any(step.program is program for step in steps):
            units |= {name: (program, [one]) for name, one in program.local_functions.items()}
        if program is not used[0] and program.stem != "ima":
            whole = program.statements if program.is_function else program.script
            units[program.stem] = program, whole
    units.pop("ima", None)
    translator = Translator(set(units))
    for number, step in enumerate(steps, 1):
        units[f"__grader_step{number}__"] = step.program, [step.statement]
    for name, (program, statements) in units.items():
        text = program.text if program.is_class else translator.source(statements)
        (folder / f"{name}.m").write_text(text, encoding="utf-8")
    return {name: program.name for name, (program, _) in units.items()}


def _planned(steps: list[Step]) -> list[dict[str, object]]:
    planned: list[dict[str, object]] = []
    results: set[str] = set()
    last_loop = max((at for at, step in enumerate(steps) if step.statement.has_loop), default=0)
    for at, step in enumerate(steps):
        statement = step.statement
        assigned = statement.assigned
        # pred = pred - 1 goes on with a result, whereas pred = zeros(...) starts the next.
        goes_on = not statement.body and statement.masked.count(statement.word) > 1
        is_reset = bool(statement.names & {"zeros", "ones", "nan", "NaN"})
        overwrites = bool(assigned & results) and (is_reset or not goes_on)
        if overwrites:
            results = set()
        if statement.has_loop or "(" in statement.masked:
            results |= assigned
        planned.append(
            {
                "line": statement.line,
                "assigned": " ".join(sorted(assigned)),
                "overwrites": overwrites,
                "leaves_time": at < last_loop,
            }
        )
    return planned
