"""What a file's name, its other variables and its headings say about a result."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from grader.claims import lexicon
from grader.claims.meaning import Meaning, meaning_of
from grader.claims.mentions import classes_at, dims_at, methods_in, plain, sentences_of
from grader.claims.provenance import Provenance
from grader.claims.tables.keys import as_dims
from grader.read.arrays import Contents, NamedArray
from grader.read.table import Passage
from grader.reference.problem import Floats, Method

# With more variables than this, a file is a whole workspace, scratch work and all.
CURATED_VARIABLES = 12
# In a struct or a file this small, a variable d says which d the result beside it has.
FEW_SIBLINGS = 6
_PLAIN_DIM = re.compile(r"d|dim|dimension|antal_?bas\w*", re.IGNORECASE)


# Only this many lines are searched for headings. More are a loop's progress.
MOST_HEADINGS = 5000
# A longer paragraph is no item of a list, and does not go on from the line that opened one.
LONGEST_LIST_ITEM = 90
# A sentence with more values of d than this gives a range to choose in.
MOST_CHOSEN_DIMS = 4
# A class that is named so many times is studied, and not just mentioned.
OFTEN = 3


@dataclass(frozen=True)
class Topic:
    """The method, the d and the class that were last named."""

    method: Method | None = None
    dim: int | None = None
    label: int | None = None

    def after(self, meaning: Meaning) -> "Topic":
        dim = meaning.dim or meaning.k
        label = None if meaning.method or dim or meaning.is_total else self.label
        label = label if meaning.label is None else meaning.label
        return Topic(meaning.method or self.method, dim or self.dim, label)


class Surroundings:
    def __init__(self, contents: Contents, provenance: Provenance) -> None:
        self.contents = contents
        self.file = _file_meaning(provenance.source.file)
        named = [variable for variable in contents.variables if variable.steps is None]
        is_export = provenance.source.origin == "export"
        self.is_alone = is_export and len(contents.variables) == 1

        dims = [found for one in contents.variables if (found := _dims_in(one, provenance))]
        told = " ".join(text for text in contents.strings.values() if len(text) < 60)
        methods = methods_in(told) or methods_in(_stem(provenance.source.file))
        hints = [self.file.dim, self.file.k, *(found[0] for found in dims if len(found) == 1)]
        self.provenance = provenance
        if provenance.is_report:
            methods = methods_in(" ".join(line.text for line in contents.lines))
            methods, hints = methods * (len(methods) == 1), [*self._dims_in_prose]
        self.provenance = replace(
            provenance,
            is_curated=provenance.is_report or (is_export and len(named) <= CURATED_VARIABLES),
            method_hints=methods or provenance.method_hints,
            dim_hints=(*filter(None, hints), *provenance.dim_hints),
            dim_lists=(*(found for found in dims if len(found) > 1), *provenance.dim_lists),
        )
        self._siblings = defaultdict(list)
        for variable in contents.variables:
            self._siblings[_home(variable.name)].append(variable)

    @cached_property
    def _dims_in_prose(self) -> dict[int, bool]:
        """Each d that a report names, with whether it says that it chose it."""
        named: dict[int, bool] = defaultdict(bool)
        for line in self.contents.lines:
            for start, end in sentences_of(line.text):
                text = plain(line.text[start:end])
                dims = [
                    one.what for one in dims_at(text) if one.what < self.provenance.problem.features
                ]
                for dim in dims if len(dims) <= MOST_CHOSEN_DIMS else ():
                    named[dim] |= bool(re.search(lexicon.CHOICE, text))
        return named

    @property
    def chosen_dim(self) -> int | None:
        """The d of a report that names one and no other. A d of 1 or 2 is the lecture's example."""
        named = list(self._dims_in_prose.items()) if self.provenance.is_report else []
        return named[0][0] if len(named) == 1 and named[0][1] and named[0][0] > 2 else None

    @cached_property
    def most_named(self) -> list[int]:
        """The two classes that a report names most. Its own is one of them."""
        lines = self.contents.lines if self.provenance.is_report else ()
        named = (classes_at(plain(line.text), self.provenance.dataset) for line in lines)
        counts = Counter(one.what for mentions in named for one in mentions)
        return [label for label, count in counts.most_common(2) if count >= OFTEN]

    @cached_property
    def _topics(self) -> list[tuple[Topic, Topic]]:
        """Before each line: what its heading is about, and what the line before it was."""
        topics = [(Topic(), Topic())]
        for line in self.contents.lines[:MOST_HEADINGS]:
            heading, topic = topics[-1]
            meaning = self.provenance.meaning(line.text[-300:])
            if line.kind == "heading":
                heading = topic = Topic().after(meaning)
            topics.append((heading, topic.after(meaning)))
        return topics

    def topic_before(self, at: int, paragraph: Passage | None = None) -> Topic:
        """At the line with this index. A report's `paragraph` starts afresh from its heading."""
        heading, topic = self._topics[min(at, len(self._topics) - 1)]
        is_afresh = (
            paragraph and self.provenance.is_report and len(paragraph.text) > LONGEST_LIST_ITEM
        )
        return replace(heading, label=topic.label) if is_afresh else topic

    def about(self, topic: Topic) -> Provenance:
        return replace(
            self.provenance,
            method_hints=(topic.method,) if topic.method else self.provenance.method_hints,
            dim_hints=(*filter(None, [topic.dim]), *self.provenance.dim_hints),
        )

    def stated_beside(self, variable: NamedArray) -> Meaning:
        """What is said for this variable alone: by its file's name, or by a few siblings."""
        is_saved = self.provenance.source.origin == "export" and variable.steps is None
        beside = self._from_siblings(variable) if is_saved else Meaning()
        return beside.within(self.file) if self.is_alone else beside

    def _from_siblings(self, variable: NamedArray) -> Meaning:
        """In a struct or a small file with one result, its method and its d may lie beside it."""
        home, provenance = _home(variable.name), self.provenance
        siblings, size = self._siblings[home], len(provenance.key)
        vectors = sum(
            min(one.values.shape)
            for one in siblings[: FEW_SIBLINGS + 1]
            if size in one.values.shape and meaning_of(one.name).subject != "answer"
        )
        if len(siblings) > FEW_SIBLINGS or vectors > 1:
            return Meaning()
        words = [text for name, text in self.contents.strings.items() if _home(name) == home]
        # Beside a loop's results, d is only where the loop ended.
        classes = len(provenance.problem.classes)
        is_one_result = variable.values.size in (1, classes, classes**2, size)
        is_meant = is_one_result and (vectors or len(siblings) <= 3)
        dim = _only_dim(siblings, provenance) if is_meant else None
        return Meaning(method=meaning_of(" ".join(words)).method, dim=dim)


