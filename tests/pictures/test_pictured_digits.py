"""The digits in a report's pictures: whose they are, and what they are called."""

import io
import json
from dataclasses import replace

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
import pytest
from PIL import Image

from grader.report.highlight import highlighted
from grader.wording import LANGUAGES, Wording
from grader.write.figures.pictures import data_uri
from grader.write.render.html_to_pdf import typeset
from tests.pictures import drawings, rates
from tests.pictures.illustrated_reports import (
    FILLER,
    Shown,
    around,
    examples_of,
    latex,
    markdown,
    one_each,
    through_libreoffice,
    word,
)
from tests.report.producers import Report, Table, as_markdown
from tests.support import assess, codes, grader, questions, variant


def found(assessment, code):
    (finding,) = (one for one in assessment.findings if one.code == code)
    return finding


def about_own_class(assessment):
    (code,) = (code for code in codes(assessment) if code.startswith("own-class"))
    return code


def bare(image):
    stream = io.BytesIO()
    Image.fromarray((255 * (1 - image / image.max())).astype(np.uint8)).save(stream, "PNG")
    return stream.getvalue()


def row(answers, tests=(), training=(), rows=1):
    """One picture, with the images joined as a MATLAB matrix of them would be."""
    images = drawings.images_of(answers.problem, tests, training)
    return bare(np.block([images[at::rows] for at in range(rows)]))


def noise():
    return bare(np.random.default_rng(0).random((90, 120)))


@pytest.fixture(scope="module")
def eights(usps):
    return examples_of(usps, 8)


@pytest.fixture(scope="module")
def study(usps, eights):
    """The last of the wrong ones is right."""
    right, wrong = eights
    return around(
        Shown(one_each(usps, right[:2]), "Figur 1 & 2. Rätt klassificerade åttor."),
        Shown(one_each(usps, [*wrong[:2], right[5]]), "Fig. 3-5: Felklassificerade åttor."),
    )


@pytest.mark.parametrize("kind", ["markdown", "word", "captions above", "latex", "libreoffice"])
def test_every_format(kind, study, usps, eights, tmp_path):
    path = {
        "markdown": lambda: markdown(study, tmp_path),
        "word": lambda: word(study, tmp_path),
        "captions above": lambda: word(study, tmp_path, captions_above=True),
        "latex": lambda: latex(study, tmp_path),
        "libreoffice": lambda: through_libreoffice([word(study, tmp_path)], tmp_path)[0],
    }[kind]()
    assessment = assess(path, usps, group=18)
    assert about_own_class(assessment) == "own-class-shown"
    assert found(assessment, "examples-shown").values["count"] == 5
    asked = found(assessment, "example-mislabelled")
    assert asked.question and asked.values["samples"] == [eights[0][5] + 1]
    assert (asked.source.place, asked.source.origin) == ("Fig. 3-5", "report")
    assert asked.source.page == (1 if path.suffix == ".pdf" else None)
    assert codes(assessment, "error") == []


@pytest.mark.parametrize("options", [{"vector": True}, {"interpolation": "none", "axes": "off"}])
def test_a_plot_in_a_pdf_has_titles_and_the_digit_is_framed(options, usps, eights, tmp_path):
    right, wrong = eights
    images = drawings.images_of(usps.problem, [*right[:3], *wrong[:2], right[5]])
    figure = drawings.digits(images, 3, ["Pred: 8"] * 3 + ["Pred: 3"] * 3, **options)
    path = latex(around(Shown([drawings.saved(figure, "pdf")], "Figur 1: Exempel.")), tmp_path)
    assessment = assess(path, usps)
    asked = found(assessment, "example-mislabelled")
    assert asked.values["samples"] == [right[5] + 1]
    ((_, left, bottom, *_),) = asked.values["boxes"]
    whole = np.array(found(assessment, "examples-shown").values["boxes"])
    assert left > whole[:, [1, 3]].mean() and bottom < whole[:, [2, 4]].mean()
    page = pypdfium2.PdfDocument(highlighted(path, assessment, Wording()))[0]
    kinds = [
        pdfium.FPDFAnnot_GetSubtype(pdfium.FPDFPage_GetAnnot(page.raw, at))
        for at in range(pdfium.FPDFPage_GetAnnotCount(page.raw))
    ]
    assert kinds.count(pdfium.FPDF_ANNOT_SQUARE) == len(whole) + 1


@pytest.mark.parametrize(
    "caption",
    [
        "Figur 1: Åttor som klassades fel, den vänstra som 0 och den högra som 2.",
        "Figure 1: Misclassified eights, the left one as a 0 and the right one as a 2.",
    ],
)
def test_a_caption_may_call_both_sides_wrong(caption, usps, eights, tmp_path):
    right, wrong = eights
    shown = Shown([row(usps, [right[5], wrong[0]])], caption)
    asked = found(assess(markdown(around(shown), tmp_path), usps), "example-mislabelled")
    assert asked.values["samples"] == [right[5] + 1]


