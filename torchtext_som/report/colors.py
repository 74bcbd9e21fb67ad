"""Colours that stay apart for readers with any of the three kinds of colour blindness."""

from collections.abc import Sequence

import numpy as np

INK = "#1d2433"
MUTED = "#5b6477"
# Searched for the largest least `contrasts`, among colours of moderate lightness and chroma.
PALETTE = (
    *("#6392de", "#ebab58", "#3a836e", "#eec5c4", "#825dac", "#7db79e"),
    *("#e5eaae", "#b25a36", "#bfadea", "#91e6ff", "#bf71a9", "#979a32"),
)
# Ramps darken steadily, so they also read in greyscale.
DISTANCE_RAMP = ("#fdf6e3", "#f7cf8a", "#e58b5c", "#ad4763", "#47215c")
DENSITY_RAMP = ("#eef7ee", "#b3dfce", "#5db4c3", "#2f74ac", "#1b2f6b")

# Typical vision, then protanopia, deuteranopia and tritanopia (Machado et al. 2009), in linear RGB.
_VISIONS = np.array(
    [
        [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ]
)
# Oklab (Ottosson 2020): linear RGB to cone responses, and their cube roots to L, a and b.
_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_LAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])
_FAR_ENOUGH = 0.11


def rgb(colors: Sequence[str]) -> np.ndarray:
    return np.array([list(bytes.fromhex(color[1:])) for color in colors], np.uint8).reshape(-1, 3)


def contrasts(colors: Sequence[str]) -> np.ndarray:
    """The Oklab distance between each two colours, for the reader who sees them most alike."""
    encoded = rgb(colors) / 255
    linear = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)
    seen = np.cbrt((linear @ _VISIONS.transpose(0, 2, 1)).clip(0, 1) @ _CONES.T) @ _LAB.T
    return np.linalg.norm(seen[:, :, None] - seen[:, None], axis=-1).min(axis=0)


def region_colors(touching: np.ndarray) -> list[str]:
    """A colour per region, far from its neighbours'. None repeats while the palette lasts."""
    contrast = contrasts(PALETTE).clip(max=_FAR_ENOUGH)
    chosen = np.full(len(touching), -1)
    uses = np.zeros(len(PALETTE))
    repeat_cost = 1 if len(touching) <= len(PALETTE) else 0.008
    # The regions with the most neighbours have the least choice, so they choose first.
    for region in np.argsort(-touching.sum(axis=1), kind="stable"):
        around = chosen[touching[region] & (chosen >= 0)]
        apart = contrast[around].min(axis=0, initial=_FAR_ENOUGH)
        chosen[region] = np.argmax(apart - repeat_cost * uses)
        uses[chosen[region]] += 1
    return [PALETTE[index] for index in chosen]