def _only_dim(siblings: list[NamedArray], provenance: Provenance) -> int | None:
    """With other small numbers around, or as the side of an image, a `dim` may be anything."""
    small = [one for one in siblings if one.values.size == 1 and as_dims(_flat(one), provenance)]
    if len(small) != 1 or not _PLAIN_DIM.fullmatch(name := small[0].name.rpartition(".")[2]):
        return None
    dim, problem = int(small[0].values.item()), provenance.problem
    return (
        dim if name == "d" or dim not in (*(problem.image_shape or ()), problem.features) else None
    )


def _dims_in(variable: NamedArray, provenance: Provenance) -> list[int] | None:
    values = variable.values
    if values.size != max(values.shape) or values.size > provenance.problem.features:
        return None
    is_named = meaning_of(variable.name.rpartition(".")[2]).subject == "dim"
    return as_dims(_flat(variable), provenance) if is_named else None


def _flat(variable: NamedArray) -> Floats:
    return variable.values.ravel().astype(np.float64)


def _file_meaning(file: str) -> Meaning:
    meaning = meaning_of(_stem(file))
    # test.csv and digits.csv say nothing of what they hold.
    is_idle = meaning.subject in ("dim", "class", "index", "position", "size")
    return replace(meaning, subject=None if is_idle else meaning.subject, says_more=False)


def _stem(file: str) -> str:
    return PurePosixPath(file).stem


def _home(name: str) -> str:
    return name.rpartition(".")[0]
