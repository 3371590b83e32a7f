"""The desk's page for collecting and checking, and for taking a collection back."""

from collections.abc import Collection
from dataclasses import replace

import flask
from flask import request
from werkzeug.wrappers import Response

from grader.course.config import KINDS
from grader.course.export.presenting import collection_name
from grader.course.folder import Course
from grader.course.gradebook.grading import grade
from grader.course.intake.collected import collected_lines
from grader.course.intake.collecting import collect
from grader.course.intake.hand_in_times import read_times
from grader.course.intake.undoing import last_collection, remove_group, undo
from grader.course.layout import FOLDERS
from grader.course.names import natural_order
from grader.web.desk.desk_app import Desk, current_desk
from grader.web.desk.tasks import Pending, Task, received
from grader.web.pages import Refusal
from grader.wording import Wording

routes = flask.Blueprint("intake", __name__)


@routes.get("/collect")
def collect_page() -> Response:
    desk = current_desk()
    course, task = desk.course, desk.tasks.latest
    planned = task.pending.planned if task and task.pending else None
    groups = {group.name for group in course.roster}.union(*map(course.entries, FOLDERS))
    last = last_collection(course)
    return desk.desk_page(
        "collect",
        kinds=KINDS,
        groups=sorted(groups.union(planned.made if planned else ()), key=natural_order),
        last=last,
        last_name=last and collection_name(course, last, desk.wording),
    )


@routes.post("/collect")
def start_collecting() -> Response:
    form = request.form
    kind = next((kind for kind in KINDS if kind == form["kind"]), None) or flask.abort(400)
    group = form.get("group", "").strip() or None
    return _start(current_desk(), Pending(received(), kind, group, {}, "again" in form))


@routes.post("/confirm")
def confirm() -> Response:
    desk, form = current_desk(), request.form
    if not (pending := desk.tasks.take_pending(form["task"])):
        raise Refusal(409, "not-pending")
    if "cancel" in form:
        pending.upload.scratch.cleanup()
        line = desk.wording.say("web.collect.cancelled")
        return desk.start("collect", lambda task: task.lines.append(line))
    senders = pending.planned.left if pending.planned else []
    chosen = {
        sender: group for at, sender in enumerate(senders) if (group := form.get(f"sender-{at}"))
    }
    return _start(desk, replace(pending, assigned={**pending.assigned, **chosen}))


@routes.post("/undo")
def start_undoing() -> Response:
    desk = current_desk()
    course, wording = desk.course, desk.wording
    seen = request.form.get("collection", type=int) or flask.abort(400)

    def work(task: Task) -> None:
        undone = undo(course, seen)
        what = collection_name(course, undone.collection, wording)
        task.lines.append(wording.say("collect.undone", undone=undone, what=what))

    return desk.start("collect", work)


@routes.post("/remove")
def start_removing() -> Response:
    desk = current_desk()
    course, say, name = desk.course, desk.wording.say, request.form["group"]
    return desk.start(
        "collect",
        lambda task: task.lines.append(say("collect.removed", group=remove_group(course, name))),
    )


@routes.post("/grade")
def start_grading() -> Response:
    desk = current_desk()
    course, wording, again = desk.course, desk.wording, request.form.getlist("again")
    return desk.start("collect", lambda task: _grade(desk, course, wording, task, again))


@routes.post("/stop")
def stop() -> Response:
    tasks = current_desk().tasks
    tasks.stop()
    return flask.redirect((tasks.latest and tasks.latest.page) or "./", 303)


def _start(desk: Desk, pending: Pending) -> Response:
    """Collect, unless that would do something of concern which the teacher has not been shown."""
    course, wording, upload = desk.course, desk.wording, pending.upload
    shown = pending.planned.concerns if pending.planned else set()

    def work(task: Task) -> None:
        try:
            with upload.named_as_sent():
                times = read_times(course, upload.times) if upload.times else ()
            told = collect(
                course,
                upload.files,
                pending.kind,
                pending.assigned,
                pending.group,
                task.begin("collecting"),
                times=times,
                asks_again=pending.asks_again,
                accepts=lambda planned: planned.concerns <= shown,
            )
            task.pending = None if told.is_done else replace(pending, planned=told)
        finally:
            if not task.pending:
                upload.scratch.cleanup()
        task.lines += collected_lines(told, wording)
        if told.is_done:
            _grade(desk, course, wording, task)

    try:
        return desk.start("collect", work)
    except Refusal:
        upload.scratch.cleanup()
        raise


def _grade(
    desk: Desk, course: Course, wording: Wording, task: Task, again: Collection[str] = ()
) -> None:
    grading = grade(course, None, desk.trust, task.begin("grading"), again)
    task.lines.append(wording.say("course.graded", grading=grading))
    task.has_gaps = bool(grading.postponed)
