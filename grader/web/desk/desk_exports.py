"""The desk's page for what goes out: documents, the opposition list and grades."""

from dataclasses import fields

import flask
from flask import request
from werkzeug.wrappers import Response

from grader.course.config import KINDS
from grader.course.export.exporting import CONTENTS, PARTS, Uploading
from grader.course.export.platform_grades import Grades, filled_lines
from grader.course.export.presenting import moment_name
from grader.course.export.result_sheets import results_csv, results_xlsx
from grader.course.gradebook.standing import standings
from grader.course.opposition.listing import remarks
from grader.course.opposition.planning import Request, pair
from grader.web.desk import desk_jobs
from grader.web.desk.desk_app import current_desk
from grader.web.desk.tasks import Task, received
from grader.web.pages import Attachment, Refusal, attachment

WISHES = ("pins", "exclusions", "forgotten", "withdrawn", "restored")
_RESULTS = {"csv": results_csv, "xlsx": results_xlsx}

routes = flask.Blueprint("exports", __name__)


@routes.get("/export")
def export_page() -> Response:
    desk = current_desk()
    return desk.desk_page(
        "export",
        moments={name: moment_name(desk.wording, name) for name in desk.course.config.moments},
        groups=[standing.name for standing in standings(desk.course)],
        wishes=WISHES,
        kinds=KINDS,
        contents=CONTENTS,
    )


@routes.get("/results.<any(csv, xlsx):suffix>")
def results(suffix: str) -> Response:
    desk = current_desk()
    content = _RESULTS[suffix](desk.course, standings(desk.course), desk.wording)
    return attachment(Attachment(f"results.{suffix}", content))


@routes.get("/pairs.<any(csv, pdf):suffix>")
def pairs(suffix: str) -> Response:
    desk = current_desk()
    return attachment(desk.work(desk_jobs.pairs, desk.course, desk.wording.language, suffix))


@routes.post("/pair")
def start_pairing() -> Response:
    desk = current_desk()
    course, wording, asked = desk.course, desk.wording, _wish()

    def work(task: Task) -> None:
        plan = pair(course, asked)
        task.lines.append(wording.say("web.export.pairs.made", count=len(plan.pairs)))
        task.lines += remarks(plan, wording)

    return desk.start("export", work)


@routes.post("/export")
def start_exporting() -> Response:
    desk, form = current_desk(), request.form
    course, language, part = desk.course, desk.wording.language, form["part"]
    content = form.get("content", CONTENTS[0])
    if part not in (*PARTS, "packets") or content not in CONTENTS:
        flask.abort(400)
    uploading = Uploading(content, next((kind for kind in KINDS if kind == form.get("kind")), None))

    def work(task: Task) -> None:
        task.revision = course.revision()
        arguments = (course, language, part, uploading)
        made = desk.work(desk_jobs.exported, *arguments, progress=task.begin(part))
        task.downloads = [Attachment(name, data) for name, data in made.files.items() if data]
        task.lines, task.has_gaps = made.notes + made.advice, bool(made.notes) or not task.downloads

    return desk.start("export", work)


@routes.post("/fill")
def start_filling() -> Response:
    desk = current_desk()
    course, wording = desk.course, desk.wording
    grades = Grades(*(request.form.get(field.name, "").strip() or None for field in fields(Grades)))
    if grades.moment not in (None, *course.config.moments):
        flask.abort(400)
    upload = received()

    def work(task: Task) -> None:
        task.revision = course.revision()
        with upload.scratch, upload.named_as_sent():
            made = desk.work(desk_jobs.filled, course, upload.files, grades)
        task.lines += filled_lines(made, wording)
        task.has_gaps = made.has_gaps
        task.downloads = [Attachment(f"{upload.files.stem}-filled.csv", made.content)]

    try:
        return desk.start("export", work)
    except Refusal:
        upload.scratch.cleanup()
        raise


@routes.get("/made")
def made() -> Response:
    desk = current_desk()
    task, at = desk.tasks.latest, request.args.get("file", 0, type=int)
    if (
        not task
        or request.args.get("task") != str(task.number)
        or not 0 <= at < len(task.downloads)
    ):
        flask.abort(404)
    if task.revision != desk.course.revision():
        raise Refusal(409, "out-of-date")
    return attachment(task.downloads[at])


def _wish() -> Request:
    wish, one, other = (request.form.get(key, "") for key in ("wish", "one", "other"))
    both = [(one, other)]
    requests = (
        Request(pins=both),
        Request(exclusions=both),
        Request(forgotten=both),
        Request(withdrawn=[one]),
        Request(restored=[one]),
    )
    return dict(zip(WISHES, requests, strict=True)).get(wish, Request())
