"""What the teacher decides on a group's page. A form says what it saw, or it is refused."""

from typing import Any, cast, get_args

import flask
from flask import request
from werkzeug.wrappers import Response

from grader.course.gradebook import marking
from grader.course.gradebook.grading import outdated
from grader.course.gradebook.records import PointState, SetAside, State
from grader.course.gradebook.standing import Moment, Standing, standings
from grader.web.desk.class_list import View, ready_to_pass
from grader.web.desk.desk_app import current_desk
from grader.web.desk.reviewing import asked_group, summary
from grader.web.pages import Refusal, wants_json

routes = flask.Blueprint("marks", __name__)


@routes.post("/mark")
def mark() -> Response:
    course, form = current_desk().course, request.form
    standing, name = asked_group(standings(course)), form["moment"]
    state = form.get("state") or None
    if state not in (None, *get_args(State)):
        flask.abort(400)
    seen = (_number("seen-mark"), _number("seen-version"))
    try:
        (made,) = marking.mark(
            course, [standing], name, cast(State | None, state), form["comment"], *seen
        )
    except marking.StaleMark:
        newer = asked_group(standings(course)).moments[name]
        refusal = Refusal(409, "stale", moment=newer, typed=form["comment"] * (not wants_json()))
        refusal.answer = _as_json(newer, seen[1])
        raise refusal from None
    if not wants_json():
        return _back_to(standing)
    saved = _as_json(asked_group(standings(course)).moments[name], seen[1])
    return flask.jsonify(saved | {"mark": made.id})


@routes.post("/pass-ready")
def pass_ready() -> Response:
    """Only those that the page named, and that are still as it showed them."""
    course, view = current_desk().course, View.asked(request.args)
    found, seen = standings(course), request.form.getlist("seen")
    ready = ready_to_pass(found, view.moment, outdated(course, found))
    chosen = [one for one in found if f"{ready.get(one.name)} {one.name}" in seen]
    marking.mark(course, chosen, view.moment, "passed")
    return flask.redirect(view.link("./"), 303)


@routes.post("/set-aside")
def set_aside() -> Response:
    course, form = current_desk().course, request.form
    standing = asked_group(standings(course))
    earlier = _aside_as_json(standing.set_aside.get(form["key"]))
    if _number("seen-mark") != earlier["mark"]:
        refusal = Refusal(409, "stale-finding")
        refusal.answer = earlier
        raise refusal
    is_active = form.get("active") != "no"
    (made,) = marking.set_aside(course, [standing], form["key"], form.get("comment", ""), is_active)
    return flask.jsonify(_aside_as_json(made)) if wants_json() else _back_to(standing)


@routes.post("/decide")
def decide() -> Response:
    course, form = current_desk().course, request.form
    standing, point = asked_group(standings(course)), marking.point_named(course, form["point"])
    state = next(
        (one for one in get_args(PointState) if one == form["state"]), None
    ) or flask.abort(400)
    marking.decide(course, [standing], {point: state}, _number("seen-version"))
    return flask.jsonify({}) if wants_json() else _back_to(standing)


@routes.post("/comments")
def change_comments() -> Response:
    course = current_desk().course
    if "forget" in request.form:
        marking.forget_comment(course, _number("forget"))
    else:
        marking.save_comment(course, request.form["comment"])
    return flask.jsonify({})


@routes.post("/hold")
def hold() -> Response:
    course, form = current_desk().course, request.form
    standing, is_active = asked_group(standings(course)), "release" not in form
    moment, comment = form.get("moment", ""), form.get("comment", "")
    marking.hold(course, standing, form["student"], moment, comment, is_active)
    return _back_to(standing)


def _as_json(moment: Moment, version: int) -> dict[str, Any]:
    mark = moment.mark
    return {
        "mark": mark.id if mark else 0,
        "comment": mark.comment_about(version or None) if mark else "",
        "status": moment.status,
        "summary": summary(moment, current_desk().wording),
    }


def _aside_as_json(record: SetAside | None) -> dict[str, Any]:
    is_active = record is not None and record.active
    return {
        "mark": record.id if record and is_active else 0,
        "comment": record.comment if record else "",
    }


def _number(field: str) -> int:
    number = request.form.get(field, type=int)
    return number if number is not None and 0 <= number < 2**63 else flask.abort(400)


def _back_to(standing: Standing) -> Response:
    return flask.redirect(View.asked(request.args).link("group", name=standing.name), 303)
