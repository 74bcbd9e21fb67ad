"""The two rules that train a codebook.

Batch: each node becomes the neighbourhood-weighted mean of the documents.
Kohonen's online rule: after each document, every node moves towards it by rate × pull.
"""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from torchtext_som.matrix.rows import Block, Rows
from torchtext_som.models.som.grid import Grid, pull
from torchtext_som.models.som.metrics import Metric
from torchtext_som.models.som.nearest import node_hits, tile_spans


def batch_update(
    weight: Tensor,
    mass: Tensor,
    rows: Rows,
    winners: Tensor,
    reach: Tensor,
    memory: float = 0,
    on_tile: Callable[[Tensor], None] = lambda tile: None,
) -> None:
    """Update `weight` a tile at a time. `on_tile` can search each while it is still in the cache.

    `mass` is the weight of documents behind each node, of which the share `memory` carries over.
    A node that no document reaches stays where it is.
    """
    kept = mass * memory
    mass.copy_(kept + node_hits(rows, winners, len(mass)).float() @ reach)
    mix = reach / mass.clamp(min=1e-20)
    old_share = torch.where(mass > 0, kept / mass, 1)
    needs_old = bool(old_share.any())
    groups = winners.clamp(min=0)  # an empty row adds nothing, wherever it is put
    spans = tile_spans(rows, len(mass))
    for span, tile in zip(spans, rows.pooled(groups, [mix[:, s] for s in spans]), strict=True):
        if needs_old:
            tile.addcmul_(weight[:, span], old_share[span])
        weight[:, span] = tile
        on_tile(tile)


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
