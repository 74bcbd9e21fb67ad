"""The batch rule: each node becomes the neighbourhood-weighted mean of the documents."""

from collections.abc import Callable

import torch
from torch import Tensor

from torchtext_som.matrix.rows import Rows
from torchtext_som.models.som.nearest import node_hits, tile_spans


def batch_update(
    weight: Tensor,
    mass: Tensor,
    rows: Rows,
    winners: Tensor,
    pull: Tensor,
    memory: float = 0,
    on_tile: Callable[[Tensor], None] = lambda tile: None,
) -> None:
    """Update `weight` a tile at a time. `on_tile` can search each while it is still in the cache.

    `mass` is the weight of documents behind each node, of which the share `memory` carries over.
    A node that no document reaches stays where it is.
    """
    kept = mass * memory
    mass.copy_(kept + node_hits(rows, winners, len(mass)).float() @ pull)
    mix = pull / mass.clamp(min=1e-20)
    old_share = torch.where(mass > 0, kept / mass, 1)
    needs_old = bool(old_share.any())
    groups = winners.clamp(min=0)  # an empty row adds nothing, wherever it is put
    spans = tile_spans(rows, len(mass))
    for span, tile in zip(spans, rows.pooled(groups, [mix[:, s] for s in spans]), strict=True):
        if needs_old:
            tile.addcmul_(weight[:, span], old_share[span])
        weight[:, span] = tile
        on_tile(tile)
