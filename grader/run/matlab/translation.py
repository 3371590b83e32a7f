"""MATLAB's statements as Octave can run them, line for line, with the calls that watch them.

Each loop, and each statement that prints, is a site with a number of its own.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from tree_sitter import Node

from grader.run.matlab import syntax
from grader.run.matlab.expressions import Scope, as_text, expression, joined
from grader.run.matlab.silent import GRAPHICS
from grader.run.matlab.syntax import head, line_of, part, parts, quoted, text_of

MOST_TRACED = 24
# A shorter function that returns something is a helper, whose own variables are of no interest.
FEWEST_KEPT_STATEMENTS = 8
_JUMPS = ("break_statement", "continue_statement", "return_statement")
_CLAUSES = (
    *("if_statement", "elseif_clause", "else_clause", "try_statement", "otherwise_clause"),
    *("class_definition", "methods", "properties"),
    *("break_statement", "continue_statement", "global_operator", "persistent_operator"),
)


@dataclass(frozen=True)
class Translator:
    scope: Scope
    sites: Iterator[int]
    # The script's place among the group's files. None in a function that is called.
    script: int | None = None
    loops: tuple[int, ...] = ()

    def code(self, node: Node) -> str:
        match node.type:
            case "block" | "source_file":
                return ", " * (node.type == "block") + joined(node, self.code)
            case "function_definition":
                return self._function(node)
            case "for_statement" | "while_statement":
                return self._loop(node)
            case "switch_statement" | "case_clause":
                return self._with_text(node)
            case "catch_clause":
                return self._catch(node)
            case "return_statement":
                return self._return()
            case "property":
                # Octave cannot validate one, so only its name and its default are kept.
                kept = (node.children[0], part(node, "default_value"))
                return " ".join(expression(one, self.scope) for one in kept if one)
            case kind if kind in _CLAUSES:
                return joined(node, self.code)
        is_statement = node.parent and node.parent.type in syntax.BLOCKS and node.is_named
        if is_statement and node.type != "comment":
            return self._statement(node)
        return expression(node, self.scope)

    def inside(self, function: Node) -> "Translator":
        variables = frozenset({*syntax.parameters(function), *syntax.assigned_in(function)})
        return replace(self, scope=replace(self.scope, variables=variables), loops=())

    def defaults(self, function: Node) -> Mapping[str, str]:
        """The values that its `arguments` block gives."""
        blocks = (one for one in parts(function) if one.type == "arguments_statement")
        return {
            text_of(one.children[0]): expression(parts(value)[0], self.scope)
            for block in blocks
            for one in parts(block)
            if (value := part(one, "default_value"))
        }

    def _function(self, function: Node) -> str:
        inner = replace(self.inside(function), script=None)
        defaults = inner.defaults(function)
        options = next((name.split(".")[0] for name in defaults if "." in name), None)

        def piece(node: Node) -> str:
            if node.type == "function_arguments" and options:
                return re.sub(rf"\b{options}\b", "varargin", text_of(node))
            if node.type == "arguments_statement":
                return "\n" * text_of(node).count("\n")
            if node.type != "block":
                return inner.code(node)
            given = "".join(
                f", {name} = {value};"
                if "." in name
                else f", if ~exist('{name}', 'var'), {name} = {value}; end"
                for name, value in defaults.items()
            )
            given += f", {options} = __grader_options__({options}, varargin);" * bool(options)
            keep = f", __grader_keep__({next(self.sites)});" * _may_keep_results(function)
            return given + _ending_with(inner.code(node), keep)

        return joined(function, piece)

    def _loop(self, loop: Node) -> str:
        site = next(self.sites)
        wait, watched, over = (f"__{word}{site}__" for word in ("wait", "watched", "over"))
        block, condition = part(loop, "block"), parts(loop)[0]
        body = replace(self, loops=(*self.loops, site)).code(block) if block else ""
        body = _ending_with(body, _allocations(loop, over))
        values, unpack = "false(1, 0)", ""
        if loop.type == "while_statement":
            header = f"while {expression(condition, self.scope)}"
        else:
            variable, source = (expression(one, self.scope) for one in parts(condition))
            header, values = f"for {variable} = {over}", source
            if parts(condition)[1].type != "range":
                unpack = f", if iscell({variable}), {variable} = __grader_item__({variable}); end"
        names = ",".join(map(quoted, _traced(loop, self.scope)))
        start = f"[{over}, {wait}, {watched}] = __grader_loop__({site}, {values}, {{{names}}}); "
        turn = f", if --{wait} < 1, {wait} = __grader_turn__({site}); end"
        top = start + header + turn + unpack
        top += "\n" * (line_of(block or loop) - line_of(loop) - top.count("\n"))
        rest = "\n" * (text_of(loop).count("\n") - (top + body).count("\n"))
        return f"{top}{body}{rest}, end, {_leaving(site)}"

    def _return(self) -> str:
        leave = "" if self.script is None else f"__grader_return__({self.script}); "
        return "".join(f"{_leaving(site)}, " for site in reversed(self.loops)) + leave + "return"

    def _with_text(self, node: Node) -> str:
        subject = parts(node)[0]
        return joined(
            node, lambda one: as_text(one, self.scope) if one == subject else self.code(one)
        )

    def _catch(self, clause: Node) -> str:
        """What the group's own `catch` hides may be our gap, or our way to stop a loop."""
        name = text_of(part(clause, "identifier")) or "__failure__"
        block = part(clause, "block")
        top = f"catch {name}, __grader_caught__({name}, 'caught');"
        top += "\n" * (line_of(block or clause) - line_of(clause))
        made = top + (self.code(block) if block else "")
        return made + "\n" * (text_of(clause).count("\n") - made.count("\n"))

    def _statement(self, node: Node) -> str:
        code = expression(node, self.scope)
        is_shown = not (node.next_sibling and node.next_sibling.type == ";")
        value = parts(node)[-1] if node.type == "assignment" else node
        name = head(value) if self.scope.is_library(head(value)) else ""
        if name in GRAPHICS:
            made = "".join(f" {head(one)} = __grader_handle__();" for one in syntax.targets(node))
            return _unharmed(code, "drawing", made)
        if node.type == "assignment":
            return f"{code};" + "".join(map(self._show, _displayed(node) if is_shown else ()))
        if name in ("disp", "display", "fprintf") and node.type == "function_call":
            return self._print(node, code)
        if name in ("clear", "clearvars"):
            return self._clear(node, code)
        if name == "toc":
            # The time would differ from run to run.
            return "\n" * code.count("\n")
        if text_of(node) in self.scope.variables:
            return self._show(text_of(node)) if is_shown else ""
        if not is_shown or (node.type == "command" and len(parts(node)) > 1):
            return f"{code};"
        forget = "" if "ans" in syntax.names_in(node) else "ans = []; "
        return f"{forget}{code}; {self._show('ans')}"

    def _show(self, name: str) -> str:
        name = self.scope.functions.get(name, name)
        return f" if __grader_says__({next(self.sites)}), __grader_show__('{name}', {name}); end,"

    def _print(self, call: Node, code: str) -> str:
        given = parts(part(call, "arguments"))
        if head(call) != "fprintf":
            code = f"__grader_show__('', {code[code.index('(') + 1 :]}"
        says = f"__grader_says__({next(self.sites)})"
        may_write_a_file = head(call) == "fprintf" and given and given[0].type == "identifier"
        return f"if {says}{' || true' * bool(may_write_a_file)}, {_unharmed(code, 'printing')}, end"

    def _clear(self, node: Node, code: str) -> str:
        given = [text_of(one) for one in parts(node)[1:]]
        words = re.findall(r"[\w*-]+", " ".join(given))
        is_plain = words and all(word.isidentifier() for word in words)
        if (
            is_plain
            and not {"all", "global", "variables"} & {*words}
            and (self.loops or self.script is None)
        ):
            return f"clear {' '.join(words)};" + "\n" * code.count("\n")
        return f"__grader_clear__({', '.join(map(quoted, words))});" + "\n" * code.count("\n")


