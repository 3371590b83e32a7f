"""Putting each front together, with its workers, for as long as it is in use."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from grader.course.config import Config
from grader.course.folder import Course
from grader.course.intake.versions import refresh
from grader.data.dataset import Dataset
from grader.pool import Pool
from grader.settings import Settings
from grader.web.desk.desk_app import WORKERS, Desk
from grader.web.selfcheck.student_jobs import CourseRules, prepare
from grader.web.selfcheck.students import Capacity, SelfCheck


@contextmanager
def open_desk(course: Course, language: str | None = None, trust: bool = False) -> Iterator[Desk]:
    from grader.web.desk import desk_exports, desk_intake, desk_jobs, desk_marks, reviewing

    with closing(Pool(WORKERS, desk_jobs.prepare)) as workers:
        desk = Desk(course, workers, language, trust)
        for pages in (reviewing, desk_marks, desk_intake, desk_exports):
            desk.register_blueprint(pages.routes)
        refresh(course)
        # The data is parsed in a fork, so that comes before there are threads.
        desk.answers(course)
        with closing(desk.tasks):
            yield desk


def rules_of(
    course: Course | None,
    dataset: Dataset,
    language: str | None,
    runs: bool,
    has_own_data: bool = True,
) -> CourseRules:
    """With no course, the rules are those of `grader check`."""
    config = course.config if course else Config(dataset.name)
    settings = course.settings() if course else Settings()
    return CourseRules(
        name=course.name if course else "",
        data=dataset.name,
        features=dataset.problem.features,
        settings=replace(settings, code="sandbox" if runs else "never", data_is_unknown=False),
        tracks=config.tracks if course else {},
        opposition_pages=config.opposition.page_limit,
        language=language or config.language,
        overrides=course.wording().folders[0] if course else None,
        shows_answers=course.wording(for_students=True).answers if course else True,
        course=course if has_own_data and config.data_seed is not None else None,
    )


@contextmanager
def open_self_check(
    rules: CourseRules, dataset: Dataset, jobs: int, hosts: Collection[str], capacity: Capacity
) -> Iterator[SelfCheck]:
    with closing(Pool(jobs, prepare, rules, dataset)) as workers:
        workers.wait_until_warm()
        yield SelfCheck(rules, workers, hosts, capacity)
