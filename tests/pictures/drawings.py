"""Figures as students make them: drawn by matplotlib in many styles, and then mistreated."""

import io

import numpy as np
from matplotlib import style
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageOps

PARULA = LinearSegmentedColormap.from_list(
    "parula", ["#3e26a8", "#475bf9", "#2797eb", "#12beb9", "#81cc59", "#fcbb3e", "#f9fb15"]
)
MAPS = ("gray_r", "gray_r", "bone_r", "gray", PARULA, "viridis", "hot", "jet")
MISTREATMENTS = ("none", "screenshot", "jpeg", "small")


def images_of(problem, tests=(), training=()):
    vectors = np.hstack([problem.test[:, list(tests)], problem.train[:, list(training)]])
    return list(problem.images(vectors))


def saved(figure, kind="png", dpi=100):
    stream = io.BytesIO()
    figure.savefig(stream, format=kind, dpi=dpi)
    return stream.getvalue()


def digits(images, columns=None, titles=(), cmap="gray_r", axes="matlab", vector=False, **options):
    """`axes` is matlab (stretched, with ticks inside), plain (ticks outside) or off."""
    columns = columns or len(images)
    rows = -(-len(images) // columns)
    size = (5.6, 4.2) if len(images) == 1 else (min(1.8 * columns, 9), 1.75 * rows)
    figure = Figure(size, layout="constrained" if len(images) > 1 else None)
    for at, image in enumerate(images):
        plot = figure.add_subplot(rows, columns, at + 1)
        if vector:
            plot.pcolormesh(image, cmap=cmap)
            plot.invert_yaxis()
        else:
            plot.imshow(image, cmap=cmap, aspect="auto" if axes == "matlab" else "equal", **options)
        if axes == "matlab":
            plot.tick_params(direction="in", top=True, right=True)
        plot.set_title(titles[at] if titles else "")
        plot.axis("off" if axes == "off" else "on")
    return figure


def any_digits(images, random):
    """A figure in a random style, and the name of the style."""
    options = {
        "cmap": MAPS[random.integers(len(MAPS))],
        "axes": random.choice(["matlab", "plain", "off"]),
        "interpolation": random.choice(["nearest", "nearest", "bilinear", "bicubic"]),
    }
    # Some versions of the course's ima.m reach black at half the ink.
    if random.random() < 0.25:
        options["vmax"] = np.max(images) / 2
    turn = random.choice(["upright", "transposed", "flipped"], p=[0.7, 0.2, 0.1])
    shown = [{"upright": one, "transposed": one.T, "flipped": one[::-1]}[turn] for one in images]
    titles = [f"Klassad som {random.integers(10)}" for _ in images] * int(random.integers(2))
    columns = len(images) if len(images) < 4 else len(images) // 2
    name = " ".join(map(str, [*(getattr(one, "name", one) for one in options.values()), turn]))
    return digits(shown, columns, titles, **options), name


def bars(series, labels=None, lying=False, low=None, look="default", grid=False, **options):
    """`series` has a row for each method."""
    series = np.atleast_2d(series)
    places, width = np.arange(series.shape[1]), options.get("width", 0.8) / len(series)
    with style.context(look):
        figure = Figure((5.6, 4.2))
        plot = figure.add_subplot()
        for at, values in enumerate(series):
            colours = (
                [f"C{n}" for n in places] if options.get("colourful") else options.get("colour")
            )
            edge = {"edgecolor": "black", "linewidth": 0.6} if options.get("outlined") else {}
            drawn = (plot.barh if lying else plot.bar)(
                places + at * width, values, width, label=f"Metod {at + 1}", color=colours, **edge
            )
            if options.get("numbered") and len(series) == 1:
                plot.bar_label(drawn, fmt="%.3g", fontsize=7, padding=options["numbered"])
        (plot.set_yticks if lying else plot.set_xticks)(places, labels or list(map(str, places)))
        (plot.set_xlim if lying else plot.set_ylim)(low, None)
        plot.set_title(options.get("title", ""))
        if grid:
            plot.grid(True)
        if len(series) > 1:
            plot.legend(loc=options.get("legend", "lower right"))
    return figure


def any_bars(series, random):
    series = np.atleast_2d(series)
    starts_high = random.random() < 0.5 and series.min() > 0.4 * series.max()
    options = {
        "lying": random.random() < 0.2,
        "low": series.min() - 0.3 * np.ptp(series) if starts_high else None,
        "look": random.choice(["default", "default", "ggplot", "seaborn-v0_8", "dark_background"]),
        "grid": random.random() < 0.5,
        "width": random.choice([0.8, 0.8, 0.6, 0.35] if len(series) == 1 else [0.8, 0.6]),
        "colourful": len(series) == 1 and random.random() < 0.15,
        "outlined": random.random() < 0.4,
        "numbered": random.choice([0, 0, 2, -12]),
        "legend": random.choice(["upper right", "lower right", "best"]),
    }
    return bars(series, **options), " ".join(f"{k}={v}" for k, v in options.items() if v)


def no_digits(problem, random):
    """A figure that shows no sample, and what it is."""
    own = problem.train[:, problem.train_labels == random.choice(problem.classes)].astype(float)
    kind = random.choice(["means", "singular", "heat", "curves", "type", "bars", "points"])
    if kind == "means":
        means = [problem.train[:, problem.train_labels == c].mean(axis=1) for c in problem.classes]
        return any_digits(list(problem.images(np.transpose(means))), random)[0], kind
    if kind == "singular":
        basis = np.linalg.eigh(own @ own.T)[1][:, :-4:-1]
        return any_digits(list(problem.images(basis * np.sign(basis.sum(axis=0)))), random)[0], kind
    if kind == "heat":
        return any_digits([100 * np.eye(10) + random.poisson(4, (10, 10))], random)[0], kind
    if kind == "bars":
        return any_bars(random.uniform(1, 9, random.integers(2, 7)), random)[0], kind
    figure = Figure((5.6, 4.2))
    plot = figure.add_subplot()
    if kind == "curves":
        plot.plot(random.random((12, 3)).cumsum(axis=0), "o-", linewidth=random.integers(1, 5))
    elif kind == "points":
        plot.scatter(*random.random((2, 30)), s=random.integers(20, 900))
    else:
        font = {"family": random.choice(["serif", "sans-serif"]), "size": random.integers(24, 60)}
        weight = random.choice(["normal", "bold"])
        plot.text(0, 0.1, "0 1 2 3 4\n5 6 7 8 9\n‖ l | I O", weight=weight, **font)
    return figure, kind


def mistreated(figure, how, random):
    """As the bytes of an image file."""
    image = Image.open(io.BytesIO(saved(figure, dpi=random.integers(70, 130)))).convert("RGB")
    if how == "screenshot":
        image = ImageOps.expand(image, (2, 60, 2, 2), (240, 240, 240))
        ImageDraw.Draw(image).rectangle((0, 0, image.width, 24), fill=(30, 60, 110))
        ImageDraw.Draw(image).text((8, 34), "File  Edit  View  Insert  Tools", fill="black")
        image = ImageOps.expand(image, tuple(random.integers(0, 90, 4).tolist()), "white")
        image = ImageOps.scale(image, random.uniform(0.7, 1.5))
    if how == "small":
        image = ImageOps.scale(image, 0.5)
    stream = io.BytesIO()
    image.save(stream, "JPEG" if how == "jpeg" else "PNG", quality=int(random.integers(35, 80)))
    return stream.getvalue()
