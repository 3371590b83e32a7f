"""Finding the image that a document names, and decoding one."""

import io
import re
import unicodedata
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from grader.errors import Unreadable
from grader.read.pictures.graphic import ENLARGEMENT, LONGEST_SIDE, TINY_SIDE, Graphic

MOST_MEGABYTES = 25
MOST_MEGAPIXELS = 50
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")


def image_file(folder: Path, written: str) -> Path:
    """The file within `folder`, which is a resolved path. Raises `Unreadable`."""
    if re.match(r"[a-zA-Z][\w+.-]+:|//|\\\\", written):
        raise Unreadable("address")
    try:
        path = folder / written.replace("\\", "/")
        if not path.resolve().is_relative_to(folder):
            raise Unreadable("outside")
        if not path.exists():
            # The report may have been written where names ignore case or are decomposed.
            same = (p for p in path.parent.iterdir() if _folded(p) == _folded(path))
            path = next(same, path)
        path = path.resolve()
        if not path.is_relative_to(folder):
            raise Unreadable("outside")
        if path.is_file():
            return path
    except (OSError, ValueError, RuntimeError) as error:
        raise Unreadable("missing") from error
    raise Unreadable("missing")


def _folded(path: Path) -> str:
    return unicodedata.normalize("NFC", path.name).casefold()


def decoded(data: bytes, cut: tuple[float, ...] = (0, 0, 0, 0)) -> Graphic:
    """`cut` is the share that the document hides at the left, top, right and bottom."""
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 10**6:
                return Graphic()
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            ImageOps.exif_transpose(image, in_place=True)
            sides = zip(cut, 2 * image.size, strict=True)
            border = tuple(round(max(share, 0) * side) for share, side in sides)
            return _scaled(_on_white(ImageOps.crop(image, border)))
    except Exception:
        # A decoder fails in many ways, and the other pictures are still to be read.
        return Graphic()


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda value: value / 256)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _scaled(image: Image.Image) -> Graphic:
    if min(image.size) <= TINY_SIDE and max(image.size) * ENLARGEMENT <= LONGEST_SIDE:
        image = ImageOps.scale(image, ENLARGEMENT, Image.Resampling.NEAREST)
        return Graphic(np.asarray(image), ENLARGEMENT)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
    return Graphic(np.asarray(image))
