"""MATLAB source as a tree. A line that cannot be parsed costs only itself."""

import itertools
import re
from collections.abc import Iterator

import tree_sitter_matlab
from tree_sitter import Language, Node, Parser

from grader.errors import Unreadable

MOST_NESTING = 150
MOST_BROKEN_LINES = 8
# The parser may notice a mistake far from its line, so this many are tried.
MOST_SUSPECTS = 80
UNPARSED = "__grader_unparsed__"
LOOPS = ("for_statement", "while_statement")
BLOCKS = ("block", "source_file")
FUNCTION = "function_definition"
_NO_CODE = ("comment", "line_continuation")
_PARSER = Parser(Language(tree_sitter_matlab.language()))
_OCTAVE_SPELLINGS = (
    (r"\bend(?:if|for|while|function|switch|_try_catch)\b", "end"),
    (r"!=", "~="),
    (r"(?m)^([ \t]*)#", r"\1%"),
)


def parse(text: str) -> Node:
    """The root. A line with a syntax error becomes a call of UNPARSED with its text."""
    text = text.replace("\xa0", " ").replace("\ufeff", "").replace("\0", " ")
    if (root := _tree(text)).has_error:
        for spelling, in_matlab in _OCTAVE_SPELLINGS:
            text = re.sub(spelling, in_matlab, text)
        root = _repaired(re.findall(r"(?:.*\.\.\..*\n)*.*\n", f"{text}\n"))
    levels, level = 0, [root]
    while level := [child for node in level for child in node.children]:
        if (levels := levels + 1) > MOST_NESTING:
            raise Unreadable("too-deep", str(MOST_NESTING))
    return root


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def parts(node: Node | None) -> list[Node]:
    """The statements of a block, or the operands of an expression."""
    return [child for child in node.named_children if child.type not in _NO_CODE] if node else []


def part(node: Node | None, kind: str) -> Node | None:
    return next((child for child in parts(node) if child.type == kind), None)


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (one := waiting.pop())
        waiting += reversed(parts(one))


def head(node: Node) -> str:
    """The name that a call, a command, an index or a field begins with."""
    while node.type in ("function_call", "field_expression", "command"):
        node = node.children[0]
    return text_of(node) if node.type in ("identifier", "command_name") else ""


def is_field(node: Node) -> bool:
    """Whether it stands after a dot, as b in a.b and in a.b(1)."""
    while node.parent and node.parent.type == "function_call" and node.parent.children[0] == node:
        node = node.parent
    owner = node.parent
    return bool(owner and owner.type == "field_expression" and owner.children[0] != node)


def targets(node: Node) -> list[Node]:
    """What an assignment, or the head of a loop, assigns to."""
    if node.type not in ("assignment", "iterator"):
        return []
    left = node.children[0]
    return [
        one for one in (parts(left) if left.type == "multioutput_variable" else [left]) if head(one)
    ]


def assigned_in(node: Node) -> set[str]:
    return {head(target) for one in walk(node) for target in targets(one)}


def names_in(node: Node) -> set[str]:
    named = (one for one in walk(node) if one.type in ("identifier", "command_name"))
    return {text_of(one) for one in named if not is_field(one)}


def parameters(function: Node) -> list[str]:
    return [text_of(one) for one in parts(part(function, "function_arguments"))]


def function_name(function: Node) -> str:
    return text_of(part(function, "identifier"))


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _tree(text: str) -> Node:
    return _PARSER.parse(f"{text}\n".encode(errors="replace")).root_node


def _repaired(lines: list[str]) -> Node:
    """Sets aside, one at a time, the line without which the least is left in error."""
    root = _tree("".join(lines))
    for _ in range(MOST_BROKEN_LINES):
        if not (errors := _errors(root)):
            return root
        ends = itertools.accumulate(line.count("\n") for line in lines)
        first, last = errors[0].start_point[0], errors[0].end_point[0]
        near = [at for at, end in enumerate(ends) if first <= end <= last + 2]
        trials = []
        for at in [at for at in near if _is_code(lines[at])][:MOST_SUSPECTS]:
            trial = _tree("".join([*lines[:at], _unparsed(lines[at]), *lines[at + 1 :]]))
            left = sum(1 + one.end_point[0] - one.start_point[0] for one in _errors(trial))
            # A line that is wrong by itself is likelier than its neighbour.
            trials.append((left, not _tree(lines[at]).has_error, at, trial))
        if not trials:
            break
        *_, at, root = min(trials, key=lambda trial: trial[:3])
        lines[at] = _unparsed(lines[at])
    if errors := _errors(root):
        raise Unreadable("not-matlab", str(line_of(errors[0])))
    return root


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("%", UNPARSED))


def _unparsed(line: str) -> str:
    joined = re.sub(r"\.\.\..*\n", " ", line).strip()
    return f"{UNPARSED}({quoted(joined)});" + "\n" * line.count("\n")


def _errors(root: Node) -> list[Node]:
    found, waiting = [], [root]
    while waiting:
        node = waiting.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or (node.has_error and not inner):
            found.append(node)
        else:
            waiting += reversed(inner)
    return found
