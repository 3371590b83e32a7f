"""The one lexicon: the Swedish and English words that say what a number is.

Every pattern is for lower-case text without accents. The words help to read a number, and to
tell how plainly it is meant. None of them clears a number that is wrong.
"""

from typing import Literal

from grader.reference.problem import Method

Subject = Literal[
    "confusion", "wrong", "answer", "right", "rate", "prediction", "dim", "class", "index", "size",
    "result", "position",
]  # fmt: skip

_NEAREST = r"(?:narm[ae]sta?e?|nearest|closest)"
METHODS: dict[Method, str] = {
    "centroid": rf"{_NEAREST} ?(?:medel|mean|class mean|average|centro[ij]d)|centro[ij]d"
    r"|(?<!per )\bcentr?\b|tyngdpunkt|medelvardes ?metod|medelsiffr|medelbild"
    r"|mean (?:method|classifier)",
    "nearest": rf"(?:{_NEAREST} ?)?(?:grann(?!het)|neighbou?r)|\bk? ?nn\b|\bng\b"
    rf"|{_NEAREST}\b(?! ?(?:medel|mean|class|average|centr|sub|under))",
    "subspace": r"svd|sub ?space|under ?rum|del ?rum|projektion|projection"
    r"|singular ?(?:varde|value)s? ?(?:upp|dec)",
}

# The decomposition as a formula, UΣVᵀ.
SVD = r"\bu ?\w? ?[σς∑s] ?\w? ?vt?\b"
# Of the methods' names, the words that a sentence may also use in their everyday sense.
LOOSE_METHOD = rf"{_NEAREST}|tyngdpunkt|medelsiffr|medelbild|proje[kc]tion"

