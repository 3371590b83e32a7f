"""A document for Word. Pandoc gets our own tree, so it never reads the students' Markdown."""

import io
import json
import re
import subprocess
import zipfile
from collections.abc import Sequence
from typing import Any

from grader.wording import WordedError, Wording
from grader.write.markdown.tree import PROMPT, MarkdownDocument, Node
from grader.write.render import page

PANDOC_API = [1, 23, 1]
PANDOC_SECONDS = 60
TWIPS_PER_POINT = 20
# For each level of a list, in twips.
PANDOC_INDENT = 720
LIST_INDENT = 300
_NO_ATTRIBUTES = ["", [], []]
_WRAPPERS = {"emphasis": "Emph", "strong": "Strong", "struck": "Strikeout"}
_TAB = {"t": "RawInline", "c": ["openxml", "<w:r><w:tab/></w:r>"]}

Element = dict[str, Any]


def to_docx(document: MarkdownDocument, wording: Wording) -> bytes:
    writer, front = _DocxWriter(document, wording), document.front
    lines = {
        "Title": front.title,
        "Author": front.members,
        "Date": wording.say("document.details", front=front),
    }
    head = [_styled(style, [_element("Str", text)]) for style, text in lines.items() if text]
    # The title is a section of its own, in one column.
    blocks = [*head, writer.section_end(1), *writer.all(document.blocks)]
    meta = {"lang": _element("MetaString", wording.say("document.locale"))}
    made = _pandoc({"pandoc-api-version": PANDOC_API, "meta": meta, "blocks": blocks})
    return _restyled(made, document, wording)


def pandoc_program() -> str | None:
    """None where Pandoc, which is an extra, is not installed."""
    try:
        import pypandoc

        return str(pypandoc.get_pandoc_path())
    except (ImportError, OSError):
        return None


def _pandoc(tree: dict[str, Any]) -> bytes:
    if not (program := pandoc_program()):
        raise WordedError("no-pandoc")
    command = [program, "--sandbox", "--from=json", "--to=docx", "--output=-"]
    source = json.dumps(tree).encode()
    try:
        done = subprocess.run(
            command, input=source, capture_output=True, timeout=PANDOC_SECONDS, check=False
        )
    except subprocess.TimeoutExpired as error:
        raise WordedError("document.pandoc-slow", seconds=PANDOC_SECONDS) from error
    if done.returncode:
        raise WordedError(
            "document.pandoc-failed", detail=done.stderr.decode(errors="replace")[:300]
        )
    return done.stdout


def _restyled(docx: bytes, document: MarkdownDocument, wording: Wording) -> bytes:
    """Our own page and styles in place of Pandoc's."""
    measures = page.page_of(document)
    values = {
        "columns": measures.columns,
        "width": round(measures.column_width * TWIPS_PER_POINT),
        "front": document.front,
    }
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(docx)) as source,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        parts = {name: source.read(name) for name in source.namelist()}
        for name in ("word/styles.xml", "word/settings.xml", "docProps/core.xml"):
            template = f"documents/word-{name.split('/')[1]}"
            parts[name] = wording.render(template, **values).encode()
        text = parts["word/document.xml"].decode()
        last = wording.render("documents/word-section.xml", **values)
        text = text[: text.rindex("<w:sectPr")] + last + "</w:body></w:document>"
        # LibreOffice puts a margin round a picture that does not say that it has none.
        text = text.replace("<wp:inline>", '<wp:inline distT="0" distB="0" distL="0" distR="0">')
        parts["word/document.xml"] = text.encode()
        # Pandoc indents lists for a page of one wide column.
        parts["word/numbering.xml"] = re.sub(
            rb'w:left="(\d+)" w:hanging="\d+"',
            _narrower_indent,
            parts["word/numbering.xml"],
        )
        for name, data in parts.items():
            target.writestr(name, data)
    return stream.getvalue()


def _narrower_indent(found: re.Match[bytes]) -> bytes:
    left = int(found[1]) * LIST_INDENT // PANDOC_INDENT
    return b'w:left="%d" w:hanging="%d"' % (left, LIST_INDENT)


def _element(kind: str, content: Any = None) -> Element:
    return {"t": kind} if content is None else {"t": kind, "c": content}


def _in_style(style: str, blocks: list[Element]) -> Element:
    return _element("Div", [["", [], [["custom-style", style]]], blocks])


def _styled(style: str, words: list[Element]) -> Element:
    return _in_style(style, [_element("Para", words)])


def _thin_paragraph(properties: str) -> Element:
    xml = f'<w:p><w:pPr><w:pStyle w:val="SectionEnd"/>{properties}</w:pPr></w:p>'
    return _element("RawBlock", ["openxml", xml])


