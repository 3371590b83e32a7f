"""Bar charts, read by their shape."""

import numpy as np
import pytest

from grader.wording import LANGUAGES, Wording
from tests.pictures import drawings, rates
from tests.pictures.illustrated_reports import (
    Shown,
    around,
    latex,
    markdown,
    through_libreoffice,
    word,
)
from tests.report.producers import Report, Table, as_markdown
from tests.support import assess, codes, questions, variant

CAPTION = "Figur 1: Andel rätt per siffra."


def percents(answers, method="subspace", dim=4):
    return 100 * answers.score(method, dim).per_class / answers.problem.test_sizes


def fits(assessment):
    found = (one.values for one in assessment.findings if one.code == "chart-fits")
    return [(values["method"], values["dim"]) for values in found]


def missing(assessment):
    found = (one.values for one in assessment.findings if one.code == "report-item-missing")
    return {values["item"]: values["dims"] for values in found}


@pytest.fixture
def charted(usps, tmp_path):
    def check(values, caption=CAPTION, told="", **options):
        shown = Shown([drawings.saved(drawings.bars(values, **options))], caption)
        assessment = assess(markdown(around(shown, told, dim=None), tmp_path), usps)
        for wording in (Wording(one, answers=a) for one in LANGUAGES for a in (True, False)):
            assert all(map(wording.message, assessment.findings))
        return assessment

    return check


def test_a_chart_is_results_for_each_class_but_proves_nothing(charted, usps):
    assessment = charted(percents(usps), "", low=70, grid=True)
    assert fits(assessment) == [("subspace", 4)]
    assert "per-class" not in missing(assessment) and missing(assessment)["dim"] == [4]
    assert assessment.verdict == "unchecked" and "no-results" not in codes(assessment)
    assert "per-class" in missing(charted(usps.problem.test_sizes, ""))


@pytest.mark.parametrize("view", ["wrong", "counts", "rounded", "zero last", "total", "lying"])
def test_the_ways_to_draw_one(view, charted, usps):
    shares, score = percents(usps), usps.score("subspace", 4)
    values = {
        "wrong": 100 - shares,
        "counts": score.per_class,
        "rounded": shares.round(),
        "zero last": np.roll(shares, -1),
        "total": np.append(shares, 100 * score.correct / score.total),
        "lying": shares,
    }[view]
    assessment = charted(values, lying=view == "lying", low=70 if view == "rounded" else None)
    assert fits(assessment) == [("subspace", 4)] and questions(assessment) == []


def test_grey_bars_are_not_the_ground(charted, usps):
    assert fits(charted(percents(usps), colour="0.4")) == [("subspace", 4)]


def test_words_own_charts_and_drawn_ones(usps, tmp_path):
    runs = [("nearest", None), ("centroid", None), ("subspace", 7)]
    values = np.array([percents(usps, *run) for run in runs])
    blocks = around(Shown([values.round(1)], CAPTION), dim=None)
    native = word(blocks, tmp_path, "native")
    drawn = drawings.saved(drawings.bars(values, low=60), "pdf")
    vector = latex(around(Shown([drawn], CAPTION), dim=None), tmp_path)
    for path in (native, *through_libreoffice([native], tmp_path), vector):
        assessment = assess(path, usps)
        assert fits(assessment) == runs and "chart-unexplained" not in codes(assessment), path
    # Its numbers are known, so the right shape is not enough.
    lowered = word(around(Shown([values[:1].round(1) - 5], CAPTION)), tmp_path)
    assert questions(assess(lowered, usps)) == ["chart-unexplained"]


def test_a_chart_that_fits_nothing_is_a_question(charted, usps):
    slipped = percents(usps) - 5 * (np.arange(10) == 6)
    assessment = charted(slipped)
    assert questions(assessment) == ["chart-unexplained"] and codes(assessment, "error") == []
    assert fits(assessment) == []
    # Drawn from a table with that slip, it is the table's fault once more.
    rows = [[str(label), f"{share:.1f}"] for label, share in enumerate(slipped)]
    table = as_markdown(Report("", [Table([["Siffra", "Andel rätt (%)"], *rows])]))
    assessment = charted(slipped, told=table)
    assert codes(assessment, "error") and "chart-unexplained" not in codes(assessment)


def test_the_question_names_a_known_cause(charted, usps):
    truth = usps.problem.test_labels
    hits = variant(usps, "first-vector-skipped", "subspace", 8) == truth
    faulty = np.bincount(truth, hits) / usps.problem.test_sizes
    for assessment, cause in (
        (charted(faulty), "first-vector-skipped"),
        (charted(percents(usps), "Figur 1: Andel rätt med d = 9."), "wrong-dimension"),
    ):
        (asked,) = (one for one in assessment.findings if one.question)
        assert (asked.code, asked.values["cause"]) == ("chart-unexplained", cause)


def test_charts_of_other_things_raise_nothing(charted, usps):
    uneven = np.random.default_rng(0).uniform(3, 9, 10)
    by_dim = [usps.score("subspace", dim).per_class[8] for dim in range(6, 16)]
    for values, caption in (
        (usps.problem.train_sizes, CAPTION),
        (by_dim, "Figur 1: Antal rätt."),
        (1 / np.arange(1, 11), "Figur 1: Singulärvärden."),
        (uneven, "Figur 1: Residualen till varje klass för en felklassad bild."),
        (uneven, "Figure 1: What the misclassified eights were taken for."),
        (uneven, "Figure 1: Accuracy for different values of d."),
        (uneven, ""),
    ):
        assert not [code for code in codes(charted(values, caption)) if "chart" in code], caption
    assert questions(charted(uneven)) == ["chart-unexplained"]


def test_varied_charts(usps):
    counts = rates.of_charts(usps, np.random.default_rng(7), 8)
    fitted, series = (counts[f"{w}, alone"] + counts[f"{w}, grouped"] for w in ("fitted", "series"))
    assert fitted > series / 2 and not counts["another run"]
    assert counts["right, and asked about"] == counts["slips that fit"] == 0
    assert counts["others with a finding"] == 0