_ACCURACY = r"\baccs?\b|accura|noggr|sakerhet|recall|classification rate|klassificeringsgrad"
_SHARE = r"andel|procent|percent|\bpct\b|%|precision"
RIGHT = (
    r"ratta?\b|rattklass|(?<!in)korrekt|(?<!in)correct(?!ed|ion)|\bright\b|\bhits?\b|traff"
    rf"|lycka[ds]|succe|igenkan|kandes? igen|recogni[sz]e|recognition rate|klarade"
    rf"|{_ACCURACY}"
)
WRONG = (
    r"fel(?!l\b|low|d|fri|sok|kall|marg|t\b)|wrong|incorrect|inkorrekt|\bmiss(?!ing)"
    r"|mis(?:class|lab|read|ident)|\berr(?:ors?)?\b|mistake|fail"
)
RATE = rf"{_ACCURACY}|{_SHARE}|\brate|share|fraction|ratio\b|kvot|frekvens"
# What a name or a header is mainly about. The first that fits wins.
SUBJECTS: dict[Subject, str] = {
    "position": r"\b(?:ind(?:ex|ices|exes)|idx|pos(?:ition\w*)?)\b",
    "confusion": r"confus|forvaxl|konfus|\bconf\b|\bcm\b|confmat",
    "wrong": WRONG,
    "answer": r"facit|\btrue\b|truth|\bsann|actual|expected|forvant|test ?ans\b|answer|target"
    r"|verklig|faktisk|\by test|test ?labels?|correct (?:label|digit|class)\b"
    r"|(?:ratt|korrekt)a? ?(?:svar|siffra|klass)\b",
    "right": RIGHT,
    "rate": _SHARE,
    "prediction": r"pred|gissn|gissa|guess|klassif|klassad|klassning|classif|estimat|skatt"
    r"|\by ?hat\b|tolk|assigned",
    "dim": r"\bdimension|^(?:antal |number of |num |n |nr )?"
    r"(?:[dk]s?|r|rang|rank|dims?|bas(?:er|es|is|vektorer|bilder)?(?: vectors| images| size)?"
    r"|singular ?ve\w+)(?: [dk]| values?| vals| vard\w+| list\w*| vec| range| used)?$",
    "class": r"\b(?:siffr\w+|digits?|klass(?:en|er)?|class(?:es)?|labels?|nummer|number"
    r"|tal(?:et)?)$",
    "index": r"\b(?:ind|id|nr|no|i|j|rad|row|bild|image|sample|test)$",
    "size": r"\b(?:antal|total\w*|tot|count|size|support|n|summa|sum)$",
    "result": r"result|\bres\b|output|utdata|\bsvar\b",
}
# A quantity that is no share of right answers.
OTHER_QUANTITY = (
    r"\b(?:time|tid|tider|tiden|sek|sec|ms|toc|tol|norm|std|f 1|loss|eps)\b|tids|kortid|seconds"
    r"|sekund|elapsed|runtime|dist|avst|resid|sigma|energ|varian[sc]|thresh|trosk|minne|memory"
    r"|singular(?! ?(?:ve|value dec|vardes))|progress|klart|done|\brms|\bmse|differ(?:ence|ens)"
    r"|skillnad|\btrain|\btraning|valid|pix|approxim(?:at?ion|er)"
)
TOTAL = (
    r"\b(?:total\w*|tot|summa|sum|all|alla|hela|whole|entire|overall|samtliga|sammanlagt"
    r"|sammantaget|altogether|0 9)\b"
)
MEAN = r"\b(?:mean|avg|average\w*|medel\w*|snitt|genomsnitt\w*|macro)\b"
# The number is picked from several classes, or from several values of d.
EXTREME = (
    r"\b(?:bast[ae]?|best|samst[ae]?|worst|hogst[ae]?|lagst[ae]?|highest|lowest|max\w*|minimum"
    r"|svarast[ae]?|lattast[ae]?|enklast[ae]?|hardest|easiest|optimal\w*|peak\w*|mellan|between"
    r"|rang(?:es?|ed|ing)|varierar|varierade)\b"
)
SOME_CLASS = (
    r"\b(?:var|denna|per|our|this|that) (?:siffra|digit\b|klass\b|class\b)|\b(?:av dem|of them)\b"
)
TAKEN_FOR = r"\b(?:som|as|for|med|with|till|into)\b(?: (?:en|an?|the|siffran|digit))? ?$"
MIXED_UP = (
    r"klass(?:a|if|ad)|classif|\b(?:togs?|tas|took|tagits|taken)\b|tolk|forvaxl|confus|mistak"
    r"|\bread\b|\blastes|identif|uppfatt|label|predic|giss|recogni|bedom|interpret"
)
# Words with which a group says that it did something on purpose, for each cause that can be.
ADMISSIONS = {
    "tested-on-training": r"\btrain|traning",
    "column-sums": r"precision|\bppv\b",
    "one-norm": r"manhattan|city ?block|\b(?:1|l 1|ett|one) ?norm|norm 1\b|\bl 1\b",
    "mean-of-classes": MEAN,
    "cosine": r"\bcos|vinkel|angle",
}
DRAFT = (
    r"\b(?:old|gamm?al\w*|gamla|draft|utkast|backup|bak|kopia|copy|te?mp|untitled|forsok\w*|prov"
    r"|kladd|skrap|scratch|arkiv|archive|unused|exempel|example|forelasning|lecture)\b"
)

