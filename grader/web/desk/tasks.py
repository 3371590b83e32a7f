"""Long work at the desk. One task runs at a time, in a thread, while the pages stay usable."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from grader.pool import Progress
from grader.web.pages import Attachment, Refusal, in_words, refusal_for
from grader.wording import Wording

PARTING_SECONDS = 15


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
    download: Attachment | None = None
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
            self.latest = Task(self.latest.number + 1 if self.latest else 1, page)
            arguments = (self.latest, work, wording)
            self._thread = threading.Thread(target=_run, args=arguments, daemon=True)
            self._thread.start()

    def stop(self) -> None:
        if self.latest:
            self.latest.is_stopping = True

    def close(self) -> None:
        self.stop()
        if self._thread:
            self._thread.join(PARTING_SECONDS)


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
