"""From the platform's download to the results going back up, through the command line."""

import csv
import json
import zipfile

from grader.course.folder import open_course
from tests.course.support import MODULE, download, pdf_pages, predictions, verdicts, write, zipped
from tests.course.test_grading import ENDLESS, start_grading, wait_for
from tests.support import grader

ROSTER = """Grupp;Medlemmar;Program;Spår
1;Åsa Berg, Bo Ek;ED;A
2;Li Wu;ED;B
3;Nils Öst;MT;B
4;Zoë Lind;MT;B
5;Per Alm;MT;A
6;Eva Falk;MT;A
"""


def test_a_whole_course(tmp_path, digits):
    home = tmp_path / "kurs"

    def run(*arguments):
        done = grader(*arguments, cwd=home)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def status(moment="report"):
        groups = json.loads(run("status", "--json"))["groups"]
        return {group["name"]: group["moments"][moment] for group in groups}

    assert grader("init", home, "--data", "optdigits").returncode == 0
    settings = (home / "course.toml").read_text().replace("# seconds = 60", "seconds = 4")
    write(home, {"course.toml": settings, "roster.csv": ROSTER.encode("cp1252")})
    reports = {
        "bergåsa_11_5001_centroid.csv": predictions(digits),
        "bergåsa_11_5002_granne.csv": predictions(digits, "nearest"),
        "wuli_12_5003_kod.zip": zipped({"kod/m.py": MODULE.replace(":d]", "1 : d + 1]")}),
        "östnils_LATE_13_5004_loop.py": ENDLESS,
        "lindzoë_14_5005_m-1.py": MODULE,
        "almper_15_5006_allt.zip": b"PK cut short",
    }
    assert "Not handed in: 6." in run("collect", download(tmp_path, reports))

    killed = start_grading(home, "--jobs", "1")
    wait_for(lambda: verdicts(open_course(home))["2"])
    killed.kill()
    killed.communicate()
    resumed = grader("grade", home, "--json")
    assert "3 checked, 2 unchanged" in resumed.stderr
    groups = json.loads(resumed.stdout)["groups"]
    assert [group["verdict"] for group in groups] == [
        *("correct", "incorrect", "unchecked", "correct", "unchecked")
    ]
    assert "allt.zip" in [finding["file"] for finding in groups[4]["findings"]]

    unreported = grader("mark", "--correct", "--pass", cwd=home)
    assert unreported.returncode == 2 and "4: skipped, no report" in unreported.stdout
    run("mark", "1", "4", "--pass")
    run("mark", "2", "grupp 3", "5", "--return", "--comment", "Försök igen.")
    run("collect", download(tmp_path, {"wuli_12_6001_m.py": MODULE}), "--as", "corrected")
    run("grade")
    second = status()["2"]
    assert (second["status"], second["newer"], second["verdict"]) == ("returned", True, "correct")
    assert "Report: 1 waiting for you. Feedback is due" in run("status")

    run("collect", download(tmp_path, {"1/o.txt": "a", "2/o.txt": "b"}), "--as", "opposition")
    run("grade")
    opposition = status("written-opposition")["2"]
    assert (opposition["status"], opposition["verdict"]) == ("waiting", "unchecked")
    run("mark", "2", "--pass", "--comment", "Nu stämmer det.")
    for moment in ("presentation", "written", "oral"):
        run("mark", "--all", "--moment", moment, "--pass")
    assert "Försök igen." in run("status", "2")

    canvas = 'Student,ID,Projekt (9)\n"Ek, Bo",21,\n"Öst, Nils",13,\n"Lind, Zoë",14,\n'
    run("export", "--fill", write(tmp_path, {"canvas.csv": canvas}) / "canvas.csv")
    filled = (home / "export" / "canvas-filled.csv").read_text()
    assert filled == canvas.replace("21,", "21,complete").replace("13,", "13,incomplete")
    run("export")
    with (home / "export" / "results.csv").open(encoding="utf-8-sig") as stream:
        passed = [row["Student"] for row in csv.DictReader(stream) if row["Project"] == "passed"]
    assert passed == ["Åsa Berg", "Bo Ek", "Li Wu"]
    (page,) = pdf_pages(zipfile.ZipFile(home / "export" / "feedback.zip").read("2.pdf"))
    assert "Nu stämmer det." in page and "Försök igen." not in page
    assert "Mended since the first version First singular vector skipped" in page