def test_what_word_crops_away_is_not_shown(usps, eights, tmp_path):
    shown = Shown([row(usps, eights[0][:4])], "Figur 1: Åttor.", crop=(0, 0, 0.5, 0))
    path = word(around(shown), tmp_path)
    for one in (path, *through_libreoffice([path], tmp_path)):
        assert found(assess(one, usps), "examples-shown").values["count"] == 2


def test_the_own_class(usps, eights, tmp_path):
    (right, wrong), (threes, wrong_threes) = eights, examples_of(usps, 3)
    trained = np.flatnonzero(usps.problem.train_labels == 8)[:4]
    both, other = row(usps, right[:2] + wrong[:2]), row(usps, threes[:2] + wrong_threes[:2])
    cases = [
        ("own-class-shown", [Shown([both])]),
        ("own-class", []),
        ("own-class", [Shown([other])]),
        ("own-class", [Shown([row(usps, right[:4])])]),
        ("own-class", [Shown([row(usps, right[:2] + wrong[:1] * 2)])]),
        ("own-class", [Shown([row(usps, training=trained)])]),
        # A picture that says nothing may hold the missing ones, unless its words say otherwise.
        ("own-class-unknown", [Shown([noise()])]),
        ("own-class-unknown", [Shown([row(usps, right[:4]), noise()])]),
        ("own-class-unknown", [Shown([other]), Shown([noise()], "Figur 2: Felklassade åttor.")]),
        ("own-class-unknown", [Shown([noise()], "Figur 1: Åttor, med närmaste medelvärde.")]),
        ("own-class-unknown", [Shown([row(usps, right[:3]), noise()], "Figur 1: Åttor, 89 %.")]),
        ("own-class", [Shown([other]), Shown([noise()], "Figur 2: Vår logotyp.")]),
        ("own-class", [Shown([noise()], "Figur 1: Förväxlingsmatris.")]),
    ]
    for at, (code, blocks) in enumerate(cases):
        assessment = assess(markdown(around(*blocks), tmp_path), usps, group=8)
        assert about_own_class(assessment) == code, at
        assert (code in questions(assessment)) == (code == "own-class")
        for wording in (Wording(one, answers=a) for one in LANGUAGES for a in (True, False)):
            assert "8" in wording.message(found(assessment, code))
    without_group = assess(markdown(around(), tmp_path), usps)
    assert not any(code.startswith("own-class") for code in codes(without_group))


def test_a_class_with_no_wrong_digit_needs_none(digits, tmp_path):
    right, wrong = examples_of(digits, 0)
    assert wrong == []
    path = markdown(around(Shown(one_each(digits, right[:2]))), tmp_path)
    assert about_own_class(assess(path, digits, group=10)) == "own-class-shown"


def test_plain_ones_tell_their_class_and_are_not_taken_for_wrong_ones(usps, tmp_path):
    right, wrong = examples_of(usps, 1)
    inked = usps.problem.images(usps.problem.test[:, right]).max(axis=1) > 0.25
    plain = np.array(right)[inked.sum(axis=1) <= 3][:4].tolist()
    only_plain = assess(markdown(around(Shown(one_each(usps, plain))), tmp_path), usps, group=1)
    assert found(only_plain, "examples-shown").values["labels"] == ["1"]
    assert about_own_class(only_plain) != "own-class-shown"
    path = markdown(around(Shown(one_each(usps, plain[:2] + wrong[:3]))), tmp_path)
    assert about_own_class(assess(path, usps, group=1)) == "own-class-shown"


def test_labels_from_one_to_ten(digits):
    problem = digits.problem
    moved = replace(
        problem, train_labels=problem.train_labels + 1, test_labels=problem.test_labels + 1
    )
    dataset = replace(digits.dataset, problem=moved)
    assert [dataset.own_label(group) for group in (3, 10, 21)] == [3, 10, 1]


@pytest.mark.parametrize(
    ("caption", "sentence", "count"),
    [
        ("Misclassified eights.", "", 4),
        ("Åttor som klassades fel.", "", 4),
        ("Exempel.", "Figur 1 visar fyra felklassade åttor.", 4),
        ("Examples.", "The wrongly classified digits are shown in Figure 1.", 4),
        ("Överst: rätt klassade. Nederst: felklassade.", "", 2),
        ("Correct (left) and misclassified (right).", "", 2),
        ("Rätt och fel klassificerade åttor.", "", 0),
        ("Eights that were not misclassified.", "", 0),
        ("Åttor som lätt kan felklassificeras.", "", 0),
        ("En felklassificerad åtta och dess grannar.", "", 0),
        ("Misclassified eights beside typical ones.", "", 0),
        ("Åttor och deras rekonstruktionsfel.", "", 0),
        ("Exempel.", "De felklassade åttorna är smalare än de i figur 1.", 0),
        ("Exempel.", "Figur 2 visar felklassade åttor.", 0),
        ("Rätt klassade.", "Figur 1 och 2 visar felklassade åttor.", 0),
    ],
)
def test_the_words_that_call_a_digit_wrong(caption, sentence, count, usps, eights, tmp_path):
    shown = Shown([row(usps, eights[0][:4], rows=2)], f"Figur 1: {caption}")
    assessment = assess(markdown(around(f"{FILLER}{sentence}", shown), tmp_path), usps)
    assert found(assessment, "examples-shown").values["count"] == 4
    asked = [one for one in assessment.findings if one.code == "example-mislabelled"]
    assert sum(one.values["count"] for one in asked) == count
    for wording in map(Wording, LANGUAGES):
        assert all(one.values["quote"] in wording.message(one) for one in asked)


