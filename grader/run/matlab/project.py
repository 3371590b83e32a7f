"""A group's MATLAB files: which of them start something, and the steps that each one takes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from grader.run.matlab.syntax import Statement, function_name

MOST_STEPS = 2000


@dataclass(frozen=True, eq=False)
class Program:
    name: str
    text: str
    statements: list[Statement]

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def folder(self) -> PurePosixPath:
        return PurePosixPath(self.name).parent

    @property
    def is_function(self) -> bool:
        return bool(self.statements) and self.statements[0].word == "function"

    @property
    def is_class(self) -> bool:
        return bool(self.statements) and self.statements[0].word == "classdef"

    @cached_property
    def script(self) -> list[Statement]:
        """What the Run button runs: a function that takes nothing is as good as a script."""
        if not self.is_function:
            return [] if self.is_class else [s for s in self.statements if s.word != "function"]
        main = self.statements[0]
        takes_arguments = re.search(r"\(\s*[\w~]", main.masked)
        return [] if takes_arguments else [s for s in main.body if s.word != "function"]

    @property
    def local_functions(self) -> dict[str, Statement]:
        found = [one for s in self.statements for one in s.walk() if one.word == "function"]
        return {function_name(one): one for one in found[self.is_function :] if function_name(one)}

    @cached_property
    def assigned(self) -> set[str]:
        return {name for one in self.statements for name in one.assigned}

    @cached_property
    def calls(self) -> set[str]:
        names = {name for one in self.statements for name in one.names}
        ran = {
            _script_called(one) for s in self.statements for one in s.walk() if one.word == "run"
        }
        return (names | ran) - {self.stem, *self.local_functions}


@dataclass(frozen=True)
class Step:
    """A statement or block at the top level. One that fails does not stop the next."""

    program: Program
    statement: Statement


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
            run = {_script_called(one) for s in program.statements for one in s.walk()}
            for name in sorted(program.calls & visible.keys()):
                # A script called mean.m is not what mean(x) means.
                is_meant = (
                    visible[name].is_function
                    or visible[name].is_class
                    or name in run - program.assigned
                )
                if is_meant and visible[name] not in used:
                    used.append(visible[name])
        return used

    def entry_points(self, test_data: re.Pattern[str]) -> list[Program]:
        """The scripts that reach the test set, and that no other such script runs."""
        used = {program: self.used_by(program) for program in self.programs if program.script}
        reaching = [
            program
            for program, files in used.items()
            if any(
                test_data.search(one.text)
                for file in files
                for statement in file.statements
                for one in statement.walk()
            )
        ]
        return [
            program
            for program in reaching
            if not any(program in used[other] and other not in used[program] for other in reaching)
        ]

    def steps(self, program: Program, callers: tuple[Program, ...] = ()) -> Iterator[Step]:
        visible = self.visible_from(program)
        for statement in program.script:
            called = visible.get(_script_called(statement))
            is_script = called and not called.is_function and called.stem not in program.assigned
            if called and is_script and called not in (*callers, program):
                yield from self.steps(called, (*callers, program))
            else:
                yield Step(program, statement)

    def preparation_for(self, entry: Program, variable: str) -> Program | None:
        """The script that a group runs first, by hand, to have a variable in the workspace."""
        others = [p for p in self.visible_from(entry).values() if p.name != entry.name]
        makers = [
            program
            for program in others
            if not program.is_function and any(variable in s.assigned for s in program.script)
        ]
        return min(makers, key=lambda p: (p.folder != entry.folder, len(p.text)), default=None)


def _script_called(statement: Statement) -> str:
    found = re.fullmatch(
        r"(\w+)(?:\(\))?\s*;?|run[\s('\"]+(?:.*[/\\])?([^'\"/\\]+?)(?:\.mlx|\.m)?['\")\s;]*",
        statement.text,
    )
    return found[1] or found[2] if found else ""
