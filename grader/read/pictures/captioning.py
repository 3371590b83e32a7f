"""Which caption goes with which picture."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from grader.read.pictures.graphic import Graphic
from grader.read.table import Passage

# A line this short between a picture and its caption is a label, such as "(a) Right".
LONGEST_LABEL = 45


def by_habit(sides: Sequence[tuple[Passage | None, Passage | None]]) -> list[Passage | None]:
    """For each picture, the text above it or the text below it.

    A text between two pictures goes with the one that the writer's habit points to.
    """
    above, below = ({pair[side] for pair in sides} - {None} for side in (0, 1))
    usual = 0 if len(above - below) > len(below - above) else 1
    taken = (above, below)[usual]
    return [
        pair[usual] or (None if pair[1 - usual] in taken else pair[1 - usual]) for pair in sides
    ]


def is_of_figure(passage: Passage) -> bool:
    return passage.kind == "caption" and not passage.names_a_table


def captioned(flow: Sequence[Passage | Graphic]) -> list[Graphic]:
    """The pictures of a document that has an order and no places, with their captions."""
    runs = list(_runs(flow))
    sides = [
        (_joined(_captions(flow[:start][::-1])[::-1]), _joined(_captions(flow[end:])))
        for start, end in runs
    ]
    found = []
    for (start, end), caption, (_, below) in zip(runs, by_habit(sides), sides, strict=True):
        graphics = [one for one in flow[start:end] if isinstance(one, Graphic)]
        # In a table, a row of pictures stands over a row of their captions.
        each: Sequence[Passage | None] = _captions(flow[end:]) if caption is below else []
        each = each if len(each) == len(graphics) else [caption] * len(graphics)
        before = flow[start - 1] if start else None
        is_led = isinstance(before, Passage) and before.kind == "text"
        lead = before.text if is_led and len(graphics) == end - start else ""  # type: ignore[union-attr]
        found += [
            replace(graphic, caption=graphic.caption or own, lead=lead)
            for graphic, own in zip(graphics, each, strict=True)
        ]
    return found


def _is_label(one: Passage | Graphic) -> bool:
    return isinstance(one, Passage) and one.kind == "text" and len(one.text) <= LONGEST_LABEL


def _runs(flow: Sequence[Passage | Graphic]) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch of pictures with nothing but labels between them."""
    for _, group in groupby(
        range(len(flow)), lambda at: isinstance(flow[at], Graphic) or _is_label(flow[at])
    ):
        if places := [at for at in group if isinstance(flow[at], Graphic)]:
            yield places[0], places[-1] + 1


def _captions(onward: Sequence[Passage | Graphic]) -> list[Passage]:
    near = takewhile(
        lambda one: _is_label(one) or (isinstance(one, Passage) and is_of_figure(one)), onward
    )
    return [one for one in near if isinstance(one, Passage) and one.kind == "caption"]


def _joined(captions: Sequence[Passage]) -> Passage | None:
    if not captions:
        return None
    return replace(captions[0], text=" ".join(caption.text for caption in captions))