DIGITS = (
    "noll|zero", "ett|one", "tva|two", "tre|three", "fyra|four", "fem|five", "sex|six",
    "sju|seven", "atta|eight", "nio|nine", "tio|ten", "elva|eleven", "tolv|twelve",
)  # fmt: skip
# In Swedish, "a four" and "an eight" are spelt as the counts are.
_AS_A_NOUN = r"(?<=\ben ){0}|{0}(?= till (?:nolla|etta|tvaa|trea|fyra|femma|sexa|sjua|atta|nia)\b)"
DIGIT_NOUNS = (
    "zeroe?s|nolla|nollan|nollor|nollorna",
    "ones|etta|ettan|ettor|ettorna",
    "twos|tvaa|tvaan|tvaor|tvaorna",
    "threes|trea|trean|treor|treorna",
    f"fours|fyran|fyror|fyrorna|{_AS_A_NOUN.format('fyra')}",
    "fives|femma|femman|femmor|femmorna",
    "sixes|sexa|sexan|sexor|sexorna",
    "sevens|sjua|sjuan|sjuor|sjuorna",
    f"eights|attan|attor|attorna|{_AS_A_NOUN.format('atta')}",
    "nines|nia|nian|nior|niorna",
)
SEVERAL_CLASSES = (
    r"\b(?:nagra|nagon|vissa|flera|flesta|ingen|inga|ovriga|andra|en|some|several|most|few|no|other"
    rf"|{'|'.join(DIGITS[1:10])}) (?:av |of the )?(?:klass|siffr|class|digit)"
)
CLAUSE_END = r"[,:;] |\b(?:men|medans?|but|while|whereas|although|aven om)\b"
CHANCE = r"slump|giss|guess|random|chance|chans|blind|pa mafa"
COUNT = rf"(?:\d{{1,3}}|{'|'.join(DIGITS)})"
RANGE = r"-|\btill\b|\bto\b|\.\.\.|mellan|between"
_LIST = (
    rf"{COUNT}(?:(?:, ?| och | and | eller | or | samt | respektive |, and "
    rf"| ?- ?| till | to |,? ?\.\.\.,? ?){COUNT}){{0,30}}"
)
# What follows shows that a small number is no count or share of its own.
_NO_SHARE = r"\b(?![.,]\d+ ?%| ?%|[.,]\d(?!\d?[, ])|\.\d| ?/| (?:av|of|out) \d| \d{3}\b(?! av))"
_BASES = (
    r"(?:bas(?:vektor|bild|matris)\w*|baser(?:na)?\b|bases\b|basis (?:vec|ima)\w+"
    r"|dimension(?:er|s)\b|(?:(?:vanster|left) ?)?singular[a ]*(?:vektor|vector|bild|image|varde"
    r"|value)\w*|egenvektor\w+|kol[ou][nm]+n?er\w* (?:i|ur|av|fran) u|columns of u|components)"
)
DIMS = (
    r"\b(?:[dk]|dim\.?|\w*dimension(?:en|erna|s)?|rang|rank"
    rf"|(?:antal(?:et)? |number of )?{_BASES})"
    r"(?: d)?(?: (?:valdes|sattes|was set|was chosen))?"
    r"(?: ?(?:=|:|∈ ?[{\[])"
    r"| (?:till|to|pa|of|var|was|ar|is|as|lika med|equal to|mellan|between|fran|from))?"
    rf" ?(?:\b|(?=\d))(?P<after>{_LIST}){_NO_SHARE}"
    rf"|(?<![\d.,])\b(?P<before>{_LIST})(?:(?: (?:forsta|first|storsta|largest|leading|st|stycken"
    rf"|dominant|viktigaste))* {_BASES}|[- ]dimension[ae]l)"
)
# Some way of varying, followed or preceded by a word for d.
_A_DIM = r"(?:dimension|\bd\b|basvektor|vektorer|vectors)"
_VARYING = (
    r"\b(?:andra|olika|aven|ocksa|fler|farre|storre|hogre|lagre|oka\w*|minska\w*|\w*dubbl\w+"
    r"|prova\w*|other|different|also|more|fewer|larger|higher|lower|increas\w+|doubl\w+|tried"
    r"|re-?ran)\b"
)
OTHER_DIMS = rf"{_VARYING}[^.]*{_A_DIM}|{_A_DIM}[^.]*{_VARYING}"
NEIGHBOURS = (
    rf"\bknn (?P<after>\d\d?)\b|\b(?P<before>{COUNT})[ -]"
    rf"(?:{_NEAREST} )?(?:nn\b|grannar|neighbou?rs)"
)
CLASSES = (
    r"\b(?:(?:test)?siffr(?:an?|orna)|digits?|klass(?:en|erna)?|class(?:es)?|nummer|talet|number)"
    rf"(?: (?:var|was|ar|is)|,(?= \d,))?:? ?[\"'”“]?(?P<after>{_LIST}){_NO_SHARE}"
    r"|(?<![\d.,])\b(?P<before>\d)(?::?(?:or(?:na)?|an)|'?s)\b"
)
CHOICE = r"\b(?:val[djt]|anvand|satt|cho[os]|use[sd]?\b|set\b|kep|keep|behall|behol)"

