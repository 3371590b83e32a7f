"""The desk's pages for the class and for one group."""

import os
import secrets
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import flask
import msgspec
from flask import request
from werkzeug.wrappers import Response

from grader.course.export.feedback import page_values
from grader.course.export.presenting import (
    hold_line,
    lateness,
    local_time,
    moment_name,
    moment_summary,
)
from grader.course.gradebook.grading import outdated
from grader.course.gradebook.marking import saved_comments
from grader.course.gradebook.records import SLOT_OF_MOMENT, slot_of
from grader.course.gradebook.review import Review, review
from grader.course.gradebook.standing import (
    Moment,
    Standing,
    feedback_due,
    standings,
    without_final_report,
)
from grader.course.layout import Slot
from grader.course.names import file_name
from grader.handin.files import open_hand_in
from grader.results import Assessment
from grader.web import previews
from grader.web.desk import desk_jobs
from grader.web.desk.class_list import QUESTIONS, STATUSES, VERDICTS, View, check_of, ready_to_pass
from grader.web.desk.desk_app import Desk, current_desk
from grader.web.pages import Attachment, attachment
from grader.wording import Wording

REMEMBERED_HAND_INS = 16
_WAITING = View(status="waiting")
_QUESTIONED = View(verdict=QUESTIONS)

routes = flask.Blueprint("reviewing", __name__)


@routes.get("/")
def class_page() -> Response:
    desk, view = current_desk(), View.asked(request.args)
    found = standings(desk.course)
    listed, stale = view.listed(found, desk.wording), outdated(desk.course, found)
    return desk.desk_page(
        "class",
        view=view,
        found=found,
        listed=listed,
        waiting=_WAITING,
        queue=_WAITING.listed(found, desk.wording),
        questioned=_QUESTIONED,
        check_of=check_of,
        passed=sum(standing.passed for standing in found),
        outdated=len(stale),
        ready=ready_to_pass(listed, view.moment, stale),
        no_final=without_final_report(found),
        filters=_filters(desk, found),
        **_helpers(desk),
    )


@routes.get("/group")
def group_page() -> Response:
    desk, view = current_desk(), View.asked(request.args)
    course, found = desk.course, standings(desk.course)
    view = view if view.round else replace(view, round=secrets.token_hex(4))
    shown = _asked_review(desk, found, view)
    standing, version = shown.standing, shown.version
    listed = desk.rounds.names(view, found, desk.wording, standing.name)
    at = listed.index(standing.name)
    current = {name: moment.version for name, moment in standing.moments.items()}
    slot = slot_of(version.kind) if version else "report"
    # A mark is about the version that is on the screen, even when that is an earlier one.
    seen = current | {n: version for n in current if version and SLOT_OF_MOMENT.get(n) == slot}
    return desk.desk_page(
        "group",
        view=view,
        review=shown,
        page=page_values(shown, desk.answers(course, standing.group), desk.wording, digits=8),
        rubric_of=[name for name in current if SLOT_OF_MOMENT.get(name, slot) == slot],
        title=lambda point: point.title(desk.wording),
        comments=saved_comments(course),
        is_outdated=bool(outdated(course, [standing])),
        excerpts=_excerpts(desk, shown),
        position=(at + 1, len(listed)),
        previous=listed[at - 1] if at else None,
        following=listed[at + 1] if at + 1 < len(listed) else None,
        seen={name: one.id if one else 0 for name, one in seen.items()},
        chosen=_chosen(standing, view, slot),
        current=[one.id for one in (standing.report.version, *current.values()) if one],
        due=partial(feedback_due, course),
        local_time=partial(local_time, course),
        hold_line=partial(hold_line, wording=desk.wording),
        is_removable=bool(standing.versions) and standing.group not in course.roster,
        draft_key=f"{zlib.crc32(os.fsencode(course.folder))} {standing.name}",
        **_helpers(desk),
    )


@routes.get("/hand-in")
def hand_in_page() -> Response:
    desk = current_desk()
    shown = _asked_review(desk, standings(desk.course), View.asked(request.args))
    assessment = msgspec.json.encode(shown.assessment)
    contents = _contents(desk, desk.wording.language, _path(shown), assessment)
    return desk.desk_page("hand-in", review=shown, contents=contents)


