"""The students' self-check. It is given the course's data and rules, and never the course."""

import base64
import tempfile
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import flask
from flask import request

from grader.pool import Busy, Pool, log_fault
from grader.read.group_numbers import number_in
from grader.settings import Settings
from grader.web.pages import Front, Refusal, attachment
from grader.web.selfcheck import student_jobs
from grader.web.selfcheck.outcome import Checked
from grader.web.selfcheck.student_jobs import CourseRules, Made, Upload
from grader.web.uploads import limit_uploads, save_uploads
from grader.write.draft.drafting import Authors

LONGEST_FIELD = 300
# A hand-in may hold several scripts, each of which may use up its time.
RUNS_PER_CHECK = 3

T = TypeVar("T")


@dataclass(frozen=True)
class Capacity:
    """Nothing is counted per address, since a whole computer room may share one."""

    megabytes: int = 64
    files: int = 200
    # Uploads that are waiting or being worked on.
    uploads: int = 120
    seconds: float = 90
    patience: float = 180


class SelfCheck(Front):
    def __init__(
        self, rules: CourseRules, workers: Pool, hosts: Collection[str], capacity: Capacity
    ) -> None:
        super().__init__(rules.language, rules.overrides, hosts)
        self.wordings = rules.wordings()
        self.rules, self.workers, self.capacity = rules, workers, capacity
        self._places = threading.BoundedSemaphore(capacity.uploads)
        limit_uploads(self, capacity.megabytes, capacity.files)
        # Without JavaScript a verdict stands at /check, and its links lead back there.
        for path in ("/", "/check"):
            self.add_url_rule(path, "start", self.start)
        for view in (self.check, self.draft, self.oppose):
            self.add_url_rule(f"/{view.__name__}", view_func=view, methods=["POST"])

    def start(self) -> flask.Response:
        return self._show(None)

    def check(self) -> flask.Response:
        return self._show(self._work(student_jobs.check_upload))

    def draft(self) -> flask.Response:
        return self._hand_over(self._work(student_jobs.draft_report))

    def oppose(self) -> flask.Response:
        return self._hand_over(self._work(student_jobs.oppose_report, "theirs"))

    def log_exception(self, exc_info: Any) -> None:
        log_fault(exc_info[1])

    def _show(self, checked: Checked | None) -> flask.Response:
        class_name, typed = self.wording.class_name, request.form
        return self.page(
            "students", rules=self.rules, checked=checked, typed=typed, class_name=class_name
        )

    def _hand_over(self, made: Made) -> flask.Response:
        """The zip alone, or for the page's script inside a page that says what it holds."""
        if "with-message" not in request.args:
            return attachment(made.attachment)
        content = base64.b64encode(made.attachment.content).decode()
        return self.page("made", made=made, content=content)

    def _work(self, job: Callable[..., T], *more_fields: str) -> T:
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            settings = self._settings()
            authors = Authors(*map(_field, ("group", "members", "programme")))
            running = RUNS_PER_CHECK * settings.limits.seconds if settings.code != "never" else 0
            has_left = request.environ.get("waitress.client_disconnected", bool)
            with tempfile.TemporaryDirectory(prefix="grader-upload-") as scratch:
                ours, *more = (save_uploads(f, Path(scratch, f)) for f in ("files", *more_fields))
                return self.workers.run(
                    job,
                    Upload(ours, settings, authors, self.wording.language, _field("opposed")),
                    *more,
                    seconds=self.capacity.seconds + running,
                    patience=self.capacity.patience,
                    is_wanted=lambda: not has_left(),
                )
        except OSError as error:
            # Its text is Python's, and about the server.
            log_fault(error)
            raise Refusal(500, "failed") from error
        finally:
            self._places.release()

    def _settings(self) -> Settings:
        settings, track, dim = self.rules.settings, _field("track"), _field("dim")
        if track and track not in self.rules.tracks:
            flask.abort(400)
        if dim and not (dim.isdecimal() and 1 <= int(dim) <= self.rules.features):
            raise Refusal(400, "dim", most=self.rules.features)
        methods = self.rules.tracks.get(track, settings.methods)
        group = number_in(_field("group"))
        return replace(settings, methods=methods, dim=int(dim) if dim else None, group=group)


def _field(name: str) -> str:
    text = " ".join(request.form.get(name, "").split())
    if len(text) > LONGEST_FIELD:
        raise Refusal(400, "too-long", most=LONGEST_FIELD)
    return text
