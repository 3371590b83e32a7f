"""What the tests of documents share."""

import re
import subprocess
import zipfile

import pypdfium2
import scipy.io

from grader.settings import Settings
from grader.wording import Wording
from grader.write.draft.drafting import Authors, data_reference, draft
from grader.write.render.rendering import render
from tests.support import assess

FILLER = "The residual of each test digit is compared with those of all other classes in turn. "


def pdf_text(path):
    with pypdfium2.PdfDocument(path) as document:
        text = " ".join(page.get_textpage().get_text_range() for page in document)
    return " ".join(re.sub("[\ufffe\x02]", "", text).split())


def docx_part(path, name="word/document.xml"):
    with zipfile.ZipFile(path) as archive:
        return archive.read(name).decode()


def compiled(tex):
    """The PDF that pdfLaTeX makes of a file, which must have no error and no loose reference."""
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-jobname=out", tex.name]
    for _ in range(2):
        done = subprocess.run(command, cwd=tex.parent, capture_output=True, check=False)
        assert done.returncode == 0, done.stdout[-1500:]
    assert b"undefined" not in done.stdout
    return tex.with_name("out.pdf")


def rendered(folder, text, to="pdf", **options):
    (folder / "report.md").write_text(text, encoding="utf-8")
    return render(folder / "report.md", to, **options)


def problems(made):
    return [(one.code.removeprefix("markdown-"), one.source.line) for one in made.problems]


def hand_in(folder, answers, methods=("subspace",), dim=10, sweep=()):
    folder.mkdir(exist_ok=True)
    if methods:
        results = {method: answers.predictions(method, dim) for method in methods}
        scipy.io.savemat(folder / "results.mat", results)
    if sweep:
        rows = "".join(f"{d},{answers.score('subspace', d).correct}\n" for d in sweep)
        (folder / "sweep.csv").write_text(f"d,correct\n{rows}")
    return folder


def drafted(path, answers, language="en", authors=None, overrides=None, **settings):
    out, dataset = path.parent / "out", answers.dataset
    return draft(
        assess(path, answers, **settings),
        dataset,
        out,
        Wording(language, overrides),
        Settings(**settings),
        authors or Authors("13", "Ada Example, Bo Example", "MT"),
        data_reference(dataset, out),
    )
