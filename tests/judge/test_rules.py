"""Each rule by itself, on claims that are made by hand: where it applies, and where it does not."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.claims.claim import (
    Accuracies,
    Accuracy,
    Claim,
    Confidence,
    Evidence,
    Predictions,
    Retest,
)
from grader.findings import Source
from grader.judge.answers import Answers
from grader.judge.case import Case
from grader.judge.diagnosing import diagnose
from grader.judge.rules import RULES, rule_on
from grader.judge.verdict import judge
from grader.reference import score
from grader.settings import Settings
from grader.wording import LANGUAGES, Wording
from tests.support import ROOT, codes, questions, variant

UNNAMED = {"confidence": Confidence.POSSIBLE, "has_plain_name": False}
SET_APART = {"has_plain_name": False}


class Claims:
    def __init__(self, answers):
        self.answers, self.problem = answers, answers.problem
        self.key = answers.problem.test_labels

    def claim(self, reading, file="main.m", origin="workspace", **fields):
        return Claim(
            Source(file, f"v{id(reading)}", origin), (reading,), **{"group": id(reading), **fields}
        )

    def labels(self, labels, **fields):
        return self.claim(Predictions(np.arange(len(labels)), np.asarray(labels)), **fields)

    def right(self, method="centroid", dim=10, **fields):
        return self.labels(self.answers.predictions(method, dim), **fields)

    def mistaken(self, cause="matrix-norm", method="centroid", **fields):
        return self.labels(variant(self.answers, cause, method), **fields)

    def damaged_labels(self, method="centroid"):
        """Every seventh right answer is spoilt, in a way that no known cause does."""
        labels = self.answers.predictions(method, 10)
        spoilt = np.flatnonzero(labels == self.key)[::7]
        labels[spoilt] = (labels[spoilt] + 3) % 10
        return labels

    def damaged(self, method="centroid", **fields):
        return self.labels(self.damaged_labels(method), **fields)

    def figures(self, values, unit, step=1, **fields):
        figures = (Accuracy(float(v), step, unit, label) for label, v in enumerate(values))
        return self.claim(Accuracies(tuple(figures)), **fields)

    def counts(self, method="centroid", dim=10, slips=(), **fields):
        counts = self.answers.score(method, dim).per_class.copy()
        counts[list(slips)] -= 9
        return self.figures(counts, "right", **fields)

    def total(self, value, unit="percent", step=0.01, **fields):
        return self.claim(Accuracies((Accuracy(float(value), step, unit),)), **fields)

    def sweep(self, points, **fields):
        figures = (Accuracy(value, 0.01, "percent", None, dim) for dim, value in points.items())
        return self.claim(Accuracies(tuple(figures)), **fields)

    def rulings(self, *claims, **settings):
        settings = Settings(**settings)
        case = Case(diagnose(claims, self.answers, settings), self.answers, settings)
        return [
            (ruling.rule, ruling.decision)
            for ruling in (rule_on(one, case) for one in case.diagnoses)
        ]

    def last(self, *claims, **settings):
        return self.rulings(*claims, **settings)[-1]

    def judged(self, *claims, **settings):
        assessment = judge(Evidence(claims), self.answers, Settings(**settings))
        for language in LANGUAGES:
            assert all(Wording(language).message(finding) for finding in assessment.findings)
        return assessment


@pytest.fixture
def c(digits):
    return Claims(digits)


QUESTION = ("question", "question")
IN_REPORT = {"file": "rapport.pdf", "origin": "report"}


def test_the_manual_lists_the_rules_in_their_order():
    manual = (ROOT / "docs/causes.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| \d+ \| `([\w-]+)` \|", manual, re.MULTILINE) == [*RULES, "question"]


def test_scratch_work(c):
    ignored = ("scratch-work", "ignored")
    assert c.last(c.damaged(**UNNAMED)) == ignored
    assert c.last(c.right(), c.mistaken(**UNNAMED)) == ignored
    assert c.last(c.right(), c.mistaken("labels-off-by-one")) == ignored
    assert c.last(c.damaged(is_doubtful=True)) == ignored
    assert c.last(c.mistaken(**UNNAMED)) == ("known-mistake", "error")
    assert c.last(c.right(**UNNAMED)) == ("agrees", "correct")


def test_unknown_data(c, digits):
    assumed = Claims(Answers(replace(digits.dataset, assumed=True)))
    assert assumed.last(c.counts(slips=[2])) == ("unknown-data", "unchecked")
    # Right predictions show which data it is.
    assert assumed.last(c.right("nearest"), c.counts(slips=[2])) == ("wrong-figures", "error")
    assert assumed.last(c.counts()) == ("agrees", "correct")
    assert assumed.last(c.mistaken()) == ("known-mistake", "error")


def test_no_unique_answer(c):
    whole_space = c.damaged("subspace", dim=64)
    assert c.last(whole_space) == ("no-unique-answer", "unchecked")
    assert c.judged(whole_space).verdict == "unchecked"
    assert codes(c.judged(c.right("subspace"), whole_space), "note") == ["no-unique-answer"]


def test_stale_output(c):
    stale = ("stale-output", "set-aside")
    assert c.last(c.right(), c.counts(slips=[2], origin="saved")) == stale
    assert c.rulings(c.mistaken(), c.counts(origin="saved")) == [("known-mistake", "error"), stale]
    assert c.last(c.right(), c.counts(origin="saved")) == ("agrees", "correct")


@pytest.mark.parametrize("name", ["gammalt/a.m", "centroid_old.m", "test2.m"])
def test_abandoned_draft(c, name):
    assert c.last(c.right(), c.mistaken(file=name)) == ("abandoned-draft", "set-aside")
    assert c.last(c.mistaken(file=name)) == ("known-mistake", "error")


def test_a_draft_that_is_right_excuses_nothing(c):
    assert c.last(c.right(file="old/a.m"), c.mistaken()) == ("known-mistake", "error")


def test_derived(c):
    own = score(c.key, c.damaged_labels(), c.problem.classes)
    counted = c.figures(own.per_class, "right", **IN_REPORT)
    assert c.last(c.damaged(), counted) == ("no-right-result", "error")
    named_apart = replace(counted, has_plain_name=False)
    assert c.last(c.right(), c.damaged(**SET_APART), named_apart) == ("derived", "ignored")
    # The report gives the experiment's figures as if they were the result.
    assert c.last(c.right(), c.damaged(**SET_APART), counted) == ("derived", "question")


def test_another_d_in_place_of_the_required_one(c):
    assert c.last(c.right("subspace", 6), dim=10) == ("not-as-required", "error")
    assert c.judged(c.right("subspace", 6), c.right("subspace", 10), dim=10).verdict == "correct"


def test_a_test_loop_that_ends_at_the_size_of_the_training_set(digits):
    problem = digits.problem.with_training(slice(401))
    c = Claims(Answers(replace(digits.dataset, problem=problem)))
    labels = c.answers.predictions("centroid")
    assert codes(c.judged(c.labels(labels[:401])), "error") == ["truncated-test"]
    assert c.last(c.labels(labels[:400])) == ("agrees", "partial")
    assert c.last(c.labels(labels[:401], is_doubtful=True)) == ("agrees", "partial")

    hits = (labels == c.key)[:401].sum()
    (row,) = c.judged(c.total(100 * hits / 401, step=0, method="centroid")).results
    assert (row.cause, row.correct, row.total) == ("truncated-test", hits, 401)
    assert c.last(c.total(100 * (hits - 9) / 401, step=0, method="centroid"))[1] == "question"


def test_a_module_must_solve_the_second_problem(c):
    solved = c.answers.predictions("centroid")

    def answering(labels):
        return c.last(c.right(origin="module", retest=Retest(c.problem, labels, 2)))

    assert answering(solved) == ("agrees", "correct")
    assert answering(solved[::-1]) == ("second-problem", "error")
    assert answering(None) == ("not-as-required", "partial")


def test_agrees(c):
    assert c.last(c.counts()) == ("agrees", "correct")
    assert c.last(c.labels(c.answers.predictions("centroid")[:100])) == ("agrees", "partial")
    assert c.last(c.sweep({2: 92.46, 4: 95.14, 6: 96.48})) == ("agrees", "correct")
    assert c.last(c.total(97.49, dim=10)) == ("agrees", "correct")
    # With d free, or with few digits, a wrong total can be right by luck.
    assert c.last(c.total(97.49, method="subspace")) == ("agrees", "partial")
    assert c.last(c.total(97, step=1, dim=10)) == ("agrees", "partial")


def test_a_lone_number_names_no_method_d_or_cause(c):
    for total in (c.total(97.49), c.total(84.09)):
        (result,) = c.judged(replace(total, source=Source("a.txt"))).results
        assert (result.method, result.dim, result.cause) == (None, None, None)


def test_a_d_nearby_ties_a_number_to_its_run_if_it_fits(c):
    def run(value):
        (result,) = c.judged(c.total(value, dim_hints=(10,))).results
        return result.method, result.dim

    assert (run(97.49), run(88.11)) == (("subspace", 10), (None, None))


def test_a_table_with_a_wrong_cell_has_one_row(c):
    wrong = c.problem.test_sizes - c.answers.score("centroid").per_class
    columns = (
        c.counts(slips=[2], group=1, **IN_REPORT),
        c.figures(wrong, "wrong", group=1, **IN_REPORT),
    )
    assert [(row.method, row.verdict) for row in c.judged(*columns).results] == [
        ("centroid", "incorrect")
    ]


def test_variation(c):
    assert c.last(c.mistaken("centred", "subspace", dim=10)) == ("variation", "variation")
    admitted = c.mistaken("one-norm", admits=frozenset(["one-norm"]))
    assert c.last(admitted) == ("variation", "variation")
    assert c.judged(admitted).verdict == "unchecked"


def test_the_angle_to_each_mean_is_a_variation_or_a_mistake_by_what_it_is_meant_as(uneven_digits):
    c = Claims(uneven_digits)

    def named(**fields):
        found = c.judged(c.labels(variant(c.answers, "cosine", "centroid"), **fields))
        (code,) = set(codes(found)) - {"method-missing"}
        return found.verdict, code

    assert named(method="centroid") == ("unchecked", "cosine")
    assert named(method="subspace") == ("incorrect", "svd-of-mean")
    assert named() == ("unchecked", "possible-causes")


def test_known_mistake(c):
    assert c.last(c.mistaken()) == ("known-mistake", "error")
    assert c.last(c.right("nearest"), c.mistaken()) == ("known-mistake", "error")
    assert c.last(c.right(file="other.m"), c.mistaken()) == QUESTION
    assert c.last(c.right("nearest"), c.mistaken(), methods=("nearest",)) == QUESTION
    assert c.last(c.labels(c.key)) == ("known-mistake", "error")
    assert c.last(c.right(), c.labels(c.key)) == ("known-mistake", "ignored")


def test_wrong_figures(c):
    error = ("wrong-figures", "error")
    assert c.last(c.right(), c.counts(slips=[2, 5], **IN_REPORT)) == error
    assert c.last(c.sweep({2: 92.46, 4: 95.14, 6: 95.14})) == error
    # Beside the right table, or with most of it different, it may be an experiment's.
    assert c.last(c.counts(**IN_REPORT), c.counts(slips=[2, 5], **IN_REPORT)) == QUESTION
    assert c.last(c.right(), c.counts(slips=range(6), **IN_REPORT)) == QUESTION
    assert c.last(c.right(), c.counts(slips=range(3), **SET_APART, **IN_REPORT)) == QUESTION


def test_a_figure_worked_out_wrongly_from_right_predictions(c):
    right = c.answers.predictions("centroid")
    found = c.judged(c.right(), c.total(right @ c.key / (c.key @ c.key), "fraction", 0))
    assert codes(found, "error") == ["slash-division"]
    assert found.findings[0].values["classifier_is_right"]
    assert c.last(c.right(), c.total(91.3)) == QUESTION


def test_impossible(c):
    def for_eights(*values):
        points = (
            Accuracy(v, 0.1, "percent", 8, dim) for dim, v in zip((5, 8, 10), values, strict=True)
        )
        return c.last(c.right("subspace"), c.claim(Accuracies(tuple(points)), **IN_REPORT))

    assert for_eights(90.9, 87.5, 89.1) == ("impossible", "error")
    # Each of these is some count out of 55, and in the last nothing shows what was tested.
    assert for_eights(90.9, 87.3, 89.1) == QUESTION
    assert for_eights(86.0, 87.5, 88.2) == QUESTION
    rows = c.counts(origin="printed", group=1)
    assert c.last(rows, c.total(87.67, origin="printed")) == ("impossible", "error")


def test_no_right_result(c):
    error = ("no-right-result", "error")
    assert c.last(c.damaged()) == error
    assert c.last(c.right("nearest"), c.damaged(), methods=("centroid", "nearest")) == error
    assert c.last(c.right("nearest"), c.damaged()) == QUESTION
    assert c.last(c.total(80.07, origin="export", method="centroid")) == error
    assert c.last(c.total(80.07, method="centroid", in_prose=True, **IN_REPORT)) == QUESTION


def test_extra_work(c):
    found = c.judged(c.right(), c.damaged(**SET_APART))
    assert (found.verdict, codes(found)) == ("correct", ["extra-work"])
    assert [(r.verdict, r.cause) for r in found.results] == [("correct", None), ("variation", None)]
    assert c.last(c.right(), c.damaged(file="resultat.mat", origin="export")) == QUESTION


def test_one_mistake_is_one_finding_and_one_row(c):
    labels = variant(c.answers, "matrix-norm", "centroid")
    own = score(c.key, labels, c.problem.classes)
    found = c.judged(
        c.labels(labels),
        c.labels(labels, file="resultat.mat", origin="export"),
        c.figures(own.sizes - own.per_class, "wrong", origin="printed"),
        c.figures(own.per_class, "right", **IN_REPORT),
        c.total(round(100 * own.correct / own.total, 2), origin="printed"),
        c.total(12.5, origin="printed"),
    )
    (finding,) = found.findings
    assert (finding.code, len(finding.values["places"])) == ("matrix-norm", 5)
    assert [(r.method, r.evidence) for r in found.results] == [("centroid", "predictions")]


def test_the_same_predictions_in_two_files_are_one_question(c):
    saved = c.damaged(file="a.mat", origin="export", method="centroid")
    assert len(questions(c.judged(c.right("nearest"), c.damaged(), saved))) == 1


def test_a_missing_method_is_told_beside_an_error(c):
    found = c.judged(c.mistaken(), methods=("centroid", "nearest"))
    assert codes(found) == ["matrix-norm", "method-missing"]
    assert found.findings[1].values["method"] == "nearest"


def test_the_proof_is_the_strongest_source(c):
    found = c.judged(
        c.counts(**IN_REPORT),
        c.counts(origin="printed"),
        c.right("nearest", file="a.mat", origin="export"),
        c.counts("subspace", **IN_REPORT),
    )
    assert found.proof == {"centroid": "run", "nearest": "export", "subspace": "report"}
    assert len(found.results) == 3


@given(
    st.floats(0, 100),
    st.sampled_from([1, 0.1, 0.01]),
    st.sampled_from([None, "centroid", "subspace"]),
)
def test_one_number_in_a_sentence_is_never_an_error(digits, value, step, method):
    c = Claims(digits)
    sentence = c.total(
        round(value / step) * step, step=step, method=method, in_prose=True, **IN_REPORT
    )
    found = c.judged(sentence)
    assert codes(found, "error") == []
    assert found.results or questions(found)


@given(st.permutations(range(5)))
def test_the_order_of_the_claims_changes_nothing(digits, order):
    c = Claims(digits)
    claims = [
        c.right("nearest"),
        c.mistaken(),
        c.total(84.09),
        c.total(70.1, **IN_REPORT),
        c.counts("subspace", slips=[1], **IN_REPORT),
    ]
    found = c.judged(*(claims[at] for at in order))
    assert sorted(codes(found)) == ["matrix-norm", "report-numbers", "unexplained-number"]
