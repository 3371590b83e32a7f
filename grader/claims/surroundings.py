"""What a file's name, its other variables and its headings say about a result."""

import bisect
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from grader.claims.keys import as_dims
from grader.claims.lexicon import Meaning, meaning_of, methods_in
from grader.claims.provenance import Provenance
from grader.read.arrays import Contents, NamedArray
from grader.reference.problem import Floats

# With more variables than this, a file is a whole workspace, scratch work and all.
CURATED_VARIABLES = 12
# In a struct or a file this small, a variable d says which d the result beside it has.
FEW_SIBLINGS = 6
_PLAIN_DIM = re.compile(r"d|dim|dimension|antal_?bas\w*", re.IGNORECASE)


class Surroundings:
    def __init__(self, contents: Contents, provenance: Provenance) -> None:
        self.contents = contents
        self.file = _file_meaning(provenance.source.file)
        named = [variable for variable in contents.variables if variable.steps is None]
        is_export = provenance.source.origin == "export"
        self.is_alone = is_export and len(contents.variables) == 1
        dims = {v: found for v in contents.variables if (found := _dims_in(v, provenance))}
        told = " ".join(text for text in contents.strings.values() if len(text) < 60)
        scalars = [found[0] for found in dims.values() if len(found) == 1]
        self.provenance = replace(
            provenance,
            is_curated=is_export and len(named) <= CURATED_VARIABLES,
            method_hints=methods_in(told)
            or methods_in(_stem(provenance.source.file))
            or provenance.method_hints,
            dim_hints=(
                *filter(None, [self.file.dim, self.file.k]),
                *scalars,
                *provenance.dim_hints,
            ),
            dim_lists=tuple(found for found in dims.values() if len(found) > 1),
        )
        self._siblings = defaultdict(list)
        for variable in contents.variables:
            self._siblings[_home(variable.name)].append(variable)
        headings = [(line, meaning_of(text)) for line, text in contents.lines[:5000]]
        self._method_headings = [(line, m.method) for line, m in headings if m.method]
        self._dim_headings = sorted(
            [(line, m.dim) for line, m in headings if m.dim]
            + [(v.line, found[0]) for v, found in dims.items() if v.line and len(found) == 1]
        )

    def around(self, line: int | None) -> Provenance:
        """The provenance at a line of a printout, with the method and the d that were last named."""
        if not line:
            return self.provenance
        methods = self._method_headings[: bisect.bisect(self._method_headings, line, key=_line)]
        dims = self._dim_headings[: bisect.bisect(self._dim_headings, line, key=_line)]
        return replace(
            self.provenance,
            method_hints=(methods[-1][1],) if methods else self.provenance.method_hints,
            dim_hints=(*(dim for _, dim in dims[-1:]), *self.provenance.dim_hints),
        )

    def stated_beside(self, variable: NamedArray) -> Meaning:
        """What is said for this variable alone: by its file's name, or by a few siblings."""
        if self.is_alone:
            return self._from_siblings(variable).within(self.file)
        return self._from_siblings(variable)

    def _from_siblings(self, variable: NamedArray) -> Meaning:
        home, classes = _home(variable.name), len(self.provenance.problem.classes)
        siblings = self._siblings[home]
        if (
            self.provenance.source.origin != "export"
            or variable.line
            or len(siblings) > FEW_SIBLINGS
        ):
            return Meaning()
        vectors = [
            sibling
            for sibling in siblings
            if len(self.provenance.key) in sibling.values.shape
            and meaning_of(sibling.name).subject != "answer"
        ]
        if sum(min(vector.values.shape) for vector in vectors) > 1:
            return Meaning()
        words = [text for name, text in self.contents.strings.items() if _home(name) == home]
        methods = methods_in(" ".join(words))
        dims = [
            dim
            for sibling in siblings
            if _PLAIN_DIM.fullmatch(sibling.name.rpartition(".")[2])
            for dim in _dims_in(sibling, self.provenance) or []
        ]
        # Beside a loop's results, d is only where the loop ended.
        is_one_result = variable.values.size in (1, classes, classes**2, len(self.provenance.key))
        # With other small numbers around, or as the side of an image, it may be anything.
        small = [
            one for one in siblings if one.values.size == 1 and as_dims(_flat(one), self.provenance)
        ]
        sides = (*(self.provenance.problem.image_shape or ()), self.provenance.problem.features)
        is_plain = len(dims) == len(small) == 1 and (dims[0] not in sides or _is_called_d(small[0]))
        is_meant = is_plain and is_one_result and (vectors or len(siblings) <= 3)
        return Meaning(
            method=methods[0] if len(methods) == 1 else None, dim=dims[0] if is_meant else None
        )


def _dims_in(variable: NamedArray, provenance: Provenance) -> list[int] | None:
    values = variable.values
    if values.size != max(values.shape) or values.size > provenance.problem.features:
        return None
    is_named = meaning_of(variable.name.rpartition(".")[2]).subject == "dim"
    return as_dims(_flat(variable), provenance) if is_named else None


def _flat(variable: NamedArray) -> Floats:
    return variable.values.ravel().astype(np.float64)


def _is_called_d(variable: NamedArray) -> bool:
    return variable.name.rpartition(".")[2] == "d"


def _file_meaning(file: str) -> Meaning:
    meaning = meaning_of(_stem(file))
    # test.csv and digits.csv say nothing of what they hold.
    is_idle = meaning.subject in ("dim", "class", "index", "size")
    return replace(meaning, subject=None if is_idle else meaning.subject, is_derived=False)


def _stem(file: str) -> str:
    return PurePosixPath(file).stem


def _home(name: str) -> str:
    return name.rpartition(".")[0]


def _line(heading: tuple[int, object]) -> int:
    return heading[0]
