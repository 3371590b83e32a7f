"""Runs a script or a notebook statement by statement. This runs inside the sandbox."""

import ast
import builtins
import json
import math
import numbers
import os
import re
import signal
import sys
import time
import traceback
import warnings
from pathlib import Path
from typing import Any

from .redirection import redirect
from .snapshots import packed

MOST_STATES = 60
# A loop of more turns than this is over samples, and not over values of d.
MOST_TURNS = 32
# Of the time left, a loop may take this share when there are others after it.
LOOP_SHARE = 0.7


class _OutOfTime(BaseException):
    pass


class _Run:
    def __init__(self, plan: dict[str, Any]) -> None:
        self.plan = plan
        self.work = Path.cwd()
        self.path = self.work / plan["entry"]
        self.deadline = time.monotonic() + plan["seconds"]
        self.outbox = Path(plan["outbox"]).open("ab", buffering=0)  # noqa: SIM115
        self.states = 0
        self.globals = {"__name__": "__main__", "__file__": str(self.path), "display": print}
        self.globals["_grader"] = self

    def tell(self, kind: str, variables: dict[str, Any] | None = None, **details: Any) -> None:
        body = packed(variables, self.plan["largest"]) if variables else b""
        header = json.dumps({"kind": kind, "size": len(body), **details})
        self.outbox.write(header.encode() + b"\n" + body)

    def keep(self, variables: dict[str, Any]) -> None:
        self.states += 1
        if self.states <= MOST_STATES:
            self.tell("state", variables)

    def turns(self, values: Any) -> Any:
        """Keep the predictions that a loop over d is about to overwrite."""
        is_short = hasattr(values, "__len__") and len(values) <= MOST_TURNS
        if hasattr(values, "__len__") and len(values) == self.plan["samples"]:
            yield from self._over_samples(values)
            return
        seen = dict(self.globals)
        for value in values:
            yield value
            if is_short:
                made = {k: v for k, v in self.globals.items() if seen.get(k) is not v}
                whole = {k: v for k, v in made.items() if self._is_per_sample(v)}
                if whole:
                    self.keep(whole)
                seen = dict(self.globals)

    def _over_samples(self, values: Any) -> Any:
        """Note each turn's whole numbers, and stop early where the loop cannot finish in time."""
        started, rows = time.monotonic(), [self._whole_numbers()]
        try:
            for done, value in enumerate(values, 1):
                yield value
                rows.append(self._whole_numbers())
                spent = time.monotonic() - started
                has_told = done >= self.plan["enough"] and spent > self.plan["seconds"] / 12
                if has_told and started + spent / done * len(values) > self.deadline:
                    raise _OutOfTime
        finally:
            trace = {name: [row.get(name, math.nan) for row in rows] for name in rows[-1]}
            self.tell("trace", trace)

    def _whole_numbers(self) -> dict[str, int]:
        return {k: int(v) for k, v in self.globals.items() if isinstance(v, numbers.Integral)}

    def _is_per_sample(self, value: Any) -> bool:
        shape = (len(value),) if isinstance(value, list) else getattr(value, "shape", None)
        return isinstance(shape, tuple) and shape == (self.plan["samples"],)

    def ask(self, prompt: object = "") -> str:
        self.tell("input", message=str(prompt))
        asks_for_dim = re.search(r"\b[dk]\b|dim|bas", str(prompt), re.IGNORECASE)
        return str(self.plan["dim" if asks_for_dim else "label"])

    def step(self, statement: ast.stmt, share: float) -> bool:
        """Returns whether the script goes on."""
        code = ast.fix_missing_locations(ast.Module([statement], []))
        try:
            _set_alarm(max(share * (self.deadline - time.monotonic()), 0.2))
            try:
                exec(compile(code, str(self.path), "exec"), self.globals)
            finally:
                _set_alarm(0)
        except SystemExit:
            return False
        except BaseException as error:
            self.fail(error)
            # What the statement left half made must not be taken for finished by the next.
            for name in _assigned(statement):
                self.globals.pop(name, None)
        else:
            self.mark("")
        return True

    def mark(self, sign: str) -> None:
        sys.stdout.write(f"\n{self.plan['mark']}{sign}\n")
        sys.stdout.flush()

    def fail(self, error: BaseException) -> None:
        variables, file, line = dict(self.globals), "", getattr(error, "lineno", 0)
        for frame, at in traceback.walk_tb(error.__traceback__):
            path = Path(frame.f_code.co_filename)
            if path.is_relative_to(self.work):
                variables |= frame.f_locals
                file, line = path.relative_to(self.work).as_posix(), at
        kind = "stopped" if isinstance(error, _OutOfTime) else "error"
        message = f"{type(error).__name__}: {error}"[:500]
        self.states += 1
        if self.states <= 2 * MOST_STATES:
            self.tell(kind, variables, file=file, line=line or 0, message=message)
        self.mark("!")


def main() -> None:
    run = _Run(json.loads(Path(sys.argv[0], "plan.json").read_text(encoding="utf-8")))
    code = [path.read_text(encoding="utf-8") for path in run.work.rglob("*.py")]
    redirect(Path(run.plan["data"]), run.work, "\n".join([*code, *run.plan["cells"]]))
    os.chdir(run.path.parent)
    sys.path += [str(run.path.parent), str(run.work)]
    sys.argv = [str(run.path)]
    sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    builtins.input = run.ask
    warnings.simplefilter("ignore")
    statements = []
    for cell in run.plan["cells"]:
        try:
            statements += _steps(ast.parse(cell).body)
        except (SyntaxError, ValueError) as error:
            run.fail(error)
    made: set[str] = set()
    for at, statement in enumerate(statements):
        assigned, is_loop = _assigned(statement), isinstance(statement, ast.For | ast.While)
        if (assigned - (set() if is_loop else _names(statement, ast.Load))) & made:
            run.keep(run.globals)
            made = set()
        made |= assigned
        has_more = any(isinstance(later, ast.For) for later in statements[at + 1 :])
        if not run.step(statement, LOOP_SHARE if has_more else 1):
            break
    run.mark("")
    run.tell("end", run.globals)
    # Threads that the script left running would keep the sandbox open.
    os._exit(0)


def _steps(body: list[ast.stmt]) -> list[ast.stmt]:
    steps: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.If) and "__name__ ==" in ast.unparse(statement.test):
            steps += _steps(statement.body)
            continue
        if isinstance(statement, ast.For):
            statement.iter = _call("turns", statement.iter)
        if isinstance(statement, ast.FunctionDef) and statement.name == "main":
            last = len(statement.body) - isinstance(statement.body[-1], ast.Return)
            own = ast.Call(ast.Name("locals", ast.Load()), [], [])
            statement.body.insert(last, ast.Expr(_call("keep", own)))
        steps.append(statement)
    return steps


def _call(method: str, argument: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name("_grader", ast.Load()), method, ast.Load())
    return ast.Call(function, [argument], [])


def _names(statement: ast.stmt, use: type) -> set[str]:
    nodes = ast.walk(statement)
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _assigned(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return set()
    names = _names(statement, ast.Store)
    for node in ast.walk(statement):
        is_filled = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
        is_grown = isinstance(node, ast.Attribute) and node.attr == "append"
        if (is_filled or is_grown) and isinstance(owner := getattr(node, "value", None), ast.Name):
            names.add(owner.id)
    return names


def _set_alarm(seconds: float) -> None:
    def ring(*_: object) -> None:
        raise _OutOfTime

    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, seconds)
