"""The chart that ends a sweep."""

import math
from collections.abc import Sequence

import numpy as np

from torchtext_som.report.colors import INK, MUTED
from torchtext_som.report.svg import one_line, svg_document, svg_text, text_width

_ROW, _PLOT, _TOP, _MARGIN = 24, 400, 58, 16
_BEST, _OTHER = "#c2571a", "#2f74ac"


def sweep_chart(
    names: Sequence[str],
    means: Sequence[float],
    spreads: Sequence[float],
    metric: str,
    best: int | None,
) -> str:
    """An SVG with a row per configuration: a dot at the mean and a bar of ± the spread.

    `best` is the row to mark. A mean of NaN gives a row without a result, and a spread of NaN or 0
    a dot without a bar.
    """
    mean = np.array(means, float)
    spread = np.nan_to_num(np.array(spreads, float), posinf=0)
    known = np.isfinite(mean)
    ticks = _ticks(np.r_[(mean - spread)[known], (mean + spread)[known]])
    decimals = max(0, -math.floor(math.log10(ticks[1] - ticks[0]) + 1e-9))
    digits = max(decimals + 1, 3 if np.abs(ticks).max() < 10 else 0)
    left = 2 * _MARGIN + max((text_width(one_line(name), 14) for name in names), default=0)
    right, bottom = left + _PLOT + _MARGIN, _TOP + _ROW * len(names)

    def at(value: float) -> float:
        return round(left + _PLOT * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    heading = f"{metric}: mean ± standard deviation" if spread.any() else metric
    parts = [svg_text(_MARGIN, 30, heading, f'font-size="16" font-weight="bold" fill="{INK}"')]
    for tick in ticks:
        parts.append(f'<path d="M{at(tick)} {_TOP - 6}V{bottom + 4}" stroke="#dde1e8"/>')
        style = f'text-anchor="middle" font-size="12" fill="{MUTED}"'
        parts.append(svg_text(at(tick), bottom + 20, f"{tick:.{decimals}f}", style))
    widest = 0.0
    for row, name in enumerate(names):
        y = _TOP + _ROW * (row + 0.5)
        color, weight = (_BEST, "bold") if row == best else (_OTHER, "normal")
        style = f'fill="{INK}" font-weight="{weight}"'
        if row == best or row % 2 == 0:
            band = f'width="100%" height="{_ROW}" fill="{color}"'
            opacity = 0.12 if row == best else 0.04
            parts.append(f'<rect y="{y - _ROW / 2}" {band} fill-opacity="{opacity}"/>')
        result = f"{mean[row]:.{digits}f}" if known[row] else "no result"
        if known[row] and spread[row]:
            low, high = at(mean[row] - spread[row]), at(mean[row] + spread[row])
            bar = f"M{low} {y - 4}v8m0 -4H{high}m0 -4v8"
            parts.append(f'<path d="{bar}" fill="none" stroke="{color}" stroke-width="1.5"/>')
            result += f" ± {spread[row]:.{digits}f}"
        if known[row]:
            parts.append(f'<circle cx="{at(mean[row])}" cy="{y}" r="4.5" fill="{color}"/>')
        result += " (best)" if row == best else ""
        widest = max(widest, text_width(result, 14))
        parts += [svg_text(_MARGIN, y + 4.5, name, style), svg_text(right, y + 4.5, result, style)]
    width = max(right + widest, text_width(heading, 18)) + _MARGIN
    return svg_document(width, bottom + 36, heading, parts)


def _ticks(values: np.ndarray) -> np.ndarray:
    """Round numbers that enclose the values."""
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    if math.isclose(low, high, rel_tol=1e-6, abs_tol=1e-12):
        low, high = low - (abs(low) or 1) / 20, high + (abs(high) or 1) / 20
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= (high - low) / 6)
    return np.arange(math.floor(low / step), math.ceil(high / step) + 1) * step
