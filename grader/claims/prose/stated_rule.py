"""A decision rule that is stated the wrong way round: the largest residual or distance wins.

The longest projection and the largest singular values are right, and so are not looked for.
"""

import re

from grader.claims import lexicon
from grader.claims.prose.sentences import Sentence

SMALLEST = (
    r"\b(?:minst(?!a[- ]?kvadrat)|lagst|kortast|narm[ae]st|smallest|least(?![- ]squares?)"
    r"|lowest|shortest|closest|nearest|minim|arg ?min)"
)
# The names of two of the methods have the rule in them, without giving it.
METHOD_NAME = (
    r"(?:narm[ae]sta?e?|nearest)[ -]?(?:grann|neighbo|medel|mean"
    r"|centroid)\w*[ -]?(?:metod|method)\w*"
)
_MOST = (
    r"\b(?:storst[ae]?|hogst[ae]?|langst[ae]?|maximal[at]?|maximerar|largest|greatest|highest"
    r"|biggest|longest|maximum|maximal|maximi[sz]es)"
)
_MEASURE = r"(?:residual(?:en|norm|normen)?|avstand(?:et)?|distance)\b"
_OF = r"(?: (?:the|relativa?|relative|euklidiska?|euklidiskt|euclidean|norm(?:en)? (?:av|of|pa)))*"
_LARGEST = (
    rf"{_MOST}{_OF} {_MEASURE}|\b{_MEASURE}(?: \S+){{0,4}}? (?:ar|blir|is)(?: som| den| the)? {_MOST}\b"
    r"|\blangst (?:bort|ifran|fran)|\bf[au]rthest (?:away|from)"
    r"|\barg ?max\W{0,3}\w{0,2} ?(?:[‖∥]|\|\|) ?\w{1,2} ?-"
)
_ASSIGNS = (
    r"\b(?:klassificera(?:s|des|r|de)|klassa(?:s|des|r)|tilldela(?:s|des|r)|tillhor|(?:han)?fors till"
    r"|tolkas som|valj(?:s|er)|valdes?|avgors|bestams|placeras|far (?:samma|den) klass|gissar"
    r"|assign(?:s|ed)?|classif(?:ied|ies|y) (?:\w+ ){0,3}as|belongs? to|is given|label(?:l?ed|s) (?:as|with)"
    r"|cho(?:ose|oses|se|sen)|pick(?:s|ed)?|select(?:s|ed)?|predicts?|decided by|determined by"
    r"|(?:class|label|prediction|answer) is the|(?:klassen|svaret) (?:ar|blir) den)\b"
)
_WINS = (
    r"\b(?:vinner|valjs|valdes|avgor|bestammer|wins|decides|determines"
    r"|(?:ar|blir|ger) (?:\w+ ){0,2}(?:svar(?:et)?|gissning(?:en)?|klass(?:en)?|vinnare\w*)"
    r"|(?:is|was) (?:then )?(?:chosen|selected|picked|assigned|predicted)"
    r"|(?:is|becomes|gives) (?:the|our) (?:\w+ )?(?:answer|prediction|guess|class|winner))\b"
)
# It tells of a mistake, of what is ruled out, or of how examples were picked.
_NO_RULE = (
    r"\b(?:inte|ej|aldrig|not|never|om vi|om man|if we|if one|skulle|would|forst (?:valde|tog|anvande)|at first|initially"
    r"|istallet|i stallet|instead|rather|bugg?\w*|rakade|misstag|accident\w*)\b|n't|forkast|uteslut"
    r"|\bbort(?! fran)\b(?<!langst bort)|reject|exclud|discard|eliminat|ruled out|exemp|example|\bfig"
    rf"|\bvisa|\bshow|studer|\bstud[yi]|outlier|avvik|osak|uncertain|svar[at]|hard|{lexicon.WRONG}"
)


def reversed_rule(sentence: Sentence) -> tuple[int, int] | None:
    """Where in the sentence the largest is made to win."""
    text = sentence.text
    largest = re.search(_LARGEST, text)
    if not largest or re.search(_NO_RULE, text) or sentence.classes:
        return None
    before, after = text[: largest.start()], text[largest.end() :]
    unnamed = re.sub(rf"{METHOD_NAME}|^(?:\w+ )?(?:narmaste granne|nearest neighbou?r)", "", text)
    # "Digits that are classified so have the largest residual" only describes them.
    is_described = re.search(r"\b(?:har|hade|fick|has|have|had|got)(?: \w+)? (?:the |den |det )?$", before)
    is_relative = re.search(r"\b(?:som|that|which)(?: \w+){1,3} $", before)
    is_between = re.match(r" (?:mellan|between|till (?:de )?(?:andra|ovriga)|(?:to|from) the other)", after)
    if re.search(SMALLEST, unnamed) or is_between:
        return None
    is_assigned = re.search(_ASSIGNS, before) and (is_relative or not is_described)
    clause = re.split(r"\b(?:innan|fore|efter|nar|vilket|before|after|when|which)\b", after[:80])[0]
    return largest.span() if is_assigned or re.search(_WINS, clause) else None
