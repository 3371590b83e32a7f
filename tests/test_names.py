"""A name in a traceback or a search leads to one place."""

import ast
from collections import defaultdict

from tests.support import ROOT

# grader/reference is a link to reference/.
SOURCES = sorted(
    {path.resolve() for top in ("grader", "reference") for path in (ROOT / top).rglob("*.py")}
)


def repeated(names):
    places = defaultdict(list)
    for name, path in names:
        places[name].append(path.relative_to(ROOT.resolve()).as_posix())
    return {name: paths for name, paths in places.items() if len(paths) > 1}


def test_no_two_files_share_a_name():
    assert repeated((path.name, path) for path in SOURCES if path.name != "__init__.py") == {}


def test_no_two_classes_share_a_name():
    classes = (
        (node.name, path)
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ClassDef)
    )
    assert repeated(classes) == {}
