"""The codebook before training."""

import numpy as np
import torch
from torch import Tensor

from torchtext_som.matrix.rows import Rows
from torchtext_som.matrix.svd import principal_axes
from torchtext_som.models.som.grid import Grid

SAMPLE_SIZE = 2048  # rows that a start looks at: enough for two principal components
_ITERATIONS = 3  # of the power method; a rough order of the rows is all that is needed


def pca_winners(rows: Rows, grid: Grid, seed: int) -> Tensor:
    """Spread the rows evenly over the grid by their first two principal components.

    Nodes then start as means of documents, which suits every metric; points on the plane of the
    components would have negative weights and unequal lengths.
    """
    scores = rows @ principal_axes(rows, 2, iterations=_ITERATIONS, seed=seed, center=True)
    ranks = scores.argsort(dim=0, stable=True).argsort(dim=0)
    first, second = ranks[:, 0], ranks[:, -1]
    down, across = (first, second) if grid.rows > grid.cols else (second, first)
    return down * grid.rows // len(rows) * grid.cols + across * grid.cols // len(rows)


def sampled_nodes(rows: Rows, nodes: int) -> Tensor:
    """Features × nodes: each node is one of the rows, which are in random order."""
    places = torch.arange(min(len(rows), nodes), device=rows.device)
    columns = rows.take(places).group_sums(places, len(places))
    return columns.repeat(1, -(-nodes // len(places)))[:, :nodes].contiguous()


def random_nodes(rows: Rows, nodes: int, seed: int) -> Tensor:
    """Features × nodes: the mean row, each entry times a random factor from 0 to 2."""
    mean = rows.transposed_times(torch.ones(len(rows), 1, device=rows.device)) / len(rows)
    factors = np.random.default_rng(seed).random((rows.width, nodes), np.float32)
    return torch.from_numpy(factors).to(rows.device).mul_(2 * mean)
