"""A group's MATLAB files: which of them start something, and the steps that each one takes."""

import re
from dataclasses import dataclass

from grader.run.matlab.program import Program, Statement

MOST_STEPS = 2000


@dataclass(frozen=True)
class Step:
    """One that fails does not stop the next."""

    program: Program
    statement: Statement
    # The scripts that are running it, with its own last. A `return` leaves the last.
    callers: tuple[Program, ...]


@dataclass(frozen=True)
class Project:
    programs: list[Program]

    def visible_from(self, entry: Program) -> dict[str, Program]:
        """Of two files with one name, the one nearest to the entry point is meant."""

        def nearness(program: Program) -> tuple[int, int]:
            pairs = zip(program.folder.parts, entry.folder.parts, strict=False)
            return sum(a == b for a, b in pairs), -len(program.folder.parts)

        return {program.stem: program for program in sorted(self.programs, key=nearness)}

    def used_by(self, entry: Program) -> list[Program]:
        visible, used = self.visible_from(entry), [entry]
        for program in used:
            for name in sorted((program.names.used | program.names.runs) & visible.keys()):
                # A script called mean.m is not what mean(x) means.
                is_meant = visible[name].is_function or name in program.names.runs
                if is_meant and visible[name] not in used:
                    used.append(visible[name])
        return used

    def entry_points(self, starts: list[Program], test_data: re.Pattern[str]) -> list[Program]:
        """Those of `starts` that reach the test set, and that no other such one runs."""
        used = {program: self.used_by(program) for program in starts}
        reaching = [
            p for p in starts if any(test_data.search(file.names.words) for file in used[p])
        ]
        return [
            program
            for program in reaching
            if not any(program in used[other] and other not in used[program] for other in reaching)
        ]

    def steps(self, entries: list[Program]) -> list[Step]:
        """A script that another one runs, at its top level, gives its own steps."""
        steps: list[Step] = []

        def add(callers: tuple[Program, ...]) -> None:
            program = callers[-1]
            for statement in program.script:
                called = visible.get(statement.runs)
                if len(steps) == MOST_STEPS or next(turns, None) is None:
                    return
                is_script = called and not called.is_function and called.stem in program.names.runs
                if called and is_script and called not in callers:
                    add((*callers, called))
                else:
                    steps.append(Step(program, statement, callers))

        visible, turns = self.visible_from(entries[-1]), iter(range(10 * MOST_STEPS))
        for entry in entries:
            add((entry,))
        return steps

    def preparation_for(self, entry: Program, variable: str) -> Program | None:
        """The script that a group runs first, by hand, to have a variable in the workspace."""
        others = [p for p in self.visible_from(entry).values() if p.name != entry.name]
        makers = [
            program
            for program in others
            if not program.is_function and any(variable in s.assigned for s in program.script)
        ]
        return min(makers, key=lambda p: (p.folder != entry.folder, len(p.text)), default=None)
