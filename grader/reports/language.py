"""What the words of a report say about the numbers near them, in Swedish and English."""

import re
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

from grader.data.dataset import Dataset
from grader.extraction.vocabulary import NUMBER_WORDS, fold, meaning_of, methods_in
from grader.reference import Method
from grader.reports.document import Passage

T = TypeVar("T")

# Every pattern is for text that has been through `plain`.
OWN = re.compile(r"\b(?:vi|vår(?:a|t|an|at)?|we|our|ours|jag)\b")
FOREIGN = re.compile(
    r"\[\d+(?:[,-] ?\d+)*\]|\bet al\b|\b(?:19[5-9]\d|20[0-4]\d)[a-z]?\)(?<!2007\))|\benligt (?!tab|fig|vår)"
    r"|according to (?!tab|fig|our)|litteratur|literature|\bboken|kursbok|\bbook\b|textbook|artikel"
    r"|\barticle|\bpapers?\b|publi[cs]|rapportera[rst]\b|reported (?:by|in)|\breports (?:an?|that)\b"
    r"|forelasning|lecture|\b(?:grupp|group) ?[a-z]?-?\d|\b[ab]-gr[uo]|(?:andra|annan|other|another) gr[uo]"
    r"|oppon|oppos|\bderas\b|\btheir (?!class)|\bthey (?:got|re|ob|ac|had)|\bde (?:fick|hade|uppn)"
    r"|\belden|\bsavas|lecun|hastie|simard|mannisk|\bhumans?\b|tidigare (?:stud|arb|ar\b|forsk)"
    r"|(?:previous|related|earlier|prior) (?:stud|work|year|res)|forskare|researchers|state.of.the.art"
)
# The number may well be right for something that was done another way.
VARIANT = re.compile(
    r"\bsvm\b|\bcnn\b|\bmlp\b|neura|faltning|convol|random forest|logisti|tangent|cosin|manhattan"
    r"|\b(?:1|l1|ett|one|max|inf\w*)[- ]?norm|mahalan|\bbrus|\bnois|utjamn|smooth|\bblur|roter|rotat"
    r"|viktad|weighted|\bpca\b|centrer|\bcent(?:e?red|e?ring)|\baffin|delmangd|subset|stickprov|urval"
    r"|slump|random|\bchance|\b(?:forsta|first) \d{2,}|\d{2,} (?:forsta|first)|valider|validat"
    r"|\b(?:pa|on|mot|for) (?:the )?(?:traning|training)|training (?:accuracy|error)|traningsfel"
    r"|troskel|threshold|avvisa|reject|forsta (?:forsok|version)|first (?:attempt|version|try)"
    r"|\bbugg?\b|till en borjan|inledningsvis|initially|at first|kombin|combin|hybrid|ensemble"
    r"|support vector|stodvektor|\b(?:utan|without|forutom|except|excluding|bortsett|exklusive)\b(?: \w+)? (?:\d|siffr|digit|\w+or(?:na)?\b|\w+s\b)"
    r"|potat|morot|carrot|\btop[p-]? ?\d|\b[2-9]\d?[- ]?nn\b|\bk ?= ?[2-9].*(?:grann|neighb|nn\b)"
    r"|(?:grann|neighb|nn\b).*\bk ?= ?[2-9]|\b(?:[2-9]\d?|k|tva|tre|fem|flera|two|three|five)[ -](?:narm\w+ |nearest )?(?:grannar|neighbo)"
    r"|(?:farre|fewer|halften av|half (?:of )?the) (?:tran|train)|normali[sz]|binar"
)
# The number may be of something other than right and wrong answers.
MEASURE = re.compile(
    r"varian[sc]|energ|information|procentenhet|percentage points?|skillnad|differen(?:ce|s)|skiljer"
    r"|snabbare|faster|langsammare|slower|minne|memory|kompri|compress|\bf-?1\b|\bf[- ]score"
    r"|residual|avstand|distance|standardavv|deviation|specifi[ck]it|konfidens|confidence"
    r"|av (?:alla |de )?fel(?:en|klass\w+a)\b|of (?:all |the )+(?:errors|mistakes|misclass)"
    r"|\butgor|make up|makes up|account(?:s|ed)? for|\bstar for|\bstod for|\bbada\b|\bboth\b|overens|\bagree"
)
# The number is a cell off the diagonal, or a count of the labels that were given.
TAKEN_FOR = re.compile(
    r"(?:klass\w+|tolk\w+|gissa\w+|identifiera\w+|uppfatta\w+|lastes|forutsa\w+|predi\w+|labell?ed|read"
    r"|recogni\w+|guess\w*)(?: (?!ratt\b|korrekt|correct)[\w,.%()]+){0,5} (?:som|as|till) (?!ratt|korrekt|correct|\d+[.,]?\d* ?%)"
    rf"|\b(?:som|as) (?:en |an? )?(?:\d\b(?![.,]\d)|{'|'.join(NUMBER_WORDS)})"
    r"|\b(?:togs|tas|tagits|misstogs|taken|mistaken) for\b"
    r"|forvaxl\w+ (?:\w+ )?med|confused (?:\w+ )?(?:with|for)|blanda\w* ihop|assigned to"
)
PREDICTED = re.compile(r"predi[ck]t|gissning|gissade|guess|forutsag|klass\w+ som|classified as")
RIGHT = re.compile(
    r"\bratta?\b|\brattkl|\bkorrekt|\bcorrect|\bright\b|traff|accura|noggrann|sakerhet|precision"
    r"|success|lyckad|lyckas|igenkann|kande igen|kandes igen|recogni|recall|hit rate"
    r"|klassificeringsgrad|classification rate"
)
WRONG = re.compile(
    r"\bfel(?!d|sok|kall|marg)|\bwrong|incorrect|inkorrekt|misclass|missklass|\bmiss(?:ade|ar|ed|es|lyck)"
    r"|\berrors?\b|mistakes|\bfail"
)
OUTCOME = re.compile(
    r"\b(?:gav|ger|gave|gives|fick|got|nadde|uppnadde|uppnar|reach\w*|achiev\w*|obtain\w*|erholl\w*"
    r"|yield\w*|scor\w+|result\w*|klara\w+|prester\w+|perform\w*|blev|hamna\w+|landa\w+|bast|best|samst|worst)\b"
)
# With no method named, one of these shows that the sentence is still about the group's classifier.
ABOUT_THE_WORK = re.compile(
    r"\b(?:metod(?:en|erna)|algoritmen|programmet|koden|klassificeraren|klassificeringen|modellen|resultatet"
    r"|(?:the|this) (?:method|algorithm|program|code|classifier|model|result))\b|^(?:den|det|detta|it|this) "
    r"|\bklass(?:ad|ificerad)es\b|\bwere (?:\w+ )?classified|\b(?:korrekta|ratt|correct)\W*$"
)
TOTAL = re.compile(
    r"\btotal|overall|sammanlagt|sammantaget|\bhela\b|\bwhole\b|\bentire\b|\balla\b|\ball\b|samtliga"
    r"|test ?(?:mangden|set|siffrorna|bilderna|digits|images|data)|altogether"
)
SHARE = re.compile(r"andel|procent|percent|%|accura|noggr|sakerhet")
TIME = re.compile(r"\b(?:\w*tid|\w*time)\b")
TRAINING = re.compile(r"\btrain|\btraning")
MEAN = re.compile(r"\bmedel(?:varde|tal)?\b|snitt|average|\bavg\b|\bmean\b|median")
EXTREME = re.compile(
    r"\b(?:bast\w?|best|samst\w?|worst|hogst\w?|lagst\w?|highest|lowest|max\w*|min(?:st|imum)?|svarast\w?"
    r"|lattast\w?|enklast\w?|hardest|easiest|optimal\w*|peak\w*|most|least)\b"
)
SOME_CLASS = re.compile(
    r"\b(?:siffran|klassen|klasse?r(?:na)?|class(?:es)?)\b|\b(?:denna|dessa|vissa|ovriga|andra|resten|enskild\w*"
    r"|this|that|these|those|some|other|remaining|rest|our|vår|per|each|varje)(?: \w+)? (?:siffr|digit)"
    r"|\b(?:av dem|av dessa|of them|of these|of those)\b|(?:ast[ae]|est) (?:siffr|digit)"
)
SUPPOSED = re.compile(
    r"\b(?:skulle|borde|kunna|would|could|should|might|if|antag|suppose|forvant\w+|expect\w*|hoppa\w+"
    r"|hope\w*|malet|goal|aim|krav\w*|requir\w+|exempelvis|brukar|typically|usually|vanligtvis|kan na|can reach)\b"
)
_HEDGE_BEFORE = re.compile(
    r"(?:\b(?:ca\.?|cirka|ungefar|omkring|runt|kring|drygt|dryga|knappt|nastan|nara|narmare|over|under|minst"
    r"|hogst|än|upp till|upp emot|uppemot|mellan|about|around|approx\w*\.?|roughly|nearly|almost|close to"
    r"|near|above|below|than|least|most|up to|between|some|exceed\w*|overstig\w+|by)|[~≈<>≤≥±+∼]"
    r"|\d ?%? ?-|\b(?:mellan|between) [\d., %]+ (?:och|and)|\b(?:oka|minska|forbattra|sjonk|steg)\w* med) ?$"
)
_HEDGE_AFTER = re.compile(
    r" ?(?:- ?\d|±|(?:eller|or) (?:mer|more|hogre|higher|batt|bett)|\w+ (?:än|than)\b"
    r"|(?:farre|fler|mer|mindre|battre|samre|hogre|lagre|fewer|more|less|better|worse|higher|lower"
    r"|okning|minskning|forbattring|increase|decrease|improvement|drop|gain|reduction)\b)"
)

