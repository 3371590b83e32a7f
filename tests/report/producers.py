"""One description of a report, set by the programs that students use."""

import base64
import html
import io
import re
import shutil
import subprocess
import zipfile
from dataclasses import dataclass, field
from xml.sax.saxutils import escape


@dataclass
class Heading:
    text: str


@dataclass
class Table:
    """A cell of None is spanned by the one to its left. A newline in a cell breaks its line."""

    rows: list
    caption: str = ""
    header: int = 1
    # The row that begins the next page.
    split_at: int | None = None


@dataclass
class Chart:
    """A bar chart whose ticks and labels are text in the PDF."""

    values: list
    caption: str


@dataclass
class Report:
    name: str
    blocks: list
    producer: str = "weasyprint"
    columns: int = 1
    align: str = "center"
    captions_above: bool = True
    repeats_header: bool = False
    font: str = "Liberation Serif"
    # The wrong numbers in it, as printed.
    planted: list = field(default_factory=list)


def produce(reports, folder):
    """The file of each report, by name. Each program is started once for all that are its."""
    makers = {
        "libreoffice": _libreoffice,
        "latex": _latex,
        "chromium": _chromium,
        "weasyprint": _weasyprint,
        "docx": lambda some, folder: [_write(folder, r, ".docx", as_docx(r)) for r in some],
        "markdown": lambda some, folder: [_write(folder, r, ".md", as_markdown(r)) for r in some],
    }
    files = {}
    for producer, make in makers.items():
        if some := [report for report in reports if report.producer == producer]:
            files.update(zip((report.name for report in some), make(some, folder), strict=True))
    return files


def _write(folder, report, suffix, content):
    path = folder / f"{report.name}{suffix}"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def _run(*command, folder):
    subprocess.run(
        list(map(str, command)), cwd=folder, check=True, capture_output=True, timeout=300
    )


def _libreoffice(reports, folder):
    sources = [_write(folder, report, ".docx", as_docx(report)) for report in reports]
    profile = f"-env:UserInstallation={(folder / 'office').as_uri()}"
    _run("soffice", profile, "--headless", "--convert-to", "pdf", *sources, folder=folder)
    return [source.with_suffix(".pdf") for source in sources]


def _latex(reports, folder):
    sources = [_write(folder, report, ".tex", as_tex(report)) for report in reports]
    for source in sources:
        _run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", source.name, folder=folder)
    return [source.with_suffix(".pdf") for source in sources]


def _chromium(reports, folder):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"):
        options.add_argument(flag)
    files = []
    with webdriver.Chrome(
        options, webdriver.ChromeService(shutil.which("chromedriver"))
    ) as browser:
        for report in reports:
            browser.get(_write(folder, report, ".html", as_html(report)).as_uri())
            printed = browser.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})
            files.append(_write(folder, report, ".pdf", base64.b64decode(printed["data"])))
    return files


def _weasyprint(reports, folder):
    from weasyprint import HTML

    return [_write(folder, r, ".pdf", HTML(string=as_html(r)).write_pdf()) for r in reports]


def _spans(row):
    cells = []
    for cell in row:
        if cell is None:
            cells[-1][1] += 1
        else:
            cells.append([cell, 1])
    return cells


def _captioned(report, body, caption):
    return caption + body if report.captions_above else body + caption


def as_html(report):
    parts = []
    for block in report.blocks:
        if isinstance(block, Heading):
            parts.append(f"<h2>{html.escape(block.text)}</h2>")
        elif isinstance(block, Table):
            rows = [
                f"<tr{' class=split' * (at == block.split_at)}>"
                + "".join(
                    f"<td colspan={span}>{html.escape(text).replace(chr(10), '<br>')}"
                    for text, span in _spans(row)
                )
                for at, row in enumerate(block.rows)
            ]
            head = block.header * report.repeats_header
            body = f"<table><thead>{''.join(rows[:head])}<tbody>{''.join(rows[head:])}</table>"
            caption = f"<p class=caption>{html.escape(block.caption)}" + "</p>"
            parts.append(_captioned(report, body, caption if block.caption else ""))
        elif isinstance(block, Chart):
            ticks = "".join(f"<text x=0 y={100 - 15 * n}>{76 + 4 * n}%</text>" for n in range(7))
            bars = "".join(
                f"<rect x={30 + 24 * n} y={385 - 3.75 * v} width=16 height={3.75 * v - 285} />"
                for n, v in enumerate(block.values)
            )
            labels = "".join(f"<text x={35 + 24 * n} y=112>{n}</text>" for n in range(10))
            parts.append(
                f"<svg width=280 height=120 font-size=9>{labels}{ticks}{bars}</svg>"
                f"<p class=caption>{html.escape(block.caption)}</p>"
            )
        else:
            parts.append(f"<p>{html.escape(block)}</p>")
    return f"""<!doctype html><meta charset=utf-8><style>
        @page {{ size: A4; margin: 2cm; @bottom-center {{ content: counter(page) }} }}
        body {{ font: 10pt "{report.font}"; {"columns: 2;" * (report.columns == 2)} }}
        h2 {{ font-size: 12pt; margin: 6pt 0 }} p {{ margin: 5pt 0; text-align: justify }}
        .caption {{ font-size: 9pt; font-style: italic }} .split {{ break-before: page }}
        table {{ border-collapse: collapse; font-size: 9pt }} tr {{ break-inside: avoid }}
        td {{ border: 0.5pt solid; padding: 1pt 3pt; text-align: {report.align} }}
        </style>{"".join(parts)}"""


