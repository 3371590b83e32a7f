import pytest

from grader.settings import Settings
from grader.write.draft.number_check import check_numbers


@pytest.mark.parametrize("name", ["report.md", "report.markdown", "report.txt"])
def test_numbers_are_checked_whatever_the_markdown_is_called(tmp_path, digits, name):
    score = digits.score("centroid", None)
    sentence = f"Our centroid method classified {score.correct - 9} of {score.total} correctly."
    (tmp_path / name).write_text(f"# Results\n\n{sentence}\n", encoding="utf-8")
    findings = check_numbers(tmp_path / name, digits, Settings())
    (wrong,) = (found for found in findings if found.question)
    assert [mark["right"] for mark in wrong.values["marks"]] == [score.correct]
