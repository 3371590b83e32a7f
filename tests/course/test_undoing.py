"""A collection is planned, and can be taken back. No order of commands loses or mixes anything."""

import io
import random
import re
import zipfile

import pytest

from grader.course.export.exporting import make
from grader.course.folder import open_course
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from grader.course.gradebook.records import Mark
from grader.course.gradebook.standing import standings
from grader.course.intake.collecting import collect
from grader.course.intake.undoing import last_collection, remove_group, undo
from grader.course.intake.versions import refresh
from grader.errors import UsageError
from tests.course.support import by_name, download, make_course, pdf_pages, tree, write, zipped
from tests.support import grader


def places(course):
    return {name: tree(course.folder / name) for name in ("submissions", "oppositions")}


def test_a_dry_run_tells_what_the_real_one_does_and_changes_nothing(tmp_path):
    course = make_course(tmp_path / "course")
    write(course.folder / "submissions", {"g1/a.m": "by hand", "g1/r.pdf": "report"})
    source = download(tmp_path, {"g1/b.m": "new", "g2/a.m": "2", "g3/bild.png": "3"})
    before = places(course)
    planned = grader("collect", source, "--dry-run", cwd=course.folder).stdout.splitlines()
    assert places(course) == before and not (course.folder / "versions").exists()
    assert last_collection(course) is None
    done = grader("collect", source, cwd=course.folder).stdout.splitlines()
    assert planned[1:] == done[:-1] and "--undo" in done[-1]
    assert "g1: no longer in the hand-in, but kept in versions/: a.m." in done

    assert "g1, g2" in grader("collect", "--undo", cwd=course.folder).stdout
    assert places(course) == before and list(by_name(course)) == ["g1"]
    assert grader("collect", "--undo", cwd=course.folder).returncode == 2


def test_what_the_teacher_put_in_place_comes_back_as_it_was(tmp_path):
    course = make_course(tmp_path / "course")
    own = {"g1/a.m": "1", "g1/.git/HEAD": "history", "g2.zip": zipped({"a.m": "2"})}
    write(course.folder / "submissions", own)
    before = places(course)
    for _ in range(2):
        collect(course, download(tmp_path, {"g1/b.m": "x", "g2/b.m": "y"}))
        undo(course)
        assert places(course) == before
    refresh(course)
    assert [len(standing.versions) for standing in standings(course)] == [1, 1]


def test_a_mark_rests_with_its_hand_in_and_comes_back_with_it(tmp_path):
    course = make_course(tmp_path / "course", roster="group\n1")
    collect(course, download(tmp_path, {"1/r.pdf": "first"}))
    marking.mark(course, standings(course), "report", "returned", "Mend it.")
    mended = download(tmp_path, {"1/r.pdf": "second"})
    collect(course, mended)
    marking.mark(course, standings(course), "report", "passed")
    assert undo(course).marked == ["1"]
    report = standings(course)[0].report
    assert (report.status, report.newer, report.mark.comment) == ("returned", False, "Mend it.")
    collect(course, mended, "corrected")
    report = standings(course)[0].report
    assert (report.status, report.newer) == ("passed", False)


def test_a_group_made_by_mistake_is_removed_and_can_come_back(tmp_path):
    course = make_course(tmp_path / "course")
    collect(course, download(tmp_path, {"grupp1/a.m": "1", "korrigering/a.m": "2"}))
    marking.mark(course, standings(course), "report", "passed")
    before = places(course)
    assert grader("collect", "--remove-group", "korrigering", cwd=course.folder).returncode == 0
    assert list(by_name(course)) == ["grupp1"]
    undo(course)
    assert places(course) == before
    assert [(s.report.status, s.report.newer) for s in standings(course)] == [("passed", False)] * 2
    with pytest.raises(UsageError, match="on the roster"):
        remove_group(make_course(tmp_path / "other", roster="group\n1"), "1")


NAMES = {
    "canvas": "grupp_{group}_440{group}_9000{upload}_{file}",
    "moodle": "Grupp {group}_1{group}_assignsubmission_file/{file}",
    "folders": "all/grupp{group}/{file}",
}
FILES = ("main.m", "rapport.md", "text.md", "opposition.md", "bild.png", "notes.txt")


