"""Kohonen's online rule: after each document, every node moves towards it by rate × pull."""

from collections.abc import Iterable

import torch
from torch import Tensor

from torchtext_som.matrix.rows import Block
from torchtext_som.models.som.grid import Grid, pull
from torchtext_som.models.som.metrics import Metric


def online_update(
    weight: Tensor,
    block: Block,
    sizes: Tensor,
    steps: Iterable[tuple[int, float, float]],
    metric: Metric,
    grid: Grid,
    neighborhood: str,
) -> None:
    """Apply one update for each (row, learning rate, sigma) of `steps`.

    A move shrinks all of a node's weights, but adds to only a few. So the shrinking is kept as
    one factor per node, and a step touches only the document's own features.
    """
    scale, node_sizes, least_scale = weight.new_ones(len(grid)), metric.sizes(weight), 1.0
    for index, rate, sigma in steps:
        rate = min(rate, 1 - 1e-6)
        least_scale *= 1 - rate
        if least_scale < 1e-20:  # float32 would soon underflow
            node_sizes = metric.sizes(weight.mul_(scale))
            scale, least_scale = torch.ones_like(scale), 1 - rate
        columns, x = block.row(index)
        columns, x = columns.long(), x[:, None]
        w = weight.index_select(0, columns).mul_(scale)
        winner = metric.affinity(
            metric.pair_overlap(x, w).sum(0), sizes[index], node_sizes
        ).argmax()
        away = grid.squared_distances.index_select(0, winner)[0]
        move = pull(away, neighborhood, sigma).mul_(rate)
        stay = 1 - move
        untouched = node_sizes.sub_(metric.pair_overlap(w, w).sum(0)).clamp_(min=0)
        w.lerp_(x, move)
        node_sizes = metric.pair_overlap(w, w).sum(0).addcmul_(untouched, stay**metric.power)
        weight.index_copy_(0, columns, w.div_(scale.mul_(stay)))
    weight.mul_(scale)
