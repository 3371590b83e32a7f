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
    rf"{_MOST}{_OF} {_MEASURE}|\b{_MEASURE}(?: \S+){{0,4}}? (?:ar|blir|is)(?: som| den"
    rf"| the)? {_MOST}\b|\blangst (?:bort|ifran|fran)|\bf[au]rthest (?:away|from)"
    r"|\barg ?max\W{0,3}\w{0,2} ?(?:[‖∥]|\|\|) ?\w{1,2} ?-"
)
_ASSIGNS = (
    r"\b(?:klassificera(?:s|des|r|de)|klassa(?:s|des|r)|tilldela(?:s|des|r)|tillhor|"
    r"(?:han)?fors till|tolkas som|valj(?:s|er)|valdes?|avgors|bestams|placeras"
    r"|far (?:\w+ )?(?:samma|den) (?:klass|siffra|etikett)|gissar"
    r"|(?:ta[rs]|takes?) (?:\w+ ){0,2}(?:klass\w*|class|underrum\w*|subspace)"
    r"|(?:gets|receives) the (?:same )?(?:label|class|digit)"
    r"|predicted|returnerar|returns|(?:put|placed) in|hamnar i|assign(?:s"
    r"|ed)?|classif(?:ied|ies|y) (?:\w+ ){0,3}as|belongs? to|is given|label(?:l?ed|s) (?:as|with)"
    r"|cho(?:ose|oses|se|sen)|pick(?:s|ed)?|select(?:s|ed)?|predicts?|decided by|determined by|"
    r"(?:class|label|prediction|answer) is the|(?:klassen|svaret) (?:ar|blir) den)\b"
)
# What stands before "largest residual" where that picks a class, and does not only describe one.
_SINGLES_OUT = (
    r"(?:\b(?:\w*klass|class|siffra|digit|\w*rum|subspace|centroid|bas|basis|granne|neighbou?r|one"
    r"|\w*bild|\w*vektor|image|vector|sample"
    r"|label|index|den|det)(?:e?[nt])?(?: \w)?,? (?:med|with|vars|whose|dar|where|[a-z]+ which"
    r"|for vilke[nt]|giving|having|(?:som|that|which)(?= (?:ger|gav|har|hade|far|ligger|gives|gave"
    r"|has|had|yields|produces|lies|is) | $))(?: \w+){0,3}|\b(?:valjer|valde|cho+ses?|picks?"
    r"|selects?|efter|(?:avgors|bestams) av|by)(?: the| den| det)?) $"
)
_WINS = (
    r"\b(?:vinner|valjs|valdes|avgor|bestammer|wins|decides|determines|(?:ar|blir|ger) "
    r"(?:\w+ ){0,2}(?:svar(?:et)?|gissning(?:en)?|klass(?:en)?|vinnare\w*|den siffra)|(?:is|was) "
    r"(?:then )?(?:chosen|selected|picked|assigned|predicted)|(?:is|becomes|gives) (?:the|our) "
    r"(?:\w+ )?(?:answer|prediction|guess|class|winner))\b"
)
# It tells of a mistake, of what is ruled out, or of how examples were picked.
_NO_RULE = (
    r"\b(?:inte|ej|aldrig|not|never|om vi|om man|if we|if one|skulle|would|forst (?:valde|tog"
    r"|anvande)|at first|initially|istallet|i stallet|instead|rather|bugg?\w*|rakade|misstag"
    r"|accident\w*)\b|n't|forkast|uteslut|\bbort(?! fran)\b(?<!langst bort)|reject|exclud|discard"
    r"|eliminat|ruled out|exemp|example|\bfig|\bvisa|\bshow|studer|\bstud[yi]|outlier|avvik|osak"
    rf"|uncertain|\bsvar(?:t|a|ast)\b|hard|{lexicon.WRONG}"
)


def reversed_rule(sentence: Sentence) -> tuple[int, int] | None:
    """Where in the sentence the largest is made to win."""
    text = sentence.text
    largest = re.search(_LARGEST, text)
    if not largest or sentence.classes:
        return None
    before, after = text[: largest.start()], text[largest.end() :]
    unnamed = re.sub(rf"{METHOD_NAME}|^(?:\w+ )?(?:narmaste granne|nearest neighbou?r)", "", text)
    is_between = re.match(
        r" (?:mellan|between|till (?:de )?(?:andra|ovriga)|(?:to|from) the other)", after
    )
    # What follows a comma is another matter, as in "…, as Figure 2 shows".
    is_no_rule = re.search(_NO_RULE, before + after.partition(",")[0])
    if re.search(SMALLEST, unnamed) or is_between or is_no_rule:
        return None
    is_assigned = re.search(_ASSIGNS, before) and re.search(_SINGLES_OUT, before)
    clause = re.split(r"\b(?:innan|fore|efter|nar|vilket|before|after|when|which)\b", after[:80])[0]
    return largest.span() if is_assigned or re.search(_WINS, clause) else None
