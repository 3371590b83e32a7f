"""Where a report says what decides a sample's class: the smallest distance, in any words."""

import re
from collections.abc import Iterator, Sequence

from grader.claims.mentions import classes_at, dims_at
from grader.claims.prose.stated_rule import METHOD_NAME, SMALLEST
from grader.data.dataset import Dataset
from grader.report.writing.authorship import Stretch
from grader.report.writing.empty_sections import EXPLAINING

# A displayed formula cuts a sentence into pieces, in a PDF into several.
MOST_PIECES = 6
_A_NAME = r"\b(?:narm[ae]sta?e?|nearest)[ -]?(?:grann|neighbo|medel|mean|centroid)\w*"
# These have a word for "smallest" in them, and are about something else than the class.
_OTHER_LEAST = "|".join(
    [
        METHOD_NAME,
        r"nearest[ -]\w+ (?:rule|algorithm|classifi\w+|approach)",
        r"(?<!sin )(?<!dess )(?<!den )(?<!det )(?<!its )(?<!of the )(?<!as the )(?<!to the )"
        rf"(?<!find the )(?<!finds the ){_A_NAME}\b(?! (?:avgor|bestammer|decides))",
        r"minsta[- ]?kvadrat\w*|least[- ]squares?|at least|i det narmaste|\bminst (?:\d|lika|en\b)",
        r"(?:minsta|smallest|lowest|lagsta) (?:singul|klass|class|andel|accura|traff)\w*",
        # The least squares problem within one class.
        r"\b(?:arg ?)?min[ ({]*(?:x|alpha|α)\b",
        r"(?:\bx ?\w?|koeffici\w+|coeffici\w+|ko?ordinat\w+|coordinates|\w*kombination\w*"
        r"|combination|losning\w*|solution|punkt|point)(?: \S+){0,4} (?:som|that|which|to)"
        r"(?: \w+)? (?:minim\w+|narmast|closest|nearest)(?!.*\b(?:etikett|label|svar))",
        r"\b(?:x|projektion\w*|projection|svd|losning\w*|solution)"
        r"(?: \S+){0,4} minim(?:era|i[sz]e)\w*",
        r"klassificering\w*|classification|classifiers?",
    ]
)
_MEASURED = (
    r"resid|\brest(?:en|er|vekt\w+)?\b|avstand|distan|\bnorm|[‖∥|]|fel(?:et|en)?\b|\berrors?\b"
    r"|skillnad|skiljer|differ|avvik|\b[rρ] ?(?:[ijk]\b|=)"
)
# These need no word for what is measured.
_SAMPLE = r"(?:(?:the|den) )?(?:test ?\w+|(?:nya?|new|okanda|unknown) \w+|bilden|image|den|it|\w)"
_FITS = r"(?:passar|beskriv|approxim|match|aterskap|represent|fit|describ|reconstruct|explain)\w*"
_CLOSEST = (
    r"\b(?:narm[ae]st|closest|nearest|mest (?:lik|nar)|likast"
    r"|(?:liknar|resembles) (?:\w+ ){0,2}m[eo]st"
    r"|most (?:similar|a?like)|b[ae]st[ae]? match)"
    # "The subspace that fits the training vectors best" is the SVD's, so a test sample is needed.
    r"|\b(?:som|vars|vilke[nt]|that|whose|which\w*) (?:\w+ ){0,2}"
    rf"(?:{_FITS} (?:{_SAMPLE} )?b[ae]st|b[ae]st {_FITS} {_SAMPLE})\b"
    # The same rule, by Pythagoras.
    r"|(?:storst|langst|largest|longest)\w* (?:\w+ ){0,3}proje[kc]tion"
    r"|proje[kc]tion\w* (?:\w+ ){1,2}(?:storst|langst|largest|longest)"
)
_THE_LESS = r"\b(?:ju (?:mindre|lagre|kortare)|the (?:smaller|lower|shorter))\b.*\b(?:valj|choos)"
_CHOSEN = (
    r"klass|class|valj|vald|choos|chos|assign|tilldel|vinn|\bwin|label|etikett|tolk|avgor|decid"
    r"|giss|guess|pick|select|tillhor|belong|svar|answer|predi[ck]|bestam|determin|utse|return"
    r"|output|\breport the|\b(?:ta|tar|tas|tog|takes?|took|keeps?|goes to|hamnar|vilken|vilket av"
    r"|whichever|(?:den|samma) siffra|the digit)\b"
)
# "All ten bases" are one for each class, and no d.
_EACH = r"\b(?:alla|samtliga|de|all|the) $"
_FORMULA = r"arg ?min|\[ ?\S+ ?, ?\w+ ?\] ?= ?min ?\(|\b[rρd] ?\w ?[<≤] ?[rρd] ?\w\b"


def decision_rule(sentences: Sequence[Stretch], dataset: Dataset) -> Stretch | None:
    """The first sentence that gives it. What is measured may be named in the sentence before."""
    before = ""
    for pieces in _rejoined(sentences):
        text = " ".join(one.plain for one in pieces)
        sections = pieces[0].sections
        is_outcome = bool(sections & {"results", *EXPLAINING}) and "method" not in sections
        is_one_case = is_outcome and classes_at(text, dataset)
        if not is_one_case and _gives_the_rule(text, before, is_outcome):
            telling = (one for one in pieces if re.search(f"{SMALLEST}|{_CLOSEST}", one.plain))
            return max(telling, key=lambda one: one.words, default=pieces[0])
        before = text
    return None


def _rejoined(sentences: Sequence[Stretch]) -> Iterator[list[Stretch]]:
    """Each sentence, with the formulas that it runs through."""
    pieces: list[Stretch] = []
    for one in sentences:
        if pieces and not (len(pieces) < MOST_PIECES and _runs_on(pieces[-1], one)):
            yield pieces
            pieces = []
        pieces.append(one)
    yield from filter(None, [pieces])


def _runs_on(one: Stretch, following: Stretch) -> bool:
    is_ended = one.text.endswith((".", "?", "!")) or one.passage.kind == "caption"
    return not is_ended and one.heading == following.heading and following.block >= one.block


def _gives_the_rule(text: str, before: str, is_outcome: bool) -> bool:
    """Where a method is described, the smallest distance is only ever sought to choose by it."""
    rest = re.sub(_OTHER_LEAST, " ", text)
    if re.search(_FORMULA, rest):
        return True
    # "We chose d = 10, which gave the smallest error" is another choice.
    dims = [one for one in dims_at(text) if not re.search(_EACH, text[: one.start])]
    if dims and not re.search("resid|avstand|distan|[‖∥]", rest):
        return False
    is_chosen = bool(re.search(_CHOSEN, rest))
    words = rest if is_chosen else re.sub(_A_NAME, " ", rest)
    measured = f"{before} {words}" if is_chosen and not is_outcome else words
    is_least = re.search(f"{SMALLEST}|{_THE_LESS}", words) and re.search(_MEASURED, measured)
    return bool(is_least or re.search(_CLOSEST, words)) and (is_chosen or not is_outcome)
