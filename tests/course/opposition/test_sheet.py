"""What the comparison sheet marks, asks and keeps to itself."""

import io
import random
import re
from dataclasses import replace

import pypdfium2
import pytest
from PIL import Image

from grader.course.opposition.comparison import Side, compare
from grader.course.opposition.opposing import write_opposition
from grader.course.opposition.sheet import make_sheet
from grader.course.opposition.skeleton import write_skeleton
from grader.course.opposition.talking_points import TalkingPoint, questions
from grader.findings import Finding, Source
from grader.results import Assessment, Result
from grader.wording import LANGUAGES, Wording
from grader.write.draft.drafting import Authors
from tests.course.support import pdf_pages, write
from tests.support import ROOT, assess

EXAMPLES = ROOT / "submissions"
NOTHING = Assessment("unchecked", (), ())
RING = (0xB0, 0x00, 0x20)


@pytest.fixture(scope="module")
def slips(digits):
    return assess(EXAMPLES / "example-22-report-with-slips", digits)


def compared(theirs, answers, ours=NOTHING):
    return compare(Side("A", ours), Side("B", theirs), answers.dataset)


def sheet(comparison, wording=None):
    wording = wording or Wording()
    made = make_sheet(comparison, questions(comparison, wording), wording)
    (text,) = pdf_pages(made.pdf)
    with Image.open(io.BytesIO(made.chart_png)) as chart:
        return text, {colour for _, colour in chart.convert("RGB").getcolors(1 << 24)}


def miscounted(folder, answers, changes):
    """A report whose rows add up, with so many more right in each class than there are."""
    counts = answers.score("centroid").per_class.tolist()
    right = [count + changes.get(label, 0) for label, count in enumerate(counts)]
    sizes = answers.problem.test_sizes.tolist()
    rows = "".join(f"| {at} | {n} | {sizes[at] - n} |\n" for at, n in enumerate(right))
    head = "| Digit | Right | Wrong |\n| - | - | - |\n"
    text = f"# Results\n\nTable 1: The centroid method.\n\n{head}{rows}"
    return assess(write(folder, {"report.md": text}), answers)


def test_only_the_doubted_figures_are_marked_in_table_and_chart(slips, digits):
    text, colours = sheet(compared(slips, digits))
    assert re.findall(r"\*(\d\S*)", text) == ["98.3", "87.8", "524", "70.0"]
    assert "* The check doubts this figure" in text
    assert RING in colours


def test_nothing_is_marked_once_the_errors_are_set_aside(slips, digits):
    rest = tuple(finding for finding in slips.findings if finding.severity != "error")
    text, colours = sheet(compared(replace(slips, findings=rest), digits))
    assert "*" not in text
    assert RING not in colours


def test_a_wrong_classifier_is_doubted_as_a_whole_and_a_right_one_not_at_all(digits):
    ours, theirs = (
        assess(EXAMPLES / name, digits)
        for name in ("example-04-matrix-norm", "example-01-subspace-export")
    )
    wrong, right = compared(theirs, digits, ours).series
    assert (wrong.doubted, right.doubted) == (set(range(11)), set())


def test_right_and_wrong_of_one_class_are_one_question(tmp_path, digits):
    comparison = compared(miscounted(tmp_path, digits, {3: -2, 7: -1}), digits)
    asked = [one.text for one in questions(comparison, Wording()) if "is given as" in one.text]
    assert [re.search(r"number \w+ in class \d", text)[0] for text in asked] == [
        "number right in class 3",
        "number right in class 7",
    ]
    # They gave no total, so the one that is shown rests on those two.
    assert comparison.series[1].doubted == {3, 7, 10}


def test_a_missing_d_is_asked_about_before_further_slips(slips, digits):
    asked = questions(compared(slips, digits), Wording())
    assert "Where does the report give the value of d?" in asked[1].text


