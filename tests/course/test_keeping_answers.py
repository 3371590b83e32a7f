"""No figure of the reference's that a group did not produce is in anything that it receives."""

import ctypes
import io
import random
import re
import zipfile

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
import pytest
import scipy.io

from grader.course.creating import create_course
from grader.course.export.exporting import Uploading, make
from grader.course.folder import open_course
from grader.course.gradebook.grading import grade
from grader.course.gradebook.standing import standings
from grader.course.names import Group
from grader.course.opposition.planning import pair
from grader.write.render.html_to_pdf import typeset
from tests.course.support import pdf_pages, write
from tests.course.test_data_sets import MATLAB, PER_GROUP
from tests.judge.test_other_data import report, table
from tests.support import variant
from tests.web.support import serving

DIM = 7


def numbers_in(text):
    return {found.replace(",", ".") for found in re.findall(r"\d+(?:[.,]\d+)?", text)}


def forms_of(count, size):
    return {str(count)} | {f"{100 * count / size:.{places}f}" for places in (1, 2)}


def text_of(name, content):
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return " ".join(text_of(inner, archive.read(inner)) for inner in archive.namelist())
    if not name.endswith(".pdf"):
        return content.decode() if name.endswith((".md", ".txt")) else ""
    texts = pdf_pages(content)
    for page in pypdfium2.PdfDocument(content):
        for at in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
            note, room = pdfium.FPDFPage_GetAnnot(page.raw, at), (ctypes.c_ushort * 4000)()
            pdfium.FPDFAnnot_GetStringValue(note, b"Contents", room, ctypes.sizeof(room))
            texts.append(bytes(room).decode("utf-16-le").partition("\0")[0])
    return " ".join(texts)


class Guesser:
    """A group that fishes for the answers, and the figures that it has given itself."""

    def __init__(self, answers, seed):
        self.answers, self.chance = answers, random.Random(seed)
        self.sizes = [*answers.problem.test_sizes.tolist(), len(answers.problem.test_labels)]
        self.own = set(map(str, self.sizes))

    def right(self, method):
        score = self.answers.score(method, DIM if method == "subspace" else None)
        return [*score.per_class.tolist(), score.correct]

    def secrets(self):
        pairs = (
            pair
            for m in ("subspace", "centroid")
            for pair in zip(self.right(m), self.sizes, strict=True)
        )
        return {form for pair in pairs for form in forms_of(*pair)} - self.own

    def held(self, counts):
        for count, size in zip([*counts, sum(counts)], self.sizes, strict=True):
            self.own |= forms_of(count, size)
        return counts

    def counts(self, method, wrong):
        counts = self.right(method)[:-1]
        for label in self.chance.sample(range(10), wrong):
            counts[label] -= self.chance.randint(3, 9)
        return self.held(counts)

    def predictions(self, labels):
        truth = self.answers.problem.test_labels
        self.held([int(np.sum(labels[truth == k] == k)) for k in range(10)])
        return "predicted\n" + "\n".join(map(str, labels))

    def report(self, method, wrong):
        rows = "".join(
            f"<tr><td>{k}</td><td>{n}</td></tr>" for k, n in enumerate(self.counts(method, wrong))
        )
        guess = f"{self.chance.randint(600, 700) / 10}"
        html = (
            f"<h2>Introduction</h2><p>We classify digits.</p><h2>Method</h2><p>The {method} method"
            f"{f' with d = {DIM}' * (method == 'subspace')}.</p><h2>Results</h2>"
            f"<table><tr><th>Digit</th><th>Correct</th></tr>{rows}</table>"
            f"<p>In all, the {method} method got {guess}% of the test digits right.</p>"
        )
        return typeset(html).data

    def hand_in(self, group):
        if group == 1:
            begun = self.answers.predictions("centroid")[:150]
            some = "predicted\n" + "\n".join(map(str, begun))
            return {"report.pdf": self.report("centroid", 3), "centroid_predictions.csv": some}
        if group == 2:
            table = "".join(f"{k},{n}\n" for k, n in enumerate(self.counts("centroid", 10)))
            return {"centroid.csv": f"digit,correct\n{table}"}
        if group in (3, 4):
            key = self.answers.problem.test_labels.copy()
            key[:3] = (key[:3] + 1) % 10
            labels = key if group == 3 else variant(self.answers, "matrix-norm", "centroid")
            return {"centroid.csv": self.predictions(labels)}
        return {"report.pdf": self.report("subspace", 10 if group else 2)}


