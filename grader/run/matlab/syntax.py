"""Just enough of MATLAB's syntax to cut a file into statements and blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.errors import Unreadable

MOST_NESTING = 40
LOOPS = ("for", "parfor", "while")
_OPENERS = (*LOOPS, "if", "switch", "try", "function")
_ENDS = ("end", "endif", "endfor", "endwhile", "endfunction", "endswitch", "end_try_catch")
_TOKEN = re.compile(
    r"""(?P<comment>%[^\n]*)|(?P<more>\.\.\.[^\n]*\n?)"""
    r"""|(?P<text>(?<![\w)\]}.'"])'(?:[^'\n]|'')*'|"(?:[^"\n]|"")*")"""
    r"""|\w+|[ \t]+|.|\n"""
)
_BLOCK_COMMENT = re.compile(r"^[ \t]*%\{[ \t]*\n.*?(?:^[ \t]*%\}[ \t]*$|\Z)", re.M | re.S)
_ASSIGNMENT = re.compile(r"(\[[^=]*\]|\w+(?:\s*[({.].*?)?)\s*(?<![=~<>])=(?!=)", re.S)


@dataclass(frozen=True)
class Statement:
    """`masked` is as long as `text`, with the inside of each string blanked."""

    text: str
    masked: str
    line: int
    # The statements inside a block, without its `end`.
    body: list["Statement"] = field(default_factory=list)

    @property
    def word(self) -> str:
        return found[0] if (found := re.match(r"\w+", self.masked)) else ""

    @property
    def is_block(self) -> bool:
        return self.word in _OPENERS or self.masked == "arguments"

    @property
    def targets(self) -> list[str]:
        """The variables that this statement itself assigns to."""
        if self.is_block or not (found := _ASSIGNMENT.match(self.masked)):
            return []
        if not found[1].startswith("["):
            return [self.word]
        return re.findall(r"(?<![\w.])[A-Za-z]\w*", re.sub(r"\(.*?\)|\{.*?\}", "", found[1]))

    def walk(self) -> Iterator["Statement"]:
        yield self
        for inner in self.body:
            yield from inner.walk()

    @property
    def assigned(self) -> set[str]:
        return {name for one in self.walk() for name in one.targets}

    @property
    def names(self) -> set[str]:
        return {name for one in self.walk() for name in re.findall(r"[A-Za-z]\w*", one.masked)}

    @property
    def has_loop(self) -> bool:
        return any(one.word in LOOPS for one in self.walk())


def parse(text: str) -> list[Statement]:
    """A block that is never closed ends with the file, or at the next function."""
    statements = list(_statements(text))
    closes_functions = sum(s.is_block for s in statements) <= sum(
        s.word in _ENDS for s in statements
    )
    levels: list[list[Statement]] = [[]]
    for statement in statements:
        if statement.word == "function" and not closes_functions:
            del levels[1:]
        if statement.word in _ENDS and len(levels) > 1:
            levels.pop()
            continue
        levels[-1].append(statement)
        if statement.is_block:
            levels.append(statement.body)
        if len(levels) > MOST_NESTING:
            raise Unreadable("too-deep", str(MOST_NESTING))
    return levels[0]


def function_name(function: Statement) -> str:
    found = re.match(r"function\s*(?:[^=(]*=)?\s*(\w+)", function.masked)
    return found[1] if found else ""


def _statements(source: str) -> Iterator[Statement]:
    source = _BLOCK_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), source)
    text: list[str] = []
    masked: list[str] = []
    line = start = 1
    depth = 0
    for token in _TOKEN.finditer(source.replace("\xa0", " ") + "\n"):
        word, kind = token[0], token.lastgroup
        start = start if text else line
        line += word.count("\n")
        if kind == "comment" or (not text and word.isspace()):
            continue
        word = " " if kind == "more" else word
        depth = max(0, depth + (word in "([{") - (word in ")]}"))
        # No bracket holds a keyword, so one that was never closed spoils only its own statement.
        is_runaway = depth and word in _OPENERS and text[-1:] == ["\n"]
        if is_runaway or (not depth and (word in ";,\n" or (word == "end" and text))):
            end = ";" if word == ";" else ""
            if text:
                yield Statement("".join(text).strip() + end, "".join(masked).strip() + end, start)
            text, masked = ([word], [word]) if word.isalpha() else ([], [])
            depth, start = 0, line
        elif word in ("else", "try", "otherwise") and not text:
            yield Statement(word, word, start)
        else:
            text.append(word)
            masked.append(word[0] + "#" * (len(word) - 2) + word[0] if kind == "text" else word)
