"""Plot data drawn with Matplotlib, for the report's pages and for image files."""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify.errors import InputError
from verify.evidence import Plot, Series
from verify.language.spelling import RAISED
from verify.report.prose import readable
from verify.suite.storage import write_atomically

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

# With no date in it, the same plot gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": {"CreationDate": None},
}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.family": ["DejaVu Sans", "STIXGeneral", "sans-serif"],  # the second has script capitals
    "font.size": 9.5,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "svg.fonttype": "none",
    "svg.hashsalt": "verify",
}
# Okabe and Ito's colours. Dashes and markers vary too, so that series differ in grey print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#333333", "#e69f00", "#56b4e9")
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "os^Dv"

# Inches. A fixed layout takes a third of the time of a measured one.
_WIDTH, _AXES_HEIGHT, _LEFT, _RIGHT, _BELOW, _LINE = 4.7, 2.5, 0.8, 0.2, 0.55, 0.19
_CHARACTERS = 54
_LEGEND_ENTRIES = 16


def save(plots: Sequence[Plot], path: Path) -> None:
    """Write plots side by side, two to a row, as PNG, SVG or PDF according to the suffix of ``path``."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise InputError(f"cannot tell the format of the plot {path}: end its name in .png, .svg or .pdf")
    if not plots:
        raise InputError(f"there is nothing to plot in {path}")
    write_atomically(path, render(plots, kind))


def render(plots: Sequence[Plot], kind: str) -> bytes:
    import matplotlib

    above = 0.15 + _LINE * max(len(_wrap(plot.title).splitlines()) for plot in plots)
    below = _BELOW + 0.1 + _LINE * max(_legend_shape(plot)[1] for plot in plots)
    cell = above + _AXES_HEIGHT + below
    columns, rows = min(len(plots), 2), math.ceil(len(plots) / 2)
    width, height = columns * _WIDTH, rows * cell
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # in SVG, the reader's own fonts supply it
        figure = _figure(len(plots))
        figure.set_size_inches(width, height)
        for index, (axes, plot) in enumerate(zip(figure.axes, plots, strict=True)):
            left, bottom = index % 2 * _WIDTH, height - (index // 2 + 1) * cell + below
            box = (left + _LEFT) / width, bottom / height, (_WIDTH - _LEFT - _RIGHT) / width, _AXES_HEIGHT / height
            _erase(axes)
            axes.set_position(box)
            _draw(axes, plot)
            _legend(axes, plot, ((left + _WIDTH / 2) / width, (bottom - _BELOW) / height))
        image = io.BytesIO()
        figure.savefig(image, format=kind, dpi=160, metadata=_METADATA[kind])
    return image.getvalue()


@cache
def _figure(count: int) -> "Figure":
    """One figure serves every plot: building axes and their ticks costs as much as drawing them."""
    from matplotlib.figure import Figure

    figure = Figure()
    figure.subplots(1, count)
    return figure


def _erase(axes: "Axes") -> None:
    """``Axes.clear`` would discard the ticks."""
    for artist in filter(None, (*axes.lines, *axes.patches, axes.get_legend())):
        artist.remove()
    axes.relim()
    axes.set_xlim(0, 1, auto=True)
    axes.set_ylim(0, 1, auto=True)


def _wrap(text: str) -> str:
    # XML has no way to hold a control character.
    printable = "".join(character if character.isprintable() else " " for character in readable(text))
    return textwrap.fill(printable, _CHARACTERS, max_lines=4, placeholder=" …")


def _draw(axes: "Axes", plot: Plot) -> None:
    labels = list(dict.fromkeys(series.label for series in plot.series))
    for series in plot.series:
        _draw_series(axes, plot, series, labels.index(series.label))
    axes.set_title(_wrap(plot.title), y=1)  # a given y spares Matplotlib a search for overlaps
    for axis, label, scale, place in (
        (axes.xaxis, plot.xlabel, plot.xscale, (0.5, -0.125)),
        (axes.yaxis, plot.ylabel, plot.yscale, (-0.155, 0.5)),
    ):
        axis.set_label_text(_wrap(label))
        axis.set_label_coords(*place)
        _ticks(axis, scale)
    axes.set_aspect("equal" if plot.equal_axes else "auto", adjustable="datalim")


def _ticks(axis: "Axis", scale: str) -> None:
    """A logarithmic axis is a linear one in the exponent, since Matplotlib's own labels it in mathtext."""
    from matplotlib.ticker import MaxNLocator, ScalarFormatter

    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=scale == "log"))
    axis.set_major_formatter((lambda exponent, _: _power_of_ten(exponent)) if scale == "log" else ScalarFormatter())


def _power_of_ten(exponent: float) -> str:
    if float(exponent).is_integer():
        return "10" + str(int(exponent)).translate(RAISED)
    return f"{10**exponent:.3g}"


def _coordinates(values: Sequence[float], scale: str) -> list[float]:
    return [math.log10(value) if value > 0 else math.nan for value in values] if scale == "log" else list(values)


def _draw_series(axes: "Axes", plot: Plot, series: Series, index: int) -> None:
    if len(series.x) != len(series.y):
        raise InputError(f"a series of the plot {plot.title!r} has {len(series.x)} x and {len(series.y)} y values")
    x, y = _coordinates(series.x, plot.xscale), _coordinates(series.y, plot.yscale)
    colour = _COLOURS[index % len(_COLOURS)]
    if series.style == "region":
        axes.fill(x, y, facecolor=(colour, 0.16), edgecolor=colour, linewidth=0.8, label=series.label)
        return
    axes.plot(
        x,
        y,
        color=colour,
        linestyle="" if series.style == "points" else _DASHES[index % len(_DASHES)],
        marker="" if series.style == "line" else _MARKERS[index % len(_MARKERS)],
        # Later series are thinner and their hollow marks smaller, so that one does not hide another that it lies on.
        linewidth=max(2.2 - 0.4 * index, 1.1),
        markersize=max(9 - 1.5 * index, 4) if series.style == "marked-line" else 5,
        markerfacecolor="none" if series.style == "marked-line" else colour,
        label=series.label,
    )


def _legend_labels(plot: Plot) -> list[str]:
    return list(dict.fromkeys(series.label for series in plot.series if series.label))[:_LEGEND_ENTRIES]


def _legend_shape(plot: Plot) -> tuple[int, int]:
    """The columns and the lines of text of the legend."""
    labels = [_wrap(label) for label in _legend_labels(plot)]
    columns = max(1, min(3, (_CHARACTERS + 10) // (max(map(len, labels), default=0) + 9)))
    return columns, math.ceil(sum(label.count("\n") + 1 for label in labels) / columns)


def _legend(axes: "Axes", plot: Plot, top: tuple[float, float]) -> None:
    """Series with one label share a style and an entry."""
    handles = {artist.get_label(): artist for artist in (*axes.patches, *axes.lines)}
    if labels := _legend_labels(plot):
        axes.legend(
            [handles[label] for label in labels],
            [_wrap(label) for label in labels],
            loc="upper center",
            bbox_to_anchor=top,
            bbox_transform=axes.figure.transFigure,
            ncols=_legend_shape(plot)[0],
            frameon=False,
            borderaxespad=0,
            fontsize=9,
        )
