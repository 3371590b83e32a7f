"""From the pictures of a report to what they show."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.claims.illustration import Illustration, Specimen
from grader.claims.mentions import dims_at, methods_in, plain
from grader.claims.pictures.bar_series import series_in
from grader.claims.pictures.labelling import Placed, called_wrong
from grader.claims.pictures.picture_words import PictureWords
from grader.data.dataset import Dataset
from grader.findings import Source
from grader.read.documents.document import CAPTION, Document
from grader.read.pictures.graphic import Graphic
from grader.read.table import Box

if TYPE_CHECKING:
    from grader.claims.pictures.blots import Window


def illustrations_of(
    graphics: Sequence[Graphic], document: Document, file: str, dataset: Dataset
) -> list[Illustration]:
    words, text = PictureWords(document, dataset), document.text
    methods, dims = methods_in(text), _dims_in(text, dataset)
    described = [
        replace(_described(graphic, words, file), report_methods=methods, report_dims=dims)
        for graphic in graphics
    ]
    searched = {g: one for g, one in zip(graphics, described, strict=True) if not _is_chart(one)}
    digits, unrecognised = _digits_in(searched, dataset)
    digits = _with_their_set(digits)
    wrong = called_wrong(digits, words)
    found = []
    for graphic, one in zip(graphics, described, strict=True):
        specimens = tuple(
            Specimen(digit.identity, graphic.box and digit.box, wrong.get(digit, ""))
            for digit in digits
            if digit.graphic is graphic
        )
        left = 0 if _is_chart(one) or graphic.plotted else unrecognised.get(graphic)
        series = () if specimens else one.series
        found.append(replace(one, specimens=specimens, unrecognised=left, series=series))
    return found


def _is_chart(picture: Illustration) -> bool:
    """The pixels in a row of digits can pass for a few bars."""
    return any(series.is_whole or picture.theme == "results" for series in picture.series)


def _described(graphic: Graphic, words: PictureWords, file: str) -> Illustration:
    series = series_in(graphic, words.dataset)
    caption = graphic.caption.text if graphic.caption else ""
    named = CAPTION.match(caption)
    own_words = " ".join([*words.about(graphic), *(one.text for one in graphic.lettering)])
    page = graphic.box.page if graphic.box else None
    return Illustration(
        Source(file, named[0] if named else "", "report", graphic.line, page),
        graphic.box,
        caption,
        words.theme(graphic, has_bars=bool(series)),
        series=tuple(series),
        methods=methods_in(own_words),
        dims=_dims_in(own_words, words.dataset),
    )


def _dims_in(text: str, dataset: Dataset) -> tuple[int, ...]:
    dims = {one.what for one in dims_at(plain(text))}
    return tuple(sorted(dim for dim in dims if dim < dataset.problem.features))


def _digits_in(
    graphics: Mapping[Graphic, Illustration], dataset: Dataset
) -> tuple[list[Placed], dict[Graphic, int | None]]:
    """With how many more each picture may show."""
    drawn = [(graphic, graphic.pixels) for graphic in graphics if graphic.pixels is not None]
    # The search is limited, so the likeliest pictures come first.
    drawn.sort(
        key=lambda pair: ("examples", None, "results", "other").index(graphics[pair[0]].theme)
    )
    if not drawn or not dataset.problem.image_shape:
        return [], {}
    # It needs scipy, which takes time to import.
    from grader.claims.pictures.sightings import DigitSearch

    search, digits, unrecognised = DigitSearch(dataset), list[Placed](), {}
    for graphic, pixels in drawn:
        sightings, unrecognised[graphic] = search.through(pixels, graphics[graphic].theme)
        whole = graphic.box or Box(0, 0, 0, pixels.shape[1], pixels.shape[0])
        digits += [
            Placed(one.identity, graphic, _on_page(one.frame, whole, len(pixels)))
            for one in sightings
        ]
    return digits, unrecognised


def _with_their_set(digits: Sequence[Placed]) -> list[Placed]:
    """A plain one among digits that are all from the training set is from there too."""
    trained = {digit.figure for digit in digits if not digit.identity.tests}
    tested = {digit.figure for digit in digits if not digit.identity.may_be_training}
    return [
        replace(digit, identity=replace(digit.identity, tests=()))
        if digit.figure in trained - tested
        else digit
        for digit in digits
    ]


def _on_page(frame: "Window", whole: Box, height: int) -> Box:
    scale = (whole.top - whole.bottom) / height
    left, right = (whole.left + scale * side for side in (frame.left, frame.right))
    top, bottom = (whole.top - scale * side for side in (frame.top, frame.bottom))
    return Box(whole.page, left, bottom, right, top)
