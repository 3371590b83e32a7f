"""Python modules with `train` and `classify`, or a class with `fit` and `predict`."""

import contextlib
import itertools
import re
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from grader.claims.claim import Claim, Evidence, Predictions, Retest
from grader.claims.mentions import methods_in
from grader.errors import Unreadable
from grader.findings import Finding, Severity, Source, unreadable
from grader.judge.diagnosing import diagnose
from grader.reference import Problem
from grader.reference.problem import Ints
from grader.run.python.second_problem import other_dim, second_problem
from grader.run.python.training_file import save_training_set
from grader.run.run_context import RunContext, random_for
from grader.run.sandbox.supervision import Run, open_sandbox, open_to_all, why_code_cannot_run
from grader.run.sources import source_text, write_python
from grader.settings import MEGABYTE

HARNESS = Path(__file__).with_name("module_harness.py")
MOST_MODULES = 8
LARGEST_ANSWER = 16 * MEGABYTE
# For the harness to tell the line that the module was on at the time limit.
GRACE_SECONDS = 2
# By default each large array is new memory from the kernel, a small page at a time.
_FEW_PAGE_FAULTS = {
    "GLIBC_TUNABLES": f"glibc.malloc.mmap_threshold={32 * MEGABYTE}:glibc.malloc.hugetlb=1"
    f":glibc.malloc.trim_threshold={64 * MEGABYTE}:glibc.malloc.top_pad={8 * MEGABYTE}"
}
_LOADS_DATA = re.compile(r"loadmat|\.load\(|loadtxt|genfromtxt|read_csv|h5py\.File|load_digits")
_OWN_FAULTS = ("exception", "input", "exit", "shape", "nan")

Failure = Literal[
    "exception", "input", "exit", "shape", "nan", "import", "outside", "time-limit", "memory-limit",
    "output-limit",
]  # fmt: skip


class _Answer(msgspec.Struct):
    name: str = ""
    problem: Literal[0, 1] = 0
    labels: list[float] = []
    takes_dim: bool = False
    failure: Failure | None = None
    detail: str = ""
    file: str = ""
    line: int = 0


@dataclass(frozen=True)
class _Exam:
    """What a module is asked: the test set in a new order, and then the second problem."""

    order: Ints
    dim: int
    second: Problem
    second_dim: int


def is_module(text: str) -> bool:
    def defines(name: str, indent: str) -> bool:
        ways = rf"def {name} *\(|{name} *=|from [\w.]+ import [\w, ]*\b{name}\b"
        return bool(re.search(rf"^{indent}(?:{ways})", text, re.MULTILINE))

    has_functions = defines("train", "") and bool(re.search(r"^(?:def )?classify\b", text, re.M))
    return has_functions or (defines("fit", r"[ \t]+") and defines("predict", r"[ \t]+"))


def from_modules(context: RunContext) -> Evidence:
    sources = {}
    evidence = Evidence()
    for file in context.hand_in.with_suffix(".py"):
        try:
            sources[file.name] = source_text(file)
        except Unreadable as error:
            evidence += Evidence(findings=(unreadable(file.name, error),))
    modules = [name for name, text in sources.items() if is_module(text)]
    if modules and (obstacle := why_code_cannot_run(context.settings)):
        return evidence + Evidence(findings=(obstacle,))
    for name in modules[MOST_MODULES:][:1]:
        refusal = Unreadable("too-many-files", str(MOST_MODULES))
        evidence += Evidence(findings=(unreadable(name, refusal),))
    for name in modules[:MOST_MODULES]:
        found = _examine_module(name, sources, context)
        # A script may have functions of these names that take something else. It is then run as
        # the script that it is.
        may_be_script = any(_LOADS_DATA.search(text) for text in sources.values())
        if not may_be_script or _is_a_classifier(found, context):
            evidence += found
    return evidence


def _is_a_classifier(found: Evidence, context: RunContext) -> bool:
    diagnoses = diagnose(found.claims, context.answers, context.settings)
    return any(one.status == "right" or one.cause for one in diagnoses)


