"""What a name, a header or a sentence says about the numbers that go with it."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

from grader.claims import lexicon
from grader.claims.claim import Measure
from grader.claims.mentions import (
    Mention,
    classes_at,
    count_of,
    dims_at,
    methods_in,
    neighbours_at,
    plain,
)
from grader.data.dataset import Dataset
from grader.read.folding import fold
from grader.reference.problem import Method

T = TypeVar("T")

_MEASURES: dict[tuple[bool, bool], Measure] = {
    (True, False): "right",
    (False, True): "wrong",
    (True, True): "both",
}
_KNOWN_WORDS = "|".join(
    [
        *lexicon.METHODS.values(),
        *(lexicon.SUBJECTS[key] for key in ("confusion", "prediction", "result")),
        *(lexicon.RIGHT, lexicon.WRONG, lexicon.RATE, lexicon.TOTAL, lexicon.CHOICE),
        rf"\b(?:{'|'.join(lexicon.DIGITS + lexicon.DIGIT_NOUNS)})\b|\bbas|\bvector|dimension",
    ]
)


@dataclass(frozen=True)
class Meaning:
    subject: lexicon.Subject | None = None
    measure: Measure | None = None
    method: Method | None = None
    dim: int | None = None
    # A k may be a d, a number of neighbours or a loop's counter.
    k: int | None = None
    label: int | None = None
    is_rate: bool = False
    is_total: bool = False
    # It names a time, a distance or some other quantity.
    is_other: bool = False
    # It has words that the lexicon does not know, and that may set it apart from the assignment.
    says_more: bool = False
    admits: frozenset[str] = frozenset()

    def within(self, *wider: "Meaning") -> "Meaning":
        """Fill what these words leave open from wider ones: a cell's, its table's, its file's."""
        merged = self
        for other in wider:
            open_fields = [key for key, own in vars(merged).items() if own is None or own is False]
            values = {key: getattr(other, key) for key in open_fields}
            is_vague = merged.subject in ("rate", "size", "result")
            if is_vague and other.subject in ("wrong", "right"):
                values["subject"] = other.subject
            if merged.is_other and not merged.measure:
                values["measure"] = None
            merged = replace(merged, **values, admits=merged.admits | other.admits)
        return merged


@lru_cache(maxsize=4096)
def meaning_of(text: str, dataset: Dataset | None = None) -> Meaning:
    """With no `dataset`, classes are not looked for."""
    folded, methods = fold(text[:500]), methods_in(text[:500])
    # In a name such as acc_d10 the number is a word of its own.
    spaced = plain(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", text[:500])).strip()

    def says(pattern: str) -> bool:
        return bool(re.search(pattern, folded))

    dims = dims_at(spaced)
    ks = [one for one in dims if re.match(r"k\b", spaced[one.start :])]
    unknown = set(re.sub(rf"\w*?(?:{_KNOWN_WORDS})\w*|\d+", " ", folded).split()) - lexicon.FILLERS
    without_methods = re.sub(lexicon.METHODS["centroid"], "", folded)
    return Meaning(
        next((key for key, pattern in lexicon.SUBJECTS.items() if says(pattern)), None),
        _MEASURES.get((says(lexicon.RIGHT), says(lexicon.WRONG))),
        methods[0] if len(methods) == 1 else None,
        dim=_only([one for one in dims if one not in ks]),
        k=_only(ks + neighbours_at(spaced)),
        label=_label(spaced, dataset) if dataset else None,
        is_rate=says(lexicon.RATE),
        is_total=says(lexicon.TOTAL) or spaced in ("σ", "∑"),
        is_other=says(lexicon.OTHER_QUANTITY),
        says_more=bool(unknown) or says(lexicon.OTHER_QUANTITY) or says("precision"),
        admits=frozenset(
            name for name, words in lexicon.ADMISSIONS.items() if re.search(words, without_methods)
        ),
    )


def _only(mentions: list[Mention[T]]) -> T | None:
    named = {mention.what for mention in mentions}
    return named.pop() if len(named) == 1 else None


def _label(text: str, dataset: Dataset) -> int | None:
    """Also where it is the whole text: 8, x8, Åtta or "8:"."""
    bare = count_of(re.sub(r" \(.*", "", text).strip(" .:'\"”“()[]").removeprefix("x").strip())
    return bare if bare in dataset.names else _only(classes_at(text, dataset))
