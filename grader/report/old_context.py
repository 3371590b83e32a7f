"""What the whole report says, against which each of its numbers is read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.claims.lexicon import methods_in
from grader.findings import Source
from grader.judge.answers import Answers
from grader.judge.judge import Judge
from grader.read.documents.document import Document, Passage
from grader.read.documents.sections import with_sections
from grader.reference import Method
from grader.report import cues, language
from grader.report.placing import Run

_TEST_SIZE = re.compile(
    r"(?<![\d.,])(\d[\d ,]{1,6}\d) (?:st |stycken )?test(?:siff"
    r"|bild|exemp|fall| ?(?:im|dig|sam|ex))"
    r"|test\w*(?: set| data)? (?:\w+ ){0,2}?(?:av|pa|med|of|has|contains"
    r"|innehaller|with) (\d[\d ,]{1,6}\d)\b(?! ?[%x×.,]\d?)"
)
_TRAINING_SIZE = re.compile(r"(?<![\d.,])(\d{1,3}(?:[ ,]?\d{3})*) (?:st )?(?:traning|training)")
_GROUP = re.compile(r"\b(?:grupp|group):? ?[a-z]?-?(\d+)")
_CHOICE = re.compile(r"\b(?:val[djt]|anvand|satt|cho[os]|use[sd]?\b|set\b|kep|keep|behall|behol)")
# The number of pixels in the images of well-known data sets.
_FEATURES = {"usps": 256, "mnist": 784, "optdigits": 64}


@dataclass(frozen=True)
class Context:
    file: str
    answers: Answers
    # The methods and the values of d that the report names as its own.
    methods: tuple[Method, ...]
    dims: tuple[int, ...]
    # The runs that its tables, or the group's code, have shown.
    shown: tuple[Run, ...]
    # It tests on something other than the whole test set of the data.
    other_test_set: bool
    # Its d, where it names one and nothing suggests that it has tried others.
    chosen_dim: int | None
    # The group's own number, from the lines under the title.
    group: str
    # The one d that it says it has chosen or used, whatever others it has tried.
    preferred_dim: int | None
    # The classes that its prose names.
    labels: tuple[int, ...]
    # The methods that it has single figures for in its tables.
    tabled: frozenset[Method] = frozenset()

    @property
    def dim(self) -> int | None:
        """The report's d, if it has just one."""
        shown = {run.dim for run in self.shown if run.dim}
        dims = shown if len(shown) == 1 else {*self.dims, *shown}
        return next(iter(dims)) if len(dims) == 1 else None

    @property
    def main_dim(self) -> int | None:
        """The d of a result that is given with none."""
        return self.dim or self.preferred_dim

    def runs(self, methods: Sequence[Method], dims: Sequence[int] = ()) -> list[Run]:
        """With no values of d given, all that the report has."""
        own = [self.dim, *self.dims, *(run.dim for run in self.shown)]
        tried: Sequence[int | None] = [*dict.fromkeys(filter(None, dims or own))]
        tried = tried or [None]
        return [Run(m, dim) for m in methods for dim in (tried if m == "subspace" else [None])]

    def is_variant(self, text: str) -> bool:
        """Whether words tell of something done another way, or on the lecture's example."""
        is_example = cues.VEGETABLES.search(text) and not self.answers.dataset.has_named_classes
        counts = {re.sub(r"\D", "", count) for count in _TRAINING_SIZE.findall(text)}
        is_cut = counts - {str(len(self.answers.problem.train_labels))}
        return bool(is_example or is_cut or cues.VARIANT.search(text))

    def is_foreign(self, text: str) -> bool:
        """Whether words tell of somebody else's results."""
        others = _GROUP.sub(lambda found: "" if found[1] == self.group else found[0], text)
        return bool(cues.FOREIGN.search(others))

    def showing(self, runs: Sequence[Run]) -> "Context":
        methods = dict.fromkeys([*(run.method for run in runs), *self.methods])
        return replace(self, methods=tuple(methods), shown=(*self.shown, *runs))

    def source(self, passage: Passage, place: str, page: int | None = None) -> Source:
        return Source(self.file, place, "report", passage.line, page or passage.page)


def context_of(file: str, document: Document, judge: Judge) -> Context:
    dataset = judge.answers.dataset
    texts = [
        language.plain(block.text[start:end])
        for block, section, _ in with_sections(document)
        if isinstance(block, Passage) and block.kind != "prompt" and section != "references"
        for start, end in language.sentences_of(block)
    ]
    dims = [found.what for text in texts for found in language.dims_in(text, dataset)]
    dims += filter(None, [judge.settings.dim])
    methods = dict.fromkeys(method for text in texts for method in methods_in(text))
    if dims and not methods:
        methods["subspace"] = None
    own = [text for text in texts if not cues.FOREIGN.search(text)]
    is_other = _has_other_test_set(document, texts, judge.answers)
    chosen = [text for text in own if language.dims_in(text, dataset) and _CHOICE.search(text)]
    is_settled = len(set(dims)) == 1 and chosen and not any(map(cues.SWEEP.search, texts))
    opening = (passage.text for passage in document.passages[:5] if len(passage.text) < 200)
    group = _GROUP.search(" ".join(opening).lower())
    distinct = tuple(dict.fromkeys(dims))
    preferred = {found.what for text in chosen for found in language.dims_in(text, dataset)}
    labels = {found.what for text in texts for found in language.classes_in(text, dataset)}
    return Context(
        file,
        judge.answers,
        tuple(methods),
        distinct,
        (),
        is_other,
        dims[0] if is_settled else None,
        group[1] if group else "",
        preferred.pop() if len(preferred) == 1 else None,
        tuple(sorted(labels)),
    )


def _has_other_test_set(document: Document, texts: list[str], answers: Answers) -> bool:
    problem = answers.problem
    size = len(problem.test_labels)
    stated = {
        int(re.sub(r"\D", "", found[1] or found[2]))
        for text in texts
        for found in _TEST_SIZE.finditer(text)
    } - {*problem.test_sizes.tolist(), problem.features}
    cells = (cell.text for table in document.tables for cell in table.cells)
    # The course's size is also a year, as in "Eldén (2007)".
    told = (text for text in texts if re.search("test|siffr|digit|bild|image", text))
    if any(str(size) in re.sub(r"[ ,]|\(\d{4}\)", "", text) for text in (*told, *cells)):
        return False
    # Another count, such as that of the right answers, is a little below the size.
    if any(not 0.7 * size < count < 1.02 * size for count in stated):
        return True
    named = [count for name, count in _FEATURES.items() if any(name in text for text in texts)]
    return bool(named) and problem.features not in named