@pytest.mark.parametrize("count", [9, 24])
def test_questions_fill_the_page(digits, slips, count):
    asked = [TalkingPoint("mending", f"Point {at}: {'why so? ' * 22}") for at in range(count)]
    made = make_sheet(compared(slips, digits), asked, Wording())
    (text,) = pdf_pages(made.pdf)
    told = text.count("Point ")
    with pypdfium2.PdfDocument(made.pdf) as document:
        lowest = min(part.get_bounds()[1] for part in document[0].get_objects())
    if count == 9:
        assert told == 9
    else:
        assert f"no room for {count - told} more" in text
        # The margin, and less than one more question.
        assert lowest < 37 + 30


@pytest.mark.parametrize("seed", range(4))
def test_students_get_no_figure_that_only_the_reference_gave(tmp_path, digits, seed):
    draw = random.Random(seed)
    changes = {label: -draw.randint(11, 19) for label in draw.sample(range(10), 3)}
    comparison = compared(miscounted(tmp_path, digits, changes), digits)
    score, sizes = digits.score("centroid"), digits.problem.test_sizes.tolist()
    language = LANGUAGES[seed % 2]

    def numbers(wording):
        path = tmp_path / f"{wording.answers}.md"
        write_skeleton(path, comparison, questions(comparison, wording), wording, Authors(), 1)
        text = f"{sheet(comparison, wording)[0]} {path.read_text()}"
        return set(re.findall(r"\d+(?:\.\d+)?", text.replace(",", ".")))

    def forms(counts):
        shares = (f"{100 * count / size:.1f}" for count, size in counts)
        return {*shares, *(str(count) for count, _ in counts)}

    right = [*zip(score.per_class.tolist(), sizes, strict=True), (score.correct, sum(sizes))]
    own = [(cell.correct, cell.size) for cell in comparison.series[1].figures]
    kept = forms(right) - forms(own) - set(map(str, [*sizes, *range(0, 101, 10)]))
    assert numbers(Wording(language, answers=False)) & kept == set()
    assert numbers(Wording(language)) & kept


@pytest.mark.parametrize("verdict", ["correct", "incorrect"])
def test_a_small_problem_is_told_in_words(digits, verdict):
    source = Source("main.m", "svar", "workspace")
    result = Result(source, "predictions", "nearest", None, None, 597, verdict)
    theirs = Assessment(verdict, (replace(result, small_problem=(120, 60)),), ())
    text, _ = sheet(compared(theirs, digits))
    told = "Right" if verdict == "correct" else "Not right"
    assert f"Nearest neighbour (code) {told} in a trial with 120 training samples" in text
    assert "Nearest neighbour: no figures" in text
    assert "How long does it take" in text


@pytest.mark.parametrize("code", ["wrong-fact", "own-class", "section-empty"])
def test_findings_on_the_content_are_asked_about_unless_they_are_notes(digits, code):
    def asked(severity):
        finding = Finding(code, severity, {}, Source("r.pdf", origin="report", page=2))
        return questions(compared(Assessment("correct", (), (finding,)), digits), Wording("sv"))

    assert (len(asked("warning")), asked("note")) == (1, [])


def test_a_line_break_after_a_tag_still_parts_two_sentences(tmp_path):
    text = 'a = """{% if x %}It gives 355.{% else %}No!{% endif %}\nMore differ."""'
    write(tmp_path, {"wording/en/own.toml": text})
    assert Wording("en", tmp_path).say("a", x=True) == "It gives 355. More differ."


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("answers", [True, False])
def test_no_question_runs_two_sentences_together(tmp_path, digits, slips, language, answers):
    many = miscounted(tmp_path, digits, {1: -1, 2: -1, 3: -2})
    for theirs in (many, slips):
        texts = [
            q.text
            for q in questions(compared(theirs, digits), Wording(language, None, answers=answers))
        ]
        assert texts
        assert [text for text in texts if re.search(r"[.?][A-ZÅÄÖ]| [.,?]", text)] == []


def test_our_own_slow_code_gets_advice(tmp_path, digits, slips):
    result = Result(Source("m.m"), "predictions", "nearest", None, None, 597, "correct")
    ours = Assessment("correct", (replace(result, small_problem=(120, 60)),), ())
    made = write_opposition(compared(slips, digits, ours), tmp_path, Wording(), Authors(), 1)
    assert "save the predictions" in Wording().message(made.findings[0])
