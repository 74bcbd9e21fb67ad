"""TensorBoard's pictures and a sweep's chart, drawn by matplotlib. Call them through `paint`."""

import io
import math
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib import colors, font_manager, image, patches, style, ticker
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from torchtext_som.report.colors import DENSITY_RAMP, DISTANCE_RAMP, region_colors
from torchtext_som.report.lattice import Lattice
from torchtext_som.report.text import one_line, shorten

Steps = Mapping[int, np.ndarray]  # by epoch, a value for each node

# In inches of 100 pixels. TensorBoard shrinks a picture wider than two columns until it is clicked.
_COLUMN, _LINE, _TITLE = 1.7, 0.17, 0.3
_KEY_ROWS, _NAME_LENGTH = 20, 20
_MOST_COUNTED, _MOST_NAMED = 20, 120  # classes whose cells have counts, and whose rows have names
_BEST, _OTHER = "#c2571a", "#2f74ac"
# DejaVu comes with matplotlib. The others add Chinese, Japanese and Korean where installed.
_FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei")


@contextmanager
def _our_style() -> Iterator[None]:
    """Users' text is never read as mathematics, and in an SVG it stays text."""
    fonts = [name for name in _FONTS if name in font_manager.get_font_names()]
    ours = {"font.family": fonts, "font.size": 7, "text.parse_math": False, "svg.fonttype": "none"}
    with style.context(["default", ours]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def get_ready() -> None:
    """A first drawing loads the fonts."""
    confusion(np.eye(2, dtype=int), "01")


@_our_style()
def u_matrices(lattice: Lattice, steps: Steps) -> list[bytes]:
    """A picture for each step, all on one scale."""
    figure, cells = _map(lattice, 2, 3 * _LINE)
    cells.set_cmap(colors.LinearSegmentedColormap.from_list("", DISTANCE_RAMP))
    cells.norm.autoscale(np.ma.masked_invalid(list(steps.values())))
    bar = figure.add_axes((0.07, 0.3 / figure.get_figheight(), 0.86, 0.1 / figure.get_figheight()))
    figure.colorbar(cells, bar, orientation="horizontal")
    return _frames(cells, steps, "mean distance to adjacent nodes", cells.set_array)


@_our_style()
def topics(lattice: Lattice, steps: Steps, names: Sequence[str], final: np.ndarray) -> list[bytes]:
    """A picture for each step, in the colours of the `final` map. Topic −1 is left blank."""
    fills = np.array([*region_colors(lattice.touching(final, len(names))), "#ffffff"])
    columns = min(max(math.ceil(len(names) / _KEY_ROWS), 2), 5)
    figure, cells = _map(lattice, columns, (math.ceil(len(names) / columns) + 1) * _LINE)
    key = [patches.Patch(color=fills[i], label=f"{i} {_name(n)}") for i, n in enumerate(names)]
    figure.legend(handles=key, loc="lower center", ncols=columns, frameon=False, handlelength=1)

    def show(groups: np.ndarray) -> None:  # colours repeat, so the map has the numbers too
        cells.set_facecolor(fills[groups])
        for number in list(cells.axes.texts):
            number.remove()
        for island in lattice.islands(groups)[: len(set(groups.tolist()) - {-1})]:
            cells.axes.text(island.x, island.y, str(island.group), ha="center", va="center")

    return _frames(cells, steps, "topics (a blank node is empty)", show)


@_our_style()
def confusion(matrix: np.ndarray, classes: Sequence[str]) -> list[bytes]:
    """True classes down, predicted ones across, shaded by their share of the row."""
    named = range(0, len(classes), math.ceil(len(classes) / _MOST_NAMED))
    counted, names = len(classes) <= _MOST_COUNTED, [_name(classes[i]) for i in named]
    if len(set(names)) < len(names):  # they differ only in what was cut
        names = [_name(classes[i], 4 * _NAME_LENGTH) for i in named]
    side = max(len(named) * _LINE * (2 if counted else 0.7), _COLUMN)
    axes = Figure((side, side)).add_axes((0, 0, 1, 1), xlabel="predicted", ylabel="true")
    shares = np.ma.masked_equal(matrix, 0) / matrix.sum(axis=1, keepdims=True)
    ramp = colors.LinearSegmentedColormap.from_list("", DENSITY_RAMP)
    # The square root keeps a few mistakes visible beside a full diagonal.
    cells = axes.imshow(shares, ramp, colors.PowerNorm(0.5, 0, 1), interpolation="nearest")
    axes.set_yticks(named, names)
    axes.set_xticks(named, names, rotation=90)
    bar, percent = axes.inset_axes((1.03, 0, 0.12 / side, 1)), ticker.PercentFormatter(1)
    axes.figure.colorbar(cells, bar, label="share of the true class", format=percent)
    for row, column in np.argwhere(matrix * counted):
        ink = "white" if shares[row, column] > 0.4 else "black"
        axes.text(column, row, str(matrix[row, column]), color=ink, ha="center", va="center")
    return [_saved(axes.figure, "png")]


@_our_style()
def sweep_chart(
    names: Sequence[str], means: np.ndarray, spreads: np.ndarray, best: np.ndarray, score: str
) -> str:
    """An SVG with a row for each configuration: a dot at the mean, and a bar of ± the spread."""
    axes = Figure((4, 1.4 * _LINE * len(names))).add_axes((0, 0, 1, 1))
    rows = np.arange(len(names))
    for chosen, color in ((best, _BEST), (~best, _OTHER)):
        axes.errorbar(means[chosen], rows[chosen], xerr=spreads[chosen], fmt="o", color=color)
    axes.set_yticks(rows, list(map(one_line, names)))
    results = [
        f"{mean:.3f}" + f" ± {spread:.3f}" * bool(spread) + " (best)" * bool(is_best)
        for mean, spread, is_best in zip(means, spreads, best, strict=True)
    ]
    axes.secondary_yaxis("right").set_yticks(rows, results)
    title = score + ": mean ± standard deviation" * bool(spreads.any())
    axes.set(title=title, ylim=(len(names) - 0.5, -0.5), axisbelow=True)
    axes.grid(color="#e8ebf0")
    return _saved(axes.figure, "svg").decode()


def _name(text: str, length: int = _NAME_LENGTH) -> str:
    return shorten(one_line(text), length)


def _map(lattice: Lattice, columns: int, key_height: float) -> tuple[Figure, Any]:
    """A figure with a cell for each node, and room for a key below them."""
    width, (left, top), (across, down) = columns * _COLUMN, lattice.origin, lattice.extent
    side = 0.94 * width * min(down / across, 1)
    figure = Figure((width, height := side + key_height + _TITLE))
    axes = figure.add_axes((0.03, key_height / height, 0.94, side / height), animated=True)
    axes.set(xlim=(left, left + across), ylim=(top + down, top), aspect=1)
    axes.set_axis_off()
    corners = lattice.positions[:, None] + lattice.corners
    return figure, axes.add_collection(PolyCollection(corners, antialiased=False), autolim=False)


def _frames(cells: Any, steps: Steps, title: str, show: Callable[[Any], None]) -> list[bytes]:
    """The key is drawn once, and only the map for each step."""
    canvas, frames = FigureCanvasAgg(cells.figure), []
    canvas.draw()
    key = canvas.copy_from_bbox(cells.figure.bbox)
    for step, values in steps.items():
        show(np.ravel(values))
        cells.axes.set_title(f"Epoch {step}: {title}", y=1)
        canvas.restore_region(key)
        cells.figure.draw_artist(cells.axes)
        image.imsave(file := io.BytesIO(), canvas.buffer_rgba(), pil_kwargs={"compress_level": 1})
        frames.append(file.getvalue())
    return frames


def _saved(figure: Any, form: str) -> bytes:
    figure.savefig(file := io.BytesIO(), format=form, bbox_inches="tight")
    return file.getvalue()
