from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.report.views import HOSTILE, hostile_view, large_view, view_of
from torchtext_som.report.figure import map_svg
from torchtext_som.report.pictures import sweep_chart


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


def test_the_chart_puts_means_on_its_axis_and_marks_the_best():
    means, spreads, best = np.array([0.5, 0.7]), np.array([0.1, 0]), np.array([False, True])
    svg = sweep_chart([f"${HOSTILE}$", "b"], means, spreads, best, "nmi")
    ticks = {text.text: float(text.get("x", "nan")) for text in found(svg, "text")}
    dots = [float(dot.get("x")) for dot in found(svg, "use") if "fill" in dot.get("style")]
    assert dots == pytest.approx([ticks["0.70"], ticks["0.50"]])
    assert {"0.500 ± 0.100", "0.700 (best)", f"${' '.join(HOSTILE.split())}$"} <= ticks.keys()
