"""One run of an entry point in Octave."""

import shutil
from pathlib import Path

import msgspec

from grader.run.matlab.program import Program
from grader.run.matlab.project import Project, Step
from grader.run.matlab.silent import GRAPHICS, stand_in
from grader.run.recorded.recording import Recording
from grader.run.sandbox.supervision import open_to_all
from grader.run.trial import Trial
from grader.wording import TEMPLATES

OCTAVE = "octave-cli"
_OPTIONS = ("--quiet", "--norc", "--no-history", "--no-window-system", "--no-line-editing")
_LIBRARY = ("harness", "supplied", "types")


def run(project: Project, entries: list[Program], trial: Trial) -> Recording:
    """Run scripts one after the other in one workspace. The last is the entry point."""
    entry, steps = entries[-1], project.steps(entries)
    used = list(dict.fromkeys(file for one in entries for file in project.used_by(one)))
    with trial.sandbox("matlab") as (sandbox, plan):
        code = sandbox.work.with_name("code")
        for folder in _LIBRARY:
            shutil.copytree(Path(__file__).with_name(folder), code, dirs_exist_ok=True)
        # It came with the kit, so a group has no reason to hand it in.
        shutil.copy(TEMPLATES / "starter" / "export_results.m", code)
        for name in GRAPHICS:
            (code / f"{name}.m").write_text(stand_in(name), encoding="utf-8")
        files = _write_code(code, used, steps)
        plan |= {
            "folder": str(entry.folder),
            "steps": _planned(steps),
            "first_own_step": 1 + sum(step.callers[0] is not entry for step in steps),
            "own_files": list(files),
            "sites": max(program.sites.stop for program in used),
        }
        (code / "plan.json").write_bytes(msgspec.json.encode(plan))
        open_to_all(code)
        inside = sandbox.share(code, "code").replace("'", "''")
        start = f"warning('off', 'all'); addpath('{inside}'); __grader_run__('{inside}');"
        octave = shutil.which(OCTAVE) if sandbox.trusted else OCTAVE
        command = [octave or OCTAVE, *_OPTIONS, "--eval", start]
        return trial.record(sandbox, command, entry.name, files)


def _write_code(folder: Path, used: list[Program], steps: list[Step]) -> dict[str, str]:
    """Returns the group's file behind each of the files written."""
    units: dict[str, tuple[Program, str]] = {}
    for program in reversed(used):
        units |= {name: (program, code) for name, code in program.local_functions.items()}
        is_called = program.is_function or any(program.stem in other.names.runs for other in used)
        if is_called and program.stem != "ima":
            units[program.stem] = program, program.code
    for number, step in enumerate(steps, 1):
        code = "\n" * (step.statement.line - 1) + step.statement.code + "\n"
        units[f"__grader_step{number}__"] = step.program, code
    for name, (_, code) in units.items():
        (folder / f"{name}.m").write_text(code, encoding="utf-8")
    return {name: program.name for name, (program, _) in units.items()}


def _planned(steps: list[Step]) -> list[dict[str, object]]:
    planned: list[dict[str, object]] = []
    results: set[str] = set()
    last_loop = max((at for at, step in enumerate(steps) if step.statement.has_loop), default=0)
    for at, step in enumerate(steps):
        statement = step.statement
        overwrites = bool(statement.assigned & results) and not statement.goes_on
        if overwrites:
            results = set()
        if statement.computes:
            results |= statement.assigned
        later = (n for n in range(at, len(steps)) if step.program not in steps[n].callers)
        may_return = "__grader_return__" in statement.code
        planned.append(
            {
                "line": statement.line,
                "assigned": " ".join(sorted(statement.assigned)),
                "needs": " ".join(sorted(statement.needs)),
                "overwrites": overwrites,
                "leaves_time": at < last_loop,
                "script": step.program.number,
                "after_return": 1 + next(later, len(steps)) if may_return else 0,
            }
        )
    return planned
