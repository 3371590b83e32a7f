"""A sample course, made from the example hand-ins and played from start to end."""

import csv
import shutil
import tempfile
import time
import zipfile
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from grader.course.config import Kind
from grader.course.creating import create_course
from grader.course.export.exporting import EXPORT, USUAL_PARTS, Uploading, make, save
from grader.course.export.kit import write_kits
from grader.course.folder import Course, open_course
from grader.course.gradebook import marking
from grader.course.gradebook.review import review
from grader.course.gradebook.standing import pick, standings
from grader.course.intake.collecting import collect
from grader.course.opposition.listing import write_list
from grader.course.opposition.packets import packets_zip
from grader.course.opposition.planning import Request, pair
from grader.handin.archives import is_clutter
from grader.wording import WordedError
from grader.write.draft.drafting import Authors, draft

EXAMPLES = Path(str(files("grader.submissions")))
DATA = "optdigits"
MARKER = ".demo"
# An example that is not listed has no track, so any one method will do for it.
TRACKS = {
    "example-01-subspace-export": "B",
    "example-02-two-methods-spreadsheet": "A",
    "example-03-python-module": "B",
    "example-04-matrix-norm": "A",
    "example-05-skipped-vector": "B",
    "example-06-answer-key": "A",
    "example-07-total-only": "B",
    "example-11-matlab-folder": "B",
    "example-12-matlab-matrix-norm": "A",
    "example-13-matlab-two-methods": "A",
    "example-14-matlab-slash": "A",
    "example-15-python-script": "B",
    "example-17-notebook": "A",
    "example-21-report": "B",
    "example-22-report-with-slips": "A",
    "example-23-finished-report": "B",
}
# The group that mends its mistake, and the example that stands in for its corrected hand-in.
CORRECTED, CORRECTION = "example-04-matrix-norm", "example-02-two-methods-spreadsheet"
DRAFTING = "example-01-subspace-export"
# The group that writes an opposition, and the one that it is about.
OPPONENT, OPPOSED = "example-23-finished-report", "example-22-report-with-slips"


def start(folder: Path, language: str) -> Course:
    """A course with a roster, and the class's reports collected from a download."""
    _make_room(folder)
    wording = create_course(folder, DATA, language).wording()
    examples = {path.name if path.is_dir() else path.stem: path for path in _examples()}
    with (folder / "roster.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["group", "members", "track"])
        for at, name in enumerate(examples):
            members = [wording.say("demo.member", number=2 * at + one) for one in (1, 2)]
            writer.writerow([name, "; ".join(members), TRACKS.get(name, "")])
    course = open_course(folder)
    _hand_in(course, "report", examples)
    return course


def write_draft(course: Course) -> list[Path]:
    """What a group gets from `grader draft`."""
    (standing,) = pick(standings(course), [DRAFTING])
    group, wording = standing.group, course.wording()
    assessment = review(course, standing).assessment
    assert assessment
    authors = Authors(str(group.number), wording.listing([one.name for one in group.members]))
    folder, settings = course.folder / "draft", course.settings(group)
    made = draft(assessment, course.dataset(), folder, wording, settings, authors, DATA)
    return [made.markdown, made.rendered.path]


def mark_reports(course: Course) -> None:
    """As a teacher might: what is right passes, what is wrong goes back, and the rest waits."""
    found, say = standings(course), course.wording().say
    right, wrong = ([s for s in found if s.verdict == v] for v in ("correct", "incorrect"))
    right = [
        standing for standing in right if not (standing.report.questions or standing.report.unmet)
    ]
    points = (point for point in course.config.points if point.moment == "report")
    marking.decide(course, [s for s in right if s.name == OPPONENT], dict.fromkeys(points, "met"))
    marking.save_comment(course, say("demo.returned"))
    marking.mark(course, right, "report", "passed", say("demo.passed"))
    marking.mark(course, wrong, "report", "returned", say("demo.returned"))
    _hand_in(course, "corrected", {CORRECTED: EXAMPLES / CORRECTION})


def oppose(course: Course) -> None:
    """Pair the groups, and take in one group's written opposition."""
    pair(course, Request(pins=[(OPPONENT, OPPOSED)]))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "opposition.md")
        path.write_text(course.wording().say("demo.opposition"), encoding="utf-8")
        _hand_in(course, "opposition", {OPPONENT: path})


def pass_the_correction(course: Course) -> None:
    group = pick(standings(course), [CORRECTED])
    for moment in course.config.moments:
        comment = course.wording().say("demo.mended") if moment == "report" else ""
        marking.mark(course, group, moment, "passed", comment)


def write_exports(course: Course) -> list[Path]:
    """The results, the feedback and the opposition's papers, with the zips unpacked to look at."""
    folder, wording, plan = course.folder / EXPORT, course.wording(), pair(course)
    written = save(
        make(
            course,
            standings(course),
            wording,
            (*USUAL_PARTS, "upload"),
            uploading=Uploading(kind="report"),
        ),
        folder,
    )
    written += write_list(course, plan, folder, wording)
    written += save(packets_zip(course, plan, wording), folder)
    written.append(write_kits(course, [], folder, wording.language))
    for at, path in enumerate(written):
        if path.suffix == ".zip" and path.stem != "upload":
            written[at] = path.with_suffix("")
            shutil.unpack_archive(path, written[at])
    return written


def _examples() -> list[Path]:
    return sorted(EXAMPLES.glob("example-*"))


def _make_room(folder: Path) -> None:
    """An earlier demo is moved aside and not deleted: someone may have worked in it."""
    folder.mkdir(parents=True, exist_ok=True)
    present = [path for path in folder.iterdir() if not is_clutter(path.name)]
    if present and not (folder / MARKER).is_dir():
        raise WordedError("demo-not-empty", folder=folder)
    earlier = folder / MARKER / str(time.time_ns())
    (earlier if present else earlier.parent).mkdir(exist_ok=True)
    for path in present:
        path.rename(earlier / path.name)


def _hand_in(course: Course, kind: Kind, hand_ins: Mapping[str, Path]) -> None:
    """Through a zip such as Moodle makes."""
    download = course.folder / "downloads" / f"{kind}.zip"
    download.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(download, "w", strict_timestamps=False) as archive:
        for number, (group, path) in enumerate(hand_ins.items(), start=101):
            home = path if path.is_dir() else path.parent
            for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
                name = f"{group}_{number}_assignsubmission_file/{file.relative_to(home).as_posix()}"
                archive.write(file, name)
    collect(course, download, kind)
