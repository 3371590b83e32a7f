"""The entry points among a hand-in's Python files, and one run of such a script."""

import re
from functools import partial
from pathlib import Path, PurePosixPath

import msgspec

from grader.errors import Unreadable
from grader.findings import unreadable
from grader.isolation import isolated
from grader.run.entry_point import CodeFiles, Entry
from grader.run.one_class import for_class
from grader.run.python.modules import is_module
from grader.run.python.notebooks import read_notebook, without_shell_lines
from grader.run.recorded.recording import Recording
from grader.run.run_context import RunContext
from grader.run.sandbox.supervision import copy_into, open_to_all
from grader.run.sources import source_text, write_python
from grader.run.supply.supplied_data import data_words
from grader.run.trial import Trial

_HARNESS = ("harness.py", "redirection.py", "snapshots.py", "turns.py")
_DOES_SOMETHING = re.compile(r"^(?:for |while |with |if |[\w., ]+=.*\(|[\w.]+\()", re.MULTILINE)


def find(context: RunContext, modules: set[str]) -> CodeFiles:
    """`modules` have been examined through their `train` and `classify`, and are not run again."""
    cells, sources, saved, findings = {}, {}, {}, []
    for file in context.hand_in.with_suffix(".py", ".ipynb"):
        try:
            if file.suffix == ".py":
                sources[file.name] = source_text(file)
                cells[file.name] = [sources[file.name]]
            else:
                cells[file.name], saved[file.name] = isolated(read_notebook, file.path)
        except Unreadable as error:
            # The search for modules has already told of the .py files that cannot be read.
            findings += [unreadable(file.name, error)] if file.suffix != ".py" else []
    words, entries = data_words(context.dataset, by_file=True), []
    used: set[str] = set()
    for name, parts in cells.items():
        own = "\n".join(parts)
        others = _imported(own, sources)
        code = "\n".join([own, *(sources[other] for other in others)])
        starts = name not in modules and words.search(code) and _DOES_SOMETHING.search(own)
        if starts or saved.get(name):
            run = partial(_run, name, parts, sources) if starts else None
            entries.append(Entry(name, code, run, saved.get(name, ""), first_index=0))
        used |= {name, *others} if starts or name in modules else set()
    idle = {
        name: "no-test-set" if _DOES_SOMETHING.search("\n".join(parts)) else "not-called"
        for name, parts in cells.items()
        if name not in used and not is_module(sources.get(name, ""))
    }
    return CodeFiles(entries, idle, findings)


def _imported(code: str, sources: dict[str, str]) -> list[str]:
    """The files that it imports, and those that they import."""
    names = [name for name in sources if _imports(code, name)]
    for name in names:
        names += [
            other for other in sources if other not in names and _imports(sources[name], other)
        ]
    return names


def _imports(code: str, file: str) -> bool:
    stem = re.escape(PurePosixPath(file).stem)
    return bool(re.search(rf"^[ \t]*(?:from|import) [\w., ]*\b{stem}\b", code, re.MULTILINE))


def _run(name: str, cells: list[str], sources: dict[str, str], trial: Trial) -> Recording:
    has_sheets = any(
        re.search("read_excel|ExcelFile", text) for text in (*cells, *sources.values())
    )
    with trial.sandbox("python with sheets" if has_sheets else "python") as (sandbox, plan):
        for source, text in sources.items():
            write_python(sandbox.work, source, without_shell_lines(trial.resized(text)))
        code = sandbox.work.with_name("code")
        for file in _HARNESS:
            copy_into(code, f"grader_run/{file}", Path(__file__).with_name(file))
        cells = [without_shell_lines(for_class(trial.resized(cell), trial.swap)) for cell in cells]
        plan |= {"entry": name, "cells": cells}
        (code / "plan.json").write_bytes(msgspec.json.encode(plan))
        (code / "__main__.py").write_text("from grader_run.harness import main\nmain()\n")
        open_to_all(code)
        command = [*sandbox.python, sandbox.share(code, "code")]
        return trial.record(sandbox, command, name, {source: source for source in sources})
