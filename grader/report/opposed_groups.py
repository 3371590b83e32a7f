"""Which group a written opposition says that it is about."""

import re
from collections.abc import Iterator

from grader.read.documents.document import Document
from grader.read.folding import GROUP_WORD

LONGEST_TEXT = 20_000
LONGEST_NAME = 40
MOST_GROUPS = 10
_CONTEXT = 90
_NUMBER_WORDS = {
    word: str(number)
    for words in (
        "ett två tre fyra fem sex sju åtta nio tio elva tolv",
        "one two three four five six seven eight nine ten eleven twelve",
    )
    for number, word in enumerate(words.split(), start=1)
}
# 7, 7b, ED3, MT-12 or B. A course code has more digits, and the s of "7s rapport" is a genitive.
_CODE = r"(?-i:[A-Z]{1,3})[ -]?\d{1,2}"
_NAME = rf"{_CODE}|[a-z]{{0,3}}\d{{1,3}}[a-d]?|(?-i:[A-H])|{'|'.join(_NUMBER_WORDS)}"
_MENTION = re.compile(
    rf"\b(?P<word>(?:[a-z]{{1,3}}-)?{GROUP_WORD}[ ._#-]*(?:(?:nr|no|nummer|number)[. ]*)?)?"
    rf"(?P<name>{_NAME})(?P<genitive> ?[:'’´`]s|s)?(?!\w|[.,]\d)",
    re.IGNORECASE,
)
_WORK = r"(?:\w*rapport\w*|arbete\w*|(?:mini-?)?proje[kc]t\w*|report|work|paper)"
_REVIEW = r"(?:\w*oppo(?:sition|nering)\w*|\w*granskning\w*|review|feedback|återkoppling|critique)"
_GROUP = r"(?:grupp(?:en)?|group)"
_TITLE = r"(?: [\"“”'][^\"“”]{1,60}[\"“”'],?)?"
_WRITTEN = r"(?:,? (?:som är )?(?:skriven|skrivet|skrevs|författad|gjord|written|made))?"
# A label may stand before a colon, or in a cell of its own.
_LABELLED = r"(?: ?[:\t–-]\s*| )"
# What stands just before the name of the writers. It is tried first.
_BY = re.compile(
    rf"(?:\b(?:opponent\w*|opponerande|granskare|granskande|reviewers?|reviewing|opposing"
    rf"|vår|our)(?: {_GROUP})?{_LABELLED}|\b(?:från|from) ?[:\t]\s*"
    r"|\bvi (?:i|är) |\bwe are |\bwe,? (?:in )?"
    rf"|\b(?:{_REVIEW}(?: report)?{_WRITTEN}|reviewed|opposed) (?:by|from|från):? "
    rf"|\b(?:granskad|opponerad|{_REVIEW},? (?:skriven|gjord)) av:? )$"
)
_ABOUT = re.compile(
    rf"(?:\b(?:{_REVIEW}(?: report)?|opponera\w*(?: vi)?|kommentarer|synpunkter|comments)"
    r"(?: (?:av|från|by|from) \w+ \w+)? (?:på|mot|till|gällande|angående|of|on|to|against):? "
    r"|\b\w*granskning(?:en)? av:? "
    rf"|\b{_WORK}{_TITLE}{_WRITTEN} (?:av|från|of|by|from):? "
    r"|\b(?:granska[rt]|granskade|reviews|reviewed|opposes?|opposed|we review) "
    rf"|\b(?:respondent\w*|(?:granskad|opponerad|opposed|reviewed) (?:{_GROUP}|{_WORK})"
    rf"|{_GROUP} (?:reviewed|opposed|under review)){_LABELLED}|\b(?:till|to|opposes) ?[:\t]\s*)$"
)
# "Opposition av grupp 3" is as often by that group as about it.
_EITHER = re.compile(rf"oppo\w*(?: report)?{_WRITTEN} (?:av|of):? $")
_ROLE = re.compile(r"oppo|granska|review|respondent")
_THEIR_WORK = re.compile(rf" (?:\w+ )?{_WORK}")
_OWN_REVIEW = re.compile(rf" (?:\w+ )?{_REVIEW}| (?:opponerar|granskar|opposes|reviews)\b")
_AND = re.compile(r" (?:och|and|&) ")


def opposed_group(document: Document) -> tuple[str, ...]:
    """The groups that it says it reviews, as it names them: ("7",) or ("ED3",). Never its own.

    Empty where that cannot be told. "Opposition, grupp 3" may name either group, so it names none.
    """
    fields = dict(re.findall(r"(?m)^(\w+) *: *['\"]?(.*?)['\"]? *$", document.front_matter))
    own, about = [_bare(fields.get("group", ""))], [_bare(fields.get("opposes", ""))]
    text = f"{fields.get('title', '')}\n{document.text[:LONGEST_TEXT]}"
    for name, is_own in _mentions(text):
        (own if is_own else about).append(name)
    others: dict[str, str] = {}
    for name in about:
        if name and _key(name) not in map(_key, own):
            others.setdefault(_key(name), name)
    return tuple(others.values())[:MOST_GROUPS]


def _mentions(text: str) -> Iterator[tuple[str, bool]]:
    """Each group that is named with a role, and whether that is the writers'."""
    last_opposed = None
    for found in _MENTION.finditer(text):
        start = max(found.start() - _CONTEXT, 0)
        before = text[start : found.start()].lower()
        # "Granskad grupp: 7" has the word for group in its label, and "Granskad grupp 7" in both.
        with_word = text[start : found.start("name")].lower()
        after = text[found.end() : found.end() + _CONTEXT].lower()
        is_listed = last_opposed and _AND.fullmatch(text[last_opposed : found.start()])
        if not (_is_a_group(found, before) or (is_listed and found["name"].isdecimal())):
            continue
        name = _NUMBER_WORDS.get(found["name"].lower(), found["name"])
        if _BY.search(before) or _BY.search(with_word) or _OWN_REVIEW.match(after):
            yield name, True
        elif (
            (_ABOUT.search(before) and not _EITHER.search(before))
            or (found["word"] and _ABOUT.search(with_word))
            or (found["genitive"] and _THEIR_WORK.match(after))
            or is_listed
        ):
            last_opposed = found.end()
            yield name, False


def _is_a_group(found: re.Match[str], before: str) -> bool:
    """A number alone may be a page or a digit, unless it is the value of a label for a role."""
    if found["word"]:
        return True
    label = re.search(r"([^\n:\t]*)[:\t]\s*$", before)
    is_code = re.fullmatch(_CODE, found["name"]) and _ROLE.search(before.rpartition("\n")[2])
    is_labelled = label and _ROLE.search(label[1]) and re.search("grupp|group", label[1])
    return bool((is_labelled and found["name"].isdecimal()) or is_code)


def _bare(name: str) -> str:
    return re.sub(rf"(?i)^{GROUP_WORD}[ ._#-]+", "", name.strip())[:LONGEST_NAME]


def _key(name: str) -> str:
    return re.sub(r"[\W_]|(?<!\d)0+(?=\d)", "", name.casefold())
