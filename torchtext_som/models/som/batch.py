"""The batch rule: each node becomes the neighbourhood-weighted mean of the documents."""

from collections.abc import Iterator

import torch
from torch import Tensor

from torchtext_som.matrix.rows import Rows
from torchtext_som.models.som.nearest import Match, tile_spans


def batch_update(
    weight: Tensor, mass: Tensor, rows: Rows, match: Match, pull: Tensor, memory: float = 0
) -> Iterator[Tensor]:
    """Update `weight` a tile at a time, yielding each so that a search can use it while cached.

    `mass` is the weight of documents behind each node, of which the share `memory` carries over.
    A node that no document reaches stays where it is.
    """
    kept = mass * memory
    mass.copy_(kept + match.hits(len(mass)).float() @ pull)
    mix = pull / mass.clamp(min=1e-20)
    old_share = torch.where(mass > 0, kept / mass, 1)
    needs_old = bool(old_share.any())
    groups = match.nodes.clamp(min=0)  # an empty row adds nothing, wherever it is put
    spans = tile_spans(rows, len(mass))
    for span, tile in zip(spans, rows.pooled(groups, [mix[:, s] for s in spans]), strict=True):
        if needs_old:
            tile.addcmul_(weight[:, span], old_share[span])
        weight[:, span] = tile
        yield tile