_DIGIT_WORDS = (
    "noll|zero", "ett|one", "tva|two", "tre|three", "fyra|four", "fem|five", "sex|six",
    "sju|seven", "atta|eight", "nio|nine", "tio|ten",
)  # fmt: skip
_COUNT = rf"(?:\d{{1,3}}|{'|'.join(_DIGIT_WORDS)})"
_LIST = rf"{_COUNT}(?:(?:, ?| och | and | eller | or | samt | respektive |, and | ?- ?| till | to |,? ?\.\.\.,? ?){_COUNT})*"
_NO_SHARE = r"\b(?![.,]\d+ ?%| ?%|\.\d| ?/| (?:av|of|out) )"
_BASES = (
    r"(?:bas(?:vektor|bild|matris)\w*|baser(?:na)?\b|bases\b|basis (?:vec|ima)\w+|dimension(?:er|s)\b"
    r"|(?:(?:vanster|left) ?)?singular[a ]*(?:vektor|vector|bild|image|varde|value)\w*|egenvektor\w+"
    r"|kolo[nm]ner\w* (?:i|ur|av|fran) u|kolumner\w* (?:i|ur|av|fran) u|columns of u|components)"
)
_DIMS = re.compile(
    rf"(?:\b(?:[dk]|dim|rang|rank) ?(?:=|:|∈ ?[{{\[])|\b(?:dim\.?|\w*dimension(?:en|erna|s)?|rang|rank|d)"
    rf"(?: d)?(?: (?:valdes|sattes|was set|was chosen))?(?: (?:till|to|pa|of|var|was|ar|is|as|lika med|equal to|mellan|between|fran|from))?"
    rf"|antal(?:et)? {_BASES}(?: \w+){{0,2}}|number of {_BASES}(?: \w+){{0,2}}) ?(?P<after>{_LIST}){_NO_SHARE}"
    rf"|\b(?P<before>{_LIST})(?:(?: (?:forsta|first|storsta|largest|leading|st|stycken|dominant|viktigaste))* {_BASES}|[- ]dimension[ae]l)"
)
_CLASSES = re.compile(
    r"\b(?:(?:test)?siffr(?:an?|orna)|digits?|klass(?:en|erna)?|class(?:es)?|nummer|talet|the number)"
    rf"(?: (?:var|was|ar|is))? ?[\"'”“:]?(?P<after>{_LIST}){_NO_SHARE}"
    r"|(?<![\d.,])\b(?P<before>\d)(?::?(?:or(?:na)?|an)|'?s)\b"
)
_SENTENCE_END = re.compile(
    r"(?<!\bca)(?<!t\.ex)(?<!\bal)(?<!e\.g)(?<!i\.e)[.!?]\s+(?=[A-ZÅÄÖ\d(\[])"
)
_PLAIN = str.maketrans("åäöéü–—−‐’", "aaoeu----'")


