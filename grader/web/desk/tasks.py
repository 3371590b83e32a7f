"""Long work at the desk. One task runs at a time, in a thread, while the pages stay usable."""

import logging
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import flask

from grader.course.config import Kind
from grader.course.intake.collected import Collected
from grader.pool import Progress
from grader.web.pages import Attachment, Refusal, in_words, refusal_for
from grader.web.uploads import save_uploads
from grader.wording import WordedError, Wording

PARTING_SECONDS = 15


@dataclass(frozen=True)
class Dropped:
    """Files from a form. They last until `scratch` is cleaned up."""

    scratch: tempfile.TemporaryDirectory[str]
    files: Path
    times: Path | None = None

    @contextmanager
    def named_as_sent(self) -> Iterator[None]:
        """An error names a file as the teacher knows it, without the folder that we put it in."""
        try:
            yield
        except WordedError as error:
            ours = (self.files, self.times)
            error.values |= {k: v.name for k, v in error.values.items() if v and v in ours}
            raise


@dataclass(frozen=True)
class Pending:
    upload: Dropped
    kind: Kind
    group: str | None
    assigned: Mapping[str, str]
    asks_again: bool
    # What the teacher has been shown.
    planned: Collected | None = None


class _Stopped(Exception):
    pass


@dataclass
class Task:
    """`step` is a key under [web.step] in the wording, and `lines` tell what has been done."""

    number: int
    page: str
    step: str = "starting"
    done: int = 0
    total: int = 0
    lines: list[str] = field(default_factory=list)
    problem: str = ""
    # It is done, but something is missing from what it made.
    has_gaps: bool = False
    downloads: list[Attachment] = field(default_factory=list)
    # The course's, when the downloads were made.
    revision: str = ""
    # A collection that waits for the teacher's word.
    pending: Pending | None = None
    is_running: bool = True
    is_stopping: bool = False

    def begin(self, step: str) -> Progress:
        """Start a step. The function that is returned takes its progress."""
        self.step = step

        def progress(done: int, total: int) -> None:
            self.done, self.total = done, total
            if self.is_stopping:
                raise _Stopped

        progress(0, 0)
        return progress


class Tasks:
    def __init__(self) -> None:
        self.latest: Task | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def start(self, page: str, work: Callable[[Task], None], wording: Wording) -> None:
        """`page` is where its outcome belongs."""
        with self._lock:
            if self.latest and self.latest.is_running:
                raise Refusal(409, "task-running")
            self.discard()
            self.latest = Task(self.latest.number + 1 if self.latest else 1, page)
            arguments = (self.latest, work, wording)
            self._thread = threading.Thread(target=_run, args=arguments, daemon=True)
            self._thread.start()

    def take_pending(self, number: str) -> Pending | None:
        """The collection that the task of this number waits with. It is given out once."""
        with self._lock:
            task = self.latest
            if not task or task.is_running or str(task.number) != number:
                return None
            pending, task.pending = task.pending, None
            return pending

    def discard(self) -> None:
        """Drop a collection that was never confirmed."""
        if self.latest and self.latest.pending:
            self.latest.pending.upload.scratch.cleanup()
            self.latest = Task(self.latest.number, "", is_running=False)

    def stop(self) -> None:
        if self.latest:
            self.latest.is_stopping = True

    def close(self) -> None:
        self.stop()
        if self._thread:
            self._thread.join(PARTING_SECONDS)
        self.discard()


def received() -> Dropped:
    """The files of this request's form."""
    with ExitStack() as unless_saved:
        scratch = tempfile.TemporaryDirectory(prefix="grader-upload-")
        folder = Path(unless_saved.enter_context(scratch))
        files = save_uploads("files", folder / "upload")
        has_times = any(file.filename for file in flask.request.files.getlist("times"))
        upload = Dropped(
            scratch, files, save_uploads("times", folder / "times") if has_times else None
        )
        unless_saved.pop_all()
    return upload


def _run(task: Task, work: Callable[[Task], None], wording: Wording) -> None:
    try:
        work(task)
    except _Stopped:
        task.problem = wording.say("web.task.stopped")
    except Exception as error:
        refusal = refusal_for(error)
        if refusal.reason == "failed":
            logging.getLogger(__name__).exception("A task failed")
        task.problem = in_words(refusal, wording)
    finally:
        task.is_running = False
