import json
import os
import signal
from dataclasses import replace

import numpy as np
import pytest
import threadpoolctl
from hypothesis import HealthCheck, settings

from grader.data.embedded import optdigits
from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from tests.support import SHARED

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
# As on the command line: on a busy machine, several BLAS threads spin.
threadpoolctl.threadpool_limits(1)
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# A shell's background job ignores Ctrl-C, and so would the commands that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """One cache for the whole run, and never the user's own."""
    base = tmp_path_factory.getbasetemp()
    shared_by_workers = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ["GRADER_CACHE"] = str(shared_by_workers / "cache")


@pytest.fixture(scope="session")
def course_data():
    if not (SHARED / "data").is_dir():
        pytest.skip("the course's own data is not in ../shared/data")
    return SHARED / "data"


@pytest.fixture(scope="session")
def expected(course_data):
    return json.loads((SHARED / "expected-values.json").read_text())


@pytest.fixture(scope="session")
def usps_file(course_data):
    return course_data / "uspsDigits.mat"


@pytest.fixture(scope="session")
def usps(usps_file, private_cache):
    return Answers(load_dataset(usps_file))


@pytest.fixture(scope="session")
def digits(private_cache):
    return Answers(optdigits())


@pytest.fixture(scope="session")
def uneven_digits(digits):
    """Some classes are darker than others, so an angle and a distance disagree more often."""
    problem = digits.problem
    train, test = (
        images * np.linspace(0.8, 1.2, 10)[labels]
        for images, labels in (
            (problem.train, problem.train_labels),
            (problem.test, problem.test_labels),
        )
    )
    return Answers(replace(digits.dataset, problem=replace(problem, train=train, test=test)))
