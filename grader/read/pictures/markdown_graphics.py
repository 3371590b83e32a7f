"""The pictures of a Markdown file. Only files in its own folder are read, and nothing fetched."""

import base64
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from grader.errors import Unreadable
from grader.read.documents.document import Document, tidy
from grader.read.documents.markdown_file import parsed
from grader.read.pictures.captioning import captioned
from grader.read.pictures.graphic import MOST_GRAPHICS, Graphic, PixelBudget
from grader.read.pictures.image_files import MOST_MEGABYTES, decoded, image_file
from grader.read.table import Passage
from grader.settings import MEGABYTE


def read(path: Path, document: Document) -> list[Graphic]:
    budget, folder = PixelBudget(), path.parent.resolve()
    images = [
        (node, block.map[0] + 1 if block.map else None)
        for block in parsed(path)[0].walk()
        if block.type == "inline"
        for node in block.walk()
        if node.type == "image"
    ]
    graphics, descriptions = [], set()
    for node, line in images[: MOST_GRAPHICS + 1]:
        graphic = Graphic() if budget.is_spent else _loaded(folder, str(node.attrs["src"]))
        # An image's own description is its caption, unless it is a mere word such as "image".
        own = Passage(tidy(node.content), "caption", line) if " " in node.content else None
        graphics.append(replace(budget.spend(graphic), line=line, caption=own))
        descriptions.add(line if node.content else None)
    passages = [
        passage
        for passage in document.passages
        if not (passage.kind == "caption" and passage.line in descriptions)
    ]
    # The reader passes over HTML, which may show a picture all the same.
    graphics += [Graphic(line=one.line) for one in passages if "<img" in one.text][:1]
    flow: list[Passage | Graphic] = [*graphics, *passages]
    return captioned(sorted(flow, key=lambda one: one.line or 0))


def _loaded(folder: Path, address: str) -> Graphic:
    try:
        if address.startswith("data:"):
            return decoded(base64.b64decode(address.partition(",")[2]))
        file = image_file(folder, unquote(address))
        is_small = file.stat().st_size <= MOST_MEGABYTES * MEGABYTE
        return decoded(file.read_bytes()) if is_small else Graphic()
    except (Unreadable, ValueError, PermissionError):
        return Graphic()
