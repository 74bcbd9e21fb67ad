from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.report.views import HOSTILE, hostile_view, large_view, view_of
from torchtext_som.report.chart import sweep_chart
from torchtext_som.report.figure import map_svg


def found(svg, tag):
    return ElementTree.fromstring(svg.encode()).findall(f".//{{*}}{tag}")


def texts_of(svg):
    return [text.text for text in found(svg, "text")]


@pytest.mark.parametrize("hexagonal", [True, False])
@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (1, 6), (6, 1), (3, 4)])
def test_the_figure_has_every_cell_and_a_legend_with_sizes(rows, cols, hexagonal):
    svg = map_svg(view_of([(0, "x")] * 1234, rows, cols, hexagonal))
    cells = [path for path in found(svg, "path") if path.get("stroke") is None]
    assert sum(path.get("d").count("z") for path in cells) == rows * cols
    assert {"0 wheat", "wheat, corn", "1,234"} <= set(texts_of(svg))


def test_hostile_keywords_leave_the_figure_well_formed():
    svg = map_svg(hostile_view())
    assert "0 </text><b>x" in texts_of(svg)
    assert found(svg, "title")[0].text == " ".join(HOSTILE.split())


def test_a_hundred_labels_do_not_overlap():
    svg = map_svg(large_view(1000, 40, vocabulary=2000, entries=1000))
    labels = [rect for rect in found(svg, "rect") if rect.get("rx") == "4"]
    boxes = [[float(rect.get(key)) for key in ("x", "y", "width", "height")] for rect in labels]
    assert len(boxes) >= 95
    for (ax, ay, aw, ah), (bx, by, bw, bh) in combinations(boxes, 2):
        assert ax + aw <= bx or bx + bw <= ax or ay + ah <= by or by + bh <= ay


def test_the_chart_puts_means_and_spreads_on_its_axis_and_marks_the_best():
    svg = sweep_chart([HOSTILE, "b", "c"], [0.5, 0.7, np.nan], [0.1, 0, np.nan], "nmi", 1)
    ticks = {text.text: float(text.get("x")) for text in found(svg, "text")}
    assert [float(dot.get("cx")) for dot in found(svg, "circle")] == [ticks["0.50"], ticks["0.70"]]
    (bar,) = (path.get("d") for path in found(svg, "path") if path.get("fill") == "none")
    assert bar.startswith(f"M{ticks['0.40']} ") and f"H{ticks['0.60']}m" in bar
    rows = [" ".join(HOSTILE.split()), "0.500 ± 0.100", "b", "0.700 (best)", "c", "no result"]
    assert texts_of(svg)[-6:] == rows


@pytest.mark.parametrize("means", [[], [0.0], [1.0, 1.0], [-3e5, 2e6], [1e-7, 3e-7], [np.nan]])
def test_the_chart_keeps_any_means_inside_the_picture(means):
    svg = sweep_chart(["name"] * len(means), means, [0] * len(means), "error", None)
    width = float(ElementTree.fromstring(svg).get("width"))
    dots = [float(dot.get("cx")) for dot in found(svg, "circle")]
    assert len(dots) == np.isfinite(means).sum()
    assert all(0 < x < width for x in dots)
