"""What the words that go with a picture say about it. The patterns are for `plain` text."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from grader.claims import lexicon
from grader.claims.illustration import Theme
from grader.claims.mentions import classes_at, dims_at, plain, sentences_of
from grader.data.dataset import Dataset
from grader.read.documents.document import CAPTION, FIGURE, NUMBERS, Document, numbers_named
from grader.read.pictures.graphic import Graphic

Side = Literal["top", "bottom", "left", "right"]

_CLASSIFIED = (
    r"(?:klass(?:ad|at|if)|identif|tolka[dt]|gissa|bedom|classif|predict|label|recogni|guess)"
)
_MISCLASSIFIED = re.compile(
    rf"\b(?:fel(?:aktig\w*)?|inkorrekt\w*|miss?|wrong(?:ly)?|incorrect(?:ly)?)[ -]?{_CLASSIFIED}"
    rf"|{_CLASSIFIED}\w* (?:fel(?:aktigt)?|inkorrekt|wrong(?:ly)?|incorrectly)\b"
    r"|\b(?:blev|got|went) (?:fel|wrong)\b|\bmisread|\bmistaken for|\bfelaktiga? (?:siffr|exempel)"
    r"|^\W*(?:\w\) )?(?:fel|felaktiga?|wrong|incorrect)\W*$"
)
# With these, only some of what is shown may be wrong, or none.
_QUALIFIED = re.compile(
    r"\b(?:inte|ej|icke|aldrig|utan|ing(?:en|a|et)|not|never|no|without|nastan|almost|nearly"
    r"|kan|kunde|skulle|can|could|may|might|would|risk\w*|latt|easily|ofta\w*|often|om|if"
    r"|men|but|medan|while|whereas|bredvid|beside|next to|jamfor\w*|compar\w+|typisk\w*|typical"
    r"|vs|versus|tillsammans|together|referens|reference|ovriga|others?|rest(?:en)?|varav"
    r"|which (?:one|two|three)|vanlig\w*|normal\w*|tydlig\w*|clear|sista|last|forsta|first"
    r"|mitten|middle|ram|frame[ds]?|rod\w*|red|marker\w+|marked)\b|n't|\(\w\)"
)
_SIDES: dict[Side, str] = {
    "top": r"\b(?:ovre|overst\w*|upptill|ovan|top|upper|above)\b",
    "bottom": r"\b(?:nedre|undre|nederst\w*|underst\w*|nedtill|nedan|bottom|lower|below)\b",
    "left": r"\b(?:vanst(?:er|ra)|left)\b",
    "right": r"\b(?:hog(?:er|ra))\b|\(right\)|\bright:|\bthe right\b",
}
_TAKEN_FOR = re.compile(
    rf"(?:(?:{_CLASSIFIED}\w*|tolk\w+|togs|taken) (?:som|as|for|till)(?: (?:en|an?))?"
    r"|\b(?:pred\w*|gissning|gissad|guess\w*)\.? ?[:=]?) ?(\d)\b"
)
_AS_ANOTHER = r"(?: one)? (?:som|as)(?: en| an?)? \d\b"
_SHOWS = r"(?:visar|visas|ses|syns|ser|illustrerar|shows?|displays?|illustrates?|we see)"
_SHOWN_IN = r"(?:visas|ses|syns|finns|shown|seen|displayed) (?:i|in)"
_POINTS_DOWN = re.compile(r":$|\b(?:nedan\w*|below|foljande|following)\b")
_NO_SAMPLES = re.compile(
    r"singul|\bbas(?:vekt|bild|er\b|en\b|is|es\b)|medel(?:v|b|s)|centroid(?:er\w*|en|s)\b|\bmeans?\b"
    r"|residual|flodes|flow ?chart|potat|carrot|\btid(?:en|er)?\b|\btimes?\b"
)
_NO_RESULT = re.compile(
    r"(?:olika|different|various|varying|funktion av|function of|\bmot|against|versus|\bvs\.?"
    r"|beroende pa|depend\w* on|varje|each|per) (?:\S+ ){0,3}(?:[dk]\b|dim|bas|rang|rank|antal"
    r"|number of|grupp|group|korning|run|fold|brus|nois)|fordelning|distribution|histogram"
    r"|togs for|taken for|(?:klass\w+|tolka\w+|predicted) (?:som|as)\b|forvaxl|confus"
    r"|skillnad|difference|forbattr|improve|\bf1\b|confiden|traningsm\w+ storlek"
)
_RESULT = re.compile(rf"{lexicon.RIGHT}|{lexicon.WRONG}")
_EXAMPLES = re.compile(r"exempel|example|test(?:siffr|bild| digit| image)")


class PictureWords:
    """Of one report."""

    def __init__(self, document: Document, dataset: Dataset) -> None:
        self.dataset = dataset
        self._told = list(_sentences_on_figures(document))

    def about(self, graphic: Graphic) -> list[str]:
        """Its caption, and then the sentences that say what it shows."""
        caption = graphic.caption.text if graphic.caption else ""
        named = CAPTION.match(caption)
        numbers = numbers_named(named[0]) if named else set()
        told = [text for about, text in self._told if numbers and numbers <= about]
        last = [graphic.lead[start:end] for start, end in sentences_of(graphic.lead)][-1]
        led = [last] if _POINTS_DOWN.search(plain(last)) and not caption else []
        return [caption[named.end() if named else 0 :].strip(" .:–—-")[:1000], *told[:3], *led]

    def theme(self, graphic: Graphic, has_bars: bool) -> Theme | None:
        titles = " ".join(one.text for one in graphic.lettering)
        caption, *sentences = self.about(graphic)
        for text in map(plain, (f"{caption} {titles}", *sentences)):
            if theme := self._of_chart(text) if has_bars else self._of_picture(text):
                return theme
        return None

    def _of_chart(self, text: str) -> Theme | None:
        is_of_one_class = len({one.what for one in classes_at(text, self.dataset)}) == 1
        is_sweep = len({one.what for one in dims_at(text)}) > 4
        is_other = re.search(lexicon.OTHER_QUANTITY, text) or _NO_RESULT.search(text)
        if is_other or is_of_one_class or is_sweep:
            return "other"
        return "results" if _RESULT.search(text) else None

    def _of_picture(self, text: str) -> Theme | None:
        is_of_a_rate = re.search(lexicon.RATE, text)
        is_of_samples = _MISCLASSIFIED.search(text) or re.search(lexicon.RIGHT, text)
        if is_of_samples and not is_of_a_rate:
            return "examples"
        # A method's name may have a mean in it, and a digit's caption its residual.
        rest = re.sub(r"(?:narm[ae]st\w*|nearest) \w+|\w*metod\w*|\d+ bas\w+", " ", text)
        may_be_samples = _EXAMPLES.search(text) or re.search(_CLASSIFIED, text)
        is_result = is_of_a_rate or re.search(lexicon.SUBJECTS["confusion"], text)
        is_other = is_result or (_NO_SAMPLES.search(rest) and not may_be_samples)
        return "other" if is_other and not _EXAMPLES.search(text) else None


def _sentences_on_figures(document: Document) -> Iterator[tuple[set[str], str]]:
    """Those that say what some figures show, and name no other, with the figures' numbers."""
    reference = re.compile(rf"\b{FIGURE} ?{NUMBERS}")
    for passage in document.passages:
        is_about_one = passage.kind == "text" and reference.search(passage.text)
        for start, end in sentences_of(passage.text) if is_about_one else ():
            text = passage.text[start:end][:1000]
            if len(found := list(reference.finditer(text))) == 1:
                before, after = plain(text[: found[0].start()]), plain(text[found[0].end() :])
                is_subject = len(before) < 4 and re.match(rf",? (?:\w+ )?{_SHOWS}\b", after)
                if is_subject or (len(after) < 8 and re.search(rf"{_SHOWN_IN} $", before)):
                    yield numbers_named(found[0][0]), text


