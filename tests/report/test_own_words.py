"""A right report in the group's own words gets no question, and a wrong or lacking one does."""

import pytest

from grader.report.outline import items
from tests.report import own_words
from tests.report.own_words import BOTH, SUBSPACE
from tests.report.samples import flagged

TEXT = "Här står det några ord om hur det hela gick till."
USUAL = ["introduction", "method", "results", "discussion", "conclusions"]
LOOSE = "Ettor är i det närmaste lätta, och treorna får 91,7 % rätt."


def table(answers, number, method, dim=None):
    rows = "".join(f"|{at}|{n}|\n" for at, n in enumerate(answers.score(method, dim).per_class))
    return f"Table {number}: Correct with the {method} method.\n\n|Digit|Correct|\n|-|-|\n{rows}\n"


@pytest.fixture
def asked(checked, usps):
    """The numbers that are asked about in a text that follows the tables of its opening."""

    tables = {
        BOTH: table(usps, 1, "nearest") + table(usps, 2, "centroid"),
        SUBSPACE: table(usps, 1, "subspace", 10),
    }

    def ask(opening, text):
        found = checked(f"{opening}{tables[opening]}## Discussion\n\n{text}", usps)
        return [number.strip() for number in flagged(found, "question")]

    return ask


def test_labels_and_sample_numbers_are_no_results(asked):
    assert [text for text in own_words.NO_RESULTS if asked(BOTH, text)] == []


def test_a_result_is_right_for_a_class_that_is_named_nearby(asked):
    assert [text for start, text, n in own_words.RESULTS if asked(start, text.format(n))] == []


@pytest.mark.parametrize(
    ("opening", "text", "wrong"),
    [
        (BOTH, "Vår siffra är 0. Centroidmetoden missar {}, varav 39 tas för sexor.", "65"),
        (BOTH, "Vår siffra är 0. Centroidmetoden missar 62, varav {} tas för sexor.", "35"),
        (BOTH, "Att byta till centroidmetoden kostar {} rätta svar.", "250"),
        (BOTH, "Av sexorna missade närmaste granne bara {}.", "8"),
        (BOTH, "The centroid method missed 27 sixes and nearest neighbour {}.", "9"),
        (BOTH, "Slumpen skulle ge {} % rätt.", "50"),
        (SUBSPACE, "Metoden klassade {} % av siffrorna utan fel.", "97,1"),
        (SUBSPACE, "Totalt {} % av bilderna blev fel.", "2,2"),
        (SUBSPACE, "Only {} zeros were missed.", "7"),
        (SUBSPACE, "Tvåor och treor står tillsammans för {} fel.", "41"),
    ],
)
def test_a_wrong_one_is_still_a_question(asked, opening, text, wrong):
    assert asked(opening, text.format(wrong)) == [wrong]


@pytest.mark.parametrize(("text", "right", "wrong"), own_words.NEAR_MISSES)
def test_no_class_nearby_clears_a_number_that_is_plainly_anothers(asked, text, right, wrong):
    assert [asked(SUBSPACE, text.format(n)) for n in (right, wrong)] == [[], [wrong]]


def test_a_question_is_about_a_method_that_the_report_uses(checked, usps):
    found = checked(SUBSPACE + table(usps, 1, "subspace", 10) + LOOSE, usps)
    assert [f.values["method"] for f in found.findings if f.question] == ["subspace"]


@pytest.mark.parametrize(
    ("item", "given", "lacking"),
    [
        ("decision", own_words.RULES, own_words.NO_RULES),
        ("vectorisation", own_words.VECTORS, own_words.NO_VECTORS),
    ],
)
def test_an_item_is_found_in_any_words_and_only_where_it_is(checked, usps, item, given, lacking):
    def is_found(text):
        found = items(checked(f"## Method\n\n{text}\n\n## Results\n\nBra.", usps).findings)
        return next(one["found"] for one in found if one["item"] == item)

    assert [text for text in given + lacking if is_found(text)] == given


