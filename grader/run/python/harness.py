"""Runs a script or a notebook statement by statement. This runs inside the sandbox."""

import ast
import builtins
import json
import os
import re
import signal
import sys
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

from .redirection import redirect
from .snapshots import packed
from .turns import OutOfTime, Turns

MOST_STATES = 60
MOST_CHARTS = 40
# Of the time left, a loop may take this share when there are others after it.
LOOP_SHARE = 0.7


class _Run:
    def __init__(self, plan: dict[str, Any]) -> None:
        self.plan = plan
        self.work = Path.cwd()
        self.path = self.work / plan["entry"]
        self.turns = Turns(plan, self.tell)
        self.outbox = Path(plan["outbox"]).open("ab", buffering=0)  # noqa: SIM115
        self.steps = 0
        self.told: Counter[str] = Counter()
        self.globals = {"__name__": "__main__", "__file__": str(self.path), "display": print}
        self.globals["_grader"] = self

    def tell(self, kind: str, variables: dict[str, Any] | None = None, **details: Any) -> None:
        """There is always room for how the run ended."""
        self.told[kind] += 1
        is_full = self.outbox.tell() > self.plan["most_bytes"]
        if self.told[kind] > (MOST_CHARTS if kind == "chart" else MOST_STATES):
            return
        has_body = variables and (kind == "end" or not is_full)
        room = self.plan["most_bytes"] // 4
        body = packed(variables or {}, self.plan["largest"], room) if has_body else b""
        header = json.dumps({"kind": kind, "size": len(body), "step": self.steps, **details})
        self.outbox.write(header.encode() + b"\n" + body)

    def chart(self, name: str, given: tuple[Any, ...]) -> None:
        series = [one for one in given[:2] if hasattr(one, "__len__") and not isinstance(one, str)]
        if series and self.turns.work is None:
            named = zip("yx", reversed(series), strict=False)
            self.tell("chart", {key: list(one) for key, one in named}, message=name)

    def ask(self, prompt: object = "") -> str:
        self.tell("input", message=str(prompt))
        asks_for_dim = re.search(r"\b[dk]\b|dim|bas", str(prompt), re.IGNORECASE)
        return str(self.plan["dim" if asks_for_dim else "label"])

    def step(self, statement: ast.stmt, share: float) -> bool:
        """Returns whether the script goes on."""
        self.steps += 1
        code = ast.fix_missing_locations(ast.Module([statement], []))
        try:
            left = share * (self.turns.deadline - time.process_time())
            _set_alarm(max(left, 0.2))
            self.turns.work = None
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
        kind = "stopped" if isinstance(error, OutOfTime) else "error"
        seconds = sum(error.args) if kind == "stopped" else 0
        message = f"{type(error).__name__}: {error}"[:500]
        self.tell(kind, variables, file=file, line=line or 0, message=message, seconds=seconds)
        self.mark("!")


def main() -> None:
    run = _Run(json.loads(Path(sys.argv[0], "plan.json").read_text(encoding="utf-8")))
    code = [path.read_text(encoding="utf-8") for path in run.work.rglob("*.py")]
    redirect(Path(run.plan["data"]), run.work, "\n".join([*code, *run.plan["cells"]]), run.chart)
    os.chdir(run.path.parent)
    sys.path += [str(run.path.parent), str(run.work)]
    sys.argv = [str(run.path)]
    sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    builtins.input = run.ask
    time.sleep = lambda _: None
    warnings.simplefilter("ignore")
    statements = []
    for cell in run.plan["cells"]:
        try:
            statements += _steps(_with_watched_loops(_without_pauses(ast.parse(cell))).body)
        except (SyntaxError, ValueError) as error:
            run.fail(error)
    made: set[str] = set()
    for at, statement in enumerate(statements):
        assigned, is_loop = _assigned(statement), isinstance(statement, ast.For | ast.While)
        if (assigned - (set() if is_loop else _names(statement, ast.Load))) & made:
            run.tell("state", run.globals)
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
        if isinstance(statement, ast.FunctionDef) and statement.name == "main":
            last = len(statement.body) - isinstance(statement.body[-1], ast.Return)
            own = ast.Call(ast.Name("locals", ast.Load()), [], [])
            statement.body.insert(last, ast.Expr(_call("tell", ast.Constant("state"), own)))
        steps.append(statement)
    return steps


def _with_watched_loops(module: ast.Module) -> ast.Module:
    for node in list(ast.walk(module)):
        # A generator may be left unfinished, and would then seem to be running still.
        heads = (
            node.generators
            if isinstance(node, ast.ListComp)
            else [node]
            if isinstance(node, ast.For)
            else []
        )
        for head in heads:
            head.iter = _call("turns", head.iter, ast.Constant(head.iter.lineno))
    return module


def _without_pauses(module: ast.Module) -> ast.Module:
    """An answer that is thrown away, as to "Press enter", needs no guess."""
    for node in ast.walk(module):
        match node:
            case ast.Expr(ast.Call(ast.Name("input"))):
                node.value = ast.Constant(None)
    return module


def _call(method: str, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name("_grader", ast.Load()), method, ast.Load())
    return ast.Call(function, list(arguments), [])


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
        raise OutOfTime

    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, ring)
        signal.setitimer(signal.ITIMER_PROF, seconds)
