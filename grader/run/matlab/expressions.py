"""MATLAB's expressions as Octave can evaluate them, line for line."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tree_sitter import Node

from grader.run.matlab.syntax import head, is_field, part, parts, quoted, text_of

# How many arguments come before the dimension.
_REDUCTIONS = {
    **dict.fromkeys(("sum", "prod", "mean", "median", "mode", "any", "all"), 1),
    **dict.fromkeys(("max", "min", "std", "var"), 2),
}
# Octave has no strings. These get ours as characters, and any other function fails on one.
_TAKE_TEXT = """
error warning assert fullfile fileparts exist isfile isfolder isfield rmfield getfield save fopen
eval feval str2func str2num num2str mat2str strsplit strfind regexp regexprep strcmp strcmpi strncmp
strncmpi startsWith endsWith addpath validatestring
""".split()  # noqa: SIM905
_FORMATS = ("fprintf", "sprintf")
# These answer otherwise for "text" than for 'text'.
_TAKE_STRINGS = """
numel length size isempty isscalar ischar isstring class double repmat append strcat join compose
upper lower strtrim strrep replace pad split deal horzcat vertcat cat
""".split()  # noqa: SIM905
_CONVERSION = re.compile(r"%%|%(?:\d+\$)?[-+ #0]*[\d*]*(?:\.[\d*]*)?[lhbt]?[diouxXfeEgGcs]|(%)")


@dataclass(frozen=True)
class Scope:
    """What the names in one script or function stand for."""

    variables: frozenset[str]
    # The group's own functions, each with the name that it has in Octave.
    functions: Mapping[str, str]

    def is_library(self, name: str) -> bool:
        return name not in self.variables and name not in self.functions


def joined(node: Node, translate: Callable[[Node], str]) -> str:
    """The node's children, with the white space that stood between them."""
    source, start = node.text or b"", node.start_byte
    pieces, position = [], 0
    for child in node.children:
        pieces += [source[position : child.start_byte - start].decode(), translate(child)]
        position = child.end_byte - start
    return "".join(pieces) + source[position:].decode()


def expression(node: Node, scope: Scope) -> str:
    text = text_of(node)
    match node.type:
        case "comment":
            return "\n" * text.count("\n")
        case "line_continuation":
            return " ..." + "\n" * text.count("\n")
        case "string":
            return f"string({_characters(node)})" if text.startswith('"') else text
        case "identifier" | "command_name":
            return text if is_field(node) else scope.functions.get(text, text)
        case "indirect_access":
            return f"({as_text(parts(node)[0], scope)})"
        case "function_call" if node.children[1].type == "(":
            return _call(node, scope)
    return joined(node, lambda child: expression(child, scope))


def as_text(node: Node, scope: Scope) -> str:
    """An expression that gives characters where MATLAB's would give a string."""
    if node.type == "string":
        return _characters(node)
    if node.type == "cell":
        return joined(node, lambda row: joined(row, lambda item: _item(item, scope)))
    plain = expression(node, scope)
    return plain if node.type == "number" else f"__grader_texts__({plain}){{:}}"


def _item(node: Node, scope: Scope) -> str:
    return _characters(node) if node.type == "string" else expression(node, scope)


def _characters(literal: Node) -> str:
    """MATLAB keeps a backslash in double quotes, as Octave does in single ones."""
    text = text_of(literal)
    return quoted(text[1:-1].replace('""', '"')) if text.startswith('"') else text


def _call(call: Node, scope: Scope) -> str:
    is_named = call.children[0].type == "identifier" and not is_field(call)
    name, listed = head(call) if is_named else "", part(call, "arguments")
    given = parts(listed)
    has_text = any(one.type == "string" for one in given)
    # A script may well say mean = mean(x, "all").
    is_library = scope.is_library(name) or (has_text and name not in scope.functions)
    arguments = _arguments(listed, name if is_library or name in scope.functions else "", scope)
    made = _library_call(name, arguments, given, scope) if is_library and given else None
    made = made or f"{expression(call.children[0], scope)}({arguments})"
    lost = text_of(call).count("\n") - made.count("\n")
    return made[:-1] + " ...\n" * lost + made[-1]


def _arguments(listed: Node | None, function: str, scope: Scope) -> str:
    keeps_strings = function in scope.functions or function in _TAKE_STRINGS
    texts = [one for one in parts(listed)[: 1 + (function == "fprintf")] if one.type == "string"]

    def argument(node: Node) -> str:
        if node.type == "=":
            return ","
        if node.next_sibling and node.next_sibling.type == "=":
            return quoted(text_of(node))
        if function in _FORMATS and node in texts[:1]:
            # MATLAB prints up to a lone percent sign, where Octave would stop the script.
            return _CONVERSION.sub(lambda found: "%%" if found[1] else found[0], _characters(node))
        return expression(node, scope) if keeps_strings else _item(node, scope)

    return joined(listed, argument) if listed else ""


def _library_call(name: str, arguments: str, given: list[Node], scope: Scope) -> str | None:
    """None where Octave's own function does as MATLAB's does."""
    if name in _FORMATS:
        made = f"{name}(__grader_spread__({arguments}){{:}})"
        return f"string({made})" if name == "sprintf" and text_of(given[0])[0] == '"' else made
    if name == "numel" and len(given) == 1 and all(map(scope.is_library, ("prod", "size"))):
        # Octave has another use for the numel of our tables.
        return f"prod(size({arguments}))"
    if name in _TAKE_TEXT:
        return f"{name}(__grader_texts__({arguments}){{:}})"
    if name == "svd" and len(given) > 1:
        return f"__grader_svd__({arguments})"
    options = given[_REDUCTIONS.get(name, len(given)) :]
    if all(one.type == "number" for one in options):
        return None
    # This form stands in innermost loops, where one more call would double the time.
    over_all = re.fullmatch(r"(.*?)(,\s*\[\s*\])?,\s*'all'\s*", arguments, re.I | re.S)
    if over_all and len(given) == 2 + bool(over_all[2]) == _REDUCTIONS[name] + 1:
        return f"{name}(({over_all[1]})(:){over_all[2] or ''}, 1)"
    return f"__grader_reduce__('{name}', {_REDUCTIONS[name]}, {arguments})"
