"""The suggestions for the rubric's points."""

import subprocess
import sys
from dataclasses import replace

import msgspec
import pytest

from grader.findings import Finding
from grader.handin.files import open_hand_in
from grader.report.points import OPPOSITION_CHECKS, REPORT_CHECKS, suggest
from grader.report.written_opposition import check_opposition
from grader.results import Assessment
from grader.settings import Settings
from grader.wording import LANGUAGES, Wording
from tests.report.producers import produce
from tests.report.whole_reports import whole_report
from tests.support import assess, codes

REPORT = """# Introduction

A post office must read handwritten digits, and we ask how well linear algebra does that.
The optdigits set has 1200 training images and 597 test images.

![Some training digits](a.png)

# Method

Each image becomes a vector in R^64. The subspace method takes the SVD of each class, and keeps
d = 10 columns as a basis.

$$r = \\|b - B B^T b\\|$$

The class with the smallest residual is chosen.

# Results

| Digit | Correct |
| - | - |
{rows}

![Nines that were classified right and wrong](b.png)

# Discussion

The misclassified nines look like threes, because their loops are open.

# Conclusions

The results show that a small basis for each class gives a high accuracy.

# References

A book.
"""
SEEN = (Finding("examples-shown", "note"), Finding("own-class-shown", "note"))


@pytest.fixture
def assessed(checked, digits):
    """The report with some words replaced, as it comes back from the gradebook."""
    counts = enumerate(digits.score("subspace", 10).per_class)
    whole = REPORT.format(rows="\n".join(f"| {label} | {count} |" for label, count in counts))

    def check(*changes, pictures=SEEN, **settings):
        text = whole
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        found = checked(text, digits, **{"group": 19, **settings})
        # The pictures are not there, so what would be read from them is put in.
        kept = [
            f for f in found.findings if not f.code.startswith(("own-class", "example", "chart"))
        ]
        found = replace(found, findings=(*kept, *pictures))
        return msgspec.json.decode(msgspec.json.encode(found), type=Assessment)

    return check


def unmet(assessment, checks=REPORT_CHECKS):
    """The points that are not plainly met. Every reason can be worded."""
    suggestions = {check: suggest(check, assessment) for check in checks}
    for wording in (Wording(language, answers=False) for language in LANGUAGES):
        assert all(wording.message(r) for one in suggestions.values() for r in one.reasons)
    assert all(one.reasons for one in suggestions.values())
    return {check: one.state for check, one in suggestions.items() if one.state != "met"}


def test_a_whole_report_meets_every_point_and_shows_where(assessed):
    found = assessed()
    assert unmet(found) == {}
    places = {check: suggest(check, found).places for check in REPORT_CHECKS}
    assert [p.quote for p in places["method"] if p.kind == "formula"] == ["r = ‖b - B B^T b‖"]
    assert "Some training digits" in [p.quote for p in places["data"] if p.kind == "figure"]
    assert [p.quote for p in places["results"] if p.kind == "table"] == ["Digit | Correct"]
    assert "loops are open" in places["own-class"][-1].quote
    assert places["conclusions"][0].quote.startswith("The results show")


@pytest.mark.parametrize(
    ("old", "new", "failed"),
    [
        ("1200 training", "1020 training", "data"),
        ("R^64", "R⁸", "method"),
        ("smallest", "largest", "method"),
        ("d = 10 columns", "some columns", "reproducibility"),
        ("| 0 | 5", "| 0 | 4", "results"),
        ("are open.", "are open. 19 of the twos were taken for sevens.", "results"),
        ("are open.", "are open. 19 of the nines were taken for sevens.", "own-class"),
        (
            "The results show that a small basis for each class gives a high accuracy.",
            "",
            "conclusions",
        ),
    ],
)
def test_one_fault_fails_one_point(assessed, old, new, failed):
    states = unmet(assessed((old, new)))
    assert [check for check, state in states.items() if state == "not-met"] == [failed]


def test_a_finding_that_is_set_aside_no_longer_fails_its_point(assessed):
    found = assessed(("1200 training", "1020 training"), ("smallest", "largest"), ("R^64", "R^8"))
    assert [len(suggest(check, found).reasons) for check in ("data", "method")] == [1, 2]
    assert "largest residual" in suggest("method", found).places[1].quote
    kept = tuple(finding for finding in found.findings if finding.code != "wrong-fact")
    assert "not-met" not in unmet(replace(found, findings=kept)).values()


