"""A document as a PDF, and how far past its page limit it runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from math import ceil

from markupsafe import Markup

from grader.findings import Finding
from grader.wording import Wording
from grader.write.figures.pictures import data_uri
from grader.write.markdown.parsing import problem
from grader.write.markdown.tree import PROMPT, MarkdownDocument, Node
from grader.write.render import math_html, page
from grader.write.render.flow import Flow, arranged
from grader.write.render.html_to_pdf import Pdf, typeset
from grader.write.render.hyphenation import teach_compounds

POINTS_PER_PIXEL = 0.75
EQUATION_NUMBER_WIDTH = 18
# Of the estimated room in prompts, tried in turn until the document fits.
ROOM_SHARES = (1, 0.85, 0.5)
_TAGS = {
    "paragraph": "p",
    "quote": "blockquote",
    "bullets": "ul",
    "item": "li",
    "emphasis": "em",
    "strong": "strong",
    "struck": "s",
}


@dataclass(frozen=True)
class LaidOut:
    pdf: Pdf
    lines_over: int
    problems: tuple[Finding, ...]


def to_pdf(document: MarkdownDocument, wording: Wording, page_limit: int) -> LaidOut:
    writer = _HtmlWriter(document, wording)
    teach_compounds((word.text for word in document.every("text")), wording)
    flow = arranged(document, writer.page, page_limit)
    shares = ROOM_SHARES if any(flow.room.values()) else ()
    rooms = ({line: int(share * room) for line, room in flow.room.items()} for share in shares)
    tries = [Flow(flow.blocks, room) for room in rooms]
    # Only the empty room in prompts gives way. Text and figures never do.
    for attempt in [*tries, last := Flow(flow.blocks)]:
        writer.room, writer.problems = attempt.room, []
        values = {"front": document.front, "body": Markup(writer.all(attempt.blocks))}
        html = wording.render("documents/document.html", **values)
        pdf = typeset(html, None if attempt is last else page_limit)
        if pdf.pages <= page_limit:
            break
    if pdf.missing:
        texts = (word for word in document.every("text", "code") if pdf.missing[0] in word.text)
        line = next((word.line for word in texts), 1)
        writer.problems.append(problem("no-font", document.name, line, signs=pdf.missing[:20]))
    return LaidOut(pdf, _lines_over(pdf, page_limit, writer.page), tuple(writer.problems))


def prepare(document: MarkdownDocument, wording: Wording) -> None:
    """Whatever is slow only the first time."""
    _HtmlWriter(document, wording).all(document.every("math", "equation"))
    teach_compounds((), wording)
    typeset(wording.render("documents/document.html", front=document.front, body=""))


def _lines_over(pdf: Pdf, page_limit: int, measures: page.Page) -> int:
    if pdf.pages <= page_limit:
        return 0
    left, top = (POINTS_PER_PIXEL * at for at in pdf.layout[-1].anchors.get("end", (0, 0))[:2])
    full = (pdf.pages - page_limit - 1) * measures.columns + (left > page.TEXT_WIDTH / 2)
    return max(1, ceil((full * page.TEXT_HEIGHT + top - page.MARGIN_TOP) / page.LINE - 0.5))


class _HtmlWriter:
    def __init__(self, document: MarkdownDocument, wording: Wording) -> None:
        self.name = document.name
        self.wording = wording
        self.page = page.page_of(document)
        self.room: dict[int, int] = {}
        self.problems: list[Finding] = []

    def all(self, nodes: Sequence[Node]) -> str:
        return "".join(map(self.one, nodes))

    def one(self, node: Node) -> str:
        if tag := _TAGS.get(node.kind):
            return f"<{tag}>{self.all(node.children)}</{tag}>"
        written: str = getattr(self, node.kind + "_")(node)
        return written

    def text_(self, node: Node) -> str:
        return escape(node.text)

    def code_(self, node: Node) -> str:
        return f"<code>{escape(node.text)}</code>"

    def listing_(self, node: Node) -> str:
        return f"<pre>{escape(node.text)}</pre>"

    def broken_(self, node: Node) -> str:
        return f'<code class="broken">?? {escape(node.text)}</code>'

    def break_(self, node: Node) -> str:
        return "<br>"

    def rule_(self, node: Node) -> str:
        return "<hr>"

    def link_(self, node: Node) -> str:
        return f'<a href="{escape(node.text)}">{self.all(node.children)}</a>'

    def reference_(self, node: Node) -> str:
        return f'<a href="#{node.label}">{node.number}</a>'

    def numbers_(self, node: Node) -> str:
        start = f' style="counter-reset: list-item {int(node.number) - 1}"' if node.number else ""
        return f"<ol{start}>{self.all(node.children)}</ol>"

    def heading_(self, node: Node) -> str:
        tag = f"h{min(node.level + 1, 6)}"
        number = f'<span class="count">{node.number}</span> ' if node.number else ""
        return f"<{tag}>{number}{self.all(node.children)}</{tag}>"

    def prompt_(self, node: Node) -> str:
        inside = self.all(node.children).replace(PROMPT, f"<b>{PROMPT}</b>", 1)
        room = '<div class="room"></div>' * self.room.get(node.line, 0)
        return f'<aside class="prompt">{inside}</aside>{room}'

    def math_(self, node: Node) -> str:
        text = math_html.as_text(node.text)
        return f'<span class="math">{text}</span>' if text else self.drawing(node, False)

    def equation_(self, node: Node) -> str:
        formula = self.all(node.children) or self.drawing(node, True)
        cells = f'<div class="formula">{formula}</div><div class="count">({node.number})</div>'
        return f'<div class="equation"{_anchor(node)}>{cells}</div>'

    def drawing(self, node: Node, display: bool) -> str:
        drawn = math_html.drawn(node.text, display)
        if drawn is None:
            values = {"reason": "incomplete", "detail": ""}
            self.problems.append(problem("formula", self.name, node.line, **values))
            return self.broken_(node)
        space = (self.page.column_width - display * EQUATION_NUMBER_WIDTH) / page.FONT_SIZE
        scale = min(1, space / drawn.width)
        if scale < 1:
            self.problems.append(problem("wide-formula", self.name, node.line, scale=scale))
        style = f"width: {scale * drawn.width:.3f}em; height: {scale * drawn.height:.3f}em"
        style += f"; vertical-align: {-scale * drawn.depth:.3f}em"
        source = data_uri(drawn.svg, "image/svg+xml")
        return f'<img class="math" alt="{escape(node.text)}" style="{style}" src="{source}">'

    def image_(self, node: Node) -> str:
        if node.picture is None:
            return self.broken_(node)
        return f'<img style="width: {self.page.size_of(node)[0]:.1f}pt" src="{node.picture.uri}">'

    def figure_(self, node: Node) -> str:
        shown = self.all(node.without_caption)
        return f"<figure{_anchor(node)}>{shown}{self.caption(node)}</figure>"

    def caption(self, node: Node) -> str:
        name = escape(self.wording.say(f"document.{node.kind}"))
        return "".join(
            f"<figcaption><b>{name} {node.number}.</b> {self.all(caption.children)}</figcaption>"
            for caption in node.of_kind("caption")
        )

    def table_(self, node: Node) -> str:
        head, *rows = node.of_kind("row")
        body = "".join(self.row(row, "td") for row in rows)
        table = f"<table><thead>{self.row(head, 'th')}</thead><tbody>{body}</tbody></table>"
        classes = ["table", "wide" * self.page.is_wide(node)]
        if sum(page.widest(node)) <= self.page.column_width:
            classes.append("unbroken")
        if sum(page.narrowest(node)) > page.TEXT_WIDTH:
            self.problems.append(problem("wide-table", self.name, node.line))
            classes.append("squeezed")
        opening = f'<figure class="{" ".join(classes)}"{_anchor(node)}>'
        return f"{opening}{self.caption(node)}{table}</figure>"

    def row(self, row: Node, tag: str) -> str:
        cells = (f'<{tag} class="{c.text}">{self.all(c.children)}</{tag}>' for c in row.children)
        total = ' class="total"' if row.is_total else ""
        return f"<tr{total}>{''.join(cells)}</tr>"


def _anchor(node: Node) -> str:
    return f' id="{node.label}"' if node.label else ""