def test_a_short_caption_goes_with_its_whole_row_and_not_the_next(usps, eights, tmp_path):
    def figure(samples, caption):
        uris = (data_uri(row(usps, [sample]), "image/png") for sample in samples[:3])
        pictures = "".join(f'<img src="{uri}" style="width: 22mm; margin: 4mm">' for uri in uris)
        return f"<div>{pictures}</div><p>{caption}</p>"

    html = (
        "<h2>Inledning</h2><p>Siffror.</p><h2>Metod</h2><p>Underrumsmetoden med d = 10.</p>"
        f"<h2>Resultat</h2>{figure(eights[0], 'Figur 1. Rätt.')}"
        + figure(
            eights[1], "Figur 2. Felklassade åttor, som alla togs för någon helt annan siffra."
        )
    )
    (tmp_path / "rapport.pdf").write_bytes(typeset(html).data)
    assessment = assess(tmp_path / "rapport.pdf", usps)
    assert found(assessment, "examples-shown").values["count"] == 6
    assert "example-mislabelled" not in codes(assessment)


def test_a_digit_that_some_described_run_gets_wrong_is_not_asked_about(usps, tmp_path):
    truth = usps.problem.test_labels
    is_right = usps.predictions("subspace", 10) == truth

    def is_asked(predictions, *told):
        sample = np.flatnonzero(is_right & (predictions != truth) & (truth == 8))[0]
        shown = Shown([row(usps, [sample])], "Figur 1: Felklassad.")
        assessment = assess(markdown(around(*told, shown), tmp_path), usps)
        return "example-mislabelled" in codes(assessment)

    faulty = variant(usps, "first-vector-skipped", "subspace")
    rows = [[str(label), str((faulty[truth == label] == label).sum())] for label in range(10)]
    table = as_markdown(Report("", [Table([["Siffra", "Rätt"], *rows])]))
    for predictions, told in (
        (usps.predictions("subspace", 5), "Vi provade också d = 5."),
        (usps.predictions("centroid"), "Vi provade också centroidmetoden."),
        (faulty, table),
    ):
        assert is_asked(predictions) and not is_asked(predictions, told)


def test_training_digits_are_in_no_run(usps, tmp_path):
    first = np.unique(usps.problem.train_labels, return_index=True)[1]
    figure = drawings.digits(drawings.images_of(usps.problem, training=first), 5)
    shown = Shown([drawings.saved(figure)], "Figur 1: Felklassade.")
    assessment = assess(markdown(around(shown), tmp_path), usps)
    assert found(assessment, "examples-shown").values["training"] == 10
    assert questions(assessment) == []


def test_a_bad_picture_is_left_to_the_teacher(digits, tmp_path):
    folder = tmp_path / "own"
    folder.mkdir()
    good = one_each(digits, [0])[0]
    (tmp_path / "outside.png").write_bytes(good)
    huge = io.BytesIO()
    Image.new("1", (9000, 9000)).save(huge, "PNG")
    blocks = around(Shown([good[:300], b"", huge.getvalue()]), "![](../outside.png) ![](none.png)")
    assessment = assess(markdown(blocks, folder), digits, group=0)
    assert about_own_class(assessment) == "own-class-unknown"
    assert not {"examples-shown", "unreadable"} & set(codes(assessment))


def test_pictures_past_the_limit_are_not_held_against_the_group(digits, tmp_path):
    right, _ = examples_of(digits, 8)
    path = word(around(Shown([row(digits, right[:1])] * 70)), tmp_path)
    assessment = assess(path, digits, group=8)
    assert found(assessment, "examples-shown").values["count"] == 60
    assert about_own_class(assessment) == "own-class-unknown"


def test_the_draft_shows_its_own_class(usps, usps_file, tmp_path):
    np.savetxt(tmp_path / "gissning.csv", usps.predictions("subspace", 10), "%d")
    data = "--data", usps_file
    grader("draft", tmp_path / "gissning.csv", *data, "--group", 5, "--out", tmp_path)
    for group, code in ((5, "own-class-shown"), (6, "own-class")):
        checked = grader("check", tmp_path / "report.pdf", *data, "--group", group, "--json")
        told = [finding["code"] for finding in json.loads(checked.stdout)["findings"]]
        assert code in told and "example-mislabelled" not in told


def test_varied_pictures(usps):
    random = np.random.default_rng(7)
    counts = rates.of_digits(usps.dataset, random, 10)
    assert counts["recognised, all"] >= 0.7 * counts["digits, all"]
    assert counts["another class"] == counts["not in the data: a test sample"] == 0
    others = rates.of_other_pictures(usps.dataset, random, 8)
    assert others.total() == others["pictures"]
