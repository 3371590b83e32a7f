"""Runs inside the sandbox, beside a group's module, and so imports nothing from grader.

Usage: module_harness.py MODULE PROBLEMS OUTBOX OUTPUT_BYTES

It writes one line of JSON for each answer or failure. The module could forge them, and would gain
nothing: they hold only labels, which are judged outside. The time is kept outside too, and is up
when standard input is closed.
"""

import __future__

import ast
import gc
import inspect
import io
import json
import os
import sys
import threading
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

# Importing makes no garbage, and looking for some would take a tenth of its time.
gc.disable()
import numpy as np  # noqa: E402

gc.freeze()
gc.enable()

DIM_NAMES = ("d", "dim", "dims", "dimension", "k", "r", "rank", "n_components", "n_basis")
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)
Classify = Callable[[Any], Any]


class BadAnswer(Exception):
    """Arguments: the kind of failure, what came back, and the function that returned it."""


class Harness:
    def __init__(self, outbox: str) -> None:
        self.outbox = Path(outbox)
        self.home = Path.cwd()
        self.record: dict[str, Any] = {}

    def send(self, **fields: Any) -> None:
        with self.outbox.open("a") as outbox:
            outbox.write(json.dumps(self.record | fields) + "\n")

    def fail(self, kind: str, detail: str, places: list[tuple[str, int | None]]) -> None:
        """Report a failure at the innermost place that is in the group's own files."""
        own = [(Path(file), line) for file, line in places if Path(file).is_relative_to(self.home)]
        file, line = (own[-1][0].relative_to(self.home).as_posix(), own[-1][1]) if own else ("", 0)
        self.send(failure=kind, detail=detail[:300], file=file, line=line or 0)

    def halt(self, kind: str) -> NoReturn:
        """Stop at once, with the line that the module is on. No handler of its own can catch it."""
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        self.fail(
            kind, "", [(entry.filename, entry.lineno) for entry in traceback.extract_stack(frame)]
        )
        os._exit(0)

    def halt_when_closed(self, pipe: int) -> NoReturn:
        os.read(pipe, 1)
        self.halt("time-limit")

    def caught(self, error: BaseException) -> None:
        places = [
            (entry.filename, entry.lineno) for entry in traceback.extract_tb(error.__traceback__)
        ]
        kind, detail = "exception", f"{type(error).__name__}: {error}"
        if isinstance(error, BadAnswer):
            kind, detail, code = error.args
            places = [(code.co_filename, code.co_firstlineno)] if code else []
        elif isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        elif isinstance(error, ModuleNotFoundError):
            kind, detail = "import", error.name or ""
        elif isinstance(error, SystemExit):
            kind = "exit"
        elif isinstance(error, MemoryError):
            kind = "memory-limit"
        elif isinstance(error, OSError):
            kind = "outside"
        self.fail(kind, detail, places)


class Terminal(io.TextIOWrapper):
    """Stands in for all three standard streams."""

    def __init__(self, harness: Harness, room: int) -> None:
        super().__init__(Path(os.devnull).open("wb"), encoding="utf-8")  # noqa: SIM115
        self.harness, self.room = harness, room

    def write(self, text: str) -> int:
        self.room -= len(text)
        if self.room < 0:
            self.harness.halt("output-limit")
        return len(text)

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        self.harness.halt("input")

    def read(self, size: int | None = -1, /) -> str:
        self.harness.halt("input")


def load(path: Path) -> types.ModuleType:
    """Import the module. A trial run at its top level needs files that are not here: skip it."""
    module = sys.modules["hand_in"] = types.ModuleType("hand_in")
    module.__file__ = str(path)
    sys.path[0] = str(path.parent)
    os.chdir(path.parent)
    lacks_file = False
    flags = 0
    for statement in ast.parse(path.read_bytes(), str(path)).body:
        if lacks_file and not isinstance(statement, DEFINITIONS):
            continue
        code = compile(ast.Module([statement], []), str(path), "exec", flags)
        flags |= code.co_flags & __future__.annotations.compiler_flag
        try:
            exec(code, vars(module))
        except FileNotFoundError:
            lacks_file = True
        except Exception:
            if not (lacks_file and isinstance(statement, ast.Assign | ast.AnnAssign)):
                raise
    return module


