from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from grader.course.gradebook import marking
from grader.course.gradebook.standing import feedback_due, standings, unused_settings
from grader.course.intake.collecting import collect
from grader.course.intake.hand_in_times import read_times
from grader.course.intake.undoing import undo
from grader.course.people import Person
from grader.course.times import after_working_days, parse_time
from tests.course.support import by_name, configure, download, make_course, write

STOCKHOLM = ZoneInfo("Europe/Stockholm")


@pytest.mark.parametrize(
    "text",
    [
        "2027-02-12 17:05",
        "2027-02-12T16:05:00Z",
        "2027-02-12 18:05:00+02:00",
        "Friday, 12 February 2027, 5:05 PM",
        "fredag, 12 februari 2027, 17:05",
        "12 feb. 2027 kl. 17.05",
        "Feb 12, 2027 at 5:05pm",
        "12.2.2027 17:05",
    ],
)
def test_spellings_of_a_time(text):
    assert parse_time(text, STOCKHOLM) == datetime(2027, 2, 12, 16, 5, tzinfo=UTC)


@pytest.mark.parametrize("text", ["13/02/2027 17:05", "2/13/2027 5:05 PM"])
def test_a_day_past_the_twelfth_tells_the_order(text):
    assert parse_time(text, STOCKHOLM) == datetime(2027, 2, 13, 16, 5, tzinfo=UTC)


@pytest.mark.parametrize("text", ["01/02/2027", "2027-02-30", "17:00", "soon", "2027-02-12 25:00"])
def test_no_time_is_guessed(text):
    with pytest.raises(ValueError, match=text):
        parse_time(text, STOCKHOLM)


@pytest.mark.parametrize(
    ("start", "due"),
    [("2027-02-12", "2027-02-26"), ("2026-12-18", "2027-01-08"), ("2027-06-18", "2027-07-05")],
)
def test_ten_swedish_working_days(start, due):
    assert after_working_days(date.fromisoformat(start), 10, "SE") == date.fromisoformat(due)


def test_lateness_follows_the_current_deadline_and_only_a_known_time(tmp_path):
    deadline = "[deadlines]\nreport = 2020-01-01\nED.report = 2024-03-30T12:00:00\n"
    course = make_course(tmp_path, deadline, "group,programme\n1,ED")
    collect(course, download(tmp_path, {"grupp1_LATE_11_2222_a.txt": "x"}))
    assert by_name(course)["1"].report.late is None

    # The clocks went forward in the night between.
    marking.set_hand_in_time(
        course, standings(course), "report", parse_time("2024-03-31 12:00", STOCKHOLM)
    )
    report = by_name(course)["1"].report
    assert report.late == timedelta(hours=23)
    assert feedback_due(course, report) == date(2024, 4, 15)

    extended = configure(tmp_path, deadline + '[extensions]\n"Grupp 1".report = 2024-03-31')
    assert by_name(extended)["1"].report.late == timedelta(0)
    moved = configure(tmp_path, "[deadlines]\nreport = 2024-04-02\nXY.report = 2020-01-01")
    assert by_name(moved)["1"].report.late == timedelta(0)
    assert unused_settings(moved, standings(moved)) == ["deadlines.XY"]


@pytest.mark.parametrize("heading", ["Last modified (submission)", "Senast modifierat (inlämning)"])
def test_times_from_moodles_worksheet(tmp_path, heading):
    roster = "group,members\n1,Anna Berg\n2,Bo Ek"
    course = make_course(tmp_path, '[deadlines]\nreport = "2024-02-12 17:00"', roster)
    source = download(tmp_path, {"1/a.txt": "a", "2/a.txt": "b"})
    collect(course, source)
    sheet = (
        f'Identifier,"Full name",Grade,"{heading}","Last modified (grade)"\n'
        'Participant 1,Anna Berg,,"Monday, 12 February 2024, 5:20 PM",-\n'
        "Participant 2,Bo Ek,,-,-\n"
        'Participant 3,Li Wu,,"Monday, 12 February 2024, 1:00 PM",-\n'
    )
    times = read_times(course, write(tmp_path, {"w.csv": sheet}) / "w.csv")
    assert collect(course, source, times=times).strangers == ["Li Wu"]
    assert [s.report.late for s in standings(course)] == [timedelta(minutes=20), None]
    undo(course)
    assert [s.report.late for s in standings(course)] == [None, None]


def test_files_that_are_left_in_the_download_set_no_time(tmp_path):
    course = make_course(tmp_path / "course", roster="group,members\n1,Ada Berg\n")
    first, later = (datetime(2020, 2, day, tzinfo=UTC) for day in (1, 8))
    sent = download(tmp_path, {"1/rapport.md": "Text."})
    collect(course, sent, times=[(Person("Ada Berg"), first)])
    sent = download(tmp_path, {"1/opposition.md": "Other text."})
    told = collect(course, sent, times=[(Person("Ada Berg"), later)])
    assert (told.oppositions, told.left) == (["1"], [])
    assert by_name(course)["1"].report.version.handed_in_at == first
