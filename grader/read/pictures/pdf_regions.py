"""Where on a PDF's page there are pictures: images, and shapes that stand together."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from grader.read.table import Box

MOST_OBJECTS = 60_000
MOST_NESTING = 8
# In points. Anything thinner is a rule, and shapes nearer to each other are one drawing.
THINNEST = 1.6
REACH = 7
SMALLEST_PICTURE = 10
# A formula may be drawn as shapes.
LARGEST_LETTER = 20
# Of 255. Text is often set on a pale box.
WHITE, PALE = 250, 225
# A shape that covers this share of the page is its background.
BACKGROUND = 0.6
MOST_REGIONS = 200

# Left, bottom, right and top.
Bounds = tuple[float, float, float, float]


@dataclass(frozen=True)
class Region:
    box: Box
    # For each of its images: the width and height in pixels, and its pixels to a point.
    images: tuple[tuple[int, int, float], ...]
    has_shapes: bool


@dataclass(frozen=True)
class _Drawn:
    bounds: Bounds
    image: tuple[int, int, float] | None = None
    # A rule, a frame or a letter holds a drawing together, and is none by itself.
    is_rule: bool = False


def regions_on(page: Any, number: int) -> list[Region]:
    """In the order in which they were written."""
    whole = page.get_bbox()
    objects = (
        pdfium.FPDFPage_GetObject(page.raw, at)
        for at in range(pdfium.FPDFPage_CountObjects(page.raw))
    )
    most = BACKGROUND * _area(whole)
    drawn = [
        one
        for one in islice(_drawn(objects, pypdfium2.PdfMatrix(), whole, 0), MOST_OBJECTS)
        if one.image or _area(one.bounds) < most
    ]
    regions = []
    for members in _clusters(drawn) if not all(one.is_rule for one in drawn) else ():
        solid = [one for one in members if not one.is_rule]
        left, bottom, right, top = _around(solid or members)
        if solid and min(right - left, top - bottom) >= SMALLEST_PICTURE:
            images = tuple(one.image for one in solid if one.image)
            regions.append(Region(Box(number, *_around(members)), images, len(images) < len(solid)))
    return regions


def _around(drawn: list[_Drawn]) -> Bounds:
    lefts, bottoms, rights, tops = zip(*(one.bounds for one in drawn), strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _area(bounds: Bounds) -> float:
    return (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])


def _drawn(objects: Iterator[Any], matrix: Any, window: Bounds, depth: int) -> Iterator[_Drawn]:
    """What shows of the objects within the window. `matrix` takes their places to the page."""
    sides = [ctypes.c_float() for _ in range(4)]
    for one in objects:
        kind = pdfium.FPDFPageObj_GetType(one)
        if kind == pdfium.FPDF_PAGEOBJ_TEXT or not pdfium.FPDFPageObj_GetBounds(one, *sides):
            continue
        full = matrix.on_rect(*(side.value for side in sides))
        bounds = _shared([full, window, *(matrix.on_rect(*clip) for clip in _clips(one))])
        if not bounds:
            continue
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            width, height = ctypes.c_uint(), ctypes.c_uint()
            pdfium.FPDFImageObj_GetImagePixelSize(one, width, height)
            density = (width.value * height.value / max(_area(full), 1e-6)) ** 0.5
            yield _Drawn(bounds, (width.value, height.value, density))
        elif kind != pdfium.FPDF_PAGEOBJ_FORM:
            yield from _shape(one, bounds)
        elif depth < MOST_NESTING:
            own = pdfium.FS_MATRIX()
            pdfium.FPDFPageObj_GetMatrix(one, own)
            count = pdfium.FPDFFormObj_CountObjects(one)
            inside = (pdfium.FPDFFormObj_GetObject(one, at) for at in range(count))
            inner = pypdfium2.PdfMatrix.from_raw(own).multiply(matrix)
            yield from _drawn(inside, inner, bounds, depth + 1)


def _shared(boxes: list[Bounds]) -> Bounds | None:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    left, bottom, right, top = max(lefts), max(bottoms), min(rights), min(tops)
    return (left, bottom, right, top) if left <= right and bottom <= top else None


def _clips(one: Any) -> Iterator[Bounds]:
    """A cropped image is whole in the file, and so is a bar whose axis begins above zero."""
    clip, x, y = pdfium.FPDFPageObj_GetClipPath(one), ctypes.c_float(), ctypes.c_float()
    for path in range(min(pdfium.FPDFClipPath_CountPaths(clip), MOST_NESTING) if clip else 0):
        count = pdfium.FPDFClipPath_CountPathSegments(clip, path)
        points = []
        for at in range(count if count <= 6 else 0):
            pdfium.FPDFPathSegment_GetPoint(
                pdfium.FPDFClipPath_GetPathSegment(clip, path, at), x, y
            )
            points.append((x.value, y.value))
        if points:
            xs, ys = zip(*points, strict=True)
            yield min(xs), min(ys), max(xs), max(ys)


def _shape(one: Any, bounds: Bounds) -> Iterator[_Drawn]:
    """Nothing for a white one, which does not show."""
    fill, stroke = ctypes.c_int(1), ctypes.c_int()
    colour = [ctypes.c_uint() for _ in range(4)]
    pdfium.FPDFPath_GetDrawMode(one, fill, stroke)
    pdfium.FPDFPageObj_GetFillColor(one, *colour)
    darkest = min(part.value for part in colour[:3]) if fill.value and colour[3].value else 255
    if darkest < WHITE or stroke.value:
        width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        is_curve = pdfium.FPDFPath_CountSegments(one) > 5
        # The pixels of a small digit are thin both ways.
        is_thin = min(width, height) < THINNEST and max(width, height) > 2 * THINNEST
        is_solid = max(width, height) > LARGEST_LETTER if is_curve else darkest < PALE
        yield _Drawn(bounds, is_rule=is_thin or not is_solid)


def _clusters(drawn: list[_Drawn]) -> list[list[_Drawn]]:
    """Images stay apart unless they touch, so that each keeps its own caption."""
    extents, clusters = np.empty((0, 4)), list[list[_Drawn]]()
    for one in drawn:
        reach = 0.1 if one.image else REACH / 2
        extent = np.add(one.bounds, (-reach, -reach, reach, reach))
        meets = ((extents[:, :2] <= extent[2:]) & (extent[:2] <= extents[:, 2:])).all(axis=1)
        first, *others = np.flatnonzero(meets).tolist() or [len(clusters)]
        if first == len(clusters):
            if first >= MOST_REGIONS and one.is_rule:
                continue
            extents = np.vstack([extents, extent])
            clusters.append([])
        joined = np.vstack([extents[[first, *others]], extent])
        extents[first] = *joined[:, :2].min(axis=0), *joined[:, 2:].max(axis=0)
        clusters[first].append(one)
        for at in reversed(others):
            clusters[first] += clusters.pop(at)
        extents = np.delete(extents, others, axis=0) if others else extents
    return clusters
