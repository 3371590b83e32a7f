"""A document's images. Only files in its own folder are read, and nothing is fetched."""

import io
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from grader.errors import Unreadable, UsageError
from grader.read.pictures.image_files import FORMATS, MOST_MEGABYTES, MOST_MEGAPIXELS, image_file
from grader.settings import MEGABYTE
from grader.write.figures.pictures import data_uri
from grader.write.render.html_to_pdf import typeset

MOST_IMAGES = 50
# More than print can show at the width of a page.
LONGEST_SIDE = 2000
SCREEN_DPI = 96


@dataclass(frozen=True)
class Picture:
    """A PNG or JPEG, and its natural size in points. `is_original` if the file holds just that."""

    path: Path
    data: bytes
    format: str
    width: float
    height: float
    is_original: bool

    @property
    def uri(self) -> str:
        return data_uri(self.data, f"image/{self.format}")


class Gallery:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.count = 0

    def load(self, written: str) -> Picture:
        """Raises `Unreadable` with a reason under [document.image] in the wording."""
        self.count += 1
        if self.count > MOST_IMAGES:
            raise Unreadable("too-many", str(MOST_IMAGES))
        path = image_file(self.folder, written)
        if path.stat().st_size > MOST_MEGABYTES * MEGABYTE:
            raise Unreadable("too-large", f"{MOST_MEGABYTES} MB")
        try:
            return _drawing(path) if path.suffix.lower() in (".svg", ".pdf") else _raster(path)
        except (Unreadable, UsageError):
            raise
        except Exception as error:
            raise Unreadable("not-an-image") from error


def _raster(path: Path) -> Picture:
    data = path.read_bytes()
    with Image.open(io.BytesIO(data), formats=FORMATS) as image:
        if image.width * image.height > MOST_MEGAPIXELS * 10**6:
            raise Unreadable("too-large", f"{MOST_MEGAPIXELS} Mpx")
        image.load()
        points = 72 / max(float(image.info.get("dpi", (0,))[0]), SCREEN_DPI)
        kind = "jpeg" if image.format in ("JPEG", "MPO") else "png"
        upright = ImageOps.exif_transpose(image) if image.getexif() else image
        size = upright.width * points, upright.height * points
        is_plain = image.format in ("PNG", "JPEG") and image.mode in ("L", "RGB", "RGBA", "P")
        if is_plain and upright is image and max(image.size) <= LONGEST_SIDE:
            return Picture(path, data, kind, *size, is_original=True)
        return Picture(path, _encoded(upright, kind), kind, *size, is_original=False)


def _drawing(path: Path) -> Picture:
    """Word and LaTeX take no SVG, so drawings become pixels for every format alike."""
    import pypdfium2

    data = path.read_bytes()
    if path.suffix.lower() == ".svg":
        data = _svg_as_pdf(data)
    with pypdfium2.PdfDocument(data) as document:
        width, height = document[0].get_size()
        image = document[0].render(scale=LONGEST_SIDE * 0.75 / max(width, height)).to_pil()
        points = width / image.width
        box = ImageOps.invert(image.convert("RGB")).getbbox()
        if box is None:
            raise Unreadable("not-an-image")
        # MATLAB saves a plot in the middle of a whole sheet of paper.
        image = image.crop(box)
        size = image.width * points, image.height * points
        return Picture(path, _encoded(image, "png"), "png", *size, is_original=False)


def _svg_as_pdf(svg: bytes) -> bytes:
    style = "@page { size: 600px; margin: 0 } * { margin: 0; max-width: 600px; max-height: 590px }"
    return typeset(f'<style>{style}</style><img src="{data_uri(svg, "image/svg+xml")}">').data


def _encoded(image: Image.Image, kind: str) -> bytes:
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda value: value / 256)
    image = image.convert("RGBA" if image.has_transparency_data and kind == "png" else "RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    stream = io.BytesIO()
    image.save(stream, kind, quality=90, compress_level=3)
    return stream.getvalue()