def from_functions(module: Any, train: Any, labels: Any, dim: int) -> tuple[Classify, Any, bool]:
    parameters = list(inspect.signature(module.train).parameters.values())
    by_name = {
        p.name: dim for p in parameters[2:] if p.name in DIM_NAMES and p.kind != p.POSITIONAL_ONLY
    }
    by_place = (
        [dim]
        if len(parameters) > 2 and not by_name and parameters[2].default is parameters[2].empty
        else []
    )
    model = module.train(train, labels, *by_place, **by_name)
    return (
        lambda samples: module.classify(model, samples),
        module.classify,
        bool(by_name or by_place),
    )


def from_class(estimator: Any, train: Any, labels: Any, dim: int) -> tuple[Classify, Any, bool]:
    parameters = inspect.signature(estimator).parameters.values()
    names = [
        p.name
        for p in parameters
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
        and (p.default is p.empty or p.name in DIM_NAMES)
    ]
    # In a class for nearest neighbour, k is the number of neighbours.
    is_neighbours = any(word in estimator.__name__.lower() for word in ("nn", "neighb", "near"))
    options = {name: 1 if is_neighbours and name == "k" else dim for name in names[:1]}
    model = estimator(**options)
    model.fit(train.T, labels)
    return lambda samples: model.predict(samples.T), estimator.predict, dim in options.values()


def as_labels(answer: Any, count: int, function: Any) -> list[float]:
    code = getattr(function, "__code__", None)
    try:
        values = np.asarray(answer if answer is not None else "None", dtype=np.float64)
    except (TypeError, ValueError):
        raise BadAnswer("shape", type(answer).__name__, code) from None
    if values.size != count or max(values.shape, default=1) != count:
        raise BadAnswer("shape", " × ".join(map(str, values.shape)) or "1", code)
    if not np.isfinite(values).all():
        raise BadAnswer("nan", str(int((~np.isfinite(values)).sum())), code)
    return [float(value) for value in values.ravel()]


def predict(classify: Classify, function: Any, test: Any, labels: list[float]) -> None:
    """Fill `labels`: all at once, or one sample at a time if that is what the function takes."""
    try:
        labels += as_labels(classify(test.copy(order="K")), test.shape[1], function)
    except Exception as on_matrix:
        if isinstance(on_matrix, BadAnswer) and on_matrix.args[0] == "nan":
            raise
        try:
            labels += as_labels(classify(test[:, 0].copy()), 1, function)
        except Exception as on_vector:
            parameters = list(inspect.signature(function).parameters)
            takes_one = parameters[-1:] in (["b"], ["x"], ["v"], ["z"], ["vector"], ["digit"])
            raise (on_vector if takes_one else on_matrix) from None
        for sample in test.T[1:]:
            labels += as_labels(classify(sample.copy()), 1, function)


def main(path: str, problems: str, outbox: str, output_bytes: str) -> None:
    harness = Harness(outbox)
    sys.stdin = sys.stdout = sys.stderr = Terminal(harness, int(output_bytes))
    threading.Thread(target=harness.halt_when_closed, args=[os.dup(0)], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        module = load(harness.home / path)
    except BaseException as error:
        harness.caught(error)
        return
    classifiers: list[tuple[str, Any, Any]] = [
        (name, from_class, value)
        for name, value in vars(module).items()
        if inspect.isclass(value)
        and value.__module__ == "hand_in"
        and not inspect.isabstract(value)
        if hasattr(value, "fit") and hasattr(value, "predict") and not value.__subclasses__()
    ]
    if hasattr(module, "train") and hasattr(module, "classify"):
        classifiers = [("classify", from_functions, module)]
    for name, build, subject in classifiers:
        for number in (0, 1):
            labels: list[float] = []
            harness.record = {"name": name, "problem": number, "labels": labels}
            # Mapped, so that a page is copied only if the module writes to it.
            train, classes, test, dim = (
                np.asarray(np.load(Path(problems, f"{part}{number}.npy"), mmap_mode="c"))
                for part in ("train", "labels", "test", "dim")
            )
            try:
                classify, function, takes_dim = build(
                    subject, np.asarray(train, float), classes, int(dim)
                )
                harness.record["takes_dim"] = takes_dim
                predict(classify, function, np.asarray(test, float), labels)
            except BaseException as error:
                harness.caught(error)
                break
            harness.send()


if __name__ == "__main__":
    main(*sys.argv[1:])
    # Threads and exit handlers that the module left must not hold up the run.
    os._exit(0)
