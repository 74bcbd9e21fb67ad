"""Where the nodes are, and how strongly each pulls the others."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

# Beyond this exponent a Gaussian is below float32 rounding. Stopping there avoids slow subnormals.
_GAUSSIAN_CUTOFF = 30
_LARGEST_USUAL_SIDE = 32  # more nodes cost time, and no longer fit a screen


@dataclass(frozen=True)
class Grid:
    """Node `row * cols + col`. Neighbours are 1 apart; a hexagonal grid shifts odd rows right."""

    rows: int
    cols: int
    hexagonal: bool
    toroidal: bool
    device: torch.device

    def __len__(self) -> int:
        return self.rows * self.cols

    @cached_property
    def positions(self) -> Tensor:
        """Nodes × (x, y)."""
        return torch.stack([self._x, self._row * self._row_height_squared**0.5], 1)

    @cached_property
    def squared_distances(self) -> Tensor:
        """Nodes × nodes, exact: every entry is a multiple of ¼."""
        across, down = ((axis[:, None] - axis).abs_() for axis in (self._x, self._row))
        if self.toroidal:
            across, down = across.minimum(self.cols - across), down.minimum(self.rows - down)
        return across.square_().add_(down.square_(), alpha=self._row_height_squared)

    def are_adjacent(self, squared_distances: Tensor) -> Tensor:
        """Six nodes surround a hexagon, and eight a square."""
        return (squared_distances > 0) & (squared_distances <= 2)

    def adjacent_pairs(self) -> Tensor:
        """Pairs × 2, each pair once."""
        return self.are_adjacent(self.squared_distances).triu().nonzero()

    @property
    def _row(self) -> Tensor:
        return (torch.arange(len(self), device=self.device) // self.cols).float()

    @property
    def _x(self) -> Tensor:
        col = (torch.arange(len(self), device=self.device) % self.cols).float()
        return col + self._row % 2 / 2 if self.hexagonal else col

    @property
    def _row_height_squared(self) -> float:
        return 0.75 if self.hexagonal else 1.0


def usual_side(documents: int) -> int:
    """The even side of a square of about 5√documents nodes, the SOM Toolbox's rule."""
    return min(2 * max(round((5 * documents**0.5) ** 0.5 / 2), 1), _LARGEST_USUAL_SIDE)


def pull(squared_distances: Tensor, neighborhood: str, sigma: float) -> Tensor:
    """The neighbourhood function: 1 at the winner, falling with distance on the grid."""
    if neighborhood == "bubble":
        return (squared_distances <= sigma**2).float()
    exponent = squared_distances * (-0.5 / sigma**2)
    return torch.threshold_(exponent, -_GAUSSIAN_CUTOFF, -torch.inf).exp_()
