"""A packet for each group. It is made from two groups' hand-ins, and from nothing else."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from grader.course.export.saving import Export, notes_on, zip_of_folders
from grader.course.folder import Course, open_course
from grader.course.gradebook.grading import Progress
from grader.course.gradebook.review import Review, review
from grader.course.gradebook.standing import Standing
from grader.course.names import file_name
from grader.course.opposition.comparison import Side, compare
from grader.course.opposition.listing import PACKETS, gaps
from grader.course.opposition.planning import Plan
from grader.course.opposition.sheet import make_sheet
from grader.course.opposition.skeleton import CHART, MARKDOWN, SHEET, write_skeleton
from grader.course.opposition.talking_points import questions
from grader.data.dataset import Dataset
from grader.handin.files import File, HandIn, open_hand_in
from grader.pool import Pool
from grader.report.opposition_answers import TOPICS
from grader.report.outline import report_file
from grader.results import Assessment
from grader.telling import for_the_group
from grader.wording import WordedError, Wording
from grader.write.draft.drafting import Authors

# Starting a process costs about as much as this many packets.
PACKETS_PER_WORKER = 6
_DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".pages")
_PICTURES = (".png", ".jpg", ".jpeg")
_NOTHING = Assessment("unchecked", (), ())


@dataclass(frozen=True)
class Packet:
    group: str
    files: dict[str, bytes]


def packets_for(
    course: Course,
    plan: Plan,
    wording: Wording,
    progress: Progress = lambda done, total: None,
    jobs: int = 1,
    only: Sequence[Standing] | None = None,
) -> tuple[dict[str, dict[str, bytes]], list[str]]:
    """The files of each group whose opposed group has been graded, and notes on what is missing."""
    if not plan.pairs:
        raise WordedError("not-paired")
    asked = plan.standings.keys() if only is None else {standing.name for standing in only}
    pairs, made = [(ours, theirs) for ours, theirs in _wanted(plan) if ours.name in asked], {}
    progress(0, len(pairs))
    for done, packet in enumerate(_packets(course, pairs, wording, jobs), start=1):
        made[packet.group] = packet.files
        progress(done, len(pairs))
    lacking = [name for name in plan.standings if name in asked and name not in made]
    notes = notes_on(wording, {"no-packet": lacking}) + gaps(plan, wording) * bool(lacking)
    if names := _without_report(course, [theirs for _, theirs in pairs]):
        notes.append(wording.say("pair.no-report", items=names))
    return made, notes


def packets_zip(
    course: Course,
    plan: Plan,
    wording: Wording,
    progress: Progress = lambda done, total: None,
    jobs: int = 1,
) -> Export:
    made, notes = packets_for(course, plan, wording, progress, jobs)
    return Export({PACKETS: zip_of_folders(made.items()) if made else None}, notes)


def opposition_by(course: Course, standing: Standing, stem: str) -> dict[str, bytes]:
    """A group's written opposition as it was handed in, under another name.

    Empty if there is none, if it answers no question, or if it may be about another group.
    """
    moment = standing.moments.get("written-opposition")
    if not moment or not moment.version:
        return {}
    codes = [brief.code for brief in moment.findings]
    is_blank = codes.count("opposition-no-answer") == len(TOPICS) and moment.status != "passed"
    if is_blank or "opposition-target" in codes:
        return {}
    found = review(course, standing, moment.version).automatic or _NOTHING
    taken = [f.source.file for f in found.findings if f.code == "opposition-taken" and f.source]
    with open_hand_in(course.folder / moment.version.path) as hand_in:
        documents = hand_in.with_suffix(*_DOCUMENTS, ".md")
        chosen = [file for file in documents if file.name in taken] or documents
        return {stem + file.suffix: file.path.read_bytes() for file in chosen if len(chosen) == 1}


def _packets(
    course: Course, pairs: Sequence[tuple[Standing, Standing]], wording: Wording, jobs: int
) -> Iterator[Packet]:
    workers = min(jobs, len(pairs) // PACKETS_PER_WORKER)
    if workers < 2:
        prepared = _for_packets(course, wording.language)
        yield from (_packet(prepared, ours, theirs) for ours, theirs in pairs)
        return
    with closing(Pool(workers, _prepare, course.folder, wording.language)) as pool:
        for made in [pool.submit(_packet, ours, theirs) for ours, theirs in pairs]:
            yield made.result()


def _without_report(course: Course, opposed: Sequence[Standing]) -> list[str]:
    """Graded groups in whose hand-in no report was found, so that a packet lacks it."""
    graded = (_first_round(course, standing) for standing in opposed)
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
    return _for_packets(open_course(folder), language)


def _for_packets(course: Course, language: str) -> tuple[Course, Dataset, Wording]:
    return course, course.dataset(), course.wording(language, for_students=True)


def _packet(prepared: tuple[Course, Dataset, Wording], ours: Standing, theirs: Standing) -> Packet:
    course, dataset, wording = prepared
    own, other = _first_round(course, ours), _first_round(course, theirs)
    # A finding that the teacher has set aside may be false, so it is not passed on as a question.
    sides = (
        Side(one.standing.name, _passed_on(one.assessment or _NOTHING)) for one in (own, other)
    )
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


def _passed_on(assessment: Assessment) -> Assessment:
    return replace(assessment, findings=for_the_group(assessment.findings))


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
