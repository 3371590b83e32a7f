"""Which of the digits in a report's pictures its words call misclassified."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.claims.illustration import Identity
from grader.claims.mentions import classes_at, plain
from grader.claims.pictures import picture_words
from grader.claims.pictures.picture_words import PictureWords, Side
from grader.read.pictures.captioning import by_habit
from grader.read.pictures.graphic import Graphic
from grader.read.table import Box, Passage

# In points, from the edge of an image. Its ticks may stand between.
TITLE_REACH = 24
_SINGULAR = re.compile(r"\b(?:en|ett|an?|one) (?:\w+ ){0,2}?(?:fel|mis|wrong|incorrect|inkorrekt)")


@dataclass(frozen=True, eq=False)
class Placed:
    """`box` is on the page. Without pages, it is in the picture's own pixels, counted upwards."""

    identity: Identity
    graphic: Graphic
    box: Box

    @property
    def figure(self) -> object:
        """The same for the digits of one picture, or of pictures with one caption."""
        return self.graphic.caption or self.graphic


def called_wrong(digits: Sequence[Placed], words: PictureWords) -> dict[Placed, str]:
    """With the words that do. A digit's own title decides, then its caption, then a sentence."""
    titles = by_habit([(_title(digit, 1), _title(digit, -1)) for digit in digits])
    figures: dict[object, list[Placed]] = defaultdict(list)
    for digit in digits:
        figures[digit.figure].append(digit)
    found: dict[Placed, str] = {}
    for figure in figures.values():
        told = filter(picture_words.says_how_it_went, words.about(figure[0].graphic))
        text = next(told, "")
        found |= dict.fromkeys(_meant_by(text, figure, words), text)
    for digit, title in zip(digits, titles, strict=True):
        text = title.text if title else ""
        given = picture_words.taken_for(text)
        is_taken_for_another = len(given) == 1 and given[0] != digit.identity.label
        if picture_words.calls_all_wrong(text) or is_taken_for_another:
            found[digit] = text
        elif given or picture_words.says_how_it_went(text):
            found.pop(digit, None)
    return found


def _title(digit: Placed, upward: int) -> Passage | None:
    """The nearest line of words that is centred over the digit (1) or under it (-1)."""
    box, near = digit.box, []
    for line in digit.graphic.lettering:
        if line.words and re.search(r"[^\W\d]{2}", line.text):
            first, last = line.words[0][2], line.words[-1][2]
            gap = first.bottom - box.top if upward > 0 else box.bottom - first.top
            off_centre = abs(first.left + last.right - box.left - box.right) / 2
            if -4 < gap < TITLE_REACH and off_centre < (box.right - box.left) / 5:
                near.append((gap, line))
    return min(near, key=lambda pair: pair[0])[1] if near else None


def _meant_by(text: str, figure: list[Placed], words: PictureWords) -> list[Placed]:
    if picture_words.sets_sides_apart(text):
        side = picture_words.side_called_wrong(text)
        return _outermost(figure, side) if side else []
    is_one_of_several = len(figure) > 1 and _SINGULAR.search(plain(text))
    if not picture_words.calls_all_wrong(text) or is_one_of_several:
        return []
    # A digit of another class may be there to show what they were taken for.
    labels = {digit.identity.label for digit in figure}
    named = [one.what for one in classes_at(plain(text), words.dataset)]
    if len(labels) == 1 or not named:
        return figure
    return [digit for digit in figure if digit.identity.label == named[0]]


def _outermost(figure: list[Placed], side: Side) -> list[Placed]:
    """The row or the column at that side, if there is another one."""
    if figure[0].graphic.box is None and len({digit.graphic for digit in figure}) > 1:
        return []

    def outward(digit: Placed) -> float:
        return float(getattr(digit.box, side)) * (1 if side in ("top", "right") else -1)

    furthest = max(figure, key=outward)
    size = min(furthest.box.top - furthest.box.bottom, furthest.box.right - furthest.box.left)
    found = [digit for digit in figure if outward(furthest) - outward(digit) < size / 2]
    return found if len(found) < len(figure) else []