def course_with(folder, data, files, language, settings=""):
    course = create_course(folder, str(data), language)
    (folder / "course.toml").write_text(f"data = '{data}'\nlanguage = '{language}'\n{settings}")
    write(folder / "submissions", files)
    course = open_course(folder)
    grade(course, jobs=1)
    return course


def leaked(text, *guessers):
    # The numbers of samples are not figures.
    text = re.sub(
        r"(?:numbers?|nummer|Sample no\.|Exempel nr)[\d, ]+(?:(?:and|och) \d+)?", "", text
    )
    return numbers_in(text).intersection(*(guesser.secrets() for guesser in guessers))


def leaks_in_upload(course, guessers, content):
    """A packet also has the opposed group's own figures."""
    pairs, leaks = pair(course).pairs, set()
    made = make(
        course, standings(course), course.wording(), ["upload"], uploading=Uploading(content)
    )
    with zipfile.ZipFile(io.BytesIO(made.files["upload.zip"])) as archive:
        assert {name.partition("/")[0] for name in archive.namelist()} == guessers.keys()
        for name in archive.namelist():
            group = name.partition("/")[0]
            known = [group, pairs[group]] if content == "packets" else [group]
            leaks |= leaked(text_of(name, archive.read(name)), *map(guessers.get, known))
    return leaks


@pytest.mark.parametrize(("seed", "language"), [(1, "en"), (2, "sv")])
def test_nothing_that_a_group_gets_gives_the_answers_away(
    tmp_path, usps, usps_file, seed, language
):
    guessers = {str(group): Guesser(usps, 10 * seed + group) for group in range(6)}
    hand_ins = {group: guesser.hand_in(int(group)) for group, guesser in guessers.items()}
    files = {
        f"{group}/{name}": data for group, own in hand_ins.items() for name, data in own.items()
    }
    course = course_with(tmp_path, usps_file, files, language)
    assert leaks_in_upload(course, guessers, "feedback") == set()
    assert leaks_in_upload(course, guessers, "packets") == set()
    with serving("--students", "--course", tmp_path, "--jobs", 1) as server:
        for group, own in hand_ins.items():
            sent = [("files", name, data) for name, data in own.items()]
            page = re.sub(r"<[^>]*>", " ", server.post("check", files=sent).text)
            draft = server.post("draft", files=sent)
            page += text_of("draft.zip", draft.content) if draft.status == 200 else draft.text
            assert leaked(page, guessers[group]) == set(), group

    (tmp_path / "course.toml").write_text(f"data = '{usps_file}'\n[feedback]\nshow_answers = true")
    assert len(leaks_in_upload(open_course(tmp_path), guessers, "feedback")) > 10


def test_a_slip_in_copying_is_told_with_the_groups_own_value(tmp_path, usps, usps_file):
    guesser, stream = Guesser(usps, 3), io.BytesIO()
    scipy.io.savemat(stream, {"predicted": usps.predictions("centroid")})
    files = {"1/report.pdf": guesser.report("centroid", 1), "1/results.mat": stream.getvalue()}
    course = course_with(tmp_path, usps_file, files, "en")
    made = make(course, standings(course), course.wording(), ["feedback"])
    (told,) = re.findall(r"should be (\d+)", text_of("feedback.zip", made.files["feedback.zip"]))
    assert int(told) in guesser.right("centroid")


def test_a_run_on_the_right_data_is_not_shown_to_a_group_that_used_other_data(
    tmp_path, usps, usps_file
):
    files = {
        "1/report.md": report(table(usps, "centroid")),
        "1/main.m": MATLAB.format("uspsDigits"),
        "2/report.md": report(table(usps)),
    }
    course = course_with(tmp_path, usps_file, files, "en", PER_GROUP)
    rightful = str(course.answers_for(Group("1")).score("centroid").correct)
    pair(course)
    for content in ("feedback", "packets"):
        made = make(
            course, standings(course), course.wording(), ["upload"], uploading=Uploading(content)
        )
        told = numbers_in(text_of("upload.zip", made.files["upload.zip"]))
        assert str(usps.score("centroid").correct) in told and rightful not in told
