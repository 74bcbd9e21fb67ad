"""The pictures that TensorBoard shows."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image

from torchtext_som.report.colors import DENSITY_RAMP, DISTANCE_RAMP, INK, ramp, region_colors, rgb
from torchtext_som.report.lattice import Lattice

_WHITE = 255  # the last entry of a picture's palette
_SHADES = 64


def grid_picture(lattice: Lattice, values: np.ndarray, categorical: bool) -> Image.Image:
    """A cell per node, coloured by its group, or from light to dark by its value."""
    if categorical:
        groups = np.unique(values, return_inverse=True)[1]
        colors = rgb(region_colors(lattice.touching(groups, groups.max() + 1)))
        palette, shade = np.unique(colors, axis=0, return_inverse=True)
        shade = shade.ravel()[groups]
    else:
        values = np.nan_to_num(values.astype(float), posinf=0, neginf=0)
        palette = ramp(DISTANCE_RAMP, _SHADES)
        shade = ((values - values.min()) / (np.ptp(values) or 1) * (_SHADES - 1)).round()
    owners = _pixel_owners(lattice.rows, lattice.cols, lattice.hexagonal)
    picture = Image.fromarray(np.append(shade, len(palette)).astype(np.uint8)[owners])
    picture.putpalette(palette.tobytes() + b"\xff\xff\xff")
    return picture


@lru_cache(maxsize=1)
def _pixel_owners(rows: int, cols: int, hexagonal: bool) -> np.ndarray:
    """The node that each pixel shows, or -1."""
    width = 2 * int(np.clip(160 // max(rows, cols), 2, 24))
    if not hexagonal:
        return np.arange(rows * cols).reshape(rows, cols).repeat(width, 0).repeat(width, 1)
    pitch = round(width * 0.75**0.5)
    y = np.arange(rows * pitch + pitch // 3)[:, None]
    x = np.arange(cols * width + width // 2 * (rows > 1)) + 0.5
    # A row of pointed tops reaches a third of a pitch into the row above.
    row = y // pitch
    from_centre = np.abs((x / width - row % 2 / 2) % 1 - 0.5)
    row = row - ((y % pitch + 0.5) / pitch < from_centre * 2 / 3)
    col = np.floor(x / width - row % 2 / 2).astype(int)
    return np.where((row >= 0) & (row < rows) & (col >= 0) & (col < cols), row * cols + col, -1)


def confusion_picture(matrix: np.ndarray, classes: Sequence[str]) -> Image.Image:
    """True classes down, predicted ones across, shaded by their share of the row."""
    from PIL import ImageDraw, ImageFont

    count = len(classes)
    # TensorBoard shrinks a picture that is over 320 pixels wide until it is clicked.
    cell = 26 if count <= 32 else max(832 // count, 1)
    share = matrix / matrix.sum(axis=1, keepdims=True).clip(min=1)
    # The square root keeps a few mistakes visible beside a full diagonal.
    shade = np.where(matrix > 0, np.sqrt(share) * (_SHADES - 1), _WHITE).astype(np.uint8)
    cells = Image.fromarray(shade.repeat(cell, 0).repeat(cell, 1))
    palette = ramp(DENSITY_RAMP, _SHADES)
    cells.putpalette(palette.tobytes() + b"\xff" * 3 * (256 - _SHADES))
    if count > 32:
        return cells

    font = ImageFont.load_default(10)
    # The built-in font has Latin letters only. The table beside the picture has every name.
    names = [name[:24] if name.isascii() and name.isprintable() else "" for name in classes]
    left, top = int(max(map(font.getlength, names))) + 34, 40
    picture = Image.new("RGB", (left + cells.width + 8, top + cells.height + 8), "white")
    picture.paste(cells, (left, top))
    draw = ImageDraw.Draw(picture)
    middle = (np.arange(count) + 0.5) * cell
    draw.text((left + cells.width / 2, 14), "predicted", INK, font, "mm")
    draw.text((left - 8, top - 10), "true", INK, font, "rm")
    for number, name in enumerate(names):
        draw.text((left - 8, top + middle[number]), f"{name}  {number}", INK, font, "rm")
        draw.text((left + middle[number], top - 10), str(number), INK, font, "mm")
    for true, predicted in np.argwhere(matrix):
        ink = "white" if share[true, predicted] > 0.4 else INK
        place = (left + middle[predicted], top + middle[true])
        documents = int(matrix[true, predicted])
        draw.text(
            place, f"{documents // 1000}k" if documents > 9999 else str(documents), ink, font, "mm"
        )
    return picture.quantize(128)
