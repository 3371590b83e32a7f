"""The desk's pages for 600 groups, and a computer room at the self-check."""

import io
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import scipy.io

from grader.course.creating import create_course
from grader.course.folder import open_course
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from grader.course.gradebook.standing import standings
from grader.course.intake.versions import refresh
from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from tests.benchmarks.measuring import Ratio
from tests.course.support import predictions, write
from tests.web.support import EXAMPLES, serving

GROUPS = 600
STUDENTS = 60
GRADED = 5


def make_class(folder, data, answers):
    """A few groups are graded, and the others get copies of those outcomes. Half are marked."""
    create_course(folder, str(data))
    rows = (f"{n},Ex {n}a; Ex {n}b; Ex {n}c,{'ED' if n % 3 else 'MT'},B" for n in range(GROUPS))
    write(folder, {"roster.csv": "\n".join(["group,members,programme,track", *rows])})
    texts = [predictions(answers, "subspace", 10, 7 * (n == 0)) for n in range(GRADED)]
    files = [(f"submissions/{n}/results.csv", texts[n % GRADED]) for n in range(GROUPS)]
    report = (EXAMPLES / "example-21-report" / "report.pdf").read_bytes()
    course = open_course(write(folder, dict(files[:GRADED]) | {"submissions/0/a.pdf": report}))
    grade(course)
    refresh(open_course(write(folder, dict(files[GRADED:]))))
    with course.gradebook() as book, book.transaction():
        versions, graded = book.versions(), book.graded()
        for version in versions[GRADED:]:
            model = versions[int(version.group) % GRADED].id
            book.save_assessment(version.id, graded[model], book.assessment(model))
    for moment in course.config.moments:
        marking.mark(course, standings(course)[::2], moment, "passed", "Good.")
    return folder


def timed(request, runs=7):
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        assert request().status == 200
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def results_file(answers, number):
    """Every fifth is wrong, in a way that no known cause explains."""
    labels = answers.predictions("subspace", 5 + number % 6).copy()
    labels[: 0 if number % 5 else 20 + number] = 3
    stream = io.BytesIO()
    scipy.io.savemat(stream, {"gissning": labels.astype(float)})
    return [("files", "resultat.mat", stream.getvalue())]


def measure(bench):
    answers, unit = Answers(load_dataset(bench.data)), bench.unit
    with serving("--course", make_class(bench.scratch / "desk", bench.data, answers)) as desk:
        desk.get("hand-in", name="1")
        pages = {"class": desk.get, "group": lambda: desk.get("group", name="300")}
        for name, request in pages.items():
            yield Ratio(f"desk, {name} page, 600 groups", timed(request) / unit, at_most=0.5)
        report = timed(lambda: desk.get("hand-in", name="0"), runs=1)
        yield Ratio("desk, a report's pages, the first time", report / unit)

    uploads = [results_file(answers, number) for number in range(STUDENTS)]
    with serving("--students", "--data", bench.data, "--jobs", 2) as server:
        started = time.perf_counter()
        with ThreadPoolExecutor(STUDENTS) as pool:
            replies = list(pool.map(lambda files: server.post("check", files=files), uploads))
        yield Ratio("self-check, 60 at once", (time.perf_counter() - started) / unit, at_most=30)
        verdicts = [re.search(r"card outcome (\w+)", reply.text)[1] for reply in replies]
        assert verdicts == ["correct" if n % 5 else "incorrect" for n in range(STUDENTS)]
        for page in ("check", "draft"):
            alone = timed(lambda page=page: server.post(page, files=uploads[1]), runs=3)
            yield Ratio(f"self-check, one {page}", alone / unit)
