"""Prose about the embedded digits. At d = 10 the three methods get 582, 526 and 576 of 597."""

import pytest

from tests.report.samples import flagged
from tests.support import codes

OPENING = "## Method\n\nWe chose d = 10 for the subspace method.\n\n## Results\n\n"

# The text, with a place for a number; the right number; a wrong one.
RESULTS = [
    ("Underrumsmetoden klassificerade {} % av testsiffrorna korrekt.", "97,49", "97,94"),
    ("Centroidmetoden gav {} procent rätt.", "88,1", "88,9"),
    ("Närmaste granne kom tvåa med {}% rätt, följd av centroidmetoden med 88,1%.", "96,5", "96,9"),
    ("Med närmaste granne-metoden blev {} av 597 siffror rätt.", "576", "567"),
    ("Centroidmetoden gjorde {} fel på hela testmängden.", "71", "17"),
    ("Av åttorna fick underrumsmetoden {} % rätt.", "94,5", "87,5"),
    ("För siffran åtta gav d = 5 en träffsäkerhet på {} %.", "90,91", "87,5"),
    ("Med 7 basvektorer blev andelen rätt {} %.", "96,8", "96,2"),
    ("Felprocenten för närmaste granne var {} %.", "3,5", "5,3"),
    ("Centroid och närmaste granne gav 88,1 respektive {} % rätt.", "96,5", "88,1"),
    ("Vi fick {} % rätt för centroidmetoden och 96,5 % för närmaste granne.", "88,1", "96,5"),
    ("Vi körde centroidmetoden på hela testmängden. Den gav {} % rätt.", "88,1", "79,3"),
    ("The SVD classifier has an overall accuracy of {}.", "0.9749", "0.9794"),
    ("The classifier got it wrong {} times.", "15", "25"),
    ("With the centroid method, {} out of 61 ones were correct.", "47", "54"),
    ("The nearest mean classifier reaches {}% accuracy on digit 2.", "86.7", "84.2"),
    ("Accuracy was 95.6% for d = 5 and {}% for d = 8.", "96.8", "95.6"),
    ("Centroid: 526/597 correct ({}%).", "88.11", "88.71"),
    ("Centroid method:\n\n```\nDigit 0: Correct {} / 59 (98.31%)\n```", "58", "48"),
    ("Siffran 8 var svårast för centroidmetoden, med bara {} % rätt.", "74,5", "72,2"),
    ("The hardest digit had an accuracy of {}%.", "90.3", "89.3"),
    ("Our own digit had {} errors among its 62 test images.", "6", "9"),
    ("Med d = 5 fick vi {} % och med d = 10 ökade det med 1,8 procentenheter.", "95,6", "95,9"),
    ("Treorna var svårast med 9,7 % fel, och {} treor klassades som femmor.", "2", "12"),
    ("Underrumsmetoden gav drygt {} % rätt.", "97", "98"),
    ("The subspace method is right about {}% of the time.", "97", "94"),
    ("Underrumsmetoden gav {} % rätt på träningsmängden.", "99,8", "99,1"),
    ("Underrumsmetoden hade {} % rätt.", "97,5", "2,5"),
]

NO_RESULTS = [
    "Närmaste granne är 8 % bättre än centroidmetoden och har 70,4 % färre fel.",
    "Träffsäkerheten ökade med 1,8 % när d gick från 5 till 10.",
    "Med d = 10 förklaras 88,2 % av variansen.",
    "Figur 3 visar 3 rätt och 3 fel klassificerade åttor.",
    "Två av åttorna blev fel, och togs för 1 respektive 3.",
    "Det finns 59 nollor, vilket är 9,9 % av testmängden.",
    "Med centroidmetoden klassades 597 siffror på 0,35 sekunder, och antalet rätt räknades.",
    "Närmaste granne tog 97,2 % av den totala körtiden men gav bäst resultat.",
]

ABOUT_SOMETHING_ELSE = [
    ("Enligt kursboken ger centroidmetoden {} % rätt.", "75,3"),
    ("Vi opponerade på en grupp som använde närmaste granne. Den gav {} % rätt.", "93,9"),
    ("On blurred images the subspace method gets {}% correct.", "94.1"),
    ("Med hälften av pixlarna gav underrumsmetoden {} % rätt.", "91,4"),
    ("Before we found our bug, the centroid method got {}% correct.", "84.1"),
]


def asked(assessment):
    return [number.removesuffix(" procent") for number in flagged(assessment, "question")]


@pytest.mark.parametrize(("text", "right", "wrong"), RESULTS)
def test_a_wrong_result_is_a_question(checked, digits, text, right, wrong):
    clean, slipped = (checked(OPENING + text.format(n), digits) for n in (right, wrong))
    assert (codes(clean, "error"), asked(clean)) == ([], [])
    assert (codes(slipped, "error"), asked(slipped)) == ([], [wrong])


@pytest.mark.parametrize("text", NO_RESULTS)
def test_other_quantities_are_left_alone(checked, digits, text):
    found = checked(OPENING + text, digits)
    assert (codes(found, "error"), asked(found)) == ([], [])


@pytest.mark.parametrize(("text", "number"), ABOUT_SOMETHING_ELSE)
def test_what_cannot_be_explained_is_never_an_error(checked, digits, text, number):
    found = checked(OPENING + text.format(number), digits)
    assert (codes(found, "error"), asked(found)) == ([], [number])


def test_a_question_has_its_place_and_the_value_at_the_reports_d(checked, digits):
    (question,) = [
        f for f in checked(OPENING + "Av 62 treor blev 18 fel.", digits).findings if f.question
    ]
    assert (question.source.line, question.source.place) == (7, "“Av 62 treor blev 18”")
    assert (question.values["dim"], question.values["marks"][0]["right"]) == (10, 6)


def test_a_sentence_is_one_question(checked, digits):
    found = checked(OPENING + "Vi fick 560 av 597 rätt (93,8 %).", digits)
    assert (codes(found).count("unexplained-number"), asked(found)) == (1, ["560", "93,8"])


def test_a_sentence_for_each_class_proves_the_method(checked, digits):
    counts = zip(digits.score("centroid").per_class, digits.problem.test_sizes, strict=True)
    text = ", ".join(f"siffran {at} fick {a} av {b} rätt" for at, (a, b) in enumerate(counts))
    found = checked(f"Centroidmetoden: {text}.", digits)
    assert (found.proof, len(found.results)) == ({"centroid": "report"}, 1)
