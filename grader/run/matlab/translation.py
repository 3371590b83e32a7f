"""MATLAB as Octave can run it, line for line, with the calls that watch its loops."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grader.run.matlab.silent import GRAPHICS
from grader.run.matlab.syntax import LOOPS, Statement

MOST_TRACED = 24
_OVER_ALL = re.compile(
    r"(?<![\w.])(sum|mean|max|min|any|all|prod|median|std|var)\s*\("
    r"(?=((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*?),\s*['\"](###)['\"]\s*\))"
)
_STRINGS = re.compile(r'\[\s*"#*"(?:[\s,;]+"#*")+\s*\]|"#*"')
_RANGE = re.compile(r"(?:par)?for\s*(?:\(\s*\w+\s*=(.*)\)|\w+\s*=(.*?));?", re.S)
_PLAIN_RANGE = re.compile(r"(?:[\w.:+*/-]+|\s*[:+*/-]\s*|\((?:[^()]|\([^()]*\))*\))++")


@dataclass
class Translator:
    """`functions` are the names of the group's own, and `loops` counts those that are watched."""

    functions: set[str]
    loops: int = 0
    _in_function: bool = field(default=False, init=False)

    def source(self, statements: Sequence[Statement]) -> str:
        pieces, line = [], 1
        for at, text in self._pieces(statements, 0):
            pieces.append("\n" * (at - line) + text + ("" if text.endswith(";") else ","))
            line = max(line, at) + text.count("\n")
        return " ".join(pieces) + "\n"

    def _pieces(self, statements: Sequence[Statement], depth: int) -> Iterator[tuple[int, str]]:
        for one in statements:
            if one.word == "function":
                was_inside, self._in_function = self._in_function, True
                yield one.line, one.text.rstrip(";")
                yield from self._pieces(one.body, 0)
                yield 0, "end"
                self._in_function = was_inside
            elif one.word in LOOPS:
                yield from self._loop(one, depth)
            elif one.masked != "arguments":
                yield one.line, self._simple(one)
                if one.is_block:
                    yield from self._pieces(one.body, depth)
                    yield 0, "end"

    def _loop(self, loop: Statement, depth: int) -> Iterator[tuple[int, str]]:
        # Watching an innermost loop over the training set would slow it down by half.
        does_much = any(inner.has_loop for inner in loop.body) or loop.names & self.functions
        is_watched = does_much or loop.word == "while" or not (depth or self._in_function)
        found = _RANGE.fullmatch(loop.masked)
        span = (found[1] or found[2] or "").strip() if found else ""
        is_counted = _PLAIN_RANGE.fullmatch(span) and not re.search(r"#|rand", span)
        header = re.sub(r"^parfor", "for", _expression(loop))
        if not is_watched or (found and not is_counted and " " in span):
            yield loop.line, header
            yield from self._pieces(loop.body, depth + 1)
            yield 0, "end"
            return
        self.loops += 1
        number, traced = self.loops, _traced(loop)
        names = ",".join(f"'{name}'" for name in traced)
        yield loop.line, f"__grader_loop__({number}, {span if is_counted else '[]'}, {{{names}}});"
        yield loop.line, header
        yield loop.line, f"__grader_turn__({number});"
        yield from self._pieces(loop.body, depth + 1)
        yield 0, f"end, __grader_turn__({number}, true);"

    def _simple(self, one: Statement) -> str:
        if one.targets:
            is_property = re.match(r"\w+(?:\([^()]*\))?(?:\.[A-Z]\w*)+.*=", one.masked)
            return f"try, {_expression(one)}, end" if is_property else _expression(one)
        if one.word in ("clear", "clearvars") and not self._in_function:
            words = re.findall(r"[\w*-]+", one.text)[1:]
            return f"__grader_clear__({', '.join(map(repr, words))});"
        if one.word == "return" and not self._in_function:
            return "__grader_return__();"
        if one.word in GRAPHICS and re.match(r"\w+\s*\(", one.masked):
            # What is drawn is often labelled with types that Octave lacks.
            return f"try, {_expression(one)}, end"
        return _expression(one)


def _traced(loop: Statement) -> list[str]:
    """The variables that may hold one turn's label, or count the hits so far."""
    names = [
        one.word if is_counter else name
        for one in loop.walk()
        for name in one.targets
        if (is_counter := bool(re.search(rf"=\s*{name}\b.*\+", one.masked)))
        or not re.match(r"\w+\s*[({.]", one.masked)
    ]
    return list(dict.fromkeys(names))[-MOST_TRACED:]


def _expression(one: Statement) -> str:
    edits = [
        (found.start(), found.end(), f"__grader_all__(@{found[1]}, ")
        for found in _OVER_ALL.finditer(one.masked)
        if one.text[found.start(3) : found.end(3)] == "all"
    ]
    for found in _STRINGS.finditer(one.masked):
        # MATLAB keeps a backslash in double quotes, as Octave does in single ones.
        literal = re.sub(r'"((?:[^"]|"")*)"', _single_quoted, one.text[found.start() : found.end()])
        before, after = one.masked[: found.start()].rstrip(), one.masked[found.end() :].lstrip()
        if literal.startswith("["):
            literal = f"string({{{literal[1:-1]}}})"
        elif before.endswith("+") or after.startswith("+"):
            literal = f"string({literal})"
        edits.append((found.start(), found.end(), literal))
    text = one.text
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def _single_quoted(found: re.Match[str]) -> str:
    return "'" + found[1].replace('""', '"').replace("'", "''") + "'"
