"""What the words near a number say about it, in Swedish and English."""

import re

from grader.claims.lexicon import NUMBER_WORDS, meaning_of
from grader.report.language import plain

# Every pattern is for text that has been through `plain`.
OWN = re.compile(r"\b(?:vi|vår(?:a|t|an|at)?|we|our|ours|jag)\b")
FOREIGN = re.compile(
    r"\[\d+(?:[,-] ?\d+)*\]|\bet al\b|\b(?:19[5-9]\d"
    r"|20[0-4]\d)[a-z]?\)(?<!2007\))|\benligt (?!tab|fig|vår)"
    r"|according to (?!tab|fig|our)|litteratur|literature|\bboken|kursbok|\bbook\b|textbook|artikel"
    r"|\barticle|\bpapers?\b|publi[cs]|rapportera[rst]\b|reported "
    r"(?:by|in)|\breports (?:an?|that)\b"
    r"|forelasning|lecture|\b(?:grupp|group) ?[a-z]?-?\d"
    r"|\b[ab]-gr[uo]|(?:andra|annan|other|another) gr[uo]"
    r"|oppon|oppos|(?<!och )\bderas\b|(?<!and )(?<!with )\btheir (?!class)"
    r"|\bthey (?:got|re|ob|ac|had)|\bde (?:fick|hade|uppn)"
    r"|kamrat|classmate|handledar|lararen|teacher|instructor|wikipedia"
    r"|\belden|\bsavas|lecun|hastie|simard|mannisk|\bhumans?\b|tidigare (?:stud|arb|ar\b|forsk)"
    r"|(?:previous|related|earlier|prior) (?:stud|work|year|res)"
    r"|forskare|researchers|state.of.the.art"
)
# The number may well be right for something that was done another way.
VARIANT = re.compile(
    r"\bsvm\b|\bcnn\b|\bmlp\b|neura|faltning|convol|random forest|logisti|tangent|cosin|manhattan"
    r"|\b(?:1|l1|ett|one|max|inf\w*)[- ]?norm|mahalan|\bbrus"
    r"|\bnois|utjamn|smooth|\bblur|roter|rotat"
    r"|viktad|weighted|\bpca\b|centrer|\bcent(?:e?red|e?ring)"
    r"|\baffin|delmangd|subset|stickprov|urval"
    r"|slump|random|\bchance|\b(?:forsta|first) \d{2,}|\d{2,} (?:forsta|first)|valider|validat"
    r"|\b(?:pa|on|mot|for) (?:the )?(?:traning|training)|training (?:accuracy|error)|traningsfel"
    r"|troskel|threshold|avvisa|reject|forsta (?:forsok|version)|first (?:attempt|version|try)"
    r"|\bbugg?\b|till en borjan|inledningsvis|initially|at first|kombin|combin|hybrid|ensemble"
    r"|support vector|stodvektor|\b(?:utan|without|forutom|except|excluding|bortsett"
    r"|exklusive)\b(?: \w+)? (?:\d|siffr|digit|\w+or(?:na)?\b|\w+s\b)"
    r"|\btop[p-]? ?\d|\b[2-9]\d?[- ]?nn\b|\bk ?= ?[2-9].*(?:grann|neighb|nn\b)"
    r"|(?:grann|neighb|nn\b).*\bk ?= ?[2-9]|\b(?:[2-9]\d?|k|tva|tre|fem|flera|two"
    r"|three|five)[ -](?:narm\w+ |nearest )?(?:grannar|neighbo)"
    r"|(?:farre|fewer|halften av|half (?:of )?the) (?:tran|train)|normali[sz]|binar"
)
# The lecture introduces the subspace method on these.
VEGETABLES = re.compile(r"potat|morot|carrot")
# The number may be of something other than right and wrong answers.
MEASURE = re.compile(
    r"varian[sc]|energ|information|procentenhet|percentage points?"
    r"|skillnad|differen(?:ce|s)|skiljer"
    r"|approxim(?:at?ion|er)|relativ|rekonstr|reconstr"
    r"|snabbare|faster|langsammare|slower|minne|memory|kompri|compress|\bf-?1\b|\bf[- ]score"
    r"|residual|avstand|distance|standardavv|deviation|specifi[ck]it|konfidens|confidence"
    r"|av (?:alla |de )?fel(?:en|klass\w+a)\b|of (?:all |the )+(?:errors|mistakes|misclass)"
    r"|\butgor|make up|makes up|account(?:s|ed)? for|\bstar for"
    r"|\bstod for|\bbada\b|\bboth\b|overens|\bagree"
)
# The number is a cell off the diagonal, or a count of the labels that were given.
TAKEN_FOR = re.compile(
    r"(?:klass(?:ificer)?a\w*|classifie\w|tolk\w+|gissa\w+|identifiera\w+"
    r"|uppfatta\w+|lastes|forutsa\w+|predi\w+|labell?ed|read"
    r"|recogni\w+|guess\w*)(?: (?!ratt\b|korrekt|correct)[\w,.%()]+){0,5} (?:som"
    r"|as|till) (?!ratt|korrekt|correct|\d+[.,]?\d* ?%)"
    rf"|\b(?:som|as) (?:en |an? )?(?:\d\b(?![.,]\d)|{'|'.join(NUMBER_WORDS)})"
    r"|\b(?:togs|tas|tagits|misstogs|taken|mistaken) for\b"
    r"|\b(?:kallade|svarade|called|answered)\b|precision.*recall|recall.*precision"
    r"|forvaxl\w+ (?:\w+ )?med|confused (?:\w+ )?(?:with|for)|blanda\w* ihop|assigned to"
)
PREDICTED = re.compile(r"predi[ck]t|gissning|gissade|guess|forutsag|klass\w+ som|classified as")
RIGHT = re.compile(
    r"\bratta?\b|\brattkl|\bkorrekt|\bcorrect|\bright\b|traff|accura|noggrann|sakerhet|precision"
    r"|success|lyckad|lyckas|igenkann|kande igen|kandes igen|recogni|recall|hit rate"
    r"|klassificeringsgrad|classification rate"
)
WRONG = re.compile(
    r"\bfel(?!d|sok|kall|marg)|\bwrong|incorrect|inkorrekt|misclass"
    r"|missklass|\bmiss(?:ade|ar|ed|es|lyck)"
    r"|\berrors?\b|mistakes|\bfail"
)
OUTCOME = re.compile(
    r"\b(?:gav|ger|gave|gives|fick|got|nadde|uppnadde|uppnar|reach\w*|achiev\w*|obtain\w*|erholl\w*"
    r"|yield\w*|scor\w+|result\w*|klara\w+|prester\w+|perform\w*|blev"
    r"|hamna\w+|landa\w+|bast|best|samst|worst)\b"
)
# With no method named, one of these shows that the sentence is still about the group's classifier.
ABOUT_THE_WORK = re.compile(
    r"\b(?:metod(?:en|erna)|algoritmen|programmet|koden"
    r"|klassificeraren|klassificeringen|modellen|resultatet"
    r"|(?:the|this) (?:method|algorithm|program|code|classifier|model"
    r"|result))\b|^(?:den|det|detta|it|this) "
    r"|\bklass(?:ad|ificerad)es\b|\bwere (?:\w+ )?classified|\b(?:korrekta|ratt|correct)\W*$"
)
TOTAL = re.compile(
    r"\btotal|overall|sammanlagt|sammantaget|\bhela\b|\bwhole\b"
    r"|\bentire\b|\balla\b|\ball\b|samtliga"
    r"|test ?(?:mangden|set|siffrorna|bilderna|digits|images|data)|altogether"
)
# After the share in "98 % av siffrorna rätt".
OF_THE_DIGITS = re.compile(
    r" (?:av siffrorna|of the digits) (?:ratt|korrekt|fel|correct|right|wrong)"
)
# A last clause with a number of its own: ", och 21 treor klassades som femmor".
COUNTING_CLAUSE = re.compile(r"(?:, (?:och|men|and|but)|;) \d+ (?!%)")
# Or with a change: "och med d = 10 ökade det med 1,5 procentenheter".
CHANGE_CLAUSE = re.compile(r",? (?:och|men|and|but) (?=.*\d (?:procentenhet|percentage point))")
COMPARES = re.compile(
    r"\b(?:än|than|jamfort|compared|mot|versus|vs|against|skillnad|unlike|andra|other)\b"
)
SHARE = re.compile(r"andel|procent|percent|%|accura|noggr|sakerhet")
# More than one d has been tried, or is given as an example.
SWEEP = re.compile(
    r"(?:olika|flera|andra|different|several|various|other)(?: \w+){0,3} (?:d\b|k\b|dim|bas|singul)"
    r"|exempel\w* (?:\w+ )?d\b|t\.ex|e\.g|for example"
)
OTHER_DIM = re.compile(
    r"\b(?:fran|from|som (?:bast|mest|hogst)|at best|oka|increas|okn)"
    r"|\b(?:storre|mindre|larger|smaller|bigger) (?:underrum|subspace)"
)
TIME = re.compile(r"\b(?:\w*tid|\w*time)\b")
TRAINING = re.compile(r"\btrain|\btraning")
# A caption may name the training set in passing. Like this, it has been changed or been tested on.
OTHER_TRAINING = re.compile(r"^(?!.*test).*\b(?:train|traning)")
MEAN = re.compile(r"\bmedel(?:varde|tal)?\b|snitt|average|\bavg\b|\bmean\b|median")
EXTREME = re.compile(
    r"\b(?:bast\w?|best|samst\w?|worst|hogst\w?|lagst\w?|highest"
    r"|lowest|max\w*|min(?:st|imum)?|svarast\w?"
    r"|lattast\w?|enklast\w?|hardest|easiest|optimal\w*|peak\w*|most|least)\b"
)
SOME_CLASS = re.compile(
    r"\b(?:siffran|klassen|klasse?r(?:na)?|class(?:es)?)\b|\b(?:denna"
    r"|dessa|vissa|ovriga|andra|resten|enskild\w*"
    r"|this|that|these|those|some|other|remaining|rest|our|vår|per"
    r"|each|varje)(?: \w+)? (?:siffr|digit)"
    r"|\b(?:av dem|av dessa|of them|of these|of those)\b|(?:ast[ae]"
    r"|\w\west|best|worst) (?:siffr|digit)"
)
SUPPOSED = re.compile(
    r"\b(?:skulle|borde|kunna|would|could|should|might|if|antag"
    r"|suppose|forvant\w+|expect\w*|hoppa\w+"
    r"|anger|angav|uppger|uppgav|havda\w+|ska|states?|claims?|says?|said"
    r"|hope\w*|malet|goal|aim|krav\w*|requir\w+|exempelvis|brukar"
    r"|typically|usually|vanligtvis|kan na|can reach)\b"
)
_SAMPLES = re.compile(
    r"siffr|bild|fall|test|gang|objekt|exemp|digit|image|case|sample|object|the time|\d"
    rf"|\b(?:dem|dessa|them|these|{'|'.join(NUMBER_WORDS)})\b|{VEGETABLES.pattern}"
)
_HEDGE_BEFORE = re.compile(
    r"(?:\b(?:ca\.?|cirka|ungefar|omkring|runt|kring|drygt|dryga"
    r"|knappt|nastan|nara|narmare|over|under|minst"
    r"|hogst|än|upp till|upp emot|uppemot|mellan|about|around"
    r"|approx\w*\.?|roughly|nearly|almost|close to"
    r"|near|above|below|than|least|most|up to|between|some|exceed\w*|overstig\w+|by)|[~≈<>≤≥±+∼]"
    r"|\d ?%? ?(?:-|till|to)|\b(?:fran|from)"
    r"|\b(?:mellan|between) [\d., %]+ (?:och|and)|\b(?:oka"
    r"|minska|forbattra|sjonk|steg)\w* med) ?$"
)
_HEDGE_AFTER = re.compile(
    r" ?(?:(?:-|till|to) ?\d|±|(?:eller|or) (?:mer|more|hogre|higher|batt|bett)|\w+ (?:än|than)\b"
    r"|(?:farre|fler|mer|mindre|battre|samre|hogre|lagre|fewer|more|less|better|worse|higher|lower"
    r"|okning|minskning|forbattring|increase|decrease|improvement|drop|gain|reduction)\b)"
)


def is_share_of_samples(text: str, end: int) -> bool:
    """In `97.2% of the run time` it is a share of something else."""
    whole = re.match(r" (?:av|of)((?: \S+){1,4})", text[end:])
    return not whole or bool(_SAMPLES.search(whole[1]) and not TRAINING.search(whole[1]))


def is_hedged(text: str, start: int, end: int) -> bool:
    """Whether the number at this place is a bound, a rough figure or a change."""
    before = text[max(start - 30, 0) : start]
    return bool(_HEDGE_BEFORE.search(before) or _HEDGE_AFTER.match(text, end))


def is_total_row(key: str) -> bool:
    """Whether a row under those of the classes sums them up."""
    text, meaning = plain(key), meaning_of(key)
    is_worded = any(words.search(text) for words in (TOTAL, MEAN, SHARE))
    return (
        is_worded or meaning.is_total or text in ("σ", "∑", "0-9")
    ) and meaning.subject != "other"
