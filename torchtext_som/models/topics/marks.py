"""Rows with one more feature for each topic. Only the document's own is set: that is its mark.

A map trained on them gives every topic a region, and within it orders the documents by content.
"""

import torch
from torch import Tensor

from torchtext_som.matrix.dense import DenseBlock
from torchtext_som.matrix.rows import Block, Rows
from torchtext_som.matrix.sparse import SparseBlock
from torchtext_som.models.som.metrics import Metric
from torchtext_som.models.topics.constants import DENSE_MARK, LINEAR_MARK, SPARSE_MARK


def mark_share(rows: Rows, metric: str) -> float:
    """How much of a row's size its mark takes."""
    if metric in ("manhattan", "jaccard"):
        return LINEAR_MARK
    return SPARSE_MARK if rows.is_sparse else DENSE_MARK


def marked(rows: Rows, topics: Tensor, count: int, mark: Tensor, metric: Metric) -> Rows:
    """`mark` is its share and the usual size of a row under `metric`. Empty rows stay empty."""
    share, size = mark.float()
    sizes, root = rows.power_sums(metric.power), 1 / metric.power
    heights = (sizes > 0) * (share * size) ** root
    # Scaled here as the metric wants them, so that the map does not make yet another copy.
    own = sizes.clamp(min=1e-30) if metric.unit_rows else torch.ones_like(sizes)
    factors = ((1 - share) / own) ** root
    return rows.mapped(lambda at, block: _mark(block, factors[at], topics[at], heights[at], count))


def _mark(block: Block, factors: Tensor, topics: Tensor, heights: Tensor, count: int) -> Block:
    device, width = heights.device, block.width
    if isinstance(block, DenseBlock):
        values = block.values.new_empty(len(block), width + count)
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