class _DocxWriter:
    def __init__(self, document: MarkdownDocument, wording: Wording) -> None:
        self.wording = wording
        self.page = page.page_of(document)

    def all(self, nodes: Sequence[Node]) -> list[Element]:
        return [element for node in nodes for element in self.one(node)]

    def one(self, node: Node) -> list[Element]:
        if kind := _WRAPPERS.get(node.kind):
            return [_element(kind, self.all(node.children))]
        written: Element | list[Element] = getattr(self, node.kind + "_")(node)
        return written if isinstance(written, list) else [written]

    def text_(self, node: Node) -> Element:
        return _element("Str", node.text)

    def code_(self, node: Node) -> Element:
        return _element("Code", [_NO_ATTRIBUTES, node.text])

    def broken_(self, node: Node) -> Element:
        return _element("Code", [_NO_ATTRIBUTES, f"?? {node.text}"])

    def listing_(self, node: Node) -> Element:
        return _element("CodeBlock", [_NO_ATTRIBUTES, node.text])

    def break_(self, node: Node) -> Element:
        return _element("LineBreak")

    def rule_(self, node: Node) -> Element:
        return _element("HorizontalRule")

    def link_(self, node: Node) -> Element:
        return _element("Link", [_NO_ATTRIBUTES, self.all(node.children), [node.text, ""]])

    def reference_(self, node: Node) -> Element:
        return _element("Str", node.number)

    def paragraph_(self, node: Node) -> Element:
        return _element("Para", self.all(node.children))

    def heading_(self, node: Node) -> Element:
        number = [_element("Str", f"{node.number}\u2002")] if node.number else []
        return _element(
            "Header", [min(node.level, 3), _NO_ATTRIBUTES, number + self.all(node.children)]
        )

    def prompt_(self, node: Node) -> Element:
        blocks = self.all(node.children)
        words = blocks[0]["c"] if blocks[0]["t"] == "Para" else []
        if words and words[0]["t"] == "Str" and words[0]["c"].startswith(PROMPT):
            rest = _element("Str", words[0]["c"].removeprefix(PROMPT))
            words[:1] = [_element("Strong", [_element("Str", PROMPT)]), rest]
        return _in_style("Prompt", blocks)

    def quote_(self, node: Node) -> Element:
        return _element("BlockQuote", self.all(node.children))

    def bullets_(self, node: Node) -> Element:
        return _element("BulletList", [self.all(item.children) for item in node.children])

    def numbers_(self, node: Node) -> Element:
        style = [int(node.number or 1), _element("Decimal"), _element("Period")]
        return _element("OrderedList", [style, [self.all(item.children) for item in node.children]])

    def math_(self, node: Node) -> Element:
        return _element("Math", [_element("InlineMath"), node.text])

    def equation_(self, node: Node) -> Element:
        formula = self.all(node.children) or [self.math_(node)]
        return _styled("Equation", [_TAB, *formula, _TAB, _element("Str", f"({node.number})")])

    def image_(self, node: Node) -> Element:
        if node.picture is None:
            return self.broken_(node)
        width, height = self.page.size_of(node)
        size = [["width", f"{width / 72:.3f}in"], ["height", f"{height / 72:.3f}in"]]
        return _element("Image", [["", [], size], [], [node.picture.uri, ""]])

    def figure_(self, node: Node) -> list[Element]:
        shown = self.all(node.without_caption)
        return [_styled("Figure", shown), *self.caption(node, "Image Caption")]

    def caption(self, node: Node, style: str) -> list[Element]:
        name = _element("Str", f"{self.wording.say(f'document.{node.kind}')} {node.number}. ")
        return [
            _styled(style, [_element("Strong", [name]), *self.all(caption.children)])
            for caption in node.of_kind("caption")
        ]

    def table_(self, node: Node) -> list[Element]:
        head, *rows = node.of_kind("row")
        widths = self.page.column_widths(node)
        columns = [
            [_element(f"Align{cell.text.title()}"), _element("ColWidth", width / sum(widths))]
            for cell, width in zip(head.children, widths, strict=True)
        ]
        top = [_NO_ATTRIBUTES, [self.row(head)]]
        body = [_NO_ATTRIBUTES, 0, [], [self.row(row) for row in rows]]
        table = [_NO_ATTRIBUTES, [None, []], columns, top, [body], [_NO_ATTRIBUTES, []]]
        blocks = [*self.caption(node, "Table Caption"), _element("Table", table)]
        if self.page.is_wide(node):
            return [self.section_end(self.page.columns), *blocks, self.section_end(1)]
        return [*blocks, _thin_paragraph("")]

    def section_end(self, columns: int) -> Element:
        return _thin_paragraph(self.wording.render("documents/word-section.xml", columns=columns))

    def row(self, row: Node) -> list[Any]:
        texts = (_styled("Table Text", self.all(cell.children)) for cell in row.children)
        cells = [[_NO_ATTRIBUTES, _element("AlignDefault"), 1, 1, [text]] for text in texts]
        return [_NO_ATTRIBUTES, cells]
