"""The sizes that a sentence gives: of the sets, of an image and its vector, and the classes.

A number counts only where the words right next to it say what it is the size of.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.claims import lexicon
from grader.claims.fact import Matter
from grader.claims.mentions import count_of, dims_at
from grader.claims.prose.sentences import Sentence
from grader.read.numbers import Number

# A set is not this small, so such a number is of examples, or of classes.
SMALLEST_SET = 30
_SETS: dict[Matter, str] = {"training": r"tran(?:ing|a)|train", "test": r"test"}
_THINGS = (
    r"(?:\w*(?:siffror|bilder|vektorer|matriser|exempel|objekt|punkter)(?:na)?"
    r"|images|digits|samples|vectors|examples|pictures|matrices|objects|tal|numbers)\b"
)
_KINDS = (
    r"(?: (?:st\.?|stycken|olika|handskrivna|kanda|okanda|markta|nya|different|hand-?written"
    r"|known|unknown|labell?ed|new|unseen|gr[ae]y-?scale|sadana|such))*"
)
_USED_FOR = (
    r" (?:(?:som|that|which) )?(?:(?:anvand\w+|are used|were used|used|ar|are|ingar|finns) )?"
    r"(?:for|till|som|as|i|in|to|att)(?: att| the| a| en)?"
)
_HOLDS = (
    r"(?: \(?\w+\)?)??(?:,? (?:som|which|that))?(?: i sin tur)?"
    r"(?: (?:best[ao]\w+ (?:\w+ )?av|inneh[ao]ll\w+|omfatta\w+|har|hade|med|pa|om|av|consist\w+ of"
    r"|utgors av|is made up of"
    r"|contain\w+|compris\w+|includes|holds|has|had|have|of|with|is|ar|finns(?: det)?|there are)"
    r"|:| ?\()(?: totalt| sammanlagt| a total of)? ?$"
)
_THERE_ARE = (
    r"\b(?:finns(?: det)?|there are|har|hade|have|has|had|bestar av|consists of|innehaller|contains"
    r"|anvand(?:er|e|es|s)|uses?|used)(?: vi)?(?: totalt| tillgang till| a total of)? $"
)
_WHICH = r"(?:som|dar|vars|kvar|that|(?:on |for |in )?which|where|whose|left)\b"
_TIMES = r" ?(?:[x×*·]|by|ganger|times) ?"
_PIXELS = r"pix|bildpunkt"
_AN_IMAGE = rf"bild|siffr|image|digit|picture|{_PIXELS}"
_EACH_IMAGE_IS = (
    r"(?<!for )\b(?:(?:varje|each|every) (?:\w+ )?\w*(?:bild|siffra|image|digit|picture)|bilderna"
    r"|siffrorna|the images|the digits) (?:ar|har|bestar|lagras|represent\w+|is|are|has|have"
    r"|consists?)(?: \w+){0,4} $"
)
_A_VECTOR = r"(?:vektor(?:n|er|erna)?|vectors?)"
_ELEMENTS = r"element|komponent|component|varden|values|entries|rader|rows|tal\b|numbers|dimension"
_SIZE = r"(?<![\d.,x×*])(?<![x×*] )(?P<size>\d{1,4})(?![.,]?\d)"
_LENGTHS = (
    # A vector with 256 elements.
    rf"{_A_VECTOR}(?: \w+){{0,2}} (?:med|av|pa|of|with|har|has|have|i|in) {_SIZE}"
    rf" (?:{_ELEMENTS}|{_PIXELS})",
    # A vector of length 256.
    rf"{_A_VECTOR}(?: \w+){{0,2}} (?:langd|length|dimension|storlek|size)(?:en)? {_SIZE}"
    rf"(?!{_TIMES}\d\d|{_TIMES}[2-9])",
    # A 256 × 1 column vector.
    rf"{_SIZE}(?:[ -]dimension[ae]l\w*|{_TIMES}1| element lang\w*)[ -]"
    rf"(?:kol[ou]\w+ ?|column |rad|row )?{_A_VECTOR}",
    # A point in 256 dimensions.
    rf"(?:punkt\w*|points?|{_A_VECTOR}) (?:i|in) (?:ett |a )?{_SIZE}[ -]dimension",
    rf"\b(?:i ett rum med|in a space (?:of|with)) {_SIZE} dimension",
    # An image has 256 pixels.
    r"(?:bild\w*|siffra|image|digit)s? (?:har|has|have|bestar av|consists? of|innehaller|contains?)"
    rf" {_SIZE} (?:{_PIXELS}|dimension)\w*\b(?! (?:pa|i|per|in|on|along|som|that)\b)",
)
# A size beside these is of the subspace, of its coordinates or of a list of results.
_OF_SOMETHING_ELSE = (
    r"\bbas|ko?ordinat|koefficient|coefficient|residual|avstand|distance|singul|facit|label|etikett"
    r"|\bsvar|answer|resultat|result|\bx ?\w? ?(?:∈|in\b|i\b)"
)
_ALL_CLASSES = (
    r"\b(?:det finns|finns det|there are|(?:delas|delade|indela\w+|uppdela\w+|sorter\w+"
    r"|fordela\w+)(?: \w+){0,2} (?:i|pa|over)|(?:divided|split|sorted|grouped|classified) into"
    r"|alla|samtliga|all|(?:en|ett|nagon|var och en) av|(?:one|each) of|totalt|bestar av"
    r"|consists of|innehaller|contains|vi har|we have)(?: de| the)? $"
)


class Size(NamedTuple):
    """`is_named`: its own words say what it is. Otherwise only a slip of the pen can be told."""

    matter: Matter
    value: tuple[int, ...]
    start: int
    end: int
    is_named: bool = True


def sizes_in(sentence: Sentence) -> Iterator[Size]:
    yield from _of_sets(sentence)
    yield from _of_images(sentence)
    yield from _of_vectors(sentence)
    yield from _of_classes(sentence)


def _of_sets(sentence: Sentence) -> Iterator[Size]:
    text = sentence.text
    large = [n for n in sentence.numbers if n.is_whole and n.value >= SMALLEST_SET]
    in_order = re.search(r"tran\w*-? och test|train\w*(?: set)? and (?:the )?test", text)
    if in_order and len(large) == 2 and in_order.start() < large[0].start:
        is_pair = re.fullmatch(
            r"(?: \w+)? (?:respektive|resp\.|och|and) ", text[large[0].end : large[1].start]
        )
        for matter, number in zip(_SETS, large, strict=True):
            yield Size(matter, (int(number.value),), number.start, number.end, bool(is_pair))
        return
    for number in large:
        for matter, is_named in _sets_of(number, text):
            yield Size(matter, (int(number.value),), number.start, number.end, is_named)


def _sets_of(number: Number, text: str) -> list[tuple[Matter, bool]]:
    before, after = text[: number.start][-90:], text[number.end :]
    is_whole = re.search(r"\b(?:av|utav|of)(?: de| the| alla| all| totalt)? $", before)
    is_scored = re.search(rf"(?:{lexicon.RIGHT}|{lexicon.WRONG})(?! (?:svar|label|answer))", text)
    if re.search(rf"\d{_TIMES}$", before):
        is_last = not re.match(rf"{_TIMES}\d", after)
        return [("training", False), ("test", False)] * is_last
    if re.search(lexicon.NAME_BEFORE, before) or re.match(rf"{_TIMES}\d| ?(?:{_PIXELS}|-)", after):
        return []
    # "100 test images" may be any hundred, unless the sentence says what there is.
    is_inventory = re.search(_THERE_ARE, before) or all(re.search(w, text) for w in _SETS.values())
    for matter, is_of_the_set in _named_sets(before, after):
        is_result = is_scored and matter == "test" and not is_whole
        is_part = re.match(rf"(?:{lexicon.OUT_OF})\d", after)
        is_some = is_scored or re.match(rf"(?: \w+){{1,2}} {_WHICH}", after)
        is_named = (is_of_the_set or is_inventory) and not is_some
        return [] if is_result or is_part else [(matter, bool(is_named))]
    is_counted = re.match(rf"{_KINDS} {_THINGS}", after) and not is_scored
    return [("samples", False), ("training", False)] if is_counted else []


def _named_sets(before: str, after: str) -> Iterator[tuple[Matter, bool]]:
    """By the words after a number, and then by those before it, which name the set itself."""
    for matter, word in _SETS.items():
        as_kind = rf"{_KINDS} (?:{word})\w*?[ -]?(?:{_THINGS}|data\b|fall\b|cases\b)(?!:)"
        by_use = rf"{_KINDS}(?: {_THINGS})?{_USED_FOR} (?:{word})"
        if re.match(f"{as_kind}|{by_use}", after):
            yield matter, False
    is_counted = re.match(rf"{_KINDS} {_THINGS}|[.,;)]|$| (?:och|and|st|medan|while)\b", after)
    for matter, word in _SETS.items() if is_counted else ():
        a_set = rf"\b(?:{word})\w*?[ -]?(?:mangd|set|data|bas|digits|images|siffror|bilder)\w*"
        as_verb = (
            rf"\b(?:{word})(?:s|des?|r|ed|at|ts)? (?:\w+ )?(?:pa|on|med|with) (?:alla |all )?$"
        )
        if found := re.search(f"{a_set}(?: storlek| size)?{_HOLDS}", before):
            # "The result on the test set is 1876" gives no size.
            yield matter, not re.search(r"\b(?:pa|on|for)(?: the)? $", before[: found.start()])
        elif re.search(as_verb, before):
            yield matter, False


def _of_images(sentence: Sentence) -> Iterator[Size]:
    text, problem = sentence.text, sentence.provenance.problem
    pattern = rf"(?<![\d.,x×*^])(?<![x×*] )\b(\d{{1,3}}){_TIMES}(\d{{1,3}})(?!\d|{_TIMES}\d)"
    for found in re.finditer(pattern, text):
        value, after = (int(found[1]), int(found[2])), text[found.end() :]
        is_of_pixels = re.match(rf"\)?[ -]*(?:\w+ )?(?:{_PIXELS}|gr[aey]+sk?cale|graskal)", after)
        is_an_image = re.match(r"[ -]*(?:stor )?(?:bild|image)\b", after) or re.search(
            _EACH_IMAGE_IS, text[: found.start()]
        )
        # 256 × 1 is the vector, 256 × 10 a basis and 10 × 10 a confusion matrix.
        is_a_matrix = {problem.features, len(problem.classes), 1} & set(value)
        is_sized = is_of_pixels and sentence.says(r"bild(?!punkt)|siffr|image|digit|picture")
        if max(value) <= 4 * min(value) and (is_sized or (is_an_image and not is_a_matrix)):
            yield Size("image", value, *found.span())


def _of_vectors(sentence: Sentence) -> Iterator[Size]:
    text = sentence.text
    is_of_samples = sentence.says(rf"{_AN_IMAGE}|(?:test|tran\w+|train\w+) ?{_A_VECTOR}")
    is_sure = is_of_samples and not sentence.says(_OF_SOMETHING_ELSE)
    # R2024b is a release of MATLAB.
    space = rf"(?<![^\W\d])R(?! ?20\d\d)[ ^]{{0,2}}[({{]?{_SIZE}(?!\w|{_TIMES}\w\b|{_TIMES}\d)"
    for found in re.finditer(space, sentence.written):
        before = text[: found.start()]
        is_its_own = re.search(
            rf"(?:{_A_VECTOR}|punkt\w*|points?)(?: \w)? ?(?:i|in|∈)(?: \w+)? $", before
        )
        is_subspace = re.search(r"(?:underrum|delrum|subspace)\w*,? \(?$", before)
        is_named = not re.search(_OF_SOMETHING_ELSE, before if is_its_own else text)
        if not is_subspace:
            yield Size("vector", (int(found["size"]),), found.start(), found.end("size"), is_named)
    matches = {found.span("size"): found for one in _LENGTHS for found in re.finditer(one, text)}
    for span, found in matches.items():
        is_named = is_sure and not sentence.says("underrum|delrum|subspace")
        yield Size("vector", (int(found["size"]),), *span, is_named)


def _of_classes(sentence: Sentence) -> Iterator[Size]:
    text = sentence.text
    kinds = r"(?: (?:st|stycken|olika|mojliga|different|possible|distinct|digit))*"
    for found in re.finditer(
        rf"\b({lexicon.COUNT}){kinds} (?:siffer)?(?:klasser|classes)(?:na)?\b", text
    ):
        after = text[found.end() :]
        is_all = re.match(r"[ ,:(]*(?:\w+ ){0,5}0 ?(?:-|till|to) ?9", after)
        is_some = re.match(rf",? (?:{_WHICH}|(?:med|att|over|utom|with|to|above|except)\b)", after)
        if is_all or (re.search(_ALL_CLASSES, text[: found.start()]) and not is_some):
            yield Size("classes", (count_of(found[1]) or 0,), *found.span(1))


def chosen_dims(sentence: Sentence) -> set[int]:
    """The values of d that it gives as such, and not as the length of a vector."""
    is_of_the_basis = sentence.says(r"\b[dk] ?=|\bbas|underrum|delrum|subspace|singul")
    return {one.what for one in dims_at(sentence.text)} if is_of_the_basis else set()
