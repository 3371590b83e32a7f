"""A document as LaTeX for pdfLaTeX, with only packages that every distribution has."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

from grader.findings import Finding
from grader.wording import Wording
from grader.write.draft.generated_files import write_whole
from grader.write.markdown.formulas import commands
from grader.write.markdown.parsing import problem
from grader.write.markdown.tree import PROMPT, MarkdownDocument, Node
from grader.write.render import page

CONVERTED_IMAGES = "figures"
MOST_LIST_DEPTH = 4
_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "\u00a0": "~",
    "\u00ad": r"\-",
    "\u2009": r"\,",
    "\u202f": r"\,",
    "\u200b": "",
    "\t": " ",
    "−": r"\ensuremath{-}",
    "‖": r"\ensuremath{\|}",
    "ℝ": r"\ensuremath{\mathbb{R}}",
}
# What LaTeX's own UTF-8 support sets in the T1 fonts.
_NATIVE = re.compile("[\n -~¡-ÿĀ-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’‚“”„…•€]")
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c\u0323", "`'^~=u.\"vd", strict=True)
)
_COMMANDS = {"emphasis": "emph", "strong": "textbf", "struck": "struck"}
_SECTIONS = ("section", "subsection", "subsubsection")


def to_tex(
    document: MarkdownDocument, wording: Wording, folder: Path
) -> tuple[bytes, tuple[Finding, ...]]:
    """Images that LaTeX cannot take as they are get a copy in `folder`."""
    writer = _TexWriter(document, folder.resolve())
    front = document.front
    text = wording.render(
        "documents/document.tex",
        columns=writer.page.columns,
        title=writer.escape(front.title, 1),
        members=writer.escape(front.members, 1),
        details=writer.escape(wording.say("document.details", front=front), 1),
        body=re.sub(r"\n{3,}", "\n\n", writer.all(document.blocks)),
    )
    return (text + "\n").encode(), tuple(writer.problems)


@cache
def _symbols() -> dict[str, str]:
    """The command for each mathematical sign that may be typed as it is."""
    from latex2mathml.symbols_parser import convert_symbol

    signs = ((convert_symbol(f"\\{name}"), name) for name in reversed(commands()))
    found = {chr(int(code, 16)): name for code, name in signs if code}
    return {
        sign: rf"\ensuremath{{\{name}}}"
        for sign, name in found.items()
        if not unicodedata.combining(sign) and not name.endswith(("brace", "sqrt"))
    }


class _TexWriter:
    def __init__(self, document: MarkdownDocument, folder: Path) -> None:
        self.name = document.name
        self.page = page.page_of(document)
        self.folder = folder
        self.problems: list[Finding] = []
        self.depth = 0

    def escape(self, text: str, line: int) -> str:
        return "".join(self.sign(sign, line) for sign in text).replace("--", "-{}-")

    def sign(self, sign: str, line: int) -> str:
        if sign in _SIGNS or _NATIVE.match(sign):
            return _SIGNS.get(sign, sign)
        if (letters := unicodedata.normalize("NFKC", sign)).isascii() and len(letters) > 1:
            return self.escape(letters, line)
        if sign in _symbols():
            return _symbols()[sign]
        base, *marks = list(unicodedata.normalize("NFKD", sign))
        if base.isascii() and base.isalnum() and set(marks) <= set(_ACCENTS):
            for mark in marks:
                base = f"\\{_ACCENTS[mark]}{{{base}}}"
            scripts = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
            return f"{scripts.get(unicodedata.decomposition(sign).partition(' ')[0], '')}{{{base}}}"
        nearest = base if base.isascii() and base.isalpha() else "?"
        found = problem("tex-character", self.name, line, sign=sign, nearest=nearest)
        if found not in self.problems:
            self.problems.append(found)
        return nearest

    def formula(self, node: Node) -> str:
        def wrapped(found: re.Match[str]) -> str:
            signs = re.sub("[^ -~]", lambda sign: self.sign(sign[0], node.line), found[0])
            return signs if found[1] or signs.startswith(r"\ensuremath") else rf"\text{{{signs}}}"

        return re.sub(r"(\\text[a-z]* ?\{[^{}]*\})|[^ -~]", wrapped, node.text)

    def all(self, nodes: Sequence[Node]) -> str:
        return "".join(map(self.one, nodes))

    def one(self, node: Node) -> str:
        if command := _COMMANDS.get(node.kind):
            return f"\\{command}{{{self.all(node.children)}}}"
        written: str = getattr(self, node.kind + "_")(node)
        return written

    def text_(self, node: Node) -> str:
        return self.escape(node.text, node.line)

    def code_(self, node: Node) -> str:
        return rf"\texttt{{{self.text_(node)}}}"

    def broken_(self, node: Node) -> str:
        return rf"\texttt{{?? {self.text_(node)}}}"

    def listing_(self, node: Node) -> str:
        # Not verbatim, which a line of the listing itself could end.
        lines = self.text_(node).replace(" ", "\\ ").split("\n")
        return _environment("listing", "\\par\n".join(rf"\mbox{{}}{line}" for line in lines))

    def break_(self, node: Node) -> str:
        return "\\leavevmode\\newline\n"

    def rule_(self, node: Node) -> str:
        return "\\noindent\\hrulefill\n\n"

    def link_(self, node: Node) -> str:
        address = re.sub("[%#&]", r"\\\g<0>", quote(node.text, safe=":/?#@&=+,;%"))
        return rf"\href{{{address}}}{{{self.all(node.children)}}}"

    def reference_(self, node: Node) -> str:
        return rf"\{'eqref' if node.number.startswith('(') else 'ref'}{{{_key(node)}}}"

    def paragraph_(self, node: Node) -> str:
        return self.all(node.children).strip() + "\n\n"

    def heading_(self, node: Node) -> str:
        command = _SECTIONS[min(node.level, len(_SECTIONS)) - 1] + ("" if node.number else "*")
        return f"\\{command}{{{self.all(node.children)}}}\n\n"

    def prompt_(self, node: Node) -> str:
        return self.nested("prompt", node).replace(PROMPT, rf"\textbf{{{PROMPT}}}", 1)

    def quote_(self, node: Node) -> str:
        return self.nested("quote", node)

    def bullets_(self, node: Node) -> str:
        return self.nested("itemize", node)

    def numbers_(self, node: Node) -> str:
        start = f"\\startat{{{int(node.number) - 1}}}\n" if node.number else ""
        return self.nested("enumerate", node, start)

    def item_(self, node: Node) -> str:
        return f"\\item {self.all(node.children).strip()}\n"

    def nested(self, name: str, node: Node, start: str = "") -> str:
        self.depth += 1
        inside = self.all(node.children)
        self.depth -= 1
        if self.depth >= MOST_LIST_DEPTH or not inside:
            return inside
        return _environment(name, start + inside)

    def math_(self, node: Node) -> str:
        return rf"\({self.formula(node)}\)"

    def equation_(self, node: Node) -> str:
        formula = self.all(node.children) or self.formula(node)
        return _environment("equation", formula + _label(node))

    def image_(self, node: Node) -> str:
        if (picture := node.picture) is None:
            return self.broken_(node)
        name = picture.path.relative_to(self.folder).as_posix()
        is_true = picture.path.suffix[1:].replace("jpg", "jpeg") == picture.format
        if not (picture.is_original and is_true and re.fullmatch(r"[\w/-]+\.\w+", name, re.ASCII)):
            digest = hashlib.sha256(picture.data).hexdigest()[:10]
            name = f"{CONVERTED_IMAGES}/image-{digest}.{picture.format}"
            write_whole(self.folder / name, picture.data)
        share = self.page.size_of(node)[0] / self.page.column_width
        return rf"\includegraphics[width={share:.3f}\linewidth]{{{name}}}"

    def figure_(self, node: Node) -> str:
        shown = self.all(node.without_caption)
        return _environment("figure", f"\\centering\n{shown}\n{self.caption(node)}", "[H]")

    def caption(self, node: Node) -> str:
        captions = (self.all(caption.children) for caption in node.of_kind("caption"))
        return "".join(f"\\caption{{{words}}}{_label(node)}\n" for words in captions)

    def table_(self, node: Node) -> str:
        is_wide = self.page.is_wide(node)
        widths = self.page.column_widths(node)
        head, *rows = node.of_kind("row")
        columns = "".join(
            f"{cell.text[0].upper()}{{{width / sum(widths):.3f}}}"
            for cell, width in zip(head.children, widths, strict=True)
        )
        lines = ["\\toprule", self.row(head), "\\midrule"]
        lines += ["\\midrule\n" * row.is_total + self.row(row) for row in rows]
        grid = _environment("tabular", "\n".join([*lines, "\\bottomrule"]), f"{{{columns}}}")
        inside = f"\\centering\\small\n{self.caption(node)}{grid}"
        return _environment("table*" if is_wide else "table", inside, "[t]" if is_wide else "[H]")

    def row(self, row: Node) -> str:
        cells = " & ".join(self.all(cell.children) for cell in row.children)
        return rf"{cells} \tabularnewline"


def _environment(name: str, inside: str, options: str = "") -> str:
    return f"\\begin{{{name}}}{options}\n{inside.strip()}\n\\end{{{name}}}\n\n"


def _key(node: Node) -> str:
    return re.sub("[^ -~]", lambda sign: f"u{ord(sign[0]):x}", node.label)


def _label(node: Node) -> str:
    return rf"\label{{{_key(node)}}}" if node.label else ""
