"""Setting a Markdown document as PDF, Word or LaTeX, beside its source."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, get_args

from grader.findings import Finding
from grader.settings import Settings
from grader.wording import WordedError, Wording
from grader.write.draft.generated_files import save
from grader.write.markdown import front_matter
from grader.write.markdown.dialect import read_source
from grader.write.markdown.parsing import parse
from grader.write.markdown.tree import PROMPT
from grader.write.render.html_to_pdf import has_pango
from grader.write.render.to_docx import pandoc_program, to_docx
from grader.write.render.to_pdf import prepare, to_pdf
from grader.write.render.to_tex import to_tex

Format = Literal["pdf", "docx", "tex"]
FORMATS: tuple[Format, ...] = get_args(Format)
SUFFIXES = (".md", ".markdown", ".txt")


@dataclass(frozen=True)
class Rendered:
    """`pages` are the PDF's for every format, and None for the others where Pango is missing."""

    path: Path
    pages: int | None
    page_limit: int
    lines_over: int
    # The line and the text of each prompt that remains.
    prompts: tuple[tuple[int, str], ...]
    problems: tuple[Finding, ...]
    language: str = "en"
    # Where a file that was in the way, and had been made or changed by hand, is now.
    kept: Path | None = None


def render(
    path: Path,
    to: Format = "pdf",
    overrides: Path | None = None,
    language: str = "en",
    page_limit: int | None = None,
) -> Rendered:
    """`language` serves a document that names none. `page_limit` wins over the document's own."""
    if path.suffix.lower() not in SUFFIXES:
        raise WordedError("document.not-markdown", name=path.name)
    text = read_source(path)
    front, _ = front_matter.split(text)
    wording = Wording(front.language or language, overrides)
    limit = page_limit or front.page_limit or Settings().page_limit
    document = parse(text, path, wording)
    if not document.front.title:
        title = wording.say(f"document.kind.{front.kind}")
        document = replace(document, front=replace(document.front, title=title))
    laid_out = to_pdf(document, wording, limit) if to == "pdf" or has_pango() else None
    found = laid_out.problems if laid_out else ()
    if to == "pdf" and laid_out:
        data = laid_out.pdf.data
    else:
        found = tuple(one for one in found if one.code != "markdown-no-font")
        if to == "tex":
            data, more = to_tex(document, wording, path.parent)
            found += more
        else:
            data = to_docx(document, wording)
    target = path.with_suffix(f".{to}")
    return Rendered(
        target,
        laid_out.pdf.pages if laid_out else None,
        limit,
        laid_out.lines_over if laid_out else 0,
        tuple((p.line, p.plain.removeprefix(PROMPT).strip(" :")) for p in document.every("prompt")),
        (*document.problems, *found),
        wording.language,
        save(target, data),
    )


def render_first(path: Path, wording: Wording) -> Rendered:
    """A new document as PDF. Without Pango it is for Word, or else LaTeX, with the reason."""
    to: Format = "pdf" if has_pango() else "docx" if pandoc_program() else "tex"
    rendered = render(path, to, wording.overrides, wording.language)
    if to == "pdf":
        return rendered
    why = Finding("no-pdf", "warning", {"to": to, "system": sys.platform})
    return replace(rendered, problems=(*rendered.problems, why))


def warm_up(text: str, path: Path, wording: Wording) -> None:
    """Load libraries, fonts and formulas now, so that a later `render` of this text is quick."""
    if has_pango():
        prepare(parse(text, path, wording), wording)
