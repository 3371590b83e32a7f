"""Work on a second core. Importing matplotlib and importing WeasyPrint each take half a second."""

import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from grader.isolation import START_METHOD

T = TypeVar("T")


@contextmanager
def in_background(function: Callable[..., T], *arguments: Any) -> Iterator[Future[T]]:
    """On Linux this forks, so call it from a process that has no other threads of its own."""
    context = multiprocessing.get_context(START_METHOD)
    with ProcessPoolExecutor(1, context) as pool:
        yield pool.submit(function, *arguments)