# The words right next to a number.
OUT_OF = (
    r" ?/ ?| (?:(?!och |and )[a-z]+ ){0,3}?(?:av|utav|of|out of) (?:(?:de|the|totalt|alla|all"
    r"|sammanlagt|a total of) )*"
)
NAME_BEFORE = (
    r"(?:\b(?:fig\w*|tab\w*|grupp|group|sida\w*|s|page|p|avsnitt|section|kapitel|chapter|ekv\w*"
    r"|eq\w*|bild|image|index|nr|sample|metod|method|year|sedan|since|first|forsta)\.? ?\(?"
    r"|[\[#^]|\d ?[x×*] ?|± ?|\b(?:okade|minskade|forbattra\w+|sjonk|steg)(?: \w+){0,2} med "
    r"|\b(?:rose|fell|drop\w+|\w+creased?|improved?)(?: \w+){0,3} by )$"
)
_COMPARATIVE = (
    r"(?:farre|fler|fewer|more|less|mer|mindre|battre|samre|hogre|lagre|better|worse|higher|lower"
    r"|snabbare|faster|slower|langre|longer)\b"
)
UNIT_AFTER = (
    r"[a-df-z]| ?(?:m?s\b|sek|sec|min\b|minut|tim(?:me|mar)|hour|x\b|[·×*\]]|[kmg]b\b|pix|grad"
    r"|degr|-[a-z]|procentenhet|percentage p|points|tranings|training"
    rf"|(?:ganger |times )?{_COMPARATIVE})"
)
_ROUGHLY = r"(?: [a-z.]+)?"
AT_LEAST = (
    r"(?:\b(?:over|drygt|minst|(?:mer|battre|hogre) an|above|at least|(?:more|better) than"
    rf"|exceed\w*|(?:mellan|between){_ROUGHLY})|[>≥]) ?$"
)
AT_MOST = (
    r"(?:\b(?:under|knappt|(?:mindre|farre|lagre) an|upp till|below|at most|(?:less|fewer) than"
    rf"|up to)|[<≤]|(?:mellan|between){_ROUGHLY} [\d., %]+ (?:och|and)) ?$"
)
ABOUT = (
    r"(?:\b(?:ca\.?|cirka|ungefar|omkring|runt|kring|nastan|nara|about|around|approx\w*\.?"
    r"|roughly|nearly|almost|close to|near)|[~≈∼]) ?$"
)
POINTS_AT_A_PICTURE = r"\bfig|exempel|example|visa[rs]|shows?\b|shown"

# Beside the words above, these add nothing to what a result is.
_FILLERS = """
    a acc alla an and andel andelen antal antalet ans ar are as at att av bild bilder bilderna blad
    blev by class classes count d data de den det dim dimension dimensioner different digit digits
    each efter en enskild ett fick final foljande following for fran from gav gave ger gives got har
    hela i ii iii image images in is iv jamforelse k klass klassen klasser klasserna list lista
    main mat matris matrix med method methods metod metoden metoder metoderna n nr num number och
    of olika on our out pa per projekt project rate res respektive sample samples score set sheet
    siffra siffran siffror siffrorna som st tabell table test testade testbilder testdata tested
    testmangd testmangden testsiffror the three till to tre tva two utfall value values var vara
    varde varden varje vec vektor vi vid visar shows was we were with y compared comparison
"""
FILLERS = frozenset(_FILLERS.split())
