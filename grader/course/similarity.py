"""Code that is nearly identical between groups. It is a note for the teacher, never a finding.

Results are not compared at all: every right answer is the same. Code is compared in runs of
tokens, without comments or spacing: once as it is written, and once without the group's own names.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path

from grader.course.folder import Course
from grader.course.layout import STARTER
from grader.course.standing import Standing
from grader.errors import Unreadable
from grader.handin.files import File, open_hand_in
from grader.runners.sources import source_text

RUN = 12
LEAST_SHARE = 0.8
# Short solutions to one exercise look alike once their names are gone, so that takes more runs.
LEAST_RUNS = {"as written": 60, "renamed": 150}
# What more groups than this have came from the course. It is a quarter of the class, within these.
COMMON_AMONG = (4, 25)
MOST_TOKENS = 20_000
_HELPERS = ("ima.m", "ima2.m")
_COMMENTS = {".m": re.compile(r"%.*|\.\.\..*"), ".py": re.compile(r"#.*")}
_DECLARATION = re.compile(r"^[ \t]*(?:(?:function|def)\b.*|for .*? in |[\w, \t\[\]~]+=)", re.M)


@dataclass(frozen=True)
class Likeness:
    """`share` is how much of the shorter code is also in the other."""

    groups: tuple[str, str]
    share: float
    files: tuple[tuple[str, ...], tuple[str, ...]]


def similar_code(course: Course, found: Sequence[Standing]) -> list[Likeness]:
    paths = {s.name: course.folder / s.report.version.path for s in found if s.report.version}
    notes: dict[tuple[str, str], Likeness] = {}
    for form, least in LEAST_RUNS.items():
        code = {name: _runs(path, form) for name, path in paths.items()}
        for note in _likenesses(code, set(_runs(course.folder / STARTER, form)), least):
            notes.setdefault(note.groups, note)
    return sorted(notes.values(), key=lambda note: (-note.share, note.groups))


def _likenesses(
    code: Mapping[str, Mapping[int, str]], supplied: set[int], least: int
) -> Iterator[Likeness]:
    owners = defaultdict(list)
    for name, runs in code.items():
        for run in runs.keys() - supplied:
            owners[run].append(name)
    most = min(max(COMMON_AMONG[0], len(code) // 4), COMMON_AMONG[1])
    own: Counter[str] = Counter()
    shared: Counter[tuple[str, str]] = Counter()
    for names, count in Counter(tuple(n) for n in owners.values() if len(n) <= most).items():
        own.update(dict.fromkeys(names, count))
        shared.update(dict.fromkeys(combinations(names, 2), count))
    for (first, second), count in shared.items():
        share = count / min(own[first], own[second])
        if count >= least and share >= LEAST_SHARE:
            both = [r for r in code[first].keys() & code[second] if 0 < len(owners[r]) <= most]
            ours, theirs = (tuple(sorted({code[n][r] for r in both})) for n in (first, second))
            yield Likeness((first, second), share, (ours, theirs))


def _runs(path: Path, form: str) -> dict[int, str]:
    """Each run of tokens in a hand-in's code, and a file that has it."""
    runs: dict[int, str] = {}
    if not path.exists():
        return runs
    with open_hand_in(path) as hand_in:
        for file in hand_in.with_suffix(*_COMMENTS):
            if len(runs) < MOST_TOKENS and Path(file.name).name.lower() not in _HELPERS:
                with suppress(Unreadable):
                    tokens = _tokens(file, form)
                    slices = zip(*(tokens[at:] for at in range(RUN)), strict=False)
                    runs.update(dict.fromkeys(map(hash, slices), file.name))
    return runs


def _tokens(file: File, form: str) -> list[str]:
    code = _COMMENTS[file.suffix].sub("", source_text(file)).lower()[: 20 * MOST_TOKENS]
    tokens = re.findall(r"\w+|[^\s;]", code)[:MOST_TOKENS]
    if form == "as written":
        return tokens
    heads = " ".join(
        head for line in code.splitlines() for head in _DECLARATION.findall(line[:200])
    )
    own = set(re.findall(r"[^\W\d]\w*", heads)) - {"function", "def", "for", "in", "if"}
    return [
        "name" if token in own and before != "." else token
        for before, token in pairwise(["", *tokens])
    ]
