"""Code that is nearly identical between groups. It is a note for the teacher, never a finding.

Results are not compared at all: every right answer is the same. Code is compared in runs of
tokens, without comments or spacing: once as it is written, and once without the group's own names.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

from grader.course.folder import Course
from grader.course.gradebook.standing import Standing
from grader.course.layout import STARTER
from grader.handin.files import File, open_hand_in
from grader.reference.problem import Ints
from grader.run.code_text import code_of

RUN = 12
LEAST_SHARE = 0.8
# Short solutions to one exercise look alike once their names are gone, so that takes more runs.
LEAST_RUNS = {"as written": 60, "renamed": 150}
# What more groups than this have came from the course. It is a quarter of the class, within these.
COMMON_AMONG = (4, 25)
MOST_TOKENS = 20_000
_HELPERS = ("ima.m", "ima2.m")
_COMMENTS = {
    **dict.fromkeys((".m", ".mlx"), re.compile(r"%.*|\.\.\..*")),
    **dict.fromkeys((".py", ".ipynb"), re.compile(r"#.*")),
}
_DECLARATION = re.compile(r"^[ \t]*(?:(?:function|def)\b.*|for .*? in |[\w, \t\[\]~]+=)", re.M)
_NONE = np.empty(0, np.int64)

# The hash of each run of tokens, by the name of its file.
ByFile = dict[str, Ints]


@dataclass(frozen=True)
class Likeness:
    """`share` is how much of the shorter code is also in the other."""

    groups: tuple[str, str]
    share: float
    files: tuple[tuple[str, ...], tuple[str, ...]]


def similar_code(course: Course, found: Sequence[Standing]) -> list[Likeness]:
    paths = {s.name: course.folder / s.report.version.path for s in found if s.report.version}
    code = {name: _runs(path) for name, path in paths.items()}
    supplied = _runs(course.folder / STARTER)
    notes: dict[tuple[str, str], Likeness] = {}
    for form, least in LEAST_RUNS.items():
        in_form = {name: runs[form] for name, runs in code.items()}
        for note in _likenesses(in_form, _together(supplied[form].values()), least):
            notes.setdefault(note.groups, note)
    return sorted(notes.values(), key=lambda note: (-note.share, note.groups))


def _likenesses(code: Mapping[str, ByFile], supplied: Ints, least: int) -> Iterator[Likeness]:
    whole = {name: _together(files.values()) for name, files in code.items()}
    runs, counts = np.unique(np.concatenate([_NONE, *whole.values()]), return_counts=True)
    most = min(max(COMMON_AMONG[0], len(code) // 4), COMMON_AMONG[1])
    counts[np.isin(runs, supplied)] = most + 1
    own, owners = {}, defaultdict(list)
    for name, held in whole.items():
        holders = counts[np.searchsorted(runs, held)]
        own[name] = held[holders <= most]
        for run in held[(holders > 1) & (holders <= most)].tolist():
            owners[run].append(name)
    shared: Counter[tuple[str, str]] = Counter()
    for names, count in Counter(map(tuple, owners.values())).items():
        shared.update(dict.fromkeys(combinations(names, 2), count))
    for (first, second), count in shared.items():
        share = count / min(len(own[first]), len(own[second]))
        if count >= least and share >= LEAST_SHARE:
            both = np.intersect1d(own[first], own[second])
            ours, theirs = (
                tuple(file for file, held in code[name].items() if np.isin(held, both).any())
                for name in (first, second)
            )
            yield Likeness((first, second), share, (ours, theirs))


def _together(runs: Iterable[Ints]) -> Ints:
    return np.unique(np.concatenate([_NONE, *runs]))


def _runs(path: Path) -> dict[str, ByFile]:
    """A hand-in's code in each form."""
    runs: dict[str, ByFile] = {form: {} for form in LEAST_RUNS}
    if not path.exists():
        return runs
    room = MOST_TOKENS
    with open_hand_in(path) as hand_in:
        for file in hand_in.with_suffix(*_COMMENTS):
            if room > 0 and Path(file.name).name.lower() not in _HELPERS:
                # A file that cannot be read has a finding of its own, from the check.
                with suppress(Exception):
                    forms = _tokens(file)
                    room -= len(forms[0])
                    for form, tokens in zip(LEAST_RUNS, forms, strict=True):
                        slices = zip(*(tokens[at:] for at in range(RUN)), strict=False)
                        runs[form][file.name] = np.fromiter(map(hash, slices), np.int64)
    return runs


def _tokens(file: File) -> tuple[list[str], list[str]]:
    """As written, and with one word in place of every name that the code declares."""
    code = _COMMENTS[file.suffix].sub("", code_of(file)).lower()[: 20 * MOST_TOKENS]
    tokens = re.findall(r"\w+|[^\s;]", code)[:MOST_TOKENS]
    heads = " ".join(
        head for line in code.splitlines() for head in _DECLARATION.findall(line[:200])
    )
    own = set(re.findall(r"[^\W\d]\w*", heads)) - {"function", "def", "for", "in", "if"}
    pairs = pairwise(["", *tokens])
    return tokens, ["name" if token in own and before != "." else token for before, token in pairs]
