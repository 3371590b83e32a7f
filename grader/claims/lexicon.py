"""What names, headers and labels say about a number, in Swedish and English."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from grader.read.folding import fold
from grader.reference.problem import Method

Subject = Literal[
    "other", "confusion", "wrong", "answer", "right", "rate", "prediction", "dim", "class", "index",
    "size", "result",
]  # fmt: skip

# Every pattern is for folded text: see `fold`.
_NEAREST = r"(?:narm[ae]sta?e?|nearest|closest)"
_METHODS: dict[Method, str] = {
    "centroid": r"centro[ij]d|\bcent\b|tyngdpunkt|medelvardes ?metod|medelsiffr|medelbild"
    rf"|mean method|{_NEAREST} ?(?:medel|mean|class mean|average)",
    "nearest": r"grann(?!het)|neighbou?r|\bk? ?nn\b|\bng\b"
    r"|(?:nearest|narm[ae]sta?e?)\b(?! ?(?:medel|mean|class|average|centr|sub|under))",
    "subspace": r"svd|sub ?space|under ?rum|del ?rum|projektion|projection"
    r"|singular ?(?:varde|value)s? ?(?:upp|dec)",
}
_ACCURACY = r"\baccs?\b|accura|noggr|sakerhet|recall"
_SHARE = r"andel|procent|percent|\bpct\b|%|precision"
# The first that fits wins.
_SUBJECTS: dict[Subject, str] = {
    "other": r"\b(?:time|tid|tider|sek|sec|ms|toc|tol|norm|std|f 1|loss|eps|rank|rang)\b|tids"
    r"|kortid|second|sekund|elapsed|runtime|dist|avst|resid|sigma|energ|varian|thresh|trosk"
    r"|singular(?! ?(?:ve|value dec|vardes))|\btrain|\btraning|valid|progress|klart|done"
    r"|\brms|\bmse|differ|skillnad",
    "confusion": r"confus|forvaxl|konfus|\bconf\b|\bcm\b|confmat",
    "wrong": r"fel(?!d)|wrong|incorrect|inkorrekt|\bmiss|misclass|\berr(?:ors?)?\b|mistake|fail",
    "answer": r"facit|\btrue\b|truth|\bsann|actual|expected|forvant|test ?ans\b|answer|target"
    r"|verklig|faktisk|\by test|test ?labels?|correct (?:label|digit|class)\b"
    r"|(?:ratt|korrekt)a? ?(?:svar|siffra|klass)\b",
    "right": r"ratta?\b|rattklass|korrekt|correct|\bright\b|\bhits?\b|traff|lyckad"
    rf"|success|{_ACCURACY}",
    "rate": _SHARE,
    "prediction": r"pred|gissn|gissa|guess|klassif|klassad|klassning|classif|estimat|skatt"
    r"|\by ?hat\b|tolk|assigned",
    "dim": r"\bdimension|^(?:antal |number of |num |n |nr )?"
    r"(?:[dk]s?|r|dims?|bas(?:er|es|is|vektorer)?(?: vectors| size)?|singular ?ve\w+)"
    r"(?: values?| vals| vard\w+| list| vec| range| used)?$",
    "class": r"\b(?:siffr\w+|digits?|klass(?:en|er)?|class(?:es)?|labels?|nummer|number"
    r"|tal(?:et)?)$",
    "index": r"\b(?:index|idx|ind|id|nr|no|i|j|rad|row|bild|image|sample|test)$",
    "size": r"\b(?:antal|total\w*|tot|count|size|support|n|av|of|summa|sum)$",
    "result": r"result|\bres\b|output|utdata|\bsvar\b",
}
_RATE = rf"{_ACCURACY}|{_SHARE}|\brate|share|fraction|ratio|kvot|frekvens"
_TOTAL = r"\b(?:total\w*|tot|summa|sum|all|alla|hela|overall|samtliga|sammanlagt)\b"
# The number is picked from, or averaged over, several results.
_DERIVED = (
    r"\b(?:best|basta?|max|min|worst|samsta?|mean|avg|average|medel\w*|snitt|genomsnitt\w*"
    r"|macro|precision|prev|old|temp|tmp|sort\w*|cum\w*)\b"
)
_DIM = (
    r"\b(?:d|dim|dimension(?:en)?|baser|bases) (\d+)\b"
    r"|\b(\d+) (?:bas(?:er|es|vektorer|is vectors|bilder)|dimension\w+|singular ?ve\w+)"
)
_K = r"\bk(?:nn)? (\d+)\b|\b(\d+) (?:nn|grannar|neighbou?rs|narmaste|nearest)\b"
_CLASS = r"\b(?:siffran?|digit|klass(?:en)?|class|nummer|number) (\d+)\b"
NUMBER_WORDS = (
    "zeros|nolla|nollan|nollor|nollorna",
    "ones|etta|ettan|ettor|ettorna",
    "twos|tvaa|tvaan|tvaor|tvaorna",
    "threes|trea|trean|treor|treorna",
    "fours|fyran|fyror|fyrorna",
    "fives|femma|femman|femmor|femmorna",
    "sixes|sexa|sexan|sexor|sexorna",
    "sevens|sjua|sjuan|sjuor|sjuorna",
    "eights|attan|attor|attorna",
    "nines|nia|nian|nior|niorna",
)


@dataclass(frozen=True)
class Meaning:
    subject: Subject | None = None
    method: Method | None = None
    dim: int | None = None
    # A k may be a d, a number of neighbours or a loop's counter.
    k: int | None = None
    label: int | None = None
    is_rate: bool = False
    is_total: bool = False
    is_derived: bool = False

    def within(self, *wider: "Meaning") -> "Meaning":
        """Fill what these words leave open from wider ones: a cell's, its table's, its file's."""
        merged = self
        for other in wider:
            open_fields = [key for key, own in vars(merged).items() if own is None or own is False]
            values = {key: getattr(other, key) for key in open_fields}
            is_vague = merged.subject in ("rate", "size", "result")
            if is_vague and other.subject in ("wrong", "right", "other"):
                values["subject"] = other.subject
            merged = replace(merged, **values)
        return merged


def methods_in(text: str) -> tuple[Method, ...]:
    folded = fold(text)
    return tuple(method for method, pattern in _METHODS.items() if re.search(pattern, folded))


@lru_cache(maxsize=4096)
def meaning_of(text: str) -> Meaning:
    folded = fold(text[:500])
    methods = methods_in(text[:500])
    subject = next((key for key, pattern in _SUBJECTS.items() if re.search(pattern, folded)), None)
    label = _only_number(_CLASS, folded)
    for digit, words in enumerate(NUMBER_WORDS):
        label = digit if re.search(rf"\b(?:{words})\b", folded) else label
    return Meaning(
        subject,
        methods[0] if len(methods) == 1 else None,
        dim=_only_number(_DIM, folded) or None,
        k=_only_number(_K, folded),
        label=label,
        is_rate=bool(re.search(_RATE, folded)),
        is_total=bool(re.search(_TOTAL, folded)),
        is_derived=bool(re.search(_DERIVED, re.sub(_METHODS["centroid"], "", folded))),
    )


def _only_number(pattern: str, folded: str) -> int | None:
    numbers = {int(found[found.lastindex or 0][:9]) for found in re.finditer(pattern, folded)}
    return numbers.pop() if len(numbers) == 1 else None
