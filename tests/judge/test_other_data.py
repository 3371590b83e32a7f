"""Sets that are dealt from one seed, and results that are about the wrong one."""

import numpy as np
import pytest

from grader.data.drawing import Stock
from grader.judge.answers import Answers
from grader.judge.data_sets.dealing import Deal, DealtAnswers, Seat
from grader.reference import METHODS
from grader.report.points import suggest
from grader.wording import Wording
from tests.course.support import predictions, write
from tests.support import assess, codes, variant

CLASS = {Seat("", number): f"Grupp {number}" for number in range(1, 61)}
TITLES = {"subspace": "the subspace method with d = {}", "centroid": "the centroid method"}


def dealt(answers, seed="2027"):
    deal = Deal(Stock(answers.dataset, seed), CLASS)
    return lambda number: DealtAnswers(deal, Seat("", number))


@pytest.fixture(scope="module")
def small(digits):
    return dealt(digits)


@pytest.fixture(scope="module")
def real(usps):
    return dealt(usps)


def table(answers, method="subspace", dim=10, decimals=1, counts=True):
    """A report's table of results, and the sentence on its total."""
    score = answers.score(method, dim)
    rows = [
        f"| {label} | {100 * right / size:.{decimals}f}% |" + f" {right} |" * counts
        for label, (right, size) in enumerate(zip(score.per_class, score.sizes, strict=True))
    ]
    title = TITLES[method].format(dim)
    head = ["| Digit | Accuracy |" + " Correct |" * counts, "|---|---|" + "---|" * counts]
    total = f"In all, {title} got {100 * score.correct / score.total:.1f}% right."
    return "\n".join([f"\nTable 1: Results for {title}.\n", *head, *rows, f"\n{total}\n"])


def report(*tables):
    return "# Results\n" + "".join(tables)


def judged(folder, files, answers, **settings):
    return assess(write(folder, files), answers, sections=(), **settings)


def owners(assessment):
    found = [f.values for f in assessment.findings if f.code == "other-data-owner"]
    return [(values["groups"], values["is_sure"]) for values in found]


@pytest.mark.parametrize("data", ["digits", "usps"])
def test_sixty_sets_and_the_original_differ_in_every_run_and_are_as_hard(data, request):
    original = request.getfixturevalue(data)
    sets = [original, *map(dealt(original), range(1, 61))]
    for run in [("centroid",), ("nearest",), *(("subspace", dim) for dim in range(1, 33))]:
        scores = [answers.score(*run) for answers in sets]
        assert len({tuple(score.per_class) for score in scores}) == len(sets), run
        if data == "usps" and run[-1] in ("centroid", "nearest", 5, 10):
            assert max(abs(s.correct - scores[0].correct) / s.total for s in scores) < 0.025


def test_shared_outcomes_are_those_of_the_set_on_its_own(small):
    shared = small(7)
    alone = Answers(shared.dataset)
    selections = (shared.hard_samples, np.flatnonzero(shared.problem.test_labels == 8), np.r_[3:9])
    for method in METHODS:
        for cause in (None, *alone.causes(method)):
            pairs = [[one.outcome(method, 5, cause) for one in (shared, alone)]]
            pairs += [
                [one.outcome_on(s, method, 5, cause) for one in (shared, alone)] for s in selections
            ]
            for ours, right in ((a.decisions, b.decisions) for a, b in pairs):
                assert (ours.predicted == right.predicted).all(), (method, cause)
                assert sorted(ours.ties.tolist()) == sorted(right.ties.tolist())


@pytest.mark.parametrize(
    ("cause", "method"),
    [
        ("matrix-norm", "centroid"),
        ("trained-on-both", "subspace"),
        ("truncated-training", "nearest"),
    ],
)
def test_a_mistake_is_still_named(cause, method, small, tmp_path):
    labels = "\n".join(map(str, variant(small(3), cause, method)))
    assert codes(judged(tmp_path, {"pred.csv": labels}, small(3)), "error") == [cause]


def test_predictions_are_traced(small, digits, tmp_path):
    copied = judged(tmp_path, {"pred.csv": predictions(small(41))}, small(3))
    assert (codes(copied, "error"), owners(copied)) == (["other-data"], [(["Grupp 41"], True)])
    original = judged(tmp_path, {"pred.csv": predictions(digits)}, small(3))
    assert (codes(original, "error"), owners(original)) == (["original-data"], [])


