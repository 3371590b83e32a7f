"""The desk's pages for what comes in and what goes out."""

import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import flask
from flask import request
from werkzeug.wrappers import Response

from grader.course.config import KINDS
from grader.course.export.presenting import collected_lines, moment_name
from grader.course.export.result_sheets import results_csv, results_xlsx
from grader.course.folder import Course
from grader.course.gradebook.grading import grade
from grader.course.gradebook.standing import standings
from grader.course.intake.collecting import collect
from grader.course.opposition.listing import remarks
from grader.course.opposition.planning import pair
from grader.errors import UsageError
from grader.web.desk import desk_jobs
from grader.web.desk.desk_app import Desk, current_desk
from grader.web.desk.tasks import Task
from grader.web.pages import Attachment, Refusal, attachment
from grader.web.uploads import save_uploads
from grader.wording import Wording

_RESULTS = {"csv": results_csv, "xlsx": results_xlsx}
_DOCUMENTS: dict[str, Callable[..., Attachment]] = {
    "feedback": desk_jobs.all_feedback,
    "reports": desk_jobs.all_marked,
    "overview": desk_jobs.overview,
    "packets": desk_jobs.packets,
}

routes = flask.Blueprint("transfers", __name__)


@routes.get("/collect")
def collect_page() -> Response:
    return current_desk().desk_page("collect", kinds=KINDS)


@routes.post("/collect")
def start_collecting() -> Response:
    desk, form = current_desk(), request.form
    course, wording = desk.course, desk.wording
    kind = next((kind for kind in KINDS if kind == form["kind"]), None) or flask.abort(400)
    pairs = [line.rpartition("=") for line in form.get("assign", "").splitlines() if line.strip()]
    assigned = {sender.strip(): name.strip() for sender, _, name in pairs}
    if not all((*assigned, *assigned.values())):
        raise Refusal(400, "assign")
    group = form.get("group", "").strip() or None

    def work(task: Task, download: Path) -> None:
        collected = collect(course, download, kind, assigned, group, task.begin("collecting"))
        task.lines += collected_lines(collected, wording)
        task.lines += [wording.say("web.collect.how-to-assign")] if collected.unmatched else []
        _grade(desk, course, wording, task)

    return _start_with_upload(desk, "collect", work)


@routes.post("/grade")
def start_grading() -> Response:
    desk = current_desk()
    course, wording, again = desk.course, desk.wording, request.form.getlist("again")
    return _start(desk, "collect", lambda task: _grade(desk, course, wording, task, again))


@routes.get("/export")
def export_page() -> Response:
    desk = current_desk()
    moments = {name: moment_name(desk.wording, name) for name in desk.course.config.moments}
    return desk.desk_page("export", moments=moments)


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
    course, wording = desk.course, desk.wording

    def work(task: Task) -> None:
        plan = pair(course)
        task.lines.append(wording.say("web.export.pairs.made", count=len(plan.pairs)))
        task.lines += remarks(plan, wording)

    return _start(desk, "export", work)


@routes.post("/export")
def start_exporting() -> Response:
    desk, part = current_desk(), request.form["part"]
    course, language = desk.course, desk.wording.language
    job = _DOCUMENTS.get(part) or flask.abort(400)

    def work(task: Task) -> None:
        progress = task.begin(part)
        task.download = desk.work(job, course, language, progress=progress)

    return _start(desk, "export", work)


@routes.post("/fill")
def start_filling() -> Response:
    desk = current_desk()
    course, say = desk.course, desk.wording.say
    typed = ((key, request.form.get(key, "")) for key in ("moment", "column", "passed", "returned"))
    choices = {key: text.strip() for key, text in typed if text.strip()}
    if choices.get("moment") not in (None, *course.config.moments):
        flask.abort(400)

    def work(task: Task, path: Path) -> None:
        made = desk.work(desk_jobs.filled, course, path, choices)
        task.lines.append(say("web.export.filled", count=made.filled))
        task.lines += [say("course.no-group", names=made.unmatched)] if made.unmatched else []
        task.lines += [say("course.no-row", names=made.absent)] if made.absent else []
        task.download = Attachment(f"{path.stem}-filled.csv", made.content)

    return _start_with_upload(desk, "export", work)


@routes.post("/stop")
def stop() -> Response:
    tasks = current_desk().tasks
    tasks.stop()
    return flask.redirect(tasks.latest.page if tasks.latest else "./", 303)


@routes.get("/made")
def made() -> Response:
    task = current_desk().tasks.latest
    if not task or not task.download or request.args.get("task") != str(task.number):
        flask.abort(404)
    return attachment(task.download)


def _grade(
    desk: Desk, course: Course, wording: Wording, task: Task, again: Collection[str] = ()
) -> None:
    grading = grade(course, None, desk.trust, task.begin("grading"), again)
    task.lines.append(wording.say("course.graded", grading=grading))


def _start(desk: Desk, page: str, work: Callable[[Task], None]) -> Response:
    desk.tasks.start(page, work, desk.wording)
    return flask.redirect(page, 303)


def _start_with_upload(desk: Desk, page: str, work: Callable[[Task, Path], None]) -> Response:
    """The upload lasts as long as the task."""
    scratch = tempfile.TemporaryDirectory(prefix="grader-upload-")
    with ExitStack() as unless_started:
        folder = Path(unless_started.enter_context(scratch), "upload")
        path = save_uploads("files", folder)

        def work_and_tidy(task: Task) -> None:
            with scratch, _named_as_sent(folder):
                work(task, path)

        response = _start(desk, page, work_and_tidy)
        unless_started.pop_all()
    return response


@contextmanager
def _named_as_sent(folder: Path) -> Iterator[None]:
    """Messages name the file as the teacher knows it, without the folder that we put it in."""
    try:
        yield
    except UsageError as error:
        raise UsageError(str(error).replace(str(folder / "_")[:-1], "")) from error
