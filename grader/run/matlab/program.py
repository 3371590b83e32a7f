"""One MATLAB file, read and translated. Parsing is for a limited child, so this is plain data."""

import itertools
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tree_sitter import Node

from grader.run.matlab import syntax
from grader.run.matlab.expressions import Scope
from grader.run.matlab.syntax import FUNCTION, head, line_of, part, parts, text_of, walk
from grader.run.matlab.translation import Translator

# What follows the name of a script's own function in Octave, where all such share one path.
LOCAL = "__local"
_RESETS = {"zeros", "ones", "nan", "NaN"}


@dataclass(frozen=True)
class Statement:
    """A statement or a block at the top level. `code` is for Octave."""

    line: int
    code: str
    assigned: frozenset[str] = frozenset()
    # The names that it needs to have a value: those that it reads, or assigns to in part.
    needs: frozenset[str] = frozenset()
    # The script that it runs, if it may be nothing but that.
    runs: str = ""
    has_loop: bool = False
    computes: bool = False
    # pred = pred - 1 goes on with a result, whereas pred = zeros(...) starts the next.
    goes_on: bool = False


@dataclass(frozen=True)
class Names:
    """What a file says outside its comments."""

    words: str
    defined: frozenset[str]
    assigned: frozenset[str]
    used: frozenset[str]
    # Those that stand before a parenthesis, and those that may be scripts that it runs.
    called: frozenset[str]
    runs: frozenset[str]


@dataclass(frozen=True, eq=False)
class Program:
    name: str
    text: str
    # Its place among the group's files, and the numbers of its sites.
    number: int
    sites: range
    # The names of the group's function files, as it was translated with them.
    own: frozenset[str]
    # The whole file for Octave.
    code: str
    names: Names
    is_function: bool = False
    # What the Run button runs. For a function that is its body, once `parameters` have values.
    script: tuple[Statement, ...] = ()
    parameters: tuple[str, ...] = ()
    # The functions that `script` calls, which Octave wants in files of their own.
    local_functions: Mapping[str, str] = field(default_factory=dict)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def folder(self) -> PurePosixPath:
        return PurePosixPath(self.name).parent


def read_program(
    name: str, text: str, number: int, first_site: int, own: Collection[str]
) -> Program:
    """`own` are the names of the group's function files."""
    root = syntax.parse(text)
    top = parts(root)
    kind = top[0].type if top else ""
    main, is_function = top[0] if kind == FUNCTION else None, kind in (FUNCTION, "class_definition")
    local = {syntax.function_name(one): one for one in top[is_function:] if one.type == FUNCTION}
    statements = [] if is_function else [one for one in top if one.type != FUNCTION]
    names = _names(root)
    functions = {one: one for one in (*own, *names.defined)}
    functions |= {one: f"{one}{LOCAL}{number}" for one in local}
    scope = Scope(frozenset().union(*map(syntax.assigned_in, statements)), functions)
    translator = Translator(scope, itertools.count(first_site), number)

    script, parameters = [_statement(one, translator) for one in statements], list[str]()
    if main:
        script, parameters = _as_script(main, PurePosixPath(name).stem, translator.inside(main))
    apart = {functions[one]: _placed(node, translator) for one, node in local.items()}
    code = _placed(root, translator) if is_function else _together(script)
    sites = range(first_site, next(translator.sites))
    return Program(
        name, text, number, sites, frozenset(own), code, names, is_function, tuple(script),
        tuple(parameters), apart,
    )  # fmt: skip


def _names(root: Node) -> Names:
    nodes = list(walk(root))
    defined = frozenset(syntax.function_name(one) for one in nodes if one.type == FUNCTION)
    calls = [one for one in nodes if one.type == "function_call" and one.children[1].type == "("]
    statements = [one for node in nodes if node.type in syntax.BLOCKS for one in parts(node)]
    assigned = frozenset(syntax.assigned_in(root))
    return Names(
        " ".join(text_of(one) for one in nodes[1:] if not parts(one)),
        defined,
        assigned,
        frozenset(syntax.names_in(root) - defined),
        frozenset(map(head, calls)),
        frozenset(map(_script_run, statements)) - assigned,
    )


def _as_script(main: Node, stem: str, translator: Translator) -> tuple[list[Statement], list[str]]:
    """A function's body as steps, and the parameters that have no value of their own."""
    defaults, line = translator.defaults(main), line_of(main)
    parameters = syntax.parameters(main)
    has_values = {name.split(".")[0] for name in defaults}
    needed = [name for name in parameters if name not in (*has_values, "varargin")]
    if any(one.type == FUNCTION for one in walk(main) if one != main):
        # Nested functions share its variables, so it must be called.
        return [Statement(line, f"{stem}({', '.join(needed)});", has_loop=True)], needed
    counts = f"nargin = {len(needed)}; nargout = 0; varargin = {{}};"
    given = " ".join([counts, *(f"{name} = {value};" for name, value in defaults.items())])
    body = [_statement(one, translator) for one in parts(part(main, "block"))]
    return [Statement(line, given), *body], needed


def _statement(node: Node, translator: Translator) -> Statement:
    assigned = syntax.assigned_in(node)
    read = syntax.names_in(parts(node)[-1]) if node.type == "assignment" else set()
    whole = {text_of(one) for one in syntax.targets(node) if one.type == "identifier"}
    kinds = {one.type for one in walk(node)}
    return Statement(
        line_of(node),
        translator.code(node),
        frozenset(translator.scope.functions.get(name, name) for name in assigned),
        frozenset(read | assigned - whole if whole else syntax.names_in(node)),
        _script_run(node),
        has_loop=bool(kinds & set(syntax.LOOPS)),
        computes=bool(kinds & {*syntax.LOOPS, "function_call", "parenthesis"}),
        goes_on=bool(read & assigned) and not read & _RESETS,
    )


def _placed(node: Node, translator: Translator) -> str:
    return "\n" * (line_of(node) - 1) + translator.code(node) + "\n"


def _together(script: list[Statement]) -> str:
    pieces, line = [], 1
    for statement in script:
        pieces.append("\n" * (statement.line - line) + statement.code + ",")
        line = max(line, statement.line) + statement.code.count("\n")
    return " ".join(pieces) + "\n"


def _script_run(statement: Node) -> str:
    if statement.type not in ("command", "function_call", "identifier"):
        return ""
    found = re.fullmatch(
        r"(\w+)(?:\(\))?|run[\s('\"]+(?:.*[/\\])?([^'\"/\\]+?)(?:\.mlx|\.m)?['\")\s]*",
        text_of(statement).strip(),
    )
    return found[1] or found[2] if found else ""
