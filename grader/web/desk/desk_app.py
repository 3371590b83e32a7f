"""The teacher's desk: the app, its token, and what it keeps warm between requests."""

import copy
import hmac
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import flask
from werkzeug.wrappers import Response

from grader.course.data_sets import DataSets
from grader.course.folder import Course, open_course
from grader.course.names import Group
from grader.judge.answers import Answers
from grader.pool import Pool, Progress
from grader.web.desk.class_list import Rounds, View
from grader.web.desk.tasks import Task, Tasks
from grader.web.pages import LOOPBACK_NAMES, Front, Refusal
from grader.web.uploads import limit_uploads

LARGEST_UPLOAD_MB = 4096
MOST_FILES = 5000
JOB_SECONDS = 300
# A task takes one at most, which leaves one for the pages.
WORKERS = 2
THREADS = 12

T = TypeVar("T")


class Desk(Front):
    """The token is the first part of every path. A cookie would also go to other local ports."""

    def __init__(self, course: Course, workers: Pool, language: str | None, trust: bool) -> None:
        wording = course.wording(language)
        super().__init__(wording.language, wording.folders[0], LOOPBACK_NAMES)
        self.folder: Path = course.folder
        self.workers, self.trust = workers, trust
        self.token = secrets.token_urlsafe(18)
        self.tasks, self.rounds = Tasks(), Rounds()
        self._data_sets: tuple[object, DataSets] | None = None
        limit_uploads(self, LARGEST_UPLOAD_MB, MOST_FILES)
        self.before_request(_require_token)
        self.after_request(self._remember_language)

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        first, slash, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        if hmac.compare_digest(first.encode(), self.token.encode()):
            environ.update(SCRIPT_NAME=f"/{first}", PATH_INFO=slash + rest)
            environ["grader.admitted"] = True
        return super().__call__(environ, start_response)

    @property
    def course(self) -> Course:
        """Opened for each request, so that edits of course.toml and the roster count at once."""
        if "course" not in flask.g:
            flask.g.course = open_course(self.folder)
        course: Course = flask.g.course
        return course

    def answers(self, course: Course, group: Group | None = None) -> Answers:
        known, fingerprint = self._data_sets, (course.data_fingerprint(), course.roster)
        if not known or known[0] != fingerprint:
            known = self._data_sets = (fingerprint, DataSets(course))
        return known[1].answers_for(group)

    def work(self, job: Callable[..., T], *arguments: Any, progress: Progress | None = None) -> T:
        return self.workers.run(
            job, *arguments, seconds=JOB_SECONDS, patience=JOB_SECONDS, progress=progress
        )

    def desk_page(self, template: str, **values: Any) -> flask.Response:
        # As it is now: it may end while the page is being drawn.
        task = copy.copy(self.tasks.latest)
        values = {"view": View.asked(flask.request.args), "task": task} | values
        is_current = bool(task and task.downloads and task.revision == self.course.revision())
        return self.page(
            template, here=template, course=self.course, is_current=is_current, **values
        )

    def start(self, page: str, work: Callable[[Task], None]) -> Response:
        """Start a task, and go to the page where its outcome belongs."""
        self.tasks.start(page, work, self.wording)
        return flask.redirect(View.asked(flask.request.args).link(page), 303)

    def _remember_language(self, response: flask.Response) -> flask.Response:
        if (code := flask.request.args.get("lang")) in self.wordings and flask.request.script_root:
            path = flask.request.script_root
            response.set_cookie("grader-language", code, path=path, httponly=True, samesite="Lax")
        return response


def current_desk() -> Desk:
    desk: Desk = flask.current_app._get_current_object()  # type: ignore[attr-defined]
    return desk


def _require_token() -> None:
    if not flask.request.environ.get("grader.admitted") and flask.request.endpoint != "_static":
        raise Refusal(403, "token")
