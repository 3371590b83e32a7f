"""Prose about the course's data. At d = 10 the methods get 1876, 1634 and 1894 of 2007."""

import pytest

from tests.report.samples import flagged
from tests.support import codes

OPENING = "## Method\n\nWe chose d = 10 for the subspace method.\n\n## Results\n\n"

# The text, with a place for a number; the right number; a wrong one.
RESULTS = [
    ("Underrumsmetoden klassificerade {} % av testsiffrorna korrekt.", "93,47", "93,74"),
    ("Centroidmetoden gav {} procent rätt.", "81,4", "81,9"),
    ("Närmaste granne var bäst med {}% rätt, följd av centroidmetoden med 81,4%.", "94,4", "94,9"),
    ("Med närmaste granne-metoden blev {} av 2007 siffror rätt.", "1894", "1849"),
    ("Totalt klassades {} av de 2 007 siffrorna rätt med centroidmetoden.", "1 634", "1 643"),
    ("Centroidmetoden gjorde {} fel på hela testmängden.", "373", "337"),
    ("Av åttorna fick underrumsmetoden {} % rätt.", "89,8", "87,5"),
    ("För siffran åtta gav d = 5 en träffsäkerhet på {} %.", "87,95", "87,5"),
    ("Med 7 basvektorer blev andelen rätt {} %.", "92,7", "92,2"),
    ("Felprocenten för närmaste granne var {} %.", "5,6", "6,5"),
    ("Centroid och närmaste granne gav 81,4 respektive {} % rätt.", "94,4", "93,9"),
    ("Vi fick {} % rätt för centroidmetoden och 94,4 % för närmaste granne.", "81,4", "82,4"),
    ("Vi körde centroidmetoden på hela testmängden. Den gav {} % rätt.", "81,4", "79,3"),
    ("The SVD classifier has an overall accuracy of {}.", "0.9347", "0.9437"),
    ("Nearest neighbour misclassified {} digits.", "113", "131"),
    ("With the centroid method, {} out of 264 ones were correct.", "259", "254"),
    ("The nearest mean classifier reaches {}% accuracy on digit 2.", "73.2", "74.2"),
    ("Accuracy was 91.9% for d = 5 and {}% for d = 8.", "93.3", "93.9"),
    ("Nearest neighbour is wrong for {}% of the test digits.", "5.6", "7.2"),
    ("Nearest neighbour: {}% correct.", "94.37", "94.73"),
    ("Centroid: 1634/2007 correct ({}%).", "81.41", "81.14"),
    ("Centroid method:\n\n```\nDigit 0: Correct {} / 359 (82.73%)\n```", "297", "279"),
    ("Centroidmetoden skrev ut:\n\n```\n{}% Korrekta\n```", "81.415", "81.915"),
    ("Siffran 2 var svårast för centroidmetoden, med bara {} % rätt.", "73,2", "72,2"),
    ("Subspace classification got {}% of the 5s right.", "90.6", "91.9"),
    ("Med d = 5 fick vi {} % och med d = 10 ökade det med 1,5 procentenheter.", "91,9", "95,9"),
    ("Metoden klassar {} % av siffrorna rätt.", "93", "98"),
    ("Treorna var svårast med {} % fel, och 12 treor klassades som femmor.", "13,3", "23,3"),
]