def _ending_with(block: str, more: str) -> str:
    """On the block's last line of code, so that no line moves."""
    code = block.rstrip()
    return code + more + block[len(code) :]


def _unharmed(code: str, doing: str, otherwise: str = "") -> str:
    """What only shows a result must not cost it, if it uses something that Octave lacks."""
    return (
        f"try, {code}; catch __failure__, __grader_caught__(__failure__, '{doing}');{otherwise} end"
    )


def _leaving(site: int) -> str:
    return f"if __watched{site}__, __grader_turn__({site}, true); end"


def _allocations(loop: Node, over: str) -> str:
    """After the first turn, gives its last size to a matrix that grows by a slice in each.

    MATLAB makes room ahead, whereas Octave copies all of the matrix every time.
    """
    iterator, nodes = part(loop, "iterator"), list(syntax.walk(loop))
    if not iterator or not part(iterator, "range") or any(one.type in _JUMPS for one in nodes):
        return ""
    turn, made = text_of(iterator.children[0]), ""
    if turn in syntax.assigned_in(parts(loop)[-1]):
        return ""
    mentions = Counter(text_of(one) for one in nodes if one.type == "identifier")
    for target in (one for node in parts(part(loop, "block")) for one in syntax.targets(node)):
        found = re.fullmatch(
            rf"(\w+)\(((?::,)*){turn}((?:,:)*)\)", text_of(target).replace(" ", "")
        )
        if found and (found[2] or found[3]) and mentions[name := found[1]] == 1:
            size = f"builtin('size', {name}, {found[2].count(':') + 1})"
            is_due = f"{turn} == {over}(1) && isnumeric({name}) && {size} < {over}(end)"
            made += f", if {is_due}, {name}({found[2]}{over}(end){found[3]}) = 0; end"
    return made


def _displayed(assignment: Node) -> list[str]:
    """A vector that is filled or grown is not shown, since each time it is only half made."""
    read = syntax.names_in(parts(assignment)[-1])
    whole = [text_of(one) for one in syntax.targets(assignment) if one.type == "identifier"]
    is_grown = parts(assignment)[-1].type == "matrix"
    return [name for name in whole if not (is_grown and name in read)]


def _may_keep_results(function: Node) -> bool:
    statements = sum(len(parts(one)) for one in syntax.walk(function) if one.type == "block")
    return not part(function, "function_output") or statements >= FEWEST_KEPT_STATEMENTS


def _traced(loop: Node, scope: Scope) -> list[str]:
    """The variables that may hold one turn's label, or count the hits so far."""
    names = []
    for node in (one for one in syntax.walk(loop) if one.type == "assignment"):
        value = parts(node)[-1]
        for target in syntax.targets(node):
            is_counter = "+" in text_of(value) and head(target) in syntax.names_in(value)
            path = re.match(r"\w+(?:\.\w+)*", text_of(target))
            if path and (is_counter or path[0] == text_of(target)):
                names.append(scope.functions.get(path[0], path[0]))
    return list(dict.fromkeys(names))[-MOST_TRACED:]
