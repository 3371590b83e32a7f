"""Markdown as a document. Each passage knows its line."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.errors import Unreadable
from grader.read.documents.document import PROMPT, Block, Document, kind_of_text, tidy
from grader.read.documents.typed_tables import with_typed_tables
from grader.read.table import Passage, table_of
from grader.read.text import decode
from grader.settings import MEGABYTE

LARGEST_MB = 2
_FRONT_MATTER = re.compile(r"\s*---+[ \t]*\n(?=[^\n]*:).*?\n(?:---+|\.\.\.)[ \t]*$", re.S | re.M)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_LABEL = re.compile(r"\{\s*(?:#|width=)[^{}]{0,200}\}")
_REFERENCE = re.compile(r"@(?:fig|tbl|eq):[\w-]+")
_TEX = {r"\%": "%", "{,}": ",", r"\,": " ", r"\times": "×", r"\approx": "≈", r"\|": "‖", "~": " "}


def read(path: Path) -> Document:
    tree, front = parsed(path)
    declared = re.search(r"^kind *: *['\"]?(\w*)", front, re.M | re.I)
    return Document(
        tuple(with_typed_tables(list(_blocks(tree)))),
        pictures=sum(node.type == "image" for node in tree.walk()),
        declared_kind=declared[1].lower() if declared else "",
        front_matter=front,
    )


def parsed(path: Path) -> tuple[SyntaxTreeNode, str]:
    """The file's tree, and its front matter."""
    if path.stat().st_size > LARGEST_MB * MEGABYTE:
        raise Unreadable("too-large", str(LARGEST_MB))
    text = re.sub(r"\r\n?", "\n", decode(path.read_bytes())).lstrip("\ufeff")
    front = _FRONT_MATTER.match(text)
    if front:
        text = _blanked(front) + text[front.end() :]
    parser = MarkdownIt("js-default").use(dollarmath_plugin, double_inline=True)
    tree = SyntaxTreeNode(parser.parse(_COMMENT.sub(_blanked, text)))
    return tree, front[0] if front else ""


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _line(node: SyntaxTreeNode) -> int | None:
    return node.map[0] + 1 if node.map else None


def _blocks(parent: SyntaxTreeNode) -> Iterator[Block]:
    for node in parent.children:
        line = _line(node)
        match node.type:
            case "heading":
                yield Passage(_text(node), "heading", line)
            case "table":
                yield table_of(
                    [Passage(tidy(_text(cell)), line=_line(row)) for cell in row.children]
                    for part in node.children
                    for row in part.children
                )
            case "fence" | "code_block":
                first = (line or 0) + (node.type == "fence")
                for at, text in enumerate(node.content.splitlines(), first):
                    yield Passage(text, "code", at)
            case "blockquote" if PROMPT.match(_text(node)):
                yield Passage(_text(node), "prompt", line)
            case "paragraph" | "math_block" | "math_block_label":
                text = tidy(_text(node))
                is_caption = re.match("(?:table|tabell)?: ", text, re.IGNORECASE)
                yield Passage(text, "caption" if is_caption else kind_of_text(text), line)
                for image in node.walk():
                    if image.type == "image" and image.children:
                        yield Passage("".join(map(_text, image.children)), "caption", line)
            case _:
                yield from _blocks(node)


def _text(node: SyntaxTreeNode) -> str:
    if node.type.startswith("math"):
        formula = node.content
        for command, sign in _TEX.items():
            formula = formula.replace(command, sign)
        formula = re.sub(r"\\[dt]?frac\{([^{}]*)\}", r"\1/", formula)
        return re.sub(r"\\(?:text|math|operatorname)\w*|[\\{}]", "", formula)
    if node.type in ("text", "text_special", "code_inline"):
        return _REFERENCE.sub("…", _LABEL.sub("", node.content))
    if node.type in ("softbreak", "hardbreak", "image"):
        return " "
    return (" " if node.type == "blockquote" else "").join(map(_text, node.children))
