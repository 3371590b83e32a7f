import shutil

import pytest

from grader.course.folder import open_course
from grader.course.gradebook.grading import grade
from tests.course.support import MODULE, make_course, predictions, write
from tests.web.support import EXAMPLES, MARKUP, Browser, serving

ROSTER = f"""group,members,programme,track
1,Ada Example,ED,B
2,Bo Example,MT,
3,Cy Example,ED,
10,Di Example,MT,
{MARKUP},{MARKUP} Example,<b>KTS</b>,
"""
BROKEN = MODULE.replace("classes, bases = model", f"classes, bases = missing  # {MARKUP}")


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.quit()


@pytest.fixture
def browser(chromium):
    """Each test also holds its pages to no script errors and nothing blocked."""
    chromium.resize(1440, 900)
    yield chromium
    chromium.get("about:blank")
    assert chromium.faults() == []


@pytest.fixture(scope="session")
def graded(tmp_path_factory, digits):
    """Group 1 is right, 2 has slips in its report, 3 has code that stops, and 10 sent nothing."""
    folder = tmp_path_factory.mktemp("graded")
    course = make_course(folder, 'name = "<i>Algebra</i>"', ROSTER)
    hand_ins = {
        "1/results.csv": predictions(digits, "subspace", 7),
        "2/rapport.pdf": (EXAMPLES / "example-22-report-with-slips/rapport.pdf").read_bytes(),
        "3/classifier.py": BROKEN,
        "<script>/<img src=x onerror=alert(3)>.csv": predictions(digits, changed=5),
        "<script>/page.html": MARKUP,
        "<script>/report.md": f"# Introduction\n\nWe wrote `{MARKUP}` here.\n",
    }
    write(folder / "submissions", hand_ins)
    grade(course)
    return folder


@pytest.fixture(scope="session")
def desk_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("desk") / "course"


@pytest.fixture(scope="session")
def running_desk(graded, desk_folder):
    shutil.copytree(graded, desk_folder)
    with serving("--course", desk_folder) as server:
        yield server


@pytest.fixture
def course(graded, desk_folder, running_desk):
    """The running desk's course, as it was when it had just been graded."""
    shutil.rmtree(desk_folder)
    shutil.copytree(graded, desk_folder)
    return open_course(desk_folder)


@pytest.fixture
def desk(running_desk, course):
    return running_desk


@pytest.fixture(scope="session")
def students_home(tmp_path_factory):
    """The self-check's cache and temporary files are here, and nobody else's."""
    home = tmp_path_factory.mktemp("students")
    (home / "tmp").mkdir()
    return home


@pytest.fixture(scope="session")
def students(graded, students_home):
    arguments = ("--course", graded, "--jobs", 1, "--max-upload", 2, "--public-name", "check.test")
    places = {"GRADER_CACHE": students_home / "cache", "TMPDIR": students_home / "tmp"}
    with serving("--students", *arguments, **places) as server:
        yield server
