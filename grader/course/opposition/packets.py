"""A packet for each group. It is made from two groups' hand-ins, and from nothing else."""

import io
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.course.folder import Course, open_course
from grader.course.gradebook.grading import Progress
from grader.course.gradebook.review import Review, review
from grader.course.gradebook.standing import Standing
from grader.course.names import file_name
from grader.course.opposition.comparison import Side, compare
from grader.course.opposition.listing import PACKETS
from grader.course.opposition.planning import Plan
from grader.course.opposition.sheet import make_sheet
from grader.course.opposition.skeleton import CHART, MARKDOWN, SHEET, write_skeleton
from grader.course.opposition.talking_points import questions
from grader.data.dataset import Dataset
from grader.handin.files import File, HandIn, open_hand_in
from grader.pool import Pool
from grader.report.outline import report_file
from grader.results import Assessment
from grader.wording import Wording
from grader.write.draft.drafting import Authors
from grader.write.draft.generated_files import write_whole

# Starting a process costs about as much as this many packets.
PACKETS_PER_WORKER = 6
_DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".pages")
_PICTURES = (".png", ".jpg", ".jpeg")
_NOTHING = Assessment("unchecked", (), ())


@dataclass(frozen=True)
class Packet:
    group: str
    files: dict[str, bytes]


def packets(course: Course, plan: Plan, wording: Wording, jobs: int = 1) -> Iterator[Packet]:
    """For each group whose opposed group has been graded, in up to `jobs` processes."""
    pairs = _wanted(plan)
    workers = min(jobs, len(pairs) // PACKETS_PER_WORKER)
    if workers < 2:
        dataset = course.dataset()
        yield from (_packet(course, ours, theirs, dataset, wording) for ours, theirs in pairs)
        return
    with closing(Pool(workers, _prepare, course.folder, wording.language)) as pool:
        for made in [pool.submit(_in_worker, ours, theirs) for ours, theirs in pairs]:
            yield made.result()


def packets_zip(
    course: Course,
    plan: Plan,
    wording: Wording,
    progress: Progress = lambda done, total: None,
    jobs: int = 1,
) -> bytes:
    """A folder for each group. None shares another's, even where letter case is ignored."""
    stream, taken, total = io.BytesIO(), set(), len(_wanted(plan))
    progress(0, total)
    with zipfile.ZipFile(stream, "w") as archive:
        for done, packet in enumerate(packets(course, plan, wording, jobs), start=1):
            folder = file_name(packet.group)
            while folder.casefold() in taken:
                folder += "_"
            taken.add(folder.casefold())
            for name, content in packet.files.items():
                archive.writestr(f"{folder}/{name}", content)
            progress(done, total)
    return stream.getvalue()


def write_packets(
    course: Course,
    plan: Plan,
    folder: Path,
    wording: Wording,
    progress: Progress = lambda done, total: None,
    jobs: int = 1,
) -> Path:
    return write_whole(folder / PACKETS, packets_zip(course, plan, wording, progress, jobs))


def without_report(course: Course, plan: Plan) -> list[str]:
    """Graded groups in whose hand-in no report was found, so that a packet lacks it."""
    graded = (_first_round(course, s) for s in plan.standings.values() if s.verdict)
    return [
        found.standing.name
        for found in graded
        if found.automatic
        and not report_file(found.automatic.findings)
        and not _copy(course, found)
    ]


def _wanted(plan: Plan) -> list[tuple[Standing, Standing]]:
    pairs = ((plan.standings[one], plan.standings[other]) for one, other in plan.pairs.items())
    return [(ours, theirs) for ours, theirs in pairs if theirs.verdict]


def _prepare(folder: Path, language: str) -> tuple[Course, Dataset, Wording]:
    course = open_course(folder)
    return course, course.dataset(), course.wording(language)


def _in_worker(
    prepared: tuple[Course, Dataset, Wording], ours: Standing, theirs: Standing
) -> Packet:
    course, dataset, wording = prepared
    return _packet(course, ours, theirs, dataset, wording)


def _packet(
    course: Course, ours: Standing, theirs: Standing, dataset: Dataset, wording: Wording
) -> Packet:
    own, other = _first_round(course, ours), _first_round(course, theirs)
    # A finding that the teacher has set aside may be false, so it is not passed on as a question.
    sides = (Side(one.standing.name, one.assessment or _NOTHING) for one in (own, other))
    # Only the classes and their sizes are taken from `dataset` where each group has its own.
    comparison = compare(next(sides), next(sides), dataset, course.config.data_for == "course")
    asked = questions(comparison, wording)
    sheet = make_sheet(comparison, asked, wording)
    members = wording.listing([member.name for member in ours.group.members])
    authors = Authors(ours.name, members, ours.group.programme)
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        path = Path(scratch, MARKDOWN)
        write_skeleton(
            path, comparison, asked, wording, authors, course.config.opposition.page_limit
        )
        made = {SHEET: sheet.pdf, CHART: sheet.chart_png, MARKDOWN: path.read_bytes()}
    return Packet(ours.name, _copy(course, other) | made)


def _first_round(course: Course, standing: Standing) -> Review:
    """A corrected report may answer the teacher or a third group, so the one before it is used."""
    version = standing.report.version
    if version and version.kind == "corrected":
        earlier = (
            review(course, standing, v) for v in standing.versions[::-1] if v.kind == "report"
        )
        if graded := next((found for found in earlier if found.automatic), None):
            return graded
    return review(course, standing)


def _copy(course: Course, found: Review) -> dict[str, bytes]:
    """The report as it was handed in, with its pictures if it is Markdown. Never the code."""
    if not found.version or not found.automatic:
        return {}
    with open_hand_in(course.folder / found.version.path) as hand_in:
        if not (report := _report(hand_in, found.automatic)):
            return {}
        content = report.path.read_bytes()
        files = {f"report{report.suffix}": content}
        home = PurePosixPath(report.name).parent
        for picture in hand_in.with_suffix(*_PICTURES) if report.suffix == ".md" else ():
            if (place := PurePosixPath(picture.name)).is_relative_to(home):
                parts = place.relative_to(home).parts
                if f"({'/'.join(parts)}".encode() in content:
                    files["/".join(map(file_name, parts))] = picture.path.read_bytes()
    return files


def _report(hand_in: HandIn, assessment: Assessment) -> File | None:
    if taken := report_file(assessment.findings):
        return next((file for file in hand_in.files if file.name == taken), None)
    # People can read a scan, and formats that the check cannot.
    documents = hand_in.with_suffix(*_DOCUMENTS)
    unread = {f.source.file for f in assessment.findings if f.code == "unreadable" and f.source}
    is_unread = any(f.name in unread or f.suffix not in (".pdf", ".docx") for f in documents)
    return documents[0] if len(documents) == 1 and is_unread else None
