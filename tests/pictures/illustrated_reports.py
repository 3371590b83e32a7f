"""Reports with pictures, as Word, Markdown and LaTeX, and as PDF from those."""

import io
import zipfile
from dataclasses import dataclass
from xml.sax.saxutils import escape

import numpy as np
from PIL import Image

from tests.pictures import drawings
from tests.report import producers
from tests.report.producers import Heading, Report

SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:a="{SCHEMAS}/drawingml/2006/main" xmlns:c="{SCHEMAS}/drawingml/2006/chart" '
    f'xmlns:wp="{SCHEMAS}/drawingml/2006/wordprocessingDrawing" xmlns:r="{RELATIONS}" '
    f'xmlns:pic="{SCHEMAS}/drawingml/2006/picture"'
)
FILLER = "Varje testbild jämförs med alla klasser, och resultatet sparas i en tabell. " * 4


@dataclass
class Shown:
    """Pictures in a row: the bytes of image files, or for Word the rows of a chart's numbers."""

    pictures: list
    caption: str = ""
    # In points, of them all.
    width: float = 210
    # The share of each that Word hides at the left, top, right and bottom.
    crop: tuple = (0, 0, 0, 0)


def around(*results, dim=10):
    return [
        Heading("Inledning"),
        FILLER,
        Heading("Metod"),
        f"Vi använder underrumsmetoden{f' med d = {dim}' if dim else ''}. {FILLER}",
        Heading("Resultat"),
        *results,
        Heading("Diskussion"),
        FILLER,
    ]


def examples_of(answers, label, dim=10):
    """The test samples of a class that the subspace method gets right, and those it gets wrong."""
    truth = answers.problem.test_labels
    hits = answers.predictions("subspace", dim) == truth
    return [np.flatnonzero((truth == label) & (hits == hit)).tolist() for hit in (True, False)]


def one_each(answers, tests=(), training=()):
    """As the course's ima.m draws them."""
    images = drawings.images_of(answers.problem, tests, training)
    return [drawings.saved(drawings.digits([image])) for image in images]


def _suffix(data):
    return "pdf" if data.startswith(b"%PDF") else Image.open(io.BytesIO(data)).format.lower()


def _text(block):
    return block.text if isinstance(block, Heading) else block


def markdown(blocks, folder):
    parts = []
    for at, block in enumerate(blocks):
        if isinstance(block, Shown):
            names = [f"bild {at}-{n}.png" for n in range(len(block.pictures))]
            for name, data in zip(names, block.pictures, strict=True):
                (folder / name).write_bytes(data)
            parts += [" ".join(f"![](<{name}>)" for name in names), block.caption]
        else:
            parts.append("## " * isinstance(block, Heading) + _text(block))
    (folder / "rapport.md").write_text("\n\n".join(parts), encoding="utf-8")
    return folder / "rapport.md"


def latex(blocks, folder, preamble=""):
    parts = []
    for at, block in enumerate(blocks):
        if isinstance(block, Shown):
            parts.append(r"\begin{center}")
            for n, data in enumerate(block.pictures):
                name = f"f{at}-{n}.{_suffix(data)}"
                (folder / name).write_bytes(data)
                width = block.width / len(block.pictures)
                parts[-1] += rf"\includegraphics[width={width}pt]{{{name}}} "
            parts[-1] += r"\\* " + block.caption.replace("&", r"\&") + r"\end{center}"
        else:
            parts.append(rf"\section*{{{block.text}}}" if isinstance(block, Heading) else block)
    (folder / "rapport.tex").write_text(
        r"\documentclass[a4paper,twocolumn]{article}\usepackage[T1]{fontenc}"
        rf"\usepackage{{lmodern,graphicx}}{preamble}\begin{{document}}"
        + "\n\n".join(parts)
        + r"\end{document}",
        encoding="utf-8",
    )
    producers._run("pdflatex", "-interaction=nonstopmode", "rapport.tex", folder=folder)
    return folder / "rapport.pdf"


