"""Reports from four programs, in one and two columns, with wrong numbers planted in them."""

import pytest

from tests.report import more_samples, samples
from tests.report.producers import produce
from tests.support import assess, codes

PRODUCERS = ("libreoffice", "latex", "chromium", "weasyprint", "docx")


@pytest.fixture(scope="module")
def assessed(digits, tmp_path_factory):
    reports = samples.corpus(digits, PRODUCERS, shapes=samples.SHAPES + more_samples.SHAPES)
    files = produce(reports, tmp_path_factory.mktemp("reports"))
    return [(report, assess(files[report.name], digits)) for report in reports]


def test_no_right_number_is_flagged(assessed):
    false = {report.name: samples.missed_and_false(report, found)[1] for report, found in assessed}
    assert {name: numbers for name, numbers in false.items() if numbers} == {}


def test_wrong_numbers_are_found(assessed):
    planted = sum(len(report.planted) for report, _ in assessed)
    missed = sum(len(samples.missed_and_false(*pair)[0]) for pair in assessed)
    assert planted > 100
    assert missed <= 0.05 * planted


def test_a_report_with_no_wrong_number_has_no_error(assessed):
    clean = [found for report, found in assessed if not report.planted]
    assert len(clean) > 10
    assert [codes(found, "error") for found in clean] == [[]] * len(clean)


def test_the_sections_are_found(assessed):
    assert [r.name for r, found in assessed if "report-sections-missing" in codes(found)] == []
