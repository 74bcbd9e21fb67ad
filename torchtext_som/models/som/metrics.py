"""Distances, all written in the three sums that sparse rows give cheaply.

With a vector's size Σ|v|ᵖ and the overlap of a document x and a node w (x·w when p = 2; when p = 1,
Σ min(|x|, |w|) where the signs agree), Σ|x − w|ᵖ = size(x) + size(w) − 2 overlap(x, w).
"""

from collections.abc import Callable

import torch
from torch import Tensor

from torchtext_som.matrix.memory import workspace
from torchtext_som.matrix.rows import Block, Rows

_TINY = 1e-30  # stands in for a size of zero in a denominator


class SquaredEuclidean:
    power = 2
    unit_rows = False

    def prepare(self, rows: Rows) -> tuple[Rows, Tensor]:
        """The rows scaled as this metric needs, and their sizes, which are 0 for empty rows."""
        sizes = rows.power_sums(self.power)
        if not self.unit_rows:
            return rows, sizes
        filled = sizes > 0
        # Rows that have unit length already, as TF-IDF usually does, are not copied.
        off = filled & ((sizes - 1).abs() > 1e-5)
        if off.any():
            rows = rows.scaled(torch.where(off, sizes, 1) ** (-1 / self.power))
        return rows, filled.float()

    def sizes(self, table: Tensor) -> Tensor:
        """The size of each column."""
        parts = table.split(max(workspace(table.device) // table.shape[1], 1))
        return torch.stack([self.pair_overlap(part, part).sum(0) for part in parts]).sum(0)

    def overlap_with(self, table: Tensor) -> Callable[[Block], Tensor]:
        """A function from a block of rows to their overlap with each column of `table`."""
        return lambda block: block @ table

    def pair_overlap(self, x: Tensor, w: Tensor) -> Tensor:
        """The terms of the overlap, element by element."""
        return x * w

    def affinity(self, overlap: Tensor, row_sizes: Tensor, node_sizes: Tensor) -> Tensor:
        """The cheapest score that is highest at a document's nearest node. Overwrites `overlap`."""
        return overlap.sub_(node_sizes, alpha=0.5)

    def distance(self, affinity: Tensor, row_sizes: Tensor) -> Tensor:
        return (row_sizes - 2 * affinity).clamp(min=0)


class Euclidean(SquaredEuclidean):
    def distance(self, affinity: Tensor, row_sizes: Tensor) -> Tensor:
        return super().distance(affinity, row_sizes).sqrt()


class Manhattan(SquaredEuclidean):
    """On rows that sum to 1, or the node with the smallest sum would win nearly every document."""

    power = 1
    unit_rows = True

    def overlap_with(self, table: Tensor) -> Callable[[Block], Tensor]:
        ceilings = table.amax(1).masked_fill_(table.amin(1) < 0, torch.inf)
        return lambda block: block.overlap(table, ceilings)

    def pair_overlap(self, x: Tensor, w: Tensor) -> Tensor:
        return w.abs() if x is w else w.clamp(x.clamp(max=0), x.clamp(min=0)).abs()


class Cosine(SquaredEuclidean):
    """1 − cos, on rows of unit length, so that long documents do not outweigh short ones."""

    unit_rows = True

    def affinity(self, overlap: Tensor, row_sizes: Tensor, node_sizes: Tensor) -> Tensor:
        return overlap.mul_(node_sizes.clamp(min=_TINY).rsqrt())

    def distance(self, affinity: Tensor, row_sizes: Tensor) -> Tensor:
        return (1 - affinity * row_sizes.clamp(min=_TINY).rsqrt()).clamp(min=0)


class Jaccard(SquaredEuclidean):
    """1 − x·w / (|x|² + |w|² − x·w)."""

    def affinity(self, overlap: Tensor, row_sizes: Tensor, node_sizes: Tensor) -> Tensor:
        return overlap.div_(row_sizes + node_sizes.clamp(min=_TINY))

    def distance(self, affinity: Tensor, row_sizes: Tensor) -> Tensor:
        return (1 - affinity / (1 - affinity)).clamp(min=0)


Metric = SquaredEuclidean

METRICS: dict[str, Metric] = {
    "cosine": Cosine(),
    "euclidean": Euclidean(),
    "sqeuclidean": SquaredEuclidean(),
    "manhattan": Manhattan(),
    "jaccard": Jaccard(),
}
