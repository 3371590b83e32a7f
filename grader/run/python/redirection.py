"""Making a script's paths and plots work away from the laptop. This runs inside the sandbox."""

import builtins
import contextlib
import functools
import importlib
import importlib.abc
import importlib.machinery
import os
import sys
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any

_LOADERS = {
    "numpy": ("load", "loadtxt", "genfromtxt"),
    "scipy.io": ("loadmat",),
    "pandas": ("read_csv",),
    "h5py": ("File",),
}
_SILENT = ("matplotlib", "mpl_toolkits", "seaborn", "plotly", "IPython", "google")
_CHARTS = ("plot", "bar", "barh", "stem")
Chart = Callable[[str, tuple[Any, ...]], None]


def redirect(data: Path, work: Path, code: str, chart: Chart) -> None:
    supplied = {path.name.lower(): path for path in data.iterdir()}
    own = {path.name.lower(): path for path in work.rglob("*") if path.is_file()}
    only_mat = [path for path in supplied.values() if path.suffix == ".mat"]

    def located(path: Any) -> Any:
        if not isinstance(path, str | os.PathLike):
            return path
        name = PureWindowsPath(path).name.lower()
        if found := supplied.get(name) or supplied.get(f"{name}.mat"):
            return str(found)
        if Path(path).exists():
            return path
        if name.endswith(".mat") and name not in own and len(only_mat) == 1:
            return str(only_mat[0])
        return str(own.get(name, path))

    def wrapped(load: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(load, updated=())
        def loading(*arguments: Any, **options: Any) -> Any:
            return load(*map(located, arguments[:1]), *arguments[1:], **options)

        return loading

    for module, names in _LOADERS.items():
        for name in names:
            if name in code and module.split(".")[0] in code:
                library = importlib.import_module(module)
                setattr(library, name, wrapped(getattr(library, name)))
    builtins.open = wrapped(builtins.open)
    change = os.chdir
    os.chdir = lambda path: change(path) if os.path.isdir(path) else None  # noqa: PTH112
    _Silent.chart = staticmethod(chart)
    sys.meta_path.insert(0, _SilentModules())
    if sheets := supplied.get("sheets.npz"):
        _supply_workbooks(sheets, located)


def _supply_workbooks(sheets: Path, located: Callable[[Any], Any]) -> None:
    """A sheet, or a workbook, that is named as one of the data's variables is that variable."""
    import numpy as np
    import pandas as pd

    given, read = dict(np.load(sheets)), pd.read_excel
    by_name = {name.lower(): values for name, values in given.items()}

    class Workbook(contextlib.nullcontext[Any]):
        def __init__(self, path: Any, **_: Any) -> None:
            super().__init__(self)
            self.path, self.sheet_names = getattr(path, "path", path), list(given)

        def parse(self, sheet_name: Any = 0, **options: Any) -> Any:
            stem = PureWindowsPath(str(self.path)).stem
            if (
                values := by_name.get(str(sheet_name).lower(), by_name.get(stem.lower()))
            ) is not None:
                return pd.DataFrame(values)
            if isinstance(sheet_name, list):
                return {name: self.parse(name, **options) for name in sheet_name}
            if sheet_name is None and not Path(located(self.path)).exists():
                return self.parse(self.sheet_names)
            return read(located(self.path), sheet_name, **options | {"engine": "calamine"})

    pd.ExcelFile = Workbook
    pd.read_excel = lambda io, *sheet, **options: Workbook(io).parse(*sheet, **options)


class _Silent:
    """Takes any call, index or attribute, as a figure or its axes would."""

    chart: Any = None

    def __init__(self, count: int = 2) -> None:
        self._count = count

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name in _CHARTS:
            return functools.partial(self._draw, name)
        return _subplots if name == "subplots" else self

    def _draw(self, name: str, *given: Any, **_: Any) -> Any:
        self.chart(name, given)
        return self

    def __call__(self, *_: Any, **__: Any) -> Any:
        return self

    def __getitem__(self, _: Any) -> Any:
        return self

    def __setitem__(self, *_: Any) -> None:
        pass

    def __iter__(self) -> Any:
        return iter([self] * self._count)

    def __len__(self) -> int:
        return self._count

    __enter__ = __add__ = __radd__ = __sub__ = __mul__ = __truediv__ = __call__
    __exit__ = __setitem__


def _subplots(nrows: int = 1, ncols: int = 1, **_: Any) -> Any:
    import numpy as np

    axes = np.empty((nrows, ncols), dtype=object)
    axes.fill(_Silent(1))
    return _Silent(1), axes.squeeze() if axes.size > 1 else _Silent(1)


class _SilentModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Importing matplotlib and drawing would take longer than most scripts' own work."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> Any:
        is_silent = name.split(".")[0] in _SILENT
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if is_silent else None

    def exec_module(self, module: Any) -> None:
        module.__getattr__ = _Silent(1).__getattr__