def _chart(rows):
    def points(values):
        cells = "".join(f'<c:pt idx="{n}"><c:v>{v}</c:v></c:pt>' for n, v in enumerate(values))
        return f'<c:f>A1</c:f><c:numCache><c:ptCount val="{len(values)}"/>{cells}</c:numCache>'

    series = "".join(
        f'<c:ser><c:idx val="{at}"/><c:order val="{at}"/><c:spPr><a:solidFill>'
        f'<a:srgbClr val="{colour}"/></a:solidFill></c:spPr>'
        f"<c:cat><c:numRef>{points(range(len(row)))}</c:numRef></c:cat>"
        f"<c:val><c:numRef>{points(row)}</c:numRef></c:val></c:ser>"
        for at, (row, colour) in enumerate(zip(rows, ("4472C4", "ED7D31", "A5A5A5"), strict=False))
    )
    axes = "".join(
        f'<c:{kind}><c:axId val="{own}"/><c:scaling/><c:delete val="0"/><c:axPos val="{side}"/>'
        f'{grid}<c:crossAx val="{3 - own}"/></c:{kind}>'
        for kind, own, side, grid in (
            ("catAx", 1, "b", ""),
            ("valAx", 2, "l", "<c:majorGridlines/>"),
        )
    )
    return (
        f'<c:chartSpace {NAMESPACES}><c:chart><c:plotArea><c:barChart><c:barDir val="col"/>'
        f'<c:grouping val="clustered"/><c:varyColors val="0"/>{series}<c:axId val="1"/>'
        f'<c:axId val="2"/></c:barChart>{axes}</c:plotArea></c:chart></c:chartSpace>'
    )


def _drawing(picture, block, parts):
    key, width = f"p{len(parts)}", block.width / len(block.pictures)
    if isinstance(picture, bytes):
        parts[key] = "image", f"media/{key}.png", picture
        across, down = Image.open(io.BytesIO(picture)).size
        left, top, right, bottom = block.crop
        height = width * down * (1 - top - bottom) / (across * (1 - left - right))
        crop = " ".join(f'{s}="{round(1e5 * c)}"' for s, c in zip("ltrb", block.crop, strict=True))
        kind = "picture"
        inside = (
            '<pic:pic><pic:nvPicPr><pic:cNvPr id="0" name=""/><pic:cNvPicPr/></pic:nvPicPr>'
            f'<pic:blipFill><a:blip r:embed="{key}"/><a:srcRect {crop}/><a:stretch/></pic:blipFill>'
            '<pic:spPr><a:prstGeom prst="rect"/></pic:spPr></pic:pic>'
        )
    else:
        parts[key] = "chart", f"charts/{key}.xml", _chart(picture)
        kind, inside, height = "chart", f'<c:chart r:id="{key}"/>', 0.65 * width
    return (
        f"<w:r><w:drawing {NAMESPACES}><wp:inline>"
        f'<wp:extent cx="{round(12700 * width)}" cy="{round(12700 * height)}"/>'
        f'<wp:docPr id="{len(parts)}" name="{key}"/><a:graphic>'
        f'<a:graphicData uri="{SCHEMAS}/drawingml/2006/{kind}">{inside}</a:graphicData>'
        "</a:graphic></wp:inline></w:drawing></w:r>"
    )


def word(blocks, folder, name="rapport", captions_above=False):
    parts, texts, rows = {}, [], []
    for block in blocks:
        if isinstance(block, Shown):
            rows.append("".join(_drawing(picture, block, parts) for picture in block.pictures))
            pair = [f"@{len(rows)}@", block.caption]
            texts += pair[::-1] if captions_above else pair
        else:
            texts.append(block)
    plain = producers.as_docx(Report(name, texts, columns=2))
    path = folder / f"{name}.docx"
    with zipfile.ZipFile(io.BytesIO(plain)) as source, zipfile.ZipFile(path, "w") as archive:
        files = {member: source.read(member).decode() for member in source.namelist()}
        for number, row in enumerate(rows, 1):
            files["word/document.xml"] = files["word/document.xml"].replace(
                f'<w:t xml:space="preserve">@{number}@</w:t></w:r>', f"</w:r>{row}"
            )
        chart = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"
        files["[Content_Types].xml"] = files["[Content_Types].xml"].replace(
            "<Override",
            '<Default Extension="png" ContentType="image/png"/>'
            f'<Default Extension="xml" ContentType="{chart}"/><Override',
        )
        links = "".join(
            f'<Relationship Id="{key}" Type="{RELATIONS}/{kind}" Target="{escape(target)}"/>'
            for key, (kind, target, _) in parts.items()
        )
        files["word/_rels/document.xml.rels"] = (
            f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'
        )
        files |= {f"word/{target}": data for _, target, data in parts.values()}
        for member, data in files.items():
            archive.writestr(member, data)
    return path


def through_libreoffice(paths, folder):
    profile = f"-env:UserInstallation={(folder / 'office').as_uri()}"
    producers._run("soffice", profile, "--headless", "--convert-to", "pdf", *paths, folder=folder)
    return [folder / f"{path.stem}.pdf" for path in paths]
