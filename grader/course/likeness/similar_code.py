"""Code that is nearly identical between groups. It is a note for the teacher, never a finding.

Results are not compared at all: every right answer is the same. Code is compared in runs of
tokens, without comments or spacing: once as it is written, and once without the group's own names.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from grader.course.folder import Course
from grader.course.gradebook.standing import Standing
from grader.course.layout import STARTER
from grader.course.likeness.overlap import ByFile, Overlap, likenesses, runs_of, together
from grader.handin.files import File, open_hand_in
from grader.run.code_text import code_of

RUN = 12
LEAST_SHARE = 0.8
# Short solutions to one exercise look alike once their names are gone, so that takes more runs.
LEAST_RUNS = {"as written": 60, "renamed": 150}
MOST_TOKENS = 20_000
_HELPERS = ("ima.m", "ima2.m")
_COMMENTS = {
    **dict.fromkeys((".m", ".mlx"), re.compile(r"%.*|\.\.\..*")),
    **dict.fromkeys((".py", ".ipynb"), re.compile(r"#.*")),
}
_DECLARATION = re.compile(r"^[ \t]*(?:(?:function|def)\b.*|for .*? in |[\w, \t\[\]~]+=)", re.M)


def similar_code(course: Course, found: Sequence[Standing]) -> list[Overlap]:
    paths = {s.name: course.folder / s.report.version.path for s in found if s.report.version}
    code = {name: _runs(path) for name, path in paths.items()}
    supplied = _runs(course.folder / STARTER)
    notes: dict[tuple[str, str], Overlap] = {}
    for form, least in LEAST_RUNS.items():
        in_form = {name: runs[form] for name, runs in code.items()}
        for note in likenesses(in_form, together(supplied[form].values()), least, LEAST_SHARE):
            notes.setdefault(note.groups, note)
    return sorted(notes.values(), key=lambda note: (-note.share, note.groups))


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
                        runs[form][file.name] = runs_of(tokens, RUN)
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