@pytest.mark.parametrize(
    ("headings", "missing"),
    [
        ("Uppgiften|Så gjorde vi|Utfall|Varför blev det fel?|Vad vi lärde oss", []),
        ("1 Post och pixlar|2 Två idéer|3 Resultat|4 Slarviga sjuor|5 Nästa steg", []),
        ("Motivation|Data|Nearest neighbour|Centroids|Results|Interpretation|Summary", []),
        ("Inledning|Data|Resultat|Diskussion|Slutsats", ["method"]),
        ("1 Inledning|2 Metod|3 Resultat|3.1 Slarviga sjuor|4 Slutsats", ["discussion"]),
        ("Inledning|Metod|Resultat|Centroidmetoden|Vår siffra|Slutsats", ["discussion"]),
        ("Metod|Uppgiften|Resultat|Diskussion|Bilaga", ["introduction", "conclusions"]),
    ],
)
def test_a_section_may_have_a_heading_of_the_groups_own(checked, digits, headings, missing):
    body = "".join(f"## {heading}\n\n{TEXT}\n\n" for heading in headings.split("|"))
    found = checked(f"# Siffror\n\n{body}", digits, sections=USUAL)
    told = [f.values["sections"] for f in found.findings if f.code == "report-sections-missing"]
    assert told == [missing] * bool(missing)


def test_a_swedish_four_or_eight_is_not_always_a_count(checked, usps):
    text = "Treor förväxlas ofta, trea till femma, men också fyra till nia och åtta till trea."
    found = checked(SUBSPACE + table(usps, 1, "subspace", 10) + text, usps)
    assert [f.code for f in found.findings if f.question] == []


@pytest.mark.parametrize(
    ("text", "is_given"),
    [
        ("It is done.", False),
        ("We use d10.", True),
        ("Här är d ett heltal.", False),
        ("Talet d är ett heltal.", False),
    ],
)
def test_no_word_that_ends_in_a_number_gives_d(checked, usps, text, is_given):
    found = items(checked(f"## Method\n\nThe subspace method. {text}", usps).findings)
    assert next(one["found"] for one in found if one["item"] == "dim") == is_given


def test_the_sizes_may_be_given_as_those_of_the_arrays(checked, usps):
    found = items(checked("## Data\n\nVi har 16x16x7291 och 16x16x2007 tal.", usps).findings)
    assert next(one["found"] for one in found if one["item"] == "sizes")


@pytest.mark.parametrize("header", ["Per cent", "Centr. %"])
def test_a_header_is_not_taken_for_another_methods(checked, usps, header):
    method, title = ("subspace", "d = 10") if "Per" in header else ("centroid", "NN on the left")
    score = usps.score(method, 10)
    shares = enumerate(100 * score.per_class / score.sizes)
    rows = "".join(f"|{at}|{share:.1f}|\n" for at, share in shares)
    found = checked(f"Table 1: Correct, {title}.\n\n|Digit|{header}|\n|-|-|\n{rows}", usps)
    assert found.verdict == "correct" and not any(f.question for f in found.findings)


def test_a_size_before_the_other_sets_is_no_part_of_it(checked, usps):
    text = "## Data\n\nTräningsmängden består av 7921 bilder och testmängden av 2007."
    assert "wrong-fact" in [f.code for f in checked(text, usps).findings]


@pytest.mark.parametrize(
    "text",
    [
        "Bilden får då samma siffra som den träningsbild som har det {} avståndet.",
        "It gets the same label as the training vector with the {} distance.",
    ],
)
def test_a_reversed_rule_for_the_nearest_neighbour(checked, usps, text):
    words = ("minsta", "största") if "Bilden" in text else ("smallest", "largest")
    found = (checked(f"## Method\n\n{text.format(word)}", usps).findings for word in words)
    assert [any(f.code == "wrong-fact" for f in one) for one in found] == [False, True]
