"""The lecture's plots of data in R³: each class's line or plane, and the residuals."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from grader.reference import Problem, Subspaces, fit_subspaces
from grader.reference.problem import Floats, doubles
from grader.write.figures.canvas import DASHES, WIDTH, class_style, place, sheet, ticks_with

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_POINTS_PER_CLASS = 200
VIEWS = (-60, -30, 30, 60, 120, 150, -120, -150)


@dataclass(frozen=True)
class Words:
    classes: tuple[str, ...]
    axes: tuple[str, ...]
    residual: str
    sample: str
    decimal: str


def can_be_drawn(problem: Problem) -> bool:
    return problem.features == 3 and bool(problem.train_sizes.all())


def subspaces(problem: Problem, dim: int | None, words: Words) -> "Figure":
    """The training data with each class's line or plane. With no d, the data alone."""
    figure = sheet(56)
    axes = place(figure, 9, 2, 58, 56, projection="3d", computed_zorder=False, facecolor="none")
    model = fit_subspaces(problem.train, problem.train_labels, dim or 1)
    for index, label in enumerate(problem.classes):
        points = doubles(problem.train[:, problem.train_labels == label])
        shown = points[:, :MOST_POINTS_PER_CLASS]
        axes.plot(*shown, ls="", label=words.classes[index], **_marks(index))
        if dim:
            _span(axes, model.bases[index], points, index)
    _frame(axes, words)
    axes.view_init(*_best_view(axes, model))
    figure.legend(loc="upper right", borderaxespad=0.5)
    return figure


def residuals(problem: Problem, dim: int, words: Words) -> "Figure":
    """Each test sample's residual to every subspace, with the samples grouped by true class."""
    model: Subspaces = fit_subspaces(problem.train, problem.train_labels, dim)
    groups = [
        np.flatnonzero(problem.test_labels == label)[:MOST_POINTS_PER_CLASS]
        for label in problem.classes
    ]
    lengths = model.residuals(problem.test[:, np.concatenate(groups)])[:, -1]
    figure = sheet(41)
    axes = place(figure, 10, 8.2, WIDTH - 11, 27.5, xlabel=words.sample, ylabel=words.residual)
    for index, row in enumerate(lengths):
        axes.plot(row, label=words.classes[index], lw=0.5, **_marks(index))
    edges = np.cumsum([0, *map(len, groups)]) - 0.5
    for edge in edges[1:-1]:
        axes.axvline(edge, color="0.5", lw=0.5)
    axes.set_xticks((edges[:-1] + edges[1:]) / 2, words.classes)
    axes.tick_params("x", length=0)
    axes.set(xlim=(edges[0] - 0.5, edges[-1] + 0.5), ylim=(0, None))
    axes.yaxis.set_major_formatter(ticks_with(words.decimal))
    figure.legend(loc="upper center", ncols=5)
    return figure


def _marks(index: int) -> dict[str, Any]:
    """Every other class is hollow."""
    return {**class_style(index), "ms": 2.6, "mew": 0.6, **({"mfc": "white"} if index % 2 else {})}


def _span(axes: Any, basis: Floats, points: Floats, index: int) -> None:
    """The part of the subspace that reaches from the origin past the points."""
    coordinates = basis.T @ points
    low, high = np.minimum(coordinates.min(axis=1), 0), np.maximum(coordinates.max(axis=1), 0)
    if basis.shape[1] == 1:
        outline = basis @ np.array([[low[0], high[0]]]) * 1.08
    else:
        corners = [(low[0], low[1]), (high[0], low[1]), (high[0], high[1]), (low[0], high[1])]
        outline = basis @ np.transpose([*corners, corners[0]]) * 1.08
    colour = class_style(index)["color"]
    axes.plot(*outline, color=colour, lw=0.8, ls=DASHES[index % len(DASHES)], zorder=1)
    if basis.shape[1] == 2:
        from mpl_toolkits.mplot3d.art3d import Poly3DCollection

        axes.add_collection3d(Poly3DCollection([outline.T], color=colour, alpha=0.15, lw=0))


def _frame(axes: Any, words: Words) -> None:
    from matplotlib.ticker import MaxNLocator

    for axis, name in zip((axes.xaxis, axes.yaxis, axes.zaxis), words.axes, strict=True):
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(ticks_with(words.decimal))
        axis.set_pane_color((1, 1, 1, 0))
        axis.set_label_text(name, size=8)
        axis.labelpad = -7
    axes.tick_params(pad=-2.5, labelsize=7)


def _best_view(axes: Any, model: Subspaces) -> tuple[int, int]:
    """The elevation and azimuth from which the first two subspaces are furthest apart.

    Lines are best seen across, and planes at a slant.
    """
    lengths = np.ptp([axes.get_xlim(), axes.get_ylim(), axes.get_zlim()], axis=1)
    first, second = (model.bases * (axes.get_box_aspect() / lengths)[:, None])[[0, -1]]
    pairs = [(first[:, 0], second[:, 0])] if model.dim == 1 else [first.T, second.T]
    normals = np.array([np.cross(*pair) for pair in pairs])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-12)
    wanted = 1 if model.dim == 1 else 0.5

    def agreement(view: tuple[int, int]) -> float:
        up, around = np.radians(view)
        eye = np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)
        return -float(np.abs(np.abs(normals @ eye) - wanted).max())

    # From other angles, two axes fall on each other.
    return max(((up, around) for up in (18, 26) for around in VIEWS), key=agreement)
