"""Numbers in a report that name something and count nothing: a sample, or a class."""

import re

from grader.claims import lexicon

_SAMPLE = (
    r"(?:(?:test)?(?:bild|siffra|siffran|exempel|exemplar|vektor)|testbilden|testfall|nummer|nr|no"
    r"|index|position|plats|(?<!the )(?<!total )number|image|digit|sample|example|id)"
)
_SAMPLES = (
    r"(?:(?:test)?(?:bilder|siffror)(?:na)?|numren|indexen|indices|numbers|images|digits|samples)"
)
_AND = r"(?:,| och| and|, and| samt| &| respektive) "
_SAMPLE_BEFORE = re.compile(rf"\b{_SAMPLE}\.? (?:\d+{_AND})*$")
_SAMPLES_BEFORE = re.compile(rf"\b{_SAMPLES} (\d+{_AND})*$")
_OUTCOME = rf"\w*(?:{lexicon.RIGHT}|{lexicon.WRONG})"
_SOON_AN_OUTCOME = rf"(?: (?!(?:och|and|eller|or|the|den|pa|on|till)\b|\d)\w+){{0,2}} {_OUTCOME}"
_COUNTED_AFTER = rf" (?:st\b|stycken|(?:ut)?av\b|of\b|out of|{_OUTCOME})| ?/"
_COUNTABLE_AFTER = (
    rf"(?: \w+)? (?:{'|'.join(lexicon.DIGIT_NOUNS)}|\d:?(?:or|'?s)|ganger|times|fall|cases"
    r"|tillfallen|(?:test)?(?:bilder|siffror)|images|digits|samples|exemplar)\b"
)
# After a count: what it counts, or what happened to those.
_THINGS_AFTER = (
    rf"{_COUNTED_AFTER}|{_COUNTABLE_AFTER}"
    r"| (?:som|as|for|till|into|were|blev|togs|tas|gick|went|became|hamnade|\w+ades|lastes)\b"
)
_COUNT_BEFORE = (
    r"\b(?:miss(?:ar|ade|es|ed)|misclassifie[sd]|misreads?|fel pa|(?:fail\w*|wrong|slips?) on"
    r"|klara(?:r|de)|bara|endast|only|just|totalt|hela|varav|of which|(?:fel|errors|missar|ratt):"
    r"|(?:felen|errors|mistakes) (?:var|ar|blev|were|are))"
    r"(?: \w+ (?:granne|neighbou?r)| \w+metoden)? $"
    r"|\b(?:antal\w*|number of|count)\b[^,;]*$"
)
_OTHER_LABELS = r"(?:(?:en|an?|och|and|eller|or|respektive|\d,?) )*$"
_LABEL_BEFORE = (
    r"\b(?:en|an?|label+ed|etikett\w*|svar\w*|answer\w*|giss\w+(?: pa)?|guess\w*"
    r"|predict\w+):? " + _OTHER_LABELS
)


def is_sample_number(before: str, after: str) -> bool:
    """As in "test image 1148" and "bilderna 12, 45 och 90"."""
    several = _SAMPLES_BEFORE.search(before)
    is_listed = several and (several[1] or re.match(rf"{_AND}\d", after))
    return bool(is_listed or _SAMPLE_BEFORE.search(before)) and not re.match(_COUNTED_AFTER, after)


def follows_taken_for(before: str, after: str) -> bool:
    """As the 5 does in "taken for a 3 and a 5"."""
    is_taken_for = re.search(rf"\b(?:som|as|for) {_OTHER_LABELS}", before)
    return bool(is_taken_for) and not re.match(_SOON_AN_OUTCOME, after)


def is_label(before: str, after: str, follows_a_count: bool) -> bool:
    """Whether a digit stands for its class. It does unless the words around it make it a count."""
    is_counted = re.match(_SOON_AN_OUTCOME, after)
    if re.match(rf":(?:an?|or)| \({lexicon.COUNT}(?:\)| [a-z])(?! ?pro)", after):
        return True
    if re.search(_LABEL_BEFORE, before) or follows_taken_for(before, after):
        return not re.match(_COUNTED_AFTER, after) and not re.match(_COUNTABLE_AFTER, after)
    is_beside_a_class = re.search(rf"\b(?:{'|'.join(lexicon.DIGIT_NOUNS)}) \($", before)
    is_a_count = is_counted or re.match(_THINGS_AFTER, after) or re.search(_COUNT_BEFORE, before)
    is_a_label_too = re.search(
        rf"\b(?:blev|till|to|is|ar|was|liknar|an|than|namligen|namely) {_OTHER_LABELS}", before
    )
    # As in "the one missed 27 sixes and the other 6".
    is_elliptic = follows_a_count and re.match(r"[.,;)]|$", after) and not is_a_label_too
    return not (is_a_count or is_beside_a_class or is_elliptic)