NOT_RESULTS = [
    "Enligt kursboken ger centroidmetoden 75,3 % rätt.",
    "Grupp 7 använde centroidmetoden. De fick 80,1 % rätt.",
    "Vi opponerade på en grupp som använde närmaste granne. Den gav 93,9 % rätt.",
    "Underrumsmetoden gav drygt 92 % rätt och centroidmetoden under 83 %.",
    "Närmaste granne är 13 % bättre än centroidmetoden och har 69,7 % färre fel.",
    "Träffsäkerheten ökade med 1,6 % när d gick från 5 till 10.",
    "Med d = 10 förklaras 88,2 % av variansen.",
    "Underrumsmetoden gav 97,1 % rätt på träningsmängden.",
    "Vi testade de 100 första siffrorna. Centroidmetoden fick 83 % rätt.",
    "Av åttorna klassades 4,2 % felaktigt som treor.",
    "Siffran 8 var svårast. Endast 89,8 % klassades rätt.",
    "Vår siffra klassades rätt i 86,7 % av fallen.",
    "Ettorna var lättast, och 98,1 % av dem blev rätt. Treor var svårare (86,7 % rätt).",
    "Underrumsmetoden fick som bäst 94,7 % rätt.",
    "Underrumsmetoden gav som lägst 86,7 % och som högst 98,3 % rätt.",
    "Med tolv baser steg andelen rätt till 94,5 %.",
    "Figur 3 visar 3 rätt och 3 fel klassificerade åttor, och figur 4 visar 6 felklassade siffror.",
    "Det finns 359 nollor, vilket är 17,9 % av testmängden.",
    "Vi använde 78,4 % av bilderna till träning för att få rätt resultat.",
    "Centroidmetoden tar 0,35 sekunder och gav rätt svar 0,25 gånger så ofta.",
    "Nollor och ettor klassades rätt i 98,2 % av fallen.",
    "Without the 2s and 3s the subspace method gets 94.7% correct.",
    "The subspace method is correct for 98.3% (0), 98.1% (1) and 88.9% (2).",
    "A support vector machine reaches 95.8% accuracy.",
    "With three neighbours, nearest neighbour gets 94.5% correct.",
    "The error rate of the subspace method is 64.9% lower than that of the centroid method.",
    "The average accuracy over the classes is 92.7% for the subspace method.",
    "Of the 131 misclassified digits, 22 were twos, so 16.8% of the errors.",
    "The subspace method gets 93.5% right, against 94.4% and 81.4% for the other two.",
    "The postal service needs 99.5% accuracy.",
    "The easiest digit had an accuracy of 98.3% and the hardest 86.7%.",
    "Nearest neighbour got 18 more digits right than the subspace method, with 18 errors fewer.",
    "Our first version had a bug. The centroid method then got 77.7% correct.",
    "Both methods were right on 79.6% of the test digits.",
    "Det går fel i 6,5 % av fallen, alltså 1 av 15, och rätt i 93,5 %.",
    "Med centroidmetoden klassades 2007 siffror, och antalet rätt räknades.",
    "Vi lät programmet klassificera 2007 siffror rätt eller fel med centroidmetoden.",
    "Centroidmetoden är sämre än de andra två, som fick 93,5 % och 94,4 % rätt.",
    "Till skillnad från centroidmetoden fick den 94,4 % rätt.",
    "Vi fick 89,9 % rätt i medeltal över alla tre metoder.",
    "Med större underrum blev 94,7 % rätt.",
    "Närmaste granne tog 97,2 % av den totala körtiden men gav bäst resultat.",
    "Felet i approximationen är 12,5 % med d = 10.",
    "När metoden svarade 0 hade den rätt i 94,6 % av fallen.",
    "The subspace method has a precision of 94.6% and a recall of 98.3% for zeros.",
    "Med bara 500 träningsbilder gav närmaste granne 87,1 % rätt.",
    "Handledaren angav att centroidmetoden ska ge 81,9 % rätt.",
    "Tabell 2 visar att centroidmetoden gav 82 % till 98 % rätt.",
    "Eldén får 80, 86, 90 och 90,5 % rätt med 1, 2, 4 och 6 basbilder.",
    "Vi studerade nollor.\n\n## Slutsats\n\nMetoden klassar 98 % av siffrorna rätt.",
    "I bästa fall klassar metoden 98 % av siffrorna rätt.",
    "Av åttorna blev 4,2 % fel och klassades som treor.",
    "Av åttorna klassades 4,2 % fel som treor, och 2 åttor klassades som femmor.",
    "Underrumsmetoden ligger 0,9 procentenheter ifrån det bästa resultatet 94,4 %.",
]


@pytest.mark.parametrize(("text", "right", "wrong"), RESULTS)
def test_a_result_is_checked(checked, usps, text, right, wrong):
    clean = checked(OPENING + text.format(right), usps)
    assert codes(clean, "error") == []
    assert clean.results
    assert [
        n.removesuffix(" procent") for n in flagged(checked(OPENING + text.format(wrong), usps))
    ] == [wrong]


@pytest.mark.parametrize("text", NOT_RESULTS)
def test_what_may_be_right_is_left_alone(checked, usps, text):
    assert flagged(checked(OPENING + text, usps)) == []


def marks_of(assessment):
    found = [one for one in assessment.findings if one.code == "report-numbers"]
    return [(one.values["dim"], mark["right"]) for one in found for mark in one.values["marks"]]


def test_a_sentence_with_no_d_is_held_to_the_main_one(checked, usps):
    text = "Av 147 sjuor blev 18 fel.\n\n## Discussion\n\nMed d = 5 fick vi 91,9 % rätt."
    assert marks_of(checked(OPENING + text, usps)) == [(10, 8)]


def test_no_right_value_is_given_where_d_is_in_doubt(checked, usps):
    text = "Sedan provade vi d = 5. Underrumsmetoden gav 96,9 % rätt totalt."
    assert marks_of(checked(OPENING + text, usps)) == [(None, None)]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("Med d = 5 fick vi 91,9 % rätt.", "“Med d = 5 fick vi 91,9 %”"),
        ("Vi fick 1876 av 2007 rätt (93,5 %).", "“Vi fick 1876 av 2007 rätt (93,5 %)”"),
        (
            "Den beskrivna underrumsmetoden med d = 10 klassificerade till slut hela 93,5 % rätt.",
            "“…underrumsmetoden med d = 10 klassificerade till slut hela 93,5 %”",
        ),
    ],
)
def test_a_sentence_is_quoted_in_whole_words_and_brackets(checked, usps, text, quoted):
    assert any(quoted in str(result.source) for result in checked(OPENING + text, usps).results)
