"""Rows with one more feature for each topic, set only for the document's own.

A map trained on them gives every topic a region, and within it orders the documents by content.
"""

import torch
from torch import Tensor

from torchtext_som.matrix import Block, DenseBlock, Rows, SparseBlock, allocate
from torchtext_som.som.metrics import Metric

MARK_SHARE = 0.5  # of the size of a marked row


def marked(rows: Rows, topics: Tensor, count: int, size: Tensor, metric: Metric) -> Rows:
    """Mark `rows`, whose usual size under `metric` is `size`. An empty row stays empty."""
    sizes, root = rows.power_sums(metric.power), 1 / metric.power
    heights = (sizes > 0) * (MARK_SHARE * size.float()) ** root
    # Scaled here as the metric wants them, so that the map does not make yet another copy.
    own = sizes.clamp(min=1e-30) if metric.unit_rows else torch.ones_like(sizes)
    factors = ((1 - MARK_SHARE) / own) ** root
    home = rows.blocks[0].values.device
    blocks = [
        _mark(block, factors[span], topics[span], heights[span], count).to(home)
        for span, block in rows.chunks()
    ]
    return Rows(blocks, rows.device)


def _mark(block: Block, factors: Tensor, topics: Tensor, heights: Tensor, count: int) -> Block:
    device, width = heights.device, block.width
    if isinstance(block, DenseBlock):
        values = allocate(len(block), width + count, device)
        torch.mul(block.values, factors[:, None], out=values[:, :width])
        values[:, width:].zero_().scatter_(1, topics[:, None], heights[:, None])
        return DenseBlock(values)
    offsets = block.offsets + torch.arange(len(block) + 1, dtype=torch.int32, device=device)
    last = offsets[1:].long() - 1
    is_old = torch.ones(len(block.values) + len(block), dtype=torch.bool, device=device)
    is_old[last] = False

    def joined(old: Tensor, new: Tensor) -> Tensor:
        entries = old.new_empty(len(is_old)).masked_scatter_(is_old, old)
        return entries.index_copy_(0, last, new)

    return SparseBlock(
        joined(block.scaled(factors).values, heights),
        joined(block.columns, topics.int() + width),
        offsets,
        offsets.numpy(force=True),
        width + count,
    )