@pytest.mark.parametrize("language", ["en", "sv"])
def test_a_copied_table_is_one_error_that_names_nobody(language, real, tmp_path):
    found = judged(tmp_path, {"report.md": report(table(real(41)))}, real(3))
    assert (codes(found, "error"), owners(found)) == (["other-data"], [(["Grupp 41"], True)])
    assert [f.code for f in found.findings if f.question] == ["other-data-owner"]
    naming = [f.code for f in found.findings if "Grupp 41" in f"{f} {Wording(language).message(f)}"]
    assert naming == ["other-data-owner"]
    assert all("Grupp" not in Wording(language, answers=False).message(f) for f in found.findings)


def test_a_slip_that_gives_another_groups_figures_is_no_copy(small, tmp_path):
    """On so small and easy a set, two groups' figures may differ in one class alone."""
    figures = {n: small(n).score("subspace", 10).per_class for n in range(1, 61)}
    close = [(a, b) for a in figures for b in figures if (figures[a] != figures[b]).sum() == 1]
    assert close
    for ours, theirs in close[:4]:
        found = judged(tmp_path, {"report.md": report(table(small(theirs)))}, small(ours))
        assert "other-data" not in codes(found)
        assert not any(is_sure for _, is_sure in owners(found))


def test_a_slip_does_not_hide_which_data_was_used(real, usps, tmp_path):
    def with_a_slip(answers):
        right = answers.score("subspace", 10).per_class[0]
        text = report(table(answers)).replace(f" {right} |", " 303 |")
        return judged(
            tmp_path, {"report.md": text.replace(f"{right / 3.59:.1f}%", "84.4%")}, real(3)
        )

    original, copied = with_a_slip(usps), with_a_slip(real(41))
    assert codes(original, "error") == ["original-data"]
    assert (codes(copied, "error"), owners(copied)) == (["report-numbers"], [(["Grupp 41"], False)])
    for language in ("en", "sv"):
        assert all(map(Wording(language).message, original.findings + copied.findings))


def test_whole_percentages_and_totals_prove_no_copy(real, tmp_path):
    coarse = report(table(real(41), decimals=0, counts=False))
    assert "other-data" not in codes(judged(tmp_path, {"report.md": coarse}, real(3)))
    total = f"The centroid method got {real(41).score('centroid').correct} of 2007 right."
    found = judged(tmp_path, {"report.md": report(total)}, real(3))
    assert not {"other-data", "other-data-owner"} & set(codes(found))


def test_results_that_may_be_quoted_are_only_asked_about(real, usps, tmp_path):
    own = table(real(3))
    for quoted, code in (
        (table(real(41), "centroid"), "other-data"),
        (table(usps), "original-data"),
    ):
        files = {"report.md": report(own, quoted.replace("Table 1", "Table 2"))}
        found = judged(tmp_path, files, real(3), methods=("subspace",))
        assert found.verdict == "correct"
        assert code in [f.code for f in found.findings if f.question]


def test_right_predictions_do_not_excuse_a_copied_table(real, tmp_path):
    files = {"report.md": report(table(real(41))), "pred.csv": predictions(real(3), "subspace", 10)}
    assert codes(judged(tmp_path, files, real(3)), "error") == ["other-data"]


def test_a_set_that_is_not_at_hand_is_shown_and_not_judged(small, tmp_path):
    files = {"report.md": report(table(small(41), dim=7))}
    found = judged(tmp_path, files, small(3), data_is_unknown=True)
    assert (found.verdict, owners(found)) == ("unchecked", [])
    assert [f.code for f in found.findings if f.question] == ["data-not-at-hand"]
    right = tuple(small(41).score("subspace", 7).per_class)
    assert [(r.method, r.dim, r.per_class) for r in found.results] == [("subspace", 7, right)]


def test_results_on_other_data_spoil_the_report_only_if_it_has_them(real, usps, tmp_path):
    old = {"pred.csv": predictions(usps, "subspace", 10)}
    found = judged(tmp_path, old | {"report.md": report(table(usps))}, real(3))
    assert codes(found, "error") == ["original-data"]
    assert suggest("results", found).state == "not-met"

    found = judged(tmp_path, old | {"report.md": report(table(real(3)))}, real(3))
    assert (found.verdict, suggest("results", found).state) == ("correct", "unknown")
    assert [f.code for f in found.findings if f.question] == ["original-data"]
