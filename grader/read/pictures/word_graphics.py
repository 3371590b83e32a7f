"""The pictures of a Word file: its images, and the numbers in its own bar charts."""

import math
import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from grader.read.documents.document import Document, tidy
from grader.read.documents.word_file import main_part, outermost, part_of, passages_in, style_names
from grader.read.pictures.captioning import captioned
from grader.read.pictures.graphic import Graphic, PixelBudget, Plotted
from grader.read.pictures.image_files import MOST_MEGABYTES, decoded
from grader.read.table import Passage
from grader.settings import MEGABYTE

MOST_SERIES = 32
MOST_POINTS = 300
# Word gives the part of an image that is cropped away in thousandths of a percent.
_WHOLE = 100_000


def read(path: Path, _: Document) -> list[Graphic]:
    with zipfile.ZipFile(path) as archive:
        main = main_part(archive)
        return captioned(list(_WordPackage(archive, main).flow(part_of(archive, main))))


class _WordPackage:
    def __init__(self, archive: zipfile.ZipFile, main: str) -> None:
        self.archive, self.styles, self.budget = archive, style_names(archive), PixelBudget()
        self.has_unread = False
        names, listed = set(archive.namelist()), f"word/_rels/{posixpath.basename(main)}.rels"
        targets = {
            link.get("Id"): posixpath.normpath(posixpath.join("/word", link.get("Target", "")))[1:]
            for link in (part_of(archive, listed) if listed in names else ())
        }
        self.parts = {key: name for key, name in targets.items() if name in names}

    def flow(self, parent: Element) -> Iterator[Passage | Graphic]:
        """In the order of the file. Within a paragraph, the pictures come after running text."""
        for paragraph in outermost(parent, ("p",)):
            own = [replace(one, text=tidy(one.text)) for one in passages_in(paragraph, self.styles)]
            first = next((at for at, one in enumerate(own) if one.kind == "caption"), len(own))
            yield from own[:first]
            drawings = list(outermost(paragraph, ("drawing", "pict", "object")))
            for drawing in drawings:
                yield from self._graphics(drawing)
            yield from own[first:]
            boxed = [
                one for box in outermost(paragraph, ("txbxContent",)) for one in self.flow(box)
            ]
            yield from _unordered(boxed) if len(drawings) > 2 else boxed

    def _graphics(self, drawing: Element) -> Iterator[Graphic]:
        shown = list(outermost(drawing, ("blipFill", "imagedata", "chart", "txbxContent")))
        if not shown:
            # Shapes, which only Word can draw.
            yield Graphic()
        for element in (one for one in shown if one.tag != "txbxContent"):
            if not self.budget.is_spent:
                yield self.budget.spend(self._graphic(element))
            elif not self.has_unread:
                self.has_unread = True
                yield Graphic()

    def _graphic(self, element: Element) -> Graphic:
        link = next(element.iter("blip"), element)
        name = self.parts.get(link.get("embed") or link.get("id"))
        if not name or self.archive.getinfo(name).file_size > MOST_MEGABYTES * MEGABYTE:
            return Graphic()
        if element.tag == "chart":
            return _chart(part_of(self.archive, name))
        crop = next(element.iter("srcRect"), Element("srcRect"))
        cut = tuple(_number(crop.get(side, "0")) / _WHOLE for side in "ltrb")
        return decoded(self.archive.read(name), cut)


def _unordered(boxed: list[Passage | Graphic]) -> list[Passage | Graphic]:
    """Floating captions are stored in no telling order, so they count as one."""
    passages = [one for one in boxed if isinstance(one, Passage)]
    if len(passages) < len(boxed) or not any(one.kind == "caption" for one in passages):
        return boxed
    return [Passage(" ".join(one.text for one in passages), "caption")]


def _chart(chart: Element) -> Graphic:
    series = [
        Plotted(tuple(map(_number, _points(one, "val"))), _points(one, "cat"))
        for kind in ("barChart", "bar3DChart")
        for plot in chart.iter(kind)
        for one in plot.findall("ser")
    ]
    titles = [
        " ".join(part.text or "" for part in title.iter() if part.tag in ("t", "v"))
        for title in (*chart.iter("title"), *chart.iterfind(".//ser/tx"))
    ]
    lettering = tuple(Passage(tidy(title)) for title in titles[:MOST_SERIES])
    return Graphic(plotted=tuple(series[:MOST_SERIES]), lettering=lettering)


def _points(series: Element, part: str) -> tuple[str, ...]:
    """Word keeps a copy of the cells that a chart shows, and leaves the empty ones out."""
    cells = {
        int(place): point.findtext("v", "")
        for point in series.iterfind(f"{part}//pt")
        if (place := point.get("idx", "")[:9]).isdecimal() and int(place) < MOST_POINTS
    }
    return tuple(cells.get(at, "") for at in range(max(cells, default=-1) + 1))


def _number(text: str) -> float:
    try:
        return value if math.isfinite(value := float(text)) else math.nan
    except ValueError:
        return math.nan
