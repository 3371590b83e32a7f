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


@dataclass(frozen=True, eq=False)
class Program:
    name: str
    text: str
    # Its place among the group's files, and the numbers of its sites.
    number: int
    sites: range
    # The names of the group's function files, as it was translated with them.
    own: frozenset[str]
    # The whole file for Octave, and its text without the comments.
    code: str
    words: str
    is_function: bool = False
    # What the Run button runs. For a function that is its body, once `parameters` have values.
    script: tuple[Statement, ...] = ()
    parameters: tuple[str, ...] = ()
    # The functions that `script` calls, which Octave wants in files of their own.
    local_functions: Mapping[str, str] = field(default_factory=dict)
    assigned: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    # The names that stand before a parenthesis, and those that stand alone as a statement.
    called: frozenset[str] = frozenset()
    runs: frozenset[str] = frozenset()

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
    top, nodes = parts(root), list(walk(root))
    main = top[0] if top and top[0].type == FUNCTION else None
    is_class = bool(top) and top[0].type == "class_definition"
    local = [one for one in top if one.type == FUNCTION and one != main]
    renamed = {n: f"{n}{LOCAL}{number}" for n in map(syntax.function_name, local)}
    nested = [syntax.function_name(one) for one in nodes if one.type == FUNCTION]
    statements = parts(part(main, "block")) if main else [one for one in top if one not in local]
    variables = frozenset().union(*map(syntax.assigned_in, statements))
    sites = itertools.count(first_site)
    scope = Scope(variables, {one: one for one in (*own, *nested)} | renamed)
    translator = Translator(scope, sites, number)

    script: list[Statement] = []
    parameters: list[str] = []
    if main:
        script, parameters = _as_script(main, PurePosixPath(name).stem, translator.inside(main))
    elif not is_class:
        script = [_statement(one, translator) for one in statements]
    functions = {renamed[syntax.function_name(one)]: _placed(one, translator) for one in local}
    code = translator.code(root) if main or is_class else _together(script)
    return Program(
        name,
        text,
        number,
        range(first_site, next(sites)),
        frozenset(own),
        "\n" * (line_of(root) - 1) * bool(main or is_class) + code,
        " ".join(text_of(one) for one in nodes if not parts(one) and one.type != "source_file"),
        bool(main) or is_class,
        tuple(script),
        tuple(parameters),
        functions,
        frozenset(syntax.assigned_in(root)),
        frozenset(syntax.names_in(root) - set(nested)),
        frozenset(head(one) for one in nodes if one.type == "function_call" and _is_round(one)),
        frozenset(
            _script_run(one)
            for one in nodes
            if one.parent and one.parent.type in ("block", "source_file")
        ),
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


def _placed(function: Node, translator: Translator) -> str:
    return "\n" * (line_of(function) - 1) + translator.code(function) + "\n"


def _together(script: list[Statement]) -> str:
    pieces, line = [], 1
    for statement in script:
        pieces.append("\n" * (statement.line - line) + statement.code + ",")
        line = max(line, statement.line) + statement.code.count("\n")
    return " ".join(pieces) + "\n"


def _is_round(call: Node) -> bool:
    return call.children[1].type == "("


def _script_run(statement: Node) -> str:
    if statement.type not in ("command", "function_call", "identifier"):
        return ""
    found = re.fullmatch(
        r"(\w+)(?:\(\))?|run[\s('\"]+(?:.*[/\\])?([^'\"/\\]+?)(?:\.mlx|\.m)?['\")\s]*",
        text_of(statement).strip(),
    )
    return found[1] or found[2] if found else ""
