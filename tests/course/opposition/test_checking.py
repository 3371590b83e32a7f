import re
import shutil

import pytest

from grader.course.opposition.opposing import oppose
from grader.handin.files import open_hand_in
from grader.report.written_opposition import check_opposition
from grader.settings import Settings
from grader.wording import LANGUAGES, Wording
from grader.write.draft.drafting import Authors
from grader.write.render.rendering import render
from tests.course.support import write
from tests.support import ROOT, codes

SLIPS = ROOT / "submissions" / "example-22-report-with-slips" / "rapport.pdf"
ANSWER = "We read this part twice and followed every step, and it agrees with the lecture. " * 2


def checked(path, digits):
    with open_hand_in(path) as hand_in:
        assessment = check_opposition(hand_in, digits, Settings(page_limit=1))
    assert all(Wording(one).message(f) for one in LANGUAGES for f in assessment.findings)
    return assessment


@pytest.fixture(scope="module", params=LANGUAGES)
def started(request, tmp_path_factory, digits):
    folder = tmp_path_factory.mktemp("opposition")
    with open_hand_in(SLIPS) as report:
        wording = Wording(request.param)
        return oppose(report, report, digits, folder, wording, Settings(), Authors("3"), "7")


def completed(started, folder, to, answer=ANSWER, count=0):
    text = re.sub("(?m)^> TODO.*", answer, started.markdown.read_text(), count=count)
    path = write(folder, {"opposition.md": text}) / "opposition.md"
    return path if to == "md" else render(path, to).path


@pytest.mark.parametrize("to", ["md", "pdf", "docx"])
def test_each_question_needs_an_answer(started, tmp_path, digits, to):
    whole = checked(completed(started, tmp_path, to), digits)
    assert (whole.verdict, codes(whole)) == ("correct", ["opposition-taken", "opposition-about"])
    assert whole.findings[1].values == {"groups": ["7"]}
    half = checked(completed(started, tmp_path, to, count=2), digits)
    assert [f.values["topic"] for f in half.findings if f.severity == "error"] == [
        "reproducing",
        "mending",
    ]
    assert half.verdict == "incorrect"


def test_neither_prompts_nor_bare_headings_are_answers(started, tmp_path, digits):
    for path in (
        started.markdown.parent,
        started.rendered.path,
        completed(started, tmp_path, "pdf", ""),
    ):
        assert codes(checked(path, digits), "error") == ["opposition-no-answer"] * 4


def test_the_written_one_is_found_in_a_whole_packet(started, tmp_path, digits):
    shutil.copytree(started.markdown.parent, tmp_path, dirs_exist_ok=True)
    shutil.copy(SLIPS, tmp_path / "report.pdf")
    completed(started, tmp_path, "md")
    assert checked(tmp_path, digits).verdict == "correct"


def test_two_full_pages_are_too_long(started, tmp_path, digits):
    assessment = checked(completed(started, tmp_path, "pdf", ANSWER * 11), digits)
    assert codes(assessment, "error") == ["opposition-too-long"]


def test_a_few_lines_over_is_only_a_warning(tmp_path, digits):
    headings = ("Mathematics", "Algorithm", "Reproducibility", "Suggestions")
    body = "".join(f"## {heading}\n\n" + "It all holds up well.\n\n" * 11 for heading in headings)
    path = write(tmp_path, {"o.md": f"---\nkind: opposition\n---\n{body}"}) / "o.md"
    assessment = checked(render(path).path, digits)
    assert (assessment.verdict, codes(assessment, "warning")) == (
        "correct",
        ["opposition-too-long"],
    )


@pytest.mark.parametrize(
    "form",
    [
        "## {title}\n\n{answer}\n\n",
        "**{title}:** {answer}\n\n",
        "1. {title}? {answer}\n\n",
        "{title}\n\n{answer}\n\n",
        "| {title} | {answer} |\n| --- | --- |\n\n",
        "## {title}\n\nVarför valde ni den algoritmen?\n\n",
    ],
)
def test_groups_word_the_questions_in_their_own_way(tmp_path, digits, form):
    titles = ("Matematiken", "Algoritmens beskrivning", "Reproducerbarhet", "Förbättringsförslag")
    text = "".join(form.format(title=title, answer=ANSWER) for title in titles)
    assert checked(write(tmp_path, {"vår text.md": text}), digits).verdict == "correct"


def test_running_text_is_not_accused(tmp_path, digits):
    text = f"# Opposition\n\nTheir mathematics is sound, and so is the algorithm. {ANSWER * 4}"
    assessment = checked(write(tmp_path, {"opposition.md": text}), digits)
    assert (assessment.verdict, codes(assessment, "error")) == ("unchecked", [])


def test_what_cannot_be_read_is_unchecked(tmp_path, digits):
    assessment = checked(write(tmp_path, {"opposition.pdf": b"%PDF-1.4"}), digits)
    assert (assessment.verdict, codes(assessment)) == (
        "unchecked",
        ["unreadable", "opposition-none"],
    )
