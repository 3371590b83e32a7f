"""The sheet is about the report that the opponents read, and their report is never ours."""

import io
import re
import zipfile

import pytest

from grader.course.folder import open_course
from grader.course.gradebook.grading import grade
from grader.course.opposition.packets import opposition_by, packets_for, packets_zip
from grader.course.opposition.planning import pair, stored_plan
from grader.report.outline import report_file
from tests.course.support import MODULE, by_name, make_course, pdf_pages, write
from tests.judge.test_other_data import report, table
from tests.support import assess, codes

SKIPPING = MODULE.replace("[:, :d]", "[:, 1 : d + 1]")


def sheet_about(folder, files, answers):
    course = make_course(folder, roster="group,track\n1,A\n2,B\n")
    write(folder / "submissions/1", {"report.md": report(table(answers, "centroid"))})
    write(folder / "submissions/2", files)
    grade(course, jobs=1)
    pair(course)
    (content,) = packets_zip(course, stored_plan(course), course.wording()).files.values()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return pdf_pages(archive.read("1/comparison.pdf"))[0]


def test_a_module_is_run_at_the_reports_d(tmp_path, digits):
    files = {"classifier.py": MODULE, "report.md": report(table(digits, dim=6))}
    found = assess(write(tmp_path, files), digits)
    assert [(r.dim, r.evidence, r.verdict) for r in found.results] == [
        (6, "predictions", "correct")
    ]


def test_a_mistake_that_only_the_code_has_is_not_passed_on(tmp_path, digits):
    slipped = table(digits, dim=6).replace(
        f"| {digits.score('subspace', 6).per_class[0]} |", "| 9 |", 1
    )
    sheet = sheet_about(tmp_path, {"c.py": SKIPPING, "report.md": report(slipped)}, digits)
    assert "singular vector" not in sheet and "Table 1" in sheet


@pytest.mark.parametrize(
    ("theirs", "heading", "beside", "group"),
    [
        ("a/report.md", "Group 6", "a/other.txt", 1),
        ("report.md", "Digits", "comparison.html", 1),
        ("a/report.md", "Group 6", "a/comparison.png", None),
    ],
)
def test_the_opposed_report_is_not_taken_for_ours(tmp_path, digits, theirs, heading, beside, group):
    files = {
        theirs: f"# {heading}\n\n## Introduction\n\nOn digits.\n\n{report(table(digits, dim=6))}",
        "z/z/report.md": f"# Group 1\n\n{report(table(digits, 'centroid'))}",
        beside: "",
    }
    found = assess(write(tmp_path, files), digits, group=group)
    assert report_file(found.findings) == "z/z/report.md"
    assert "report-not-one" not in codes(found)


def test_an_untouched_skeleton_is_not_sent_to_the_opposed_group(tmp_path, digits):
    sheet_about(tmp_path, {"report.md": report(table(digits))}, digits)
    course = open_course(tmp_path)
    made, _ = packets_for(course, stored_plan(course), course.wording())
    skeleton = made["1"]["opposition.md"].decode()
    answered = re.sub(
        r"TODO.*", "We have read it, and it is right as far as we can tell.", skeleton
    )
    for text, sent in ((skeleton, []), (answered, ["theirs.md"])):
        write(tmp_path / "oppositions/1", {"opposition.md": text})
        grade(course, jobs=1)
        assert list(opposition_by(course, by_name(course)["1"], "theirs")) == sent
