"""Courses, hand-ins and downloads for the tests."""

import io
import zipfile

import pypdfium2

from grader.course.creating import create_course
from grader.course.folder import open_course
from grader.course.gradebook.standing import standings

MODULE = """import numpy as np

def train(A, labels, d):
    classes = np.unique(labels)
    parts = [A[:, labels == c] for c in classes]
    return classes, [np.linalg.svd(X, full_matrices=False)[0][:, :d] for X in parts]

def classify(model, B):
    classes, bases = model
    return classes[np.argmin([np.linalg.norm(B - U @ (U.T @ B), axis=0) for U in bases], axis=0)]
"""


def make_course(folder, settings="", roster=None, language="en"):
    create_course(folder, "optdigits", language)
    if roster:
        (folder / "roster.csv").write_text(roster, encoding="utf-8")
    return configure(folder, f'language = "{language}"\n{settings}')


def configure(folder, settings):
    (folder / "course.toml").write_text(f'data = "optdigits"\n{settings}', encoding="utf-8")
    return open_course(folder)


def predictions(answers, method="centroid", dim=None, changed=0):
    """A CSV file of predictions, of which the first few are made wrong."""
    labels = answers.predictions(method, dim).copy()
    labels[:changed] = (labels[:changed] + 1) % 10
    return "predictions\n" + "\n".join(map(str, labels))


def questioned_hand_ins(answers):
    """Two right groups. The second has a warning, and a question about a number in its notes."""
    report = f"# Results\n\nThe centroid method got {answers.score('centroid').correct} right."
    report += "\n\n![](examples.png)"
    files = {"results.csv": predictions(answers), "report.md": report}
    return {
        **{f"{group}/{name}": content for group in "12" for name, content in files.items()},
        "2/notes.md": "With the digits blurred: 88.2%.",
        "2/empty.csv": "",
    }


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def download(folder, files, name="download.zip"):
    return write(folder, {name: zipped(files)}) / name


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {p.relative_to(folder).as_posix(): p.read_text(errors="replace") for p in files}


def by_name(course):
    return {standing.name: standing for standing in standings(course)}


def verdicts(course):
    return {standing.name: standing.verdict for standing in standings(course)}


def pdf_pages(content):
    pages = pypdfium2.PdfDocument(content)
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pages]