class Mention(NamedTuple, Generic[T]):
    at: int
    end: int
    what: T


def plain(text: str) -> str:
    """Lower case without accents, letter for letter, so that offsets still hold."""
    lower = text.replace("İ", "I").lower()
    # Without their accents these would be the English "an", and the Swedish for "was" and "be".
    parts = re.split(r"(\b(?:än|vår(?:a|t|an|at)?)\b)", lower)
    return "".join(part if at % 2 else part.translate(_PLAIN) for at, part in enumerate(parts))


def sentences_of(passage: Passage) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _SENTENCE_END.finditer(passage.text):
        if not re.search(
            r"(?i)\b(?:fig|tab|nr|resp|vs|approx|dvs)$", passage.text[start : found.start()][-8:]
        ):
            yield start, found.start() + 1
            start = found.end()
    yield start, len(passage.text)


def is_hedged(text: str, start: int, end: int) -> bool:
    """Whether the number at this place is a bound, a rough figure or a change."""
    before = text[max(start - 30, 0) : start]
    return bool(_HEDGE_BEFORE.search(before) or _HEDGE_AFTER.match(text, end))


def count_of(word: str) -> int | None:
    """A small number, in digits or in letters."""
    if word.isascii() and word.isdecimal() and len(word) < 4:
        return int(word)
    return next((at for at, words in enumerate(_DIGIT_WORDS) if word in words.split("|")), None)


