"""The entry points among a hand-in's MATLAB files."""

import re
import shutil
from functools import partial

from grader.errors import Unreadable
from grader.findings import Finding, unreadable
from grader.isolation import isolated
from grader.run.entry_point import Entry
from grader.run.matlab import running
from grader.run.matlab.live import read_live_script
from grader.run.matlab.project import Program, Project
from grader.run.matlab.syntax import parse
from grader.run.one_class import for_class
from grader.run.recording import Recording
from grader.run.run_context import RunContext
from grader.run.sources import source_text
from grader.run.supplied_data import SuppliedData, data_words

MOST_PREPARATIONS = 2


def find(context: RunContext) -> tuple[list[Entry], list[Finding]]:
    programs, saved, findings = [], {}, []
    for file in context.hand_in.with_suffix(".m", ".mlx"):
        try:
            if file.suffix == ".mlx":
                text, saved[file.name] = isolated(read_live_script, file.path)
            else:
                text = source_text(file)
            programs.append(Program(file.name, text, parse(text)))
        except Unreadable as error:
            findings.append(unreadable(file.name, error))
    project = Project(programs)
    starts = project.entry_points(data_words(context.dataset, by_file=False)) if programs else []
    obstacle = None if shutil.which(running.OCTAVE) else Finding("no-octave", "warning")
    entries = [
        Entry(
            program.name,
            "\n".join(file.text for file in project.used_by(program)),
            partial(_run, project, program) if program in starts else None,
            saved.get(program.name, ""),
            obstacle=obstacle,
        )
        for program in programs
        if program in starts or saved.get(program.name)
    ]
    return entries, findings


def _run(project: Project, entry: Program, supply: SuppliedData) -> Recording:
    if supply.swap:
        text = for_class(entry.text, supply.swap)
        entry = Program(entry.name, text, parse(text))
    scripts = [entry]
    while True:
        recording = running.run(project, scripts, supply)
        first = next((event.message for event in recording.events if event.kind == "error"), "")
        missing = re.match(r"'(\w+)' undefined", first)
        earlier = project.preparation_for(entry, missing[1]) if missing else None
        if not earlier or earlier in scripts or len(scripts) > MOST_PREPARATIONS:
            return recording
        scripts.insert(0, earlier)
