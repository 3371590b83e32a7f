"""Code that is nearly identical between groups. It is a note for the teacher, never a finding.

Results are not compared at all: every right answer is the same. Names are compared as they are
written, since short solutions to one exercise all look alike once their names are taken away.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from grader.course.folder import STARTER, Course
from grader.course.standing import Standing
from grader.errors import Unreadable
from grader.handin.files import File, open_hand_in
from grader.runners.sources import source_text

WINDOW = 12
LEAST_WINDOWS = 60
LEAST_SHARE = 0.8
# What more groups than this have (or a quarter of the class) came from the course.
COMMON_AMONG = 4
MOST_COMMON_AMONG = 25
MOST_TOKENS = 100_000
_HELPERS = ("ima.m", "ima2.m")
_COMMENTS = {
    ".m": re.compile(r"^[ \t]*%\{[ \t]*$|%.*|\.\.\..*", re.M),
    ".py": re.compile(r"#.*"),
}


@dataclass(frozen=True)
class Likeness:
    """`share` is how much of the shorter code is also in the other."""

    groups: tuple[str, str]
    share: float
    files: tuple[tuple[str, ...], tuple[str, ...]]


def similar_code(course: Course, found: Sequence[Standing]) -> list[Likeness]:
    starter = course.folder / STARTER
    supplied = set(_windows(starter)) if starter.is_dir() else set()
    code = {
        standing.name: _windows(course.folder / standing.report.version.path)
        for standing in found
        if standing.report.version and (course.folder / standing.report.version.path).exists()
    }
    owners = defaultdict(list)
    for name, windows in code.items():
        for window in windows.keys() - supplied:
            owners[window].append(name)
    most = min(max(COMMON_AMONG, len(code) // 4), MOST_COMMON_AMONG)
    sets = Counter(tuple(names) for names in owners.values() if len(names) <= most)
    own: Counter[str] = Counter()
    shared: Counter[tuple[str, str]] = Counter()
    for names, count in sets.items():
        own.update(dict.fromkeys(names, count))
        shared.update(dict.fromkeys(combinations(names, 2), count))
    notes = []
    for (first, second), count in shared.items():
        share = count / min(own[first], own[second])
        if count >= LEAST_WINDOWS and share >= LEAST_SHARE:
            both = [w for w in code[first].keys() & code[second] if 0 < len(owners[w]) <= most]
            ours, theirs = (tuple(sorted({code[n][w] for w in both})) for n in (first, second))
            notes.append(Likeness((first, second), share, (ours, theirs)))
    return sorted(notes, key=lambda note: (-note.share, note.groups))


def _windows(path: Path) -> dict[int, str]:
    """Each run of tokens in a hand-in's code, and a file that has it."""
    windows: dict[int, str] = {}
    with open_hand_in(path) as hand_in:
        for name, tokens in _tokens(hand_in.files):
            runs = zip(*(tokens[at:] for at in range(WINDOW)), strict=False)
            windows.update(dict.fromkeys(map(hash, runs), name))
            if len(windows) > MOST_TOKENS:
                break
    return windows


def _tokens(files: Iterable[File]) -> Iterator[tuple[str, list[str]]]:
    for file in files:
        if file.suffix in _COMMENTS and Path(file.name).name.lower() not in _HELPERS:
            with suppress(Unreadable):
                code = _COMMENTS[file.suffix].sub("", source_text(file))
                yield file.name, re.findall(r"\w+|[^\s;]", code.lower())[:MOST_TOKENS]
