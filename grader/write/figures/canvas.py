"""What all plots share: the column's width, the text's typeface, and a way to a PNG."""

import io
import warnings
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from PIL import Image

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Lengths are in millimetres.
WIDTH = 84
DPI = 360
MILLIMETRES_PER_INCH = 25.4
# Classes differ in marker and line as well, since reports are printed in grey.
COLOURS = ("#1f4e79", "#d9822b", "#3c8d5a", "#8e3b8e", "#555555")
MARKERS = "os^Dv"
DASHES = ("-", "--", "-.", ":")
_STYLE = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 8.5,
    "text.parse_math": False,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.labelpad": 2,
    "axes.titlesize": 8.5,
    "axes.titlepad": 3,
    "grid.linewidth": 0.3,
    "grid.color": "#cccccc",
    "lines.linewidth": 1,
    "lines.markersize": 3,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1,
    "legend.borderaxespad": 0,
    **{f"{axis}tick.major.{key}": value for axis in "xy" for key, value in
       (("width", 0.5), ("size", 2), ("pad", 2))},
}  # fmt: skip

Plot = Callable[[], "Figure"]


def draw(plots: Mapping[str, Plot]) -> dict[str, bytes]:
    """A PNG of each plot. The user's own matplotlib settings play no part."""
    import matplotlib

    style: Any = {**matplotlib.rcParamsDefault, **_STYLE}
    del style["backend"]
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return {name: _png(plot()) for name, plot in plots.items()}


def sheet(height: float, width: float = WIDTH) -> "Figure":
    from matplotlib.figure import Figure

    return Figure((width / MILLIMETRES_PER_INCH, height / MILLIMETRES_PER_INCH), dpi=DPI)


def place(
    figure: "Figure", left: float, bottom: float, width: float, height: float, **options: Any
) -> Any:
    """Axes at a fixed place, which is several times quicker than a layout engine."""
    across, up = figure.get_size_inches() * MILLIMETRES_PER_INCH
    return figure.add_axes((left / across, bottom / up, width / across, height / up), **options)


def ruled(figure: "Figure") -> "Axes":
    """The whole sheet to draw on, in millimetres from its top left corner."""
    across, up = figure.get_size_inches() * MILLIMETRES_PER_INCH
    axes: Axes = place(figure, 0, 0, across, up, xlim=(0, across), ylim=(up, 0))
    axes.set_axis_off()
    return axes


def class_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def ticks_with(decimal: str) -> Callable[[float, Any], str]:
    return lambda value, _: f"{value:g}".replace(".", decimal).replace("-", "−")


def _png(figure: "Figure") -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombuffer("RGBA", size, pixels).convert("RGB")
    red, green, blue = image.split()
    stream = io.BytesIO()
    (red if red == green == blue else image).save(stream, "PNG", dpi=(DPI, DPI), compress_level=3)
    return stream.getvalue()
