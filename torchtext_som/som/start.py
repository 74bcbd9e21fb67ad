"""The codebook before training."""

import numpy as np
import torch
from torch import Tensor

from torchtext_som import distributed
from torchtext_som.matrix import Rows
from torchtext_som.matrix.rows import vstack
from torchtext_som.som.grid import Grid
from torchtext_som.svd import principal_axes

SAMPLE_SIZE = 2048


def sample(rows: Rows, sizes: Tensor, count: int, seed: int) -> Rows:
    """Up to `count` distinct, non-empty rows, the same on every process.

    They are drawn by a seeded hash of their content, so neither the order of the documents nor
    the way they are shared among processes changes the draw.
    """
    weights = np.random.default_rng(seed).random((rows.width, 16), np.float32)
    filled = (sizes > 0).nonzero()[:, 0]
    # Two projections, because different rows often share one float32. The product is wider than
    # that, since a narrow one rounds differently from row to row.
    high, low = (
        (rows @ torch.from_numpy(weights).to(rows.device))[filled, :2].view(torch.int32).long().T
    )
    keys, order = ((high * 2_654_435_761 % 2**32) << 31 | low % 2**31).sort(stable=True)
    is_first = torch.cat([keys[:1] == keys[:1], keys[1:] != keys[:-1]])
    chosen, by_row = filled[order[is_first][:count]].sort()
    shards = distributed.gather((keys[is_first][by_row].cpu().numpy(), rows.take(chosen).to_host()))
    first = np.unique(np.concatenate([keys for keys, _ in shards]), return_index=True)[1]
    return Rows.of(vstack([part for _, part in shards])[first[:count]], rows.device)


def pca_winners(rows: Rows, grid: Grid, seed: int) -> Tensor:
    """Spread the rows evenly over the grid by their first two principal components.

    Nodes then start as means of documents, which suits every metric; points on the plane of the
    components would have negative weights and unequal lengths.
    """
    scores = rows @ principal_axes(rows, 2, iterations=3, seed=seed, center=True)
    ranks = scores.argsort(dim=0, stable=True).argsort(dim=0)
    first, second = ranks[:, 0], ranks[:, -1]
    down, across = (first, second) if grid.rows > grid.cols else (second, first)
    return down * grid.rows // len(rows) * grid.cols + across * grid.cols // len(rows)


def sampled_nodes(rows: Rows, nodes: int) -> Tensor:
    """Features × nodes: each node is one of the rows, which are in random order."""
    places = torch.arange(min(len(rows), nodes), device=rows.device)
    columns = rows.take(places).group_sums(places, len(places)).contiguous()
    return (
        columns
        if len(places) == nodes
        else columns.repeat(1, -(-nodes // len(places)))[:, :nodes].contiguous()
    )


def random_nodes(rows: Rows, nodes: int, seed: int) -> Tensor:
    """Features × nodes: the mean row, each entry times a random factor from 0 to 2."""
    mean = rows.transposed_times(torch.ones(len(rows), 1, device=rows.device)) / len(rows)
    factors = np.random.default_rng(seed).random((rows.width, nodes), np.float32)
    return torch.from_numpy(factors).to(rows.device).mul_(2 * mean)
