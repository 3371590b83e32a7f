"""From Markdown to a `MarkdownDocument`. Whatever cannot be set is reported with its line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from grader.errors import Unreadable
from grader.findings import Finding, Source
from grader.wording import Wording
from grader.write.markdown import formulas, front_matter
from grader.write.markdown.dialect import LABEL, MOST_NESTING, parser, printable
from grader.write.markdown.images import Gallery
from grader.write.markdown.limits import refuse_if_too_large
from grader.write.markdown.tree import PROMPT, Kind, MarkdownDocument, Node, walk

_WRAPPERS: dict[str, Kind] = {
    "em": "emphasis",
    "strong": "strong",
    "s": "struck",
    "bullet_list": "bullets",
    "ordered_list": "numbers",
    "list_item": "item",
    "blockquote": "quote",
}
_CAPTION = re.compile(r"(?:Table|Tabell)?: +", re.IGNORECASE)
_ATTRIBUTES = re.compile(rf"""\s*\{{((?:\s*(?:#{LABEL}|width=["”“]?\d{{1,3}}\s?%["”]?))+)\s*\}}""")
_LAST_LABEL = re.compile(rf"\{{\s*#({LABEL})\s*\}}$")
# No line begins with a percent sign or a citation.
_KEPT_SPACE = re.compile(r"(?<=\d) (?=%)| (?=\[\d{1,2}\])")
# Markdown takes a path with a space in it for plain text.
_UNREAD_IMAGE = re.compile(r"!\[[^\]\[]*\]\(([^()]*)\)")


def parse(text: str, path: Path, wording: Wording) -> MarkdownDocument:
    """`path` is where the text is kept: only images in its folder are loaded."""
    text = printable(text)
    front, body = front_matter.split(text)
    # Empty lines in place of the front matter keep the lines' numbers.
    padded = "\n" * (text.count("\n") - body.count("\n")) + body
    tokens = parser(wording.say("document.quotes")).parse(padded)
    refuse_if_too_large(path.name, tokens)
    reader = _Reader(path, wording)
    for token in tokens:
        if token.nesting == 1 and token.level >= MOST_NESTING - 1 and token.map:
            reader.report("too-nested", token.map[0] + 1, most=MOST_NESTING)
    blocks = reader.blocks(SyntaxTreeNode(tokens).children)
    tops = [block for block in blocks if block.level == 1]
    if not front.title and len(tops) == 1 and tops[0] is blocks[0]:
        front = replace(front, title=blocks.pop(0).plain)
    blocks = reader.resolved(_numbered_headings(blocks, front.kind == "report"))
    problems = sorted(reader.problems, key=lambda found: (found.source and found.source.line) or 0)
    return MarkdownDocument(path.name, front, tuple(blocks), tuple(problems))


def problem(code: str, file: str, line: int, /, **values: Any) -> Finding:
    return Finding(f"markdown-{code}", "warning", values, Source(file, origin="report", line=line))


class _Reader:
    def __init__(self, path: Path, wording: Wording) -> None:
        self.name = path.name
        self.gallery = Gallery(path.parent)
        self.decimal_comma = wording.say("format.decimal") == ","
        self.problems: list[Finding] = []
        self.counts: Counter[str] = Counter()
        self.numbers: dict[str, str] = {}
        self.line = 0

    def report(self, code: str, line: int, /, **values: Any) -> None:
        self.problems.append(problem(code, self.name, line, **values))

    def numbered(self, node: Node, label: str) -> Node:
        self.counts[node.kind] += 1
        number = str(self.counts[node.kind])
        if label in self.numbers:
            self.report("label-twice", node.line, label=label)
            label = ""
        elif label:
            self.numbers[label] = f"({number})" if node.kind == "equation" else number
        return replace(node, number=number, label=label)

    def resolved(self, nodes: Sequence[Node]) -> list[Node]:
        done = []
        for node in nodes:
            if node.kind != "reference":
                done.append(replace(node, children=tuple(self.resolved(node.children))))
            elif node.label in self.numbers:
                done.append(replace(node, number=self.numbers[node.label]))
            else:
                self.report("unknown-label", node.line, label=node.label, known=list(self.numbers))
                done.append(Node("broken", f"@{node.label}"))
        return done

    def blocks(self, nodes: Sequence[SyntaxTreeNode]) -> list[Node]:
        made = [block for node in nodes for block in self.block(node)]
        # A caption belongs to the table above it, or else to the one below it.
        for at in range(len(made)):
            first = made[at].children[0] if made[at].kind == "paragraph" else made[at]
            words = first.text if first.kind == "text" else ""
            mark = _CAPTION.match(words)
            for near in (at - 1, at + 1) if mark else ():
                if 0 <= near < len(made) and made[near].kind == "table" and not made[near].number:
                    made[near] = self.captioned(made[near], made[at], mark.end() if mark else 0)
                    made[at] = Node("caption")
                    break
        return [block for block in made if block.kind != "caption"]

    def captioned(self, table: Node, paragraph: Node, start: int) -> Node:
        words = list(paragraph.children)
        words[0] = replace(words[0], text=words[0].text[start:])
        if label := _LAST_LABEL.search(words[-1].text * (words[-1].kind == "text")):
            words[-1] = replace(words[-1], text=words[-1].text[: label.start()].rstrip())
        table = replace(table, children=(*table.children, Node("caption", children=tuple(words))))
        return self.numbered(table, label[1] if label else "")

    def block(self, node: SyntaxTreeNode) -> Iterator[Node]:
        line = self.line = node.map[0] + 1 if node.map else self.line
        match node.type:
            case "paragraph":
                yield from self.paragraph(self.inlines(node.children), line)
            case "heading":
                words = self.in_line(node)
                yield Node("heading", children=words, line=line, level=int(node.tag[1]))
            case "equation":
                yield self.equation(self.formula(node.content, "equation"), node.info)
            case "table":
                rows = [self.row(row) for part in node.children for row in part.children]
                yield Node("table", children=tuple(rows), line=line)
            case "fence" | "code_block":
                yield Node("listing", node.content.rstrip("\n").expandtabs(4), line=line)
            case "hr":
                yield Node("rule")
            case _:
                inside = tuple(self.blocks(node.children))
                first = str(node.attrs.get("start", ""))
                made = Node(_WRAPPERS[node.type], children=inside, line=line, number=first)
                is_prompt = made.kind == "quote" and made.plain.startswith(PROMPT)
                yield replace(made, kind="prompt") if is_prompt else made

    def row(self, row: SyntaxTreeNode) -> Node:
        self.line = row.map[0] + 1 if row.map else self.line
        cells = [
            Node("cell", str(cell.attrs.get("style", "left")).split(":")[-1], self.in_line(cell))
            for cell in row.children
        ]
        return Node("row", children=tuple(cells))

    def in_line(self, node: SyntaxTreeNode) -> tuple[Node, ...]:
        """Where no formula can have a line of its own."""
        words = self.inlines(node.children)
        return tuple(replace(w, kind="math") if w.kind == "equation" else w for w in words)

    def paragraph(self, words: Sequence[Node], line: int) -> Iterator[Node]:
        """Images and $$formulas$$ stand alone, also where no empty line parts them from text."""
        images: list[Node] = []
        for kind, run in groupby(words, lambda w: w.kind in ("image", "equation") and w.kind):
            parts = list(run)
            if kind == "image":
                images += parts
            elif kind or any(part.kind != "text" or part.text.strip() for part in parts):
                if images:
                    yield self.figure(images)
                    images = []
                if kind:
                    yield from (self.equation(part, part.label) for part in parts)
                else:
                    yield Node("paragraph", children=tuple(parts), line=line)
            if images and images[-1].children:
                yield self.figure(images)
                images = []
        if images:
            yield self.figure(images)

    def figure(self, images: list[Node]) -> Node:
        """Images stand side by side, up to and including the first that has a caption."""
        share = 0.98 / len(images) if len(images) > 1 else None
        shown = tuple(
            replace(image, children=(), width=image.width or share)
            if image.picture
            else Node("broken", image.text)
            for image in images
        )
        label = next((image.label for image in images if image.label), "")
        if not (words := images[-1].children) and not label:
            return Node("figure", children=shown, line=images[0].line)
        children = (*shown, Node("caption", children=words))
        return self.numbered(Node("figure", children=children, line=images[0].line), label)

    def equation(self, formula: Node, label: str) -> Node:
        inside = (formula,) if formula.kind == "broken" else ()
        return self.numbered(replace(formula, kind="equation", children=inside), label)

    def formula(self, source: str, kind: Kind) -> Node:
        try:
            tex = formulas.checked(source, self.decimal_comma)
        except Unreadable as error:
            self.report("formula", self.line, reason=error.reason, detail=error.detail)
            return Node("broken", " ".join(source.split())[:200], line=self.line)
        return Node(kind, tex, line=self.line)

    def inlines(self, nodes: Sequence[SyntaxTreeNode]) -> tuple[Node, ...]:
        made: list[Node] = []
        for word in (word for node in nodes for word in self.inline(node)):
            if word.kind == "reference" and made and made[-1].kind == "text":
                made[-1] = replace(made[-1], text=re.sub(" $", "\u00a0", made[-1].text))
            takes_them = made and made[-1].kind in ("image", "equation") and word.kind == "text"
            if takes_them and (given := _ATTRIBUTES.match(word.text)):
                label, width = re.search(LABEL, given[1]), re.search(r"(\d+)\s?%", given[1])
                share = min(int(width[1]) / 100, 1) if width else None
                made[-1] = replace(made[-1], label=label[0] if label else "", width=share)
                made.append(replace(word, text=word.text[given.end() :]))
            else:
                made.append(word)
        return tuple(made)

    def inline(self, node: SyntaxTreeNode) -> Iterator[Node]:
        match node.type:
            case "inline":
                yield from self.inlines(node.children)
            case "text" | "text_special" if node.content:
                for unread in _UNREAD_IMAGE.findall(node.content):
                    self.report("image", self.line, reason="spaces", detail="", path=unread)
                yield Node("text", _KEPT_SPACE.sub("\u00a0", node.content), line=self.line)
            case "softbreak" | "hardbreak":
                self.line += 1
                yield Node("text", " ") if node.type == "softbreak" else Node("break")
            case "code_inline":
                yield Node("code", node.content, line=self.line)
            case "math_inline" | "math_inline_double":
                yield self.formula(node.content, "math" if node.markup == "$" else "equation")
                self.line += node.content.count("\n")
            case "comment":
                self.line += node.content.count("\n")
            case "reference":
                yield Node("reference", label=node.content, line=self.line)
            case "image":
                yield self.image(node)
            case "link":
                address, words = str(node.attrs["href"]), self.in_line(node)
                is_web = re.match("(https?|mailto):", address, re.IGNORECASE)
                yield from [Node("link", address, words)] if is_web else words
            case kind if kind in _WRAPPERS:
                yield Node(_WRAPPERS[kind], children=self.in_line(node))

    def image(self, node: SyntaxTreeNode) -> Node:
        path, line = unquote(str(node.attrs["src"])), self.line
        try:
            picture = self.gallery.load(path)
        except Unreadable as error:
            picture = None
            self.report("image", line, reason=error.reason, detail=error.detail, path=path[:200])
        return Node("image", path[:200], self.in_line(node), line, picture=picture)


def _numbered_headings(blocks: list[Node], with_numbers: bool) -> list[Node]:
    """The largest headings in use are the sections, whether they were typed with # or ##."""
    headings = [node for node in walk(blocks) if node.kind == "heading"]
    top = min((heading.level for heading in headings), default=1)
    is_by_hand = any(re.match(r"\d{1,2}(\.\d+)*\.? ", heading.plain) for heading in headings[:1])
    counts, done = [0, 0], []
    for block in blocks:
        level, number = block.level - top + 1, ""
        if block.kind == "heading" and level <= 2 and with_numbers and not is_by_hand:
            counts = [counts[0] + 1, 0] if level == 1 else [counts[0], counts[1] + 1]
            number = ".".join(map(str, counts[:level]))
        done.append(replace(block, level=level, number=number) if block.level else block)
    return done