def _examine_module(name: str, sources: dict[str, str], context: RunContext) -> Evidence:
    problem, random = context.dataset.problem, random_for("".join(sources.values()))
    dim = context.dim
    exam = _Exam(
        random.permutation(len(problem.test_labels)),
        dim,
        second_problem(problem, random),
        other_dim(dim, problem.features),
    )
    run, answers = _run(name, sources, exam, context)
    evidence = Evidence()
    for _, group in itertools.groupby(answers, key=lambda answer: answer.name):
        first, *later = group
        evidence += _answered(name, first, later[0] if later else None, exam, sources, context)
    is_finished = answers and (answers[-1].failure or answers[-1].problem == 1)
    is_cut_short = run.ending != "exited" and all(one.failure != run.ending for one in answers)
    if is_cut_short or not is_finished:
        kind = "ended" if run.ending == "exited" else run.ending
        evidence += Evidence(findings=(_failure(kind, "", Source(name, origin="module"), context),))
    return evidence


def _run(
    name: str, sources: dict[str, str], exam: _Exam, context: RunContext
) -> tuple[Run, list[_Answer]]:
    problem, limits = context.dataset.problem, context.settings.limits
    with open_sandbox(context.settings) as sandbox:
        # Only the code goes in: the group's own copy of the data holds the answers.
        for source, text in sources.items():
            write_python(sandbox.work, source, text)
        given = sandbox.work.with_name("problems")
        given.mkdir()
        shutil.copyfile(HARNESS, given / HARNESS.name)
        second = exam.second
        save_training_set(given / "train0.npy", context.answers)
        np.save(given / "train1.npy", second.train)
        for number, arrays in enumerate(
            [
                (problem.train_labels, problem.test[:, exam.order], exam.dim),
                (second.train_labels, second.test, exam.second_dim),
            ]
        ):
            for part, array in zip(("labels", "test", "dim"), arrays, strict=True):
                np.save(given / f"{part}{number}.npy", np.asarray(array))
        open_to_all(given)
        inside = sandbox.share(given, "problems")
        outbox, outbox_inside = sandbox.outbox("answers")
        arguments = [name, inside, outbox_inside, str(limits.output_mb * MEGABYTE)]
        command = [*sandbox.python, f"{inside}/{HARNESS.name}", *arguments]
        run = sandbox.run(command, _FEW_PAGE_FAULTS, grace=GRACE_SECONDS)
        with outbox.open("rb") as stream:
            lines = stream.read(LARGEST_ANSWER).splitlines()[: 2 * MOST_MODULES]
    answers = []
    for line in lines:
        with contextlib.suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            answers.append(msgspec.json.decode(line, type=_Answer))
    return run, answers


def _answered(
    name: str,
    first: _Answer,
    second: _Answer | None,
    exam: _Exam,
    sources: dict[str, str],
    context: RunContext,
) -> Evidence:
    source = Source(name, first.name[:80], "module", first_index=0)
    failed = next((answer for answer in (first, second) if answer and answer.failure), None)
    findings = []
    if failed and failed.failure:
        file = failed.file if failed.file in sources else name
        place = Source(file, origin="module", line=max(failed.line, 0) or None)
        findings.append(
            _failure(failed.failure, failed.detail[:300], place, context, failed is second)
        )
    labels = _labels(first.labels[: len(exam.order)])
    if first.problem or not len(labels) or first.failure not in (None, "time-limit"):
        return Evidence(findings=tuple(findings))
    is_answered = (
        second and not second.failure and len(second.labels) == len(exam.second.test_labels)
    )
    claim = Claim(
        source,
        (Predictions(exam.order[: len(labels)], labels),),
        dim=exam.dim if first.takes_dim else None,
        method_hints=methods_in(f"{name} {first.name}"),
        retest=Retest(
            exam.second, _labels(second.labels) if second and is_answered else None, exam.second_dim
        ),
    )
    return Evidence((claim,), findings=tuple(findings))


def _labels(values: list[float]) -> Ints:
    """A value that is not a whole number is no class, and stays wrong."""
    array = np.array(values)
    is_label = (array == np.round(array)) & (np.abs(array) < 2**31)
    return np.where(is_label, array, -(2**31)).astype(np.int64)


def _failure(
    kind: str, detail: str, source: Source, context: RunContext, on_second: bool = False
) -> Finding:
    severity: Severity = "error" if kind in _OWN_FAULTS else "warning"
    limits = context.settings.limits
    values = {
        "detail": detail,
        "on_second": on_second,
        "size": len(context.dataset.problem.test_labels),
        **asdict(limits),
    }
    return Finding(f"code-{kind}", severity, values, source)
