"""The manual's commands run, and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import scipy.io

from grader.reference.catalogue import CAUSES, MISCOUNTS
from tests.data.test_loading import course
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Setting up is what runs this test, and a server does not end. tests/web/ starts the servers.
NOT_RUN = ("make ", "pip ", "source ", "grader serve")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [line for line in lines if line.strip() and not line.startswith(NOT_RUN)]


@pytest.fixture
def desk(digits, tmp_path):
    """The files that the manual speaks of, made from the embedded digits."""
    examples = shutil.copytree(ROOT / "submissions", tmp_path / "submissions")
    course(digits.problem, tmp_path).rename(tmp_path / "uspsDigits.mat")
    scipy.io.savemat(tmp_path / "resultat.mat", {"gissning": digits.predictions("subspace", 10)})
    shutil.copy(tmp_path / "resultat.mat", tmp_path / "results.mat")
    shutil.copy(examples / "example-22-report-with-slips" / "rapport.pdf", tmp_path / "theirs.pdf")
    for name, member in (("grupp7.zip", "resultat.mat"), ("download.zip", "Grupp 7/resultat.mat")):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.write(tmp_path / "resultat.mat", member)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.name)
def test_commands(page, desk):
    # The examples that are meant to be wrong exit with 1.
    lines = [
        f"! {line}" if re.match(r"grader check.*(slips|matrix-norm)", line) else line
        for line in commands(page)
    ]
    script = "\n".join(f"{{ {line}\n}} || exit 9" for line in lines)
    setup = f'PATH="{Path(sys.executable).parent}:$PATH"\n'
    done = subprocess.run(
        ["bash", "-xc", setup + script], cwd=desk, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr[-2000:]
    assert "Traceback" not in done.stderr


def test_the_library_example(digits):
    example = blocks(ROOT / "docs" / "checking.md", "python")[-1]
    printed = subprocess.check_output([sys.executable, "-c", example], text=True)
    assert int(printed) == digits.score("subspace", 10).correct


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_cause_and_page_is_listed():
    listed = (ROOT / "docs" / "causes.md").read_text()
    assert [one.name for one in (*CAUSES, *MISCOUNTS) if f"`{one.name}`" not in listed] == []
    assert [
        page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()
    ] == []