class Term:
    """A teacher who does things at random. Every file and comment names the group that owns it."""

    def __init__(self, folder, seed):
        self.chance, self.folder = random.Random(seed), folder
        roster = "group\nGrupp 1\nGrupp 2\nGrupp 3" if seed % 2 else None
        self.course = make_course(folder / "course", roster=roster)
        self.layout = NAMES[self.chance.choice(sorted(NAMES))]
        self.kept, self.comments, self.earlier = set(), [], []

    def text(self, group):
        return f"% owner{group} {self.chance.randrange(3)}"

    def collect(self):
        chance, kind = (
            self.chance,
            self.chance.choice(["report", "report", "corrected", "opposition"]),
        )
        files = {
            self.layout.format(group=group, upload=upload, file=file): f"{self.text(group)} {file}"
            for group in chance.sample("123", chance.randint(1, 3))
            for upload, file in enumerate(chance.sample(FILES, chance.randint(1, 3)))
        }
        source, before = download(self.folder, files), self.state()
        planned = collect(self.course, source, kind, dry_run=True)
        assert self.state() == before
        done = collect(self.course, source, kind)
        assert (done.new, done.concerns) == (planned.new, planned.concerns)
        self.earlier.append(before)

    def remove(self):
        if not self.course.roster and (found := standings(self.course)):
            self.earlier.append(self.state())
            remove_group(self.course, self.chance.choice(found).name)

    def undo(self):
        if self.earlier:
            undo(self.course)
            assert self.state() == self.earlier.pop()

    def mark(self):
        if found := [standing for standing in standings(self.course) if standing.report.version]:
            one, state = self.chance.choice(found), self.chance.choice(["passed", "returned"])
            self.comments.append(self.text(one.group.number))
            marking.mark(self.course, [one], "report", state, self.comments[-1])
            assert by_name(self.course)[one.name].report.status == state

    def grade(self):
        grade(self.course, jobs=1)

    def export(self):
        made = make(self.course, standings(self.course), self.course.wording(), ["upload"])
        for content in filter(None, made.files.values()):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for name in archive.namelist():
                    owners = set(re.findall(r"owner(\d)", " ".join(pdf_pages(archive.read(name)))))
                    assert owners <= {re.search(r"\d", name)[0]}

    def state(self):
        versions = {one.name: one.versions for one in standings(self.course) if one.versions}
        return places(self.course), {name: [v.id for v in own] for name, own in versions.items()}

    def hold_to_the_promises(self):
        for entries in places(self.course).values():
            for name, text in entries.items():
                assert re.search(r"\d", name)[0] == re.search(r"owner(\d)", text)[1]
                self.kept.add(text)
        assert self.kept <= set(tree(self.course.folder / "versions").values())
        with self.course.gradebook() as book:
            assert [mark.comment for mark in book.records(Mark)] == self.comments
        for standing in standings(self.course):
            assert all(f"owner{standing.group.number}" in one.comment for one in standing.marks)


@pytest.mark.parametrize("seed", range(12))
def test_no_sequence_loses_a_file_or_a_mark_or_mixes_two_groups(tmp_path, seed):
    term = Term(tmp_path, seed)
    steps = term.chance.choices(["collect", "mark", "undo", "remove"], [5, 3, 3, 1], k=24)
    # These two start processes and set type, so they come seldom.
    for costly in ("grade", "export") * (seed < 4):
        steps.insert(term.chance.randrange(8, len(steps)), costly)
    for step in [*steps, *["undo"] * len(steps)]:
        getattr(term, step)()
        term.hold_to_the_promises()
    assert places(term.course) == {"submissions": {}, "oppositions": {}}


@pytest.mark.parametrize("is_own_sent_again", [True, False])
@pytest.mark.parametrize("first_without", [True, False])
def test_a_sender_given_the_wrong_group_takes_their_files_along(
    tmp_path, is_own_sent_again, first_without
):
    course = make_course(tmp_path / "course")
    write(course.folder, {"roster.csv": "group,members\n4,Eva Falk\n5,Ida Ek\n"})
    course = open_course(course.folder)
    own = {"falkeva_401_9005_report.pdf": "four", "falkeva_401_9006_start.m": "kit"}
    stray = {"lindkalle_502_9007_report.pdf": "five", "lindkalle_502_9008_main.m": "code"}
    if first_without:
        collect(course, download(tmp_path, own | stray))
    collect(course, download(tmp_path, own | stray), assigned={"lindkalle": "4"})
    wrong = places(course)
    again = download(tmp_path, own | stray if is_own_sent_again else stray)
    told = collect(course, again, assigned={"lindkalle": "5"})
    held = {g: sorted(tree(course.folder / "submissions" / g).values()) for g in "45"}
    assert held == {"4": ["four", "kit"], "5": ["code", "five"]}
    assert told.new == ["4", "5"] and {group for group, _ in told.dropped} == {"4"}
    assert collect(course, again, dry_run=True).new == []
    undo(course)
    assert places(course) == wrong


def test_two_groups_may_send_the_same_file_under_the_same_name(tmp_path):
    course = make_course(tmp_path / "course")
    for group in "45":
        collect(course, write(tmp_path / group, {"r.csv": "1"}) / "r.csv", only_group=group)
    assert places(course)["submissions"] == {"4/r.csv": "1", "5/r.csv": "1"}
