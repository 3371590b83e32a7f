"""grader serve"""

import contextlib
import ipaddress
import os
import signal
import socket
import zlib
from pathlib import Path

import click
from click.core import ParameterSource

from grader.cli import options
from grader.cli.teacher.course_terminal import course_option
from grader.course.folder import Course, open_course
from grader.course.layout import course_around
from grader.data.loading import load_dataset
from grader.errors import UsageError
from grader.run.sandbox.bubblewrap import sandbox_problem
from grader.web import fronts
from grader.web.desk import desk_app
from grader.web.pages import LOOPBACK_NAMES
from grader.web.selfcheck.students import Capacity
from grader.web.serving import address_of, listen, serve
from grader.wording import Wording

LOOPBACK = "127.0.0.1"
STUDENTS_PORT = 8080
DESK_PORTS = range(20_000, 30_000)
MOST_USUAL_JOBS = 8
# For the page itself and for refusals, while every place for an upload is taken.
SPARE_THREADS = 8
_STUDENTS_ONLY = ("data", "run_code", "host", "public_name", "jobs", "max_upload", "max_waiting")


@click.command()
@click.option("--students", is_flag=True, help="The students' self-check, and not the desk.")
@course_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"By default one of the course's own for the desk, and {STUDENTS_PORT} for students.",
)
@options.language
@options.trust
@options.data
@click.option("--run-code", is_flag=True, help="Students: run uploaded code, in the sandbox.")
@click.option("--host", default=LOOPBACK, show_default=True, help="Students: where to listen.")
@click.option(
    "--public-name", metavar="NAME", multiple=True, help="Students: the proxy's host name."
)
@click.option("--jobs", type=click.IntRange(1, 64), help="Students: checks at once.")
@click.option(
    "--max-upload",
    type=click.IntRange(1, 1024),
    metavar="MB",
    default=Capacity.megabytes,
    show_default=True,
    help="Students: the size of an upload.",
)
@click.option(
    "--max-waiting",
    type=click.IntRange(1, 300),
    metavar="N",
    default=Capacity.uploads,
    show_default=True,
    help="Students: uploads that may wait or be worked on.",
)
def command(
    students: bool,
    folder: Path,
    port: int | None,
    language: str | None,
    trust: bool,
    data: str | None,
    run_code: bool,
    host: str,
    public_name: tuple[str, ...],
    jobs: int | None,
    max_upload: int,
    max_waiting: int,
) -> None:
    """Open the teacher's desk or the students' self-check in a browser, until Ctrl-C."""
    # As with Ctrl-C, the workers are ended and temporary files removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if not students:
        if misplaced := next(filter(_is_given, _STUDENTS_ONLY), None):
            raise click.UsageError(f"--{misplaced.replace('_', '-')} goes with --students.")
        _serve_desk(open_course(folder), port, language, trust)
        return
    if trust:
        raise click.UsageError("Uploaded code runs only in the sandbox: see --run-code.")
    if run_code and (problem := sandbox_problem()):
        advice = Wording().say(f"no-sandbox.{problem.reason}", detail=problem.detail)
        raise UsageError(f"--run-code needs the sandbox. {advice}")
    if not data and not _is_given("folder") and not course_around(folder):
        raise click.UsageError("Start it in a course folder, or give --course or --data.")
    course = open_course(folder) if _is_given("folder") or course_around(folder) else None
    dataset = course.dataset() if course and not data else load_dataset(str(data))
    rules = fronts.rules_of(course, dataset, language, run_code, not data)
    capacity = Capacity(megabytes=max_upload, uploads=max_waiting)
    jobs = jobs or min(os.cpu_count() or 1, MOST_USUAL_JOBS)
    say = Wording(rules.language, rules.overrides).say
    with (
        contextlib.suppress(KeyboardInterrupt),
        listen(host, STUDENTS_PORT if port is None else port) as listener,
    ):
        click.echo(say("web.serve.preparing"), err=True)
        hosts = _hosts(listener, public_name)
        with fronts.open_self_check(rules, dataset, jobs, hosts, capacity) as app:
            line = say("web.serve.students", address=address_of(listener), rules=rules)
            serve(app, listener, capacity.uploads + SPARE_THREADS, lambda: click.echo(line))


def _serve_desk(course: Course, port: int | None, language: str | None, trust: bool) -> None:
    with (
        contextlib.suppress(KeyboardInterrupt),
        _desk_listener(course, port) as listener,
        fronts.open_desk(course, language, trust) as app,
    ):
        address = f"{address_of(listener)}{app.token}/"
        line = course.wording(language).say("web.serve.desk", address=address)
        serve(app, listener, desk_app.THREADS, lambda: click.echo(line))


def _desk_listener(course: Course, port: int | None) -> socket.socket:
    """A browser keeps unsaved text by port, so a course gets the same one whenever it is free."""
    if port is None:
        with contextlib.suppress(UsageError):
            return listen(
                LOOPBACK, DESK_PORTS[zlib.crc32(os.fsencode(course.folder)) % len(DESK_PORTS)]
            )
    return listen(LOOPBACK, port or 0)


def _is_given(parameter: str) -> bool:
    return click.get_current_context().get_parameter_source(parameter) != ParameterSource.DEFAULT


def _hosts(listener: socket.socket, public_names: tuple[str, ...]) -> tuple[str, ...]:
    """Off loopback it has names that we cannot know, unless they are given."""
    own = listener.getsockname()[0]
    is_known = public_names or ipaddress.ip_address(own).is_loopback
    return (*LOOPBACK_NAMES, own, *public_names) if is_known else ()