def test_a_d_in_words_that_are_not_understood_is_left_to_the_teacher(assessed):
    found = assessed(("d = 10 columns as a basis", "a basis whose size we set to ten"))
    assert unmet(found) == {"reproducibility": "unknown"}


def test_what_is_read_from_the_pictures(assessed):
    assert unmet(assessed(pictures=())) == {"data": "unknown", "own-class": "unknown"}
    lacking = Finding("own-class", "warning", question=True)
    assert suggest("own-class", assessed(pictures=(lacking,))).reasons == (lacking,)
    assert suggest("own-class", assessed(pictures=(lacking,))).state == "not-met"
    doubt = Finding("example-mislabelled", "warning", question=True)
    assert suggest("own-class", assessed(pictures=(*SEEN, doubt))).state == "unknown"


def test_results_for_each_class_may_be_in_a_chart(assessed, digits):
    counts = enumerate(digits.score("subspace", 10).per_class)
    no_table = [(f"| {label} | {count} |", "") for label, count in counts]
    chart = Finding("chart-fits", "note", {"method": "subspace"})
    assert suggest("results", assessed(*no_table)).state == "unknown"
    assert suggest("results", assessed(*no_table, pictures=(chart,))).state == "met"
    no_figures = [(line, "") for line in REPORT.splitlines() if line.startswith("![")]
    states = unmet(assessed(*no_table, *no_figures, pictures=()))
    assert [states[check] for check in ("data", "results", "own-class")] == ["not-met"] * 3


def test_each_required_method_needs_its_results(assessed):
    found = assessed(methods=("subspace", "centroid"))
    assert unmet(found) == {"method": "unknown", "results": "unknown"}
    assert suggest("results", found).reasons[0].values == {"methods": ["centroid"]}


def test_an_assessment_of_an_earlier_release_is_unknown(assessed):
    found = assessed(("smallest", "largest"))
    earlier = [
        replace(one, values={"pages": None, "others": []}) if one.code == "report-taken" else one
        for one in found.findings
    ]
    for findings in (earlier, []):
        assessment = replace(found, findings=tuple(findings))
        checks = REPORT_CHECKS + OPPOSITION_CHECKS
        assert unmet(assessment, checks) == dict.fromkeys(checks, "unknown")


def test_right_reports_fail_no_point(digits, tmp_path):
    producers = ("libreoffice", "latex", "weasyprint", "docx", "markdown")
    reports = [whole_report(digits, producer, seed) for producer in producers for seed in range(6)]
    false = {}
    for name, path in produce(reports, tmp_path).items():
        found = assess(path, digits)
        asked = {"wrong-fact", "section-empty", "report-seems-long", "report-drafted"} & set(
            codes(found)
        )
        failed = [check for check in REPORT_CHECKS if suggest(check, found).state == "not-met"]
        false[name] = [*codes(found, "error"), *asked, *failed]
    assert {name: faults for name, faults in false.items() if faults} == {}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_oppositions_four_questions(tmp_path, digits, language):
    wording = Wording(language)
    answers = (
        "Formula two lacks a transpose, so the sizes of the matrices do not fit each other.",
        wording.say("skeleton.prompt.algorithm"),
        "Yes, we think so.",
        "",
    )
    parts = (
        f"## {wording.say(f'topic.{topic}')}\n\n{answer}\n\n"
        for topic, answer in zip(OPPOSITION_CHECKS, answers, strict=True)
    )
    (tmp_path / "opposition.md").write_text("".join(parts), encoding="utf-8")
    with open_hand_in(tmp_path) as hand_in:
        found = check_opposition(hand_in, digits, Settings(page_limit=1))
    states = {"algorithm": "not-met", "reproducing": "unknown", "mending": "not-met"}
    assert unmet(found, OPPOSITION_CHECKS) == states
    assert [place.quote for place in suggest("mathematics", found).places] == [answers[0]]


def test_the_suggestions_are_light_to_import():
    code = "import sys, grader.report.points; print({'numpy', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
