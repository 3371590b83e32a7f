"""What a course's settings change in a draft."""

import re

import pytest

from grader.data.embedded import EMBEDDED
from grader.errors import UsageError
from grader.judge.answers import Answers
from grader.reference.problem import METHODS
from grader.settings import Settings
from grader.wording import LANGUAGES, Wording
from grader.write.draft.drafting import draft
from tests.course.support import configure, make_course, write
from tests.support import assess, grader
from tests.write.reading_back import drafted, hand_in


@pytest.mark.parametrize("language", LANGUAGES)
def test_with_prompts_the_method_is_left_to_the_group(tmp_path, digits, language):
    made = drafted(
        hand_in(tmp_path / "in", digits, METHODS), digits, language, draft_method="prompts"
    )
    text = re.sub(r"(?s)<!--.*?-->", "", made.markdown.read_text())
    assert not re.search(r"\$\$|B_i|U_i|[Ee]u[ck]lid|smallest|minst |stacked|staplas", text)
    assert all(re.search(rf"### {name}.*\n\n> TODO", text) for name in ("(The sub|Under)", "N"))
    assert str(digits.score("nearest").correct) in text
    assert (made.rendered.pages, made.rendered.problems) == (2, ())


def test_the_command_follows_the_course_also_when_it_changes(tmp_path, digits):
    make_course(tmp_path)
    path, report = hand_in(tmp_path / "submissions/7", digits), tmp_path / "out/report.md"
    for settings, has_formulas in (("", True), ('[draft]\nmethod = "prompts"', False)):
        configure(tmp_path, settings)
        assert grader("draft", path, "--out", report.parent).returncode == 0
        assert ("U_i" in report.read_text()) == has_formulas
    with pytest.raises(UsageError, match=r"draft\.method.*formulas, prompts"):
        configure(tmp_path, '[draft]\nmethod = "none"')


def test_students_get_the_answers_only_where_the_course_says_so(tmp_path):
    course = make_course(tmp_path)
    assert (course.wording().answers, course.wording(for_students=True).answers) == (True, False)
    assert configure(tmp_path, "[feedback]\nshow_answers = true").wording(for_students=True).answers


@pytest.mark.parametrize("answers", [True, False])
def test_residuals_would_show_labels_that_a_table_does_not_give(tmp_path, answers):
    vegetables = Answers(EMBEDDED["vegetables"]())
    counts = zip(
        vegetables.dataset.class_names, vegetables.score("subspace", 2).per_class, strict=True
    )
    table = "class,correct\n" + "".join(f"{name},{count}\n" for name, count in counts)
    assessment = assess(write(tmp_path / "in", {"subspace_d2.csv": table}), vegetables)
    assert assessment.verdict == "correct"
    draft(assessment, vegetables.dataset, tmp_path, Wording(answers=answers), Settings())
    assert (tmp_path / "figures/residuals.png").exists() == answers