def as_docx(report):
    def paragraph(text, size=20, bold=False, align="both"):
        style = f'<w:rFonts w:ascii="{report.font}" w:hAnsi="{report.font}"/>{"<w:b/>" * bold}'
        # Google Docs leaves zero-width spaces between its runs.
        lines = "<w:br/>".join(
            '<w:t xml:space="preserve">' + escape(line).replace(" = ", " \u200b= ") + "</w:t>"
            for line in text.split("\n")
        )
        return (
            '<w:p><w:pPr><w:spacing w:after="60"/>'
            f'<w:jc w:val="{align}"/></w:pPr>'
            f'<w:r><w:rPr>{style}<w:sz w:val="{size}"/></w:rPr>{lines}</w:r></w:p>'
        )

    def table(rows):
        width = min(4400 if report.columns == 2 else 9000, 1500 * len(rows[0])) // len(rows[0])
        size = 18 if width > 700 else 11
        cells = (
            "".join(
                f'<w:tc><w:tcPr><w:tcW w:w="{width * span}" w:type="dxa"/>'
                f'<w:gridSpan w:val="{span}"/></w:tcPr>'
                f"{paragraph(text, size, align=report.align)}</w:tc>"
                for text, span in _spans(row)
            )
            for row in rows
        )
        grid = f'<w:gridCol w:w="{width}"/>' * len(rows[0])
        margins = '<w:left w:w="40" w:type="dxa"/><w:right w:w="40" w:type="dxa"/>'
        return (
            f'<w:tbl><w:tblPr><w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
            f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
            + "".join(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{row}</w:tr>" for row in cells)
            + "</w:tbl>"
        )

    parts = []
    for block in report.blocks:
        if isinstance(block, Heading):
            parts.append(paragraph(block.text, 22, bold=True, align="left"))
        elif isinstance(block, Table):
            body = table(block.rows[: block.split_at])
            if block.split_at:
                again = block.rows[: block.header * report.repeats_header]
                body += '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'
                body += table(again + block.rows[block.split_at :])
            parts.append(_captioned(report, body, paragraph(block.caption, 18, align="left")))
            parts.append("<w:p/>")
        else:
            parts.append(paragraph(block.caption if isinstance(block, Chart) else block))
    section = (
        '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/>'
        '<w:pgMar w:top="1134" w:right="1134" w:bottom="1134" w:left="1134"/>'
        f'<w:cols w:num="{report.columns}" w:space="500"/></w:sectPr>'
    )
    return docx_of("".join(parts) + section)


def docx_of(body):
    schemas = "http://schemas.openxmlformats.org"
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types">'
        '<Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{schemas}/package/2006/relationships">'
        f'<Relationship Id="r1" Type="{schemas}/officeDocument/2006/relationships/officeDocument" '
        'Target="word/document.xml"/></Relationships>',
        "word/document.xml": f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main">'
        f"<w:body>{body}</w:body></w:document>",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>{text}')
    return data.getvalue()


def as_tex(report):
    def tex(text):
        text = re.sub(r"([%&_#])", r"\\\1", text).replace("×", r"$\times$")
        # As students type them: a decimal comma in a formula gets a thin space after it.
        text = re.sub(r"\bd = \d+|\d+,\d+ ?\\%", lambda found: f"${found[0]}$", text)
        return r"\shortstack{" + text.replace("\n", r"\\") + "}" if "\n" in text else text

    def tabular(rows):
        lines = [
            " & ".join(
                rf"\multicolumn{{{span}}}{{c}}{{{tex(text)}}}" if span > 1 else f"{{{tex(text)}}}"
                for text, span in _spans(row)
            )
            for row in rows
        ]
        columns = "l" + report.align[0] * (len(rows[0]) - 1)
        size = r"\tiny\tabcolsep=2pt" if len(rows[0]) > 6 and report.columns == 2 else r"\small"
        body = r"\\ ".join(lines)
        table = rf"\begin{{tabular}}{{{columns}}}{body}\end{{tabular}}"
        return rf"\begin{{center}}{size}{table}\end{{center}}"

    parts = []
    for block in report.blocks:
        if isinstance(block, Heading):
            parts.append(rf"\section*{{{tex(block.text)}}}")
        elif isinstance(block, Table):
            body = tabular(block.rows[: block.split_at])
            if block.split_at:
                again = block.rows[: block.header * report.repeats_header]
                body += r"\clearpage" + tabular(again + block.rows[block.split_at :])
            caption = rf"\begin{{center}}{tex(block.caption)}\end{{center}}"
            parts.append(_captioned(report, body, caption))
        else:
            parts.append(tex(block.caption if isinstance(block, Chart) else block))
    # Without these, TeX draws each accent apart from its letter.
    fonts = r"\usepackage[T1]{fontenc}\usepackage{lmodern}" * ("Serif" in report.font)
    return (
        rf"\documentclass[a4paper{',twocolumn' * (report.columns == 2)}]{{article}}{fonts}"
        r"\usepackage[margin=2cm]{geometry}\begin{document}"
        + "\n\n".join(parts)
        + r"\end{document}"
    )


def as_markdown(report):
    parts = []
    for block in report.blocks:
        if isinstance(block, Heading):
            parts.append(f"## {block.text}")
        elif isinstance(block, Table):
            rows = [[text for text, span in _spans(row) for _ in range(span)] for row in block.rows]
            rows.insert(1, ["---"] * len(rows[0]))
            body = "\n".join(f"| {' | '.join(row)} |".replace("\n", " ") for row in rows)
            parts.append(_captioned(report, f"\n\n{body}\n\n", block.caption))
        elif isinstance(block, Chart):
            parts.append(f"![{block.caption}](chart.png)")
        else:
            parts.append(block)
    return "\n\n".join(parts) + "\n"
