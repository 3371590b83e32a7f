"""Which figures a draft has, and which the reference has. Each is named as its file."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from grader.data.dataset import Dataset
from grader.judge.answers import Answers
from grader.reference import Method, fit_centroids, fit_subspaces
from grader.reference.problem import Ints, Samples
from grader.wording import Wording
from grader.write.draft.facts import EXAMPLES, VEGETABLES, Facts
from grader.write.draft.generated_files import save
from grader.write.figures import plots, space_plots
from grader.write.figures.canvas import Plot, draw
from grader.write.figures.pictures import greys
from grader.write.figures.plots import Strip, Tile

MOST_SHOWN_CLASSES = 12
SHOWN_BASIS_VECTORS = 10
SHOWN_SINGULAR_VALUES = 50
USUAL_SWEEP = 30


def draft_plots(facts: Facts, wording: Wording) -> dict[str, Plot]:
    dataset, problem, made = facts.dataset, facts.dataset.problem, {}
    if facts.has_images:
        labels, first = np.unique(problem.train_labels, return_index=True)
        made["data"] = _one_of_each(dataset, problem.train[:, first], labels, wording)
    elif facts.is_in_space and not facts.drawn_dims:
        made["data"] = _subspaces(dataset, None, wording)
    if facts.may_show_model("subspace") and facts.dim and facts.own_class is not None:
        made |= _basis(dataset, facts.labels[facts.own_class], facts.dim)
    if facts.may_show_model("centroid"):
        model = fit_centroids(problem.train, problem.train_labels)
        made["centroids"] = _one_of_each(dataset, model.means, model.classes, wording)
    if dims := facts.drawn_dims:
        made |= {f"subspaces-d{dim}": _subspaces(dataset, dim, wording) for dim in dims}
        made["residuals"] = _residuals(dataset, facts.residual_dim, wording)
    if facts.main and facts.main.result.confusion:
        made["confusion"] = _confusion(np.array(facts.main.result.confusion), dataset, wording)
    for method, column in facts.columns.items():
        if column.result.confusion and column is not facts.main:
            counts = np.array(column.result.confusion)
            made[f"confusion-{method}"] = _confusion(counts, dataset, wording)
    if facts.sweep:
        made["accuracy"] = _accuracy(facts.sweep, facts.dim, wording)
    if facts.examples:
        made["examples"] = _examples(facts, wording)
    return made


def reference_plots(
    answers: Answers, methods: Sequence[Method], dims: Sequence[int], wording: Wording
) -> dict[str, Plot]:
    """Of several d, the best has its confusion matrix drawn."""
    dataset, problem, made = answers.dataset, answers.problem, {}
    best = max(dims, key=lambda dim: answers.score("subspace", dim).correct)
    for method in methods:
        counts = answers.score(method, best).confusion
        name = f"confusion-subspace-d{best}" if method == "subspace" else f"confusion-{method}"
        made[name] = _confusion(counts, dataset, wording)
    if "subspace" not in methods:
        return made
    usual = [dim for dim in range(1, max(USUAL_SWEEP, best) + 1) if answers.is_unique(dim)]
    scores = {dim: answers.score("subspace", dim) for dim in (dims if len(dims) > 1 else usual)}
    if scores:
        shares = {dim: score.correct / score.total for dim, score in scores.items()}
        made["accuracy"] = _accuracy(shares, best, wording)
    model = fit_subspaces(problem.train, problem.train_labels, min(best, SHOWN_BASIS_VECTORS))
    names = [_name(dataset, label, wording) for label in model.classes]
    labels = wording.say("plot.index"), wording.say("plot.singular-value")
    values = model.singular_values[:, : max(SHOWN_SINGULAR_VALUES, best)]
    made["singular-values"] = partial(
        plots.singular_values, values, names, labels, wording.say("format.decimal")
    )
    if problem.image_shape:
        rows = [
            Strip(name, tuple(Tile(_around_grey(image)) for image in problem.images(basis)))
            for name, basis in zip(names[:MOST_SHOWN_CLASSES], model.bases, strict=False)
        ]
        made["basis-images"] = partial(
            plots.strips, rows, [(str(k + 1), 1) for k in range(model.dim)]
        )
    if space_plots.can_be_drawn(problem):
        for dim in (1, 2):
            made[f"subspaces-d{dim}"] = _subspaces(dataset, dim, wording)
            made[f"residuals-d{dim}"] = _residuals(dataset, dim, wording)
    return made


def write_plots(made: dict[str, Plot], folder: Path) -> list[Path]:
    paths = [folder / f"{name}.png" for name in made]
    for path, png in zip(paths, draw(made).values(), strict=True):
        save(path, png)
    return paths


def _around_grey(image: np.ndarray) -> np.ndarray:
    """A basis vector has either sign. It is turned so that its largest entry is black."""
    peak = image.flat[np.abs(image).argmax()] or 1
    return np.asarray(127.5 * (1 - image / peak))


def _name(dataset: Dataset, label: int, wording: Wording) -> str:
    names = dataset.names
    return wording.class_name(names.get(label, str(label)))


def _names(dataset: Dataset, wording: Wording) -> tuple[str, ...]:
    return tuple(map(wording.class_name, dataset.class_names))


def _basis(dataset: Dataset, label: int, dim: int) -> dict[str, Plot]:
    problem = dataset.problem
    own = problem.with_training(np.flatnonzero(problem.train_labels == label))
    if len(own.train_labels) < dim:
        return {}
    basis = fit_subspaces(own.train, own.train_labels, min(dim, SHOWN_BASIS_VECTORS)).bases[0]
    images = enumerate(problem.images(basis), start=1)
    tiles = tuple(Tile(_around_grey(image), str(number)) for number, image in images)
    return {"basis": partial(plots.strips, [Strip("", tiles)])}


def _one_of_each(dataset: Dataset, vectors: Samples, labels: Ints, wording: Wording) -> Plot:
    images = greys(dataset.problem, vectors[:, :MOST_SHOWN_CLASSES])
    names = (_name(dataset, label, wording)[:5] for label in labels)
    return partial(plots.strips, [Strip("", tuple(map(Tile, images, names)))])


def _examples(facts: Facts, wording: Wording) -> Plot:
    problem = facts.dataset.problem
    places = [
        min(EXAMPLES, max(len(one.right) for one in facts.examples)),
        min(EXAMPLES, max(len(one.wrong) for one in facts.examples)),
    ]

    def tiles(pairs: Sequence[tuple[int, int]], is_wrong: bool) -> list[Tile | None]:
        made: list[Tile | None] = [None] * places[is_wrong]
        for at, (sample, label) in enumerate(pairs):
            note = wording.say("plot.taken-for", name=_name(facts.dataset, label, wording)[:6])
            made[at] = Tile(greys(problem, problem.test[:, [sample]])[0], note, is_wrong)
        return made

    own = facts.labels[facts.own_class or 0]
    rows = [
        Strip(
            wording.say(f"method.{one.method}") if len(facts.methods) > 1 else "",
            (*tiles([(sample, own) for sample in one.right], False), *tiles(one.wrong, True)),
        )
        for one in facts.examples
    ]
    words = wording.say("plot.right"), wording.say("plot.wrong")
    return partial(
        plots.strips, rows, [pair for pair in zip(words, places, strict=True) if pair[1]]
    )


def _confusion(counts: Ints, dataset: Dataset, wording: Wording) -> Plot:
    labels = wording.say("plot.true-class"), wording.say("plot.given-class")
    return partial(plots.confusion, counts, _names(dataset, wording), *labels)


def _accuracy(shares: dict[int, float], chosen: int | None, wording: Wording) -> Plot:
    labels = wording.say("plot.dim"), wording.say("plot.share")
    return partial(plots.accuracy, shares, chosen, labels, wording.say("format.decimal"))


def _subspaces(dataset: Dataset, dim: int | None, wording: Wording) -> Plot:
    return partial(space_plots.subspaces, dataset.problem, dim, _words(dataset, wording))


def _residuals(dataset: Dataset, dim: int, wording: Wording) -> Plot:
    return partial(space_plots.residuals, dataset.problem, dim, _words(dataset, wording))


def _words(dataset: Dataset, wording: Wording) -> space_plots.Words:
    axes = "vegetable-axes" if set(dataset.class_names) == VEGETABLES else "axes"
    return space_plots.Words(
        _names(dataset, wording),
        tuple(wording.say(f"plot.{axes}").split(", ")),
        wording.say("plot.residual"),
        wording.say("plot.samples"),
        wording.say("format.decimal"),
    )