def calls_all_wrong(text: str) -> bool:
    """Whether it calls what is shown misclassified, with nothing to except any of it."""
    text = plain(text)
    rest = re.sub(rf"\bthe right{_AS_ANOTHER}", " ", _MISCLASSIFIED.sub(" ", text))
    is_mixed = re.search(lexicon.RIGHT, rest) or _QUALIFIED.search(rest)
    return rest != text and not is_mixed


def says_how_it_went(text: str) -> bool:
    return bool(_RESULT.search(plain(text)))


def side_called_wrong(text: str) -> Side | None:
    """Such as the bottom in "Top: right. Bottom: misclassified"."""
    text = plain(text)
    if sum(bool(re.search(words, text)) for words in _SIDES.values()) != 2:
        return None
    for clause in re.split(r"[.;,]|\b(?:och|and|samt)\b", text):
        sides = [side for side, words in _SIDES.items() if re.search(words, clause)]
        if len(sides) == 1 and calls_all_wrong(re.sub(_SIDES[sides[0]], "", clause)):
            return sides[0]
    return None


def sets_sides_apart(text: str) -> bool:
    """Not so in "the left one as a 0 and the right one as a 2", where both went wrong."""
    text = plain(text)
    sides = [words for words in _SIDES.values() if re.search(words, text)]
    return len(sides) > 1 and not all(
        re.search(f"(?:{words}){_AS_ANOTHER}", text) for words in sides
    )


def taken_for(title: str) -> Sequence[int]:
    """The classes that a title such as "Predicted: 3" says that a digit was given."""
    return [int(label) for label in _TAKEN_FOR.findall(plain(title))]
