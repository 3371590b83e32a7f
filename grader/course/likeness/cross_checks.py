"""The teacher's questions that take the whole class: nearly identical texts, wrong targets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

from grader.course.folder import Course
from grader.course.gradebook.records import Version
from grader.course.intake.versions import current_versions
from grader.course.layout import FOLDERS, STARTER, Slot
from grader.course.likeness.overlap import likenesses, runs_of, together
from grader.course.names import Directory, Group, words
from grader.errors import Unreadable
from grader.findings import Finding, Source
from grader.pool import Pool
from grader.read.group_numbers import number_in
from grader.reference.problem import Ints

# In words. One word changed in every ten still leaves more than half of the runs.
RUN = 4
LEAST_RUNS = 30
LEAST_SHARE = 0.45
READING_SECONDS = 300
_TAKEN = {"report": "report-taken", "opposition": "opposition-taken"}

# The stored findings of each group's current hand-in.
Stored = Mapping[str, tuple[Version, tuple[Finding, ...]]]


def note_doubts(course: Course) -> None:
    """Work them out afresh from what is stored. Call it when hand-ins or pairs have changed."""
    doubts: dict[int, list[Finding]] = defaultdict(list)
    with course.gradebook() as book:
        current = current_versions(book.versions())
        for slot in FOLDERS:
            versions = (
                current[key] for name in course.entries(slot) if (key := (name, slot)) in current
            )
            checked = ((version, book.assessment(version.id)) for version in versions)
            stored = {one.group: (one, found.findings) for one, found in checked if found}
            for name, finding in (*_similar(course, stored, slot), *_wrong_targets(course, stored)):
                doubts[stored[name][0].id].append(finding)
        with book.transaction():
            book.save_doubts(doubts)


def _similar(course: Course, stored: Stored, slot: Slot) -> Iterator[tuple[str, Finding]]:
    """Both groups are asked about, since nothing tells who wrote it first."""
    texts = {
        name: {one.source.file: _runs(one.values.get("prose", ""))}
        for name, (_, findings) in stored.items()
        for one in findings
        if one.code == _TAKEN[slot] and one.source
    }
    # The course's own documents are read only if they could matter.
    if not any(likenesses(texts, together([]), LEAST_RUNS, 0)):
        return
    for found in likenesses(texts, _supplied(course.folder / STARTER), LEAST_RUNS, LEAST_SHARE):
        for name, other, files in zip(found.groups, found.groups[::-1], found.files, strict=True):
            source = Source(files[0], origin="report")
            yield (
                name,
                Finding(f"similar-{slot}", "warning", {"group": other}, source, question=True),
            )


def _runs(text: str) -> Ints:
    """Without numbers, which are the same in every right report."""
    return runs_of([word for word in words(text) if not word.isdecimal()], RUN)


def _supplied(folder: Path) -> Ints:
    """The runs of the assignment's text and other documents that the course hands out."""
    paths = [path for path in folder.rglob("*") if path.suffix.lower() in (".pdf", ".docx", ".md")]
    if not paths:
        return together([])
    # Documents are parsed in forks, which a process with threads must leave to a worker.
    with closing(Pool(1, bool)) as pool:
        return together(map(_runs, pool.run(_texts_of, paths, seconds=READING_SECONDS)))


def _texts_of(_: object, paths: list[Path]) -> list[str]:
    from grader.read.documents.document_formats import read_document

    texts = []
    for path in paths:
        with suppress(Unreadable):
            texts.append(read_document(path).text)
    return texts


def _wrong_targets(course: Course, stored: Stored) -> Iterator[tuple[str, Finding]]:
    about = {
        name: one
        for name, (_, found) in stored.items()
        for one in found
        if one.code == "opposition-about"
    }
    if not about:
        return
    from grader.course.opposition.planning import stored_plan

    plan = stored_plan(course)
    directory = Directory(standing.group for standing in plan.standings.values())
    for name, target in plan.pairs.items():
        named = about[name].values["groups"] if name in about else ()
        meant = {group.name for typed in named for group in _groups_called(typed, directory)}
        if meant - {name} and target not in meant:
            values = {"named": list(named), "target": target}
            yield (
                name,
                Finding("opposition-target", "warning", values, about[name].source, question=True),
            )


def _groups_called(typed: str, directory: Directory) -> list[Group]:
    """Students write "grupp 7" for "ED 7" too."""
    number = number_in(typed) if typed.isdecimal() else None
    return directory.groups_called(typed) + [
        group for group in directory.groups if number is not None and group.number == number
    ]
