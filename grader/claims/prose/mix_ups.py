"""Counts that are plainly one cell of a confusion matrix: "19 nines were taken for sevens"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.claims import lexicon
from grader.claims.mentions import Mention, count_of
from grader.claims.prose.sentences import Sentence
from grader.read.numbers import Number

# A report shows two or three examples, and may say of those alone what they were taken for.
MOST_EXAMPLES = 3
_AS = r"\b(?:som|as|for|med|with|till)(?: (?:en|an?|the))? "
_COUNT = (
    rf"(?<![\d.,])\b(?!(?:ett|one|noll|zero)\b){lexicon.COUNT}\b(?![.,]\d| ?%| procent| per ?cent"
    r"|:)"
)
# With one of these between them, the count is of all the mistakes and not of this kind alone.
_LOOSE = (
    r"[,;:(]|\b(?:och|and|men|but|varav|mest\w*|framst|oftast?|flesta|most\w*|mainly|usually|often"
    r"|bland|framfor|t\.ex|exempelvis|such|antingen|either|ratt|korrekt|correctly|inte|not)\b"
)
_ANOTHER = r"(?:,| eller| or| och| and|/) ?(?:(?:som|as|for|en|an?) )*"
_SET = (
    r"(?: st| stycken)?(?: (?:av|utav|of|out of)(?: (?:de|the|vara|our|alla|all|totalt))*"
    r"(?: \d+)?)? (?:test ?)?"
)


@dataclass(frozen=True)
class MixUp:
    count: Number
    true: int
    given: int
    # Where the class that it was taken for ends, in the sentence.
    end: int
    # There may be more of them than the count says.
    is_of_examples: bool


def mix_ups(sentence: Sentence) -> Iterator[MixUp]:
    if not sentence.classes or not sentence.says(lexicon.MIXED_UP):
        return
    targets = _targets(sentence)
    subjects = [one for one in sentence.classes if not any(t.start == one.start for t in targets)]
    since = 0
    for given in targets:
        true = [one for one in subjects if one.start < given.start]
        is_one_class = len({one.what for one in true if one.start >= since} or {0}) == 1
        count = _count(sentence, since, true[-1], given) if true and is_one_class else None
        if count and true[-1].what != given.what and not _opens_a_list(given, sentence):
            is_few = count.value <= MOST_EXAMPLES
            is_shown = count.value < 10 and sentence.says(lexicon.POINTS_AT_A_PICTURE)
            yield MixUp(count, true[-1].what, given.what, given.end, is_few or is_shown)
        since = given.end


def _opens_a_list(given: Mention[int], sentence: Sentence) -> bool:
    """In "taken for fours or sevens" the count is of both."""
    another = re.compile(_ANOTHER).match(sentence.text, given.end)
    if not another:
        return False
    is_bare = re.match(
        rf"(?!\d\d){lexicon.COUNT}\b(?! (?:st|som|as|for|av|of|med|with)\b)",
        sentence.text[another.end() :],
    )
    return bool(is_bare) or any(one.start == another.end() for one in sentence.classes)


def _targets(sentence: Sentence) -> list[Mention[int]]:
    """The classes that something is taken for. Here a bare digit is one too."""
    text, names = sentence.text, sentence.provenance.dataset.names
    found = [one for one in sentence.classes if re.search(f"{_AS}$", text[: one.start][-20:])]
    for bare in re.finditer(rf"{_AS}(\d)(?::a)?(?=$|[.,;)](?!\d)| (?:och|and|i|in|\d+)\b)", text):
        if int(bare[1]) in names and not any(one.start == bare.start(1) for one in found):
            found.append(Mention(bare.start(1), bare.end(), int(bare[1])))
    # In "for the nines, 4 were …" nothing is taken for a nine.
    return sorted(one for one in found if re.search(lexicon.MIXED_UP, text[: one.start]))


def _count(
    sentence: Sentence, since: int, true: Mention[int], given: Mention[int]
) -> Number | None:
    text = sentence.text
    times = re.compile(rf" (?:i |in )?({_COUNT}) (?:ganger|times|fall|cases|av fallen)\b")
    if after := times.match(text, given.end):
        is_loose = re.search(_LOOSE, text[true.end : given.start]) and true.start >= since
        return None if is_loose else _number(after, 1)
    named = [*sentence.classes, *sentence.dims]
    for found in re.compile(_COUNT).finditer(text, since, given.start):
        is_name = re.search(lexicon.NAME_BEFORE, text[: found.start()][-40:])
        is_size = re.search(
            r"\b(?:av|utav|of)(?: de| the| alla| all| totalt)? $", text[: found.start()]
        )
        if is_name or is_size or any(one.start <= found.start() < one.end for one in named):
            continue
        is_before = found.end() <= true.start
        between = text[true.end if is_before else found.end() : given.start]
        is_counting = not is_before or re.fullmatch(_SET, text[found.end() : true.start])
        is_other = re.search(rf"\d|{_LOOSE}", between) or re.match(
            lexicon.UNIT_AFTER, text[found.end() :]
        )
        if is_counting and not is_other:
            return _number(found, 0)
    return None


def _number(found: re.Match[str], group: int) -> Number:
    return Number(float(count_of(found[group]) or 0), 1.0, False, *found.span(group))
