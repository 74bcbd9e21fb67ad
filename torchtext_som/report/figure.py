"""The map as a vector figure for papers.

The SVG is written here: matplotlib cannot mark a line as right-to-left.
"""

import numpy as np

from torchtext_som.report.colors import INK, MUTED, region_colors, rgb
from torchtext_som.report.sharing import as_shown
from torchtext_som.report.text import (
    is_right_to_left,
    shorten,
    svg_document,
    svg_text,
    text_width,
)
from torchtext_som.report.view import MapView

_MARGIN, _LINE, _LEGEND_ROW = 16, 15, 21
Box = tuple[float, float, float, float]


def map_svg(view: MapView) -> str:
    """The topics with borders and keywords, and a legend with each topic's size."""
    view = as_shown(view)
    lattice, topics = view.lattice, len(view.topic_keywords)
    colors = region_colors(lattice.touching(view.node_topics, topics))
    scale = min((640 if topics <= 30 else 900) / lattice.extent.max(), 120)
    width, height = lattice.extent * scale
    shift = _MARGIN - lattice.origin * scale
    legend, legend_width, legend_height = _legend(view, colors, height + 2 * _MARGIN, width)
    width = max(width, legend_width)
    parts = [*_cells(view, colors, scale, shift), *_labels(view, scale, shift), *legend]
    return svg_document(
        width + 2 * _MARGIN, height + legend_height + 3 * _MARGIN, view.title, parts
    )


def _cells(view: MapView, colors: list[str], scale: float, shift: np.ndarray) -> list[str]:
    lattice = view.lattice

    def shapes(nodes: np.ndarray, size: float) -> str:
        corners = lattice.corners * scale * size
        outline = " ".join(f"{x:.2f} {y:.2f}" for x, y in np.diff(corners, axis=0))
        starts = lattice.positions[nodes] * scale + shift + corners[0]
        return "".join(f"M{x:.1f} {y:.1f}l{outline}z" for x, y in starts.tolist())

    fills = np.array(colors)[view.node_topics]
    parts = [f'<g stroke="#fff" stroke-width="{min(scale / 60, 0.6):.2f}">']
    for fill in np.unique(fills):
        parts.append(f'<path fill="{fill}" d="{shapes(fills == fill, 1)}"/>')
        if dots := shapes((fills == fill) & (view.hits == 0), 0.2):
            # Mixed rather than transparent, since some publishers' formats have no transparency.
            pale = (255 - (255 - rgb([fill])) // 3).tobytes().hex()
            parts.append(f'<path fill="#{pale}" stroke="none" d="{dots}"/>')
    ends = (lattice.borders(view.node_topics) * scale + shift).reshape(-1, 4).tolist()
    borders = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*side) for side in ends)
    stroke = f'stroke="{INK}" stroke-width="{np.clip(scale / 14, 0.7, 1.8):.2f}"'
    return [*parts, "</g>", f'<path fill="none" {stroke} stroke-linecap="round" d="{borders}"/>']


def _labels(view: MapView, scale: float, shift: np.ndarray) -> list[str]:
    """Number every island that has room, then add as many keywords as fit, largest first."""
    limit = view.lattice.extent * scale + 2 * _MARGIN
    placed: dict[int, tuple[Box, list[str]]] = {}
    islands = view.lattice.islands(view.node_topics)[:400]

    def place(index: int, lines: list[str]) -> None:
        width = max(text_width(line, 12.5) for line in lines) + 10
        height = _LINE * len(lines) + 4
        island = islands[index]
        allowed = (0.6 if len(lines) == 1 else 0.35) * island.cells * scale**2
        if index in placed and width * height > allowed:
            return
        corner = np.array([island.x, island.y]) * scale + shift - (width / 2, height / 2)
        x, y = np.minimum(corner.clip(min=2), limit - (width + 2, height + 2)).tolist()
        box = (x, y, width, height)
        if not any(_overlap(box, other) for key, (other, _) in placed.items() if key != index):
            placed[index] = box, lines

    for index, island in enumerate(islands):
        if index < len(view.topic_keywords) or island.cells * scale**2 > 700:
            place(index, [str(island.group)])
    for count in (1, 2, 3):
        for index in list(placed):
            topic = islands[index].group
            if words := [shorten(word, 20) for word in view.topic_keywords[topic][:count]]:
                place(index, [f"{topic} {words[0]}", *words[1:]])

    parts = [f'<g text-anchor="middle" font-size="12" fill="{INK}">']
    for (x, y, width, height), lines in placed.values():
        size = f'width="{width:.1f}" height="{height}" rx="4"'
        parts.append(f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="#fff"/>')
        for row, line in enumerate(lines):
            style = 'direction="rtl" ' * is_right_to_left(line) + 'font-weight="bold"' * (row == 0)
            parts.append(svg_text(x + width / 2, y + _LINE * (row + 1) - 1.5, line, style))
    return [*parts, "</g>"]


def _overlap(a: Box, b: Box) -> bool:
    return all(a[i] < b[i] + b[i + 2] + 2 and b[i] < a[i] + a[i + 2] + 2 for i in (0, 1))


def _listed(words: list[str]) -> str:
    comma = "، " if words and "\u0600" <= words[0][:1] <= "\u06ff" else ", "
    return comma.join(shorten(word, 20) for word in words)


def _legend(
    view: MapView, colors: list[str], top: float, room: float
) -> tuple[list[str], float, float]:
    """Its parts, width and height: as many columns as roughly fit under the map."""
    topics = np.unique(view.node_topics).tolist()
    shown = 4 if len(topics) <= 30 else 3
    names = [_listed(view.topic_keywords[topic][:shown]) for topic in topics]
    sizes = [f"{view.topic_sizes[topic]:,}" for topic in topics]
    indent = 26 + text_width(str(topics[-1]), 12)
    needed = indent + max(text_width(f"{n} {s}", 11.5) for n, s in zip(names, sizes, strict=True))
    columns = min(max(int(1.2 * room // (needed + _MARGIN)), 1), len(topics))
    pitch = max(needed + _MARGIN, (room + _MARGIN) / max(columns, 2))
    rows = -(-len(topics) // columns)
    parts = [f'<g font-size="12" fill="{INK}">']
    for index, (topic, name, size) in enumerate(zip(topics, names, sizes, strict=True)):
        x, y = _MARGIN + index // rows * pitch, top + index % rows * _LEGEND_ROW
        swatch = f'width="13" height="13" rx="3" fill="{colors[topic]}"'
        parts += [
            f'<rect x="{x:.1f}" y="{y:.1f}" {swatch}/>',
            svg_text(x + indent - 7, y + 11, str(topic), 'text-anchor="end" font-weight="bold"'),
            svg_text(x + indent, y + 11, name),
            svg_text(x + pitch - _MARGIN, y + 11, size, f'text-anchor="end" fill="{MUTED}"'),
        ]
    return [*parts, "</g>"], columns * pitch - _MARGIN, rows * _LEGEND_ROW - 8