def small_numbers(text: str) -> list[int]:
    words = re.findall(
        rf"(?<![\d.,])\b{_COUNT}{_NO_SHARE}", re.sub(r"\b(?:tab|fig)\w*\.? ?\d+", "", text)
    )
    return [count for word in words if (count := count_of(word)) is not None]


def _listed(found: re.Match[str]) -> Iterator[Mention[int]]:
    side = "after" if found["after"] else "before"
    counts = [count_of(word) or 0 for word in re.findall(rf"\b{_COUNT}\b", found[side])]
    is_range = re.search(r"-|till|to\b|\.\.\.", found[side]) or re.search(
        "mellan|between", found[0]
    )
    if is_range and len(counts) > 1:
        counts = list(range(min(counts), max(counts) + 1))
    return (Mention(found.start(), found.end(), count) for count in counts)


def dims_in(text: str, dataset: Dataset) -> list[Mention[int]]:
    """The dimension of the whole space is no choice of d, and nor is a number of neighbours."""
    has_neighbours = methods_in(text) == ("nearest",)
    return [
        mention
        for found in _DIMS.finditer(text)
        if not (has_neighbours and found[0].startswith("k"))
        and not re.match(r" ?[x×*] ?\d", text[found.end() :])
        for mention in _listed(found)
        if 0 < mention.what < dataset.problem.features
    ]


def classes_in(text: str, dataset: Dataset) -> list[Mention[int]]:
    """`siffrorna 0-9` is all of them, and so names none."""
    classes = dataset.problem.classes.tolist()
    mentions = []
    for found in _CLASSES.finditer(text):
        listed = list(_listed(found))
        mentions += listed if len(listed) < len(classes) else []
    names = dict(enumerate(NUMBER_WORDS))
    if dataset.has_named_classes:
        names = dict(
            zip(classes, (rf"{re.escape(n)}\w*" for n in dataset.class_names), strict=True)
        )
    for label, words in names.items():
        for found in re.finditer(rf"\b(?:{words})\b", text):
            # In "the misclassified ones" it is a pronoun.
            is_pronoun = found[0] == "ones" and not re.search(
                r"(?:^|the |for |\d |and )$", text[: found.start()]
            )
            mentions += [] if is_pronoun else [Mention(*found.span(), label)]
    return sorted({mention for mention in mentions if mention.what in classes})


def methods_at(text: str) -> list[Mention[Method]]:
    if not methods_in(text):
        return []
    words = list(re.finditer(r"\w+", text))
    mentions: list[Mention[Method]] = []
    for at, word in enumerate(words):
        ahead = text[word.start() : words[min(at + 2, len(words) - 1)].end()]
        rest = methods_in(ahead[len(word[0]) :])
        for method in methods_in(ahead):
            is_repeated = (
                mentions and mentions[-1].what == method and word.start() < mentions[-1].end + 3
            )
            if method not in rest and not is_repeated:
                mentions.append(Mention(*word.span(), method))
    return mentions


def label_of(text: str, dataset: Dataset) -> int | None:
    """The class that a whole cell names: 8, Siffra 8, Åtta or "8:"."""
    bare = plain(text).strip(" .:'\"”“()[]")
    names = [fold(name) for name in dataset.class_names]
    classes = dataset.problem.classes.tolist()
    if bare in names:
        return int(classes[names.index(bare)])
    named = [mention.what for mention in classes_in(bare, dataset)] if len(bare) < 25 else []
    label = named[0] if len(named) == 1 else count_of(re.sub(r" \(.*", "", bare))
    return label if label in classes else None


def is_total_row(key: str) -> bool:
    """Whether a row under those of the classes sums them up."""
    text, meaning = plain(key), meaning_of(key)
    is_worded = any(words.search(text) for words in (TOTAL, MEAN, SHARE))
    return (
        is_worded or meaning.is_total or text in ("σ", "∑", "0-9")
    ) and meaning.subject != "other"