@routes.get("/marked-report")
def marked_report() -> Response:
    desk = current_desk()
    shown = _asked_review(desk, standings(desk.course))
    download = desk.work(desk_jobs.marked, desk.course, desk.wording.language, shown)
    return attachment(download or flask.abort(404))


@routes.get("/file")
def handed_in_file() -> Response:
    desk = current_desk()
    shown = _asked_review(desk, standings(desk.course))
    with open_hand_in(desk.folder / _path(shown)) as hand_in:
        files = {file.name: file for file in hand_in.files}
        file = files.get(request.args["file"]) or flask.abort(404)
        name = file_name(file.stem) + (f".{file_name(file.suffix)}" if file.suffix else "")
        return attachment(Attachment(name, file.path.read_bytes()))


@routes.get("/feedback")
def feedback() -> Response:
    desk = current_desk()
    shown = review(desk.course, asked_group(standings(desk.course)))
    return attachment(desk.work(desk_jobs.feedback, desk.course, desk.wording.language, shown))


def _chosen(standing: Standing, view: View, slot: Slot) -> str:
    """The moment that the keys are about at first."""
    asked = [] if "version" in request.args else [view.moment_of(standing)]
    shown = (name for name in standing.moments if SLOT_OF_MOMENT.get(name) == slot)
    return next(name for name in (*asked, *shown, *standing.moments) if name in standing.moments)


def _helpers(desk: Desk) -> dict[str, Any]:
    wording = desk.wording
    return {
        "moments": {name: moment_name(wording, name) for name in desk.course.config.moments},
        "moment_name": partial(moment_name, wording),
        "summary": partial(summary, wording=wording),
        "lateness": partial(lateness, wording=wording),
    }


def summary(moment: Moment, wording: Wording) -> str:
    """The verdict and the questions have a place of their own on the page."""
    return moment_summary(replace(moment, verdict=None, findings=(), points=()), wording)


def _filters(desk: Desk, found: Sequence[Standing]) -> dict[str, list[tuple[str, str]]]:
    """The value and the text of each choice."""
    wording, say = desk.wording, desk.wording.say
    programmes = sorted({standing.group.programme for standing in found} - {""})
    return {
        "programme": [(programme, programme) for programme in programmes],
        "verdict": [
            *((verdict, say(f"web.check.{verdict}")) for verdict in VERDICTS),
            (QUESTIONS, say("web.class.has-questions")),
        ],
        "moment": [(name, moment_name(wording, name)) for name in desk.course.config.moments],
        "status": [(status, say(f"status.{status}")) for status in STATUSES],
    }


def asked_group(found: Sequence[Standing]) -> Standing:
    name = request.args["name"]
    return next((standing for standing in found if standing.name == name), None) or flask.abort(404)


def _asked_review(desk: Desk, found: Sequence[Standing], view: View | None = None) -> Review:
    """Of the version that is asked for, or else that of the moment which the list is about."""
    standing = asked_group(found)
    if asked := request.args.get("version"):
        versions = {str(version.id): version for version in standing.versions}
        return review(desk.course, standing, versions.get(asked) or flask.abort(404))
    moment = standing.moments.get((view or View()).moment_of(standing), standing.report)
    return review(desk.course, standing, moment.version)


def _path(shown: Review) -> str:
    return shown.version.path if shown.version else flask.abort(404)


def _excerpts(desk: Desk, shown: Review) -> dict[str, list[previews.CodeLine]]:
    findings = [finding for _, finding, _ in shown.findings if previews.has_excerpt(finding)]
    return desk.work(desk_jobs.excerpts, desk.folder / _path(shown), findings) if findings else {}


@lru_cache(maxsize=REMEMBERED_HAND_INS)
def _contents(desk: Desk, language: str, path: str, assessment: bytes) -> desk_jobs.HandInContents:
    """A kept version never changes. Each page asks for the next group's, so that is ready."""
    decoded = msgspec.json.decode(assessment, type=Assessment | None)
    return desk.work(desk_jobs.contents, desk.course, language, path, decoded)
