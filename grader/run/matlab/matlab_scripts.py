"""The entry points among a hand-in's MATLAB files."""

import re
import shutil
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from grader.claims.meaning import meaning_of
from grader.errors import Unreadable
from grader.findings import Finding, unreadable
from grader.isolation import isolated
from grader.run.entry_point import CodeFiles, Entry
from grader.run.matlab import running
from grader.run.matlab.blame import blamed, missing_name
from grader.run.matlab.live import read_matlab
from grader.run.matlab.program import Program, Statement, read_program
from grader.run.matlab.project import Project
from grader.run.one_class import for_class
from grader.run.recorded.recording import Recording
from grader.run.run_context import RunContext
from grader.run.supply.supplied_data import data_names, data_words
from grader.run.trial import Trial

MOST_PREPARATIONS = 3
MOST_FILES = 200
_FUNCTION_FILE = re.compile(r"(?:\s|%\{.*?%\}|%[^\n]*)*+(?:function|classdef)\b", re.S)


def find(context: RunContext) -> CodeFiles:
    findings: list[Finding] = []
    read = _read(context, findings)
    project = Project(_programs({name: code for name, (code, _) in read.items()}, findings))
    uses = {program: project.used_by(program) for program in project.programs}
    settings = {p: _settings(p, uses, context) for p in project.programs if p.script}
    starts = [program for program, values in settings.items() if values is not None]
    starts = project.entry_points(starts, data_words(context.dataset, by_file=False))
    obstacle = None if shutil.which(running.OCTAVE) else Finding("no-octave", "warning")
    entries = []
    for program in project.programs:
        used, values = uses[program], settings.get(program) or ""
        run = partial(_run, project, program, values) if program in starts else None
        code = "\n".join([values, *(file.text for file in used)])
        if (saved := read[program.name][1]) or run:
            entries.append(Entry(program.name, code, run, saved, obstacle=obstacle))
    is_used = {file for program in starts for file in uses[program]}
    idle = {
        program.name: "not-called" if program.is_function else "no-test-set"
        for program in project.programs
        if program not in is_used and program.stem != "ima"
    }
    return CodeFiles(entries, idle, findings)


def _read(context: RunContext, findings: list[Finding]) -> dict[str, tuple[str, str]]:
    """The code of each file, and its saved output."""
    read = {}
    for at, file in enumerate(context.hand_in.with_suffix(".m", ".mlx")[: MOST_FILES + 1]):
        try:
            if at == MOST_FILES:
                raise Unreadable("too-many-files", str(MOST_FILES))
            read[file.name] = read_matlab(file)
        except Unreadable as error:
            findings.append(unreadable(file.name, error))
    return read


def _programs(texts: dict[str, str], findings: list[Finding]) -> list[Program]:
    own = {PurePosixPath(name).stem for name, text in texts.items() if _FUNCTION_FILE.match(text)}
    programs: list[Program] = []
    for number, (name, text) in enumerate(texts.items()):
        first_site = programs[-1].sites.stop if programs else 1
        try:
            programs.append(isolated(read_program, name, text, number, first_site, own - {"ima"}))
        except Unreadable as error:
            findings.append(unreadable(name, error))
    return programs


def _settings(
    program: Program, uses: dict[Program, list[Program]], context: RunContext
) -> str | None:
    """The lines that give a function's parameters their values. None if it cannot be started."""
    if not program.parameters:
        return ""
    if any(program in used[1:] for used in uses.values()):
        return None
    code = " ".join(file.text for file in uses[program])
    lines = []
    for name in set(program.parameters) - data_names(context.dataset):
        subject = meaning_of(name).subject
        is_dim = subject == "dim" or re.search(rf":\s*,\s*1\s*:\s*{name}\s*\)", code)
        if is_dim and re.search(r"\b(svds?|eigs?)\b", code):
            lines.append(f"{name} = {context.dim};")
        elif subject == "class":
            lines.append(f"{name} = {context.dataset.problem.classes[-1]};")
        else:
            return None
    return "\n".join(sorted(lines))


def _run(project: Project, entry: Program, settings: str, trial: Trial) -> Recording:
    def adapted(program: Program) -> Program:
        text = trial.resized(program.text)
        text = for_class(text, trial.swap) if program is entry and not settings else text
        if text != program.text:
            arguments = program.number, program.sites.start, program.own
            program = isolated(read_program, program.name, text, *arguments)
        if program.name == entry.name and settings:
            given = Statement(1, for_class(settings, trial.swap).replace("\n", " "))
            program = replace(program, script=(given, *program.script))
        return program

    project = Project(list(map(adapted, project.programs)))
    scripts = [next(program for program in project.programs if program.name == entry.name)]
    while True:
        recording = blamed(running.run(project, scripts, trial), project, scripts)
        # A variable that a failed or stopped step lost is never taken from another script.
        first = next((one for one in recording.events if one.kind in ("error", "stopped")), None)
        missing = missing_name(first) if first else None
        earlier = project.preparation_for(scripts[-1], missing) if missing else None
        if not earlier or earlier in scripts or len(scripts) > MOST_PREPARATIONS:
            used = (file.name for script in scripts for file in project.used_by(script))
            return replace(recording, files=frozenset(used))
        scripts.insert(0, earlier)
