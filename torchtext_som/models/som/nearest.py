"""Finding each document's nearest nodes."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from torchtext_som.matrix import sharding
from torchtext_som.matrix.dense import row_maxima
from torchtext_som.matrix.rows import Rows, histogram
from torchtext_som.models.som.grid import Grid
from torchtext_som.models.som.metrics import Metric

# Sparse products on a CPU run up to four times faster on a table narrow enough to stay in cache.
_CPU_TILE = 128


@dataclass(frozen=True)
class Match:
    """One entry per document. An empty one has node −1 and distance NaN."""

    nodes: Tensor
    distances: Tensor
    runners_up: Tensor | None = None

    def hits(self, nodes: int) -> Tensor:
        """Documents per node, on all processes."""
        return histogram(self.nodes + 1, nodes + 1)[1:]

    def quantization_error(self) -> float:
        return self._mean(self.distances)

    def topographic_error(self, grid: Grid) -> float:
        """The share of documents whose two nearest nodes are not adjacent."""
        if self.runners_up is None:
            raise ValueError("this match was made without runners-up")
        apart = ~grid.are_adjacent(grid.squared_distances[self.nodes, self.runners_up])
        return self._mean(apart & (len(grid) > 1))

    def _mean(self, values: Tensor) -> float:
        filled = self.nodes >= 0
        sums = torch.stack([torch.where(filled, values.double(), 0).sum(), filled.sum()])
        total, count = sharding.total(sums).tolist()
        return total / max(count, 1)


def tile_spans(rows: Rows, nodes: int) -> list[slice]:
    """The groups of nodes to work on at a time."""
    tiles = round(nodes / _CPU_TILE) if rows.is_sparse and rows.device.type == "cpu" else 1
    step = 16 * math.ceil(nodes / max(tiles, 1) / 16)  # whole vector registers
    return [slice(start, min(start + step, nodes)) for start in range(0, nodes, step)]


def tiles_of(weight: Tensor, rows: Rows) -> Iterator[Tensor]:
    return (weight[:, span].float().contiguous() for span in tile_spans(rows, weight.shape[1]))


def nearest(
    rows: Rows, sizes: Tensor, tiles: Iterable[Tensor], metric: Metric, *, second: bool = False
) -> Match:
    """Search `tiles`, consecutive groups of nodes (features × nodes). Ties go to the lower node."""
    scores = sizes.new_empty(1 + second, len(rows))
    nodes = torch.empty_like(scores, dtype=torch.int64)
    start = 0
    for tile in tiles:
        node_sizes, overlap = metric.sizes(tile), metric.overlap_with(tile)
        for span, block in rows.chunks(tile.shape[1]):
            affinity = metric.affinity(overlap(block), sizes[span, None], node_sizes)
            found, where = _top(affinity, second)
            if start:
                found, where = _merge(scores[:, span], nodes[:, span], found, where + start)
            scores[:, span], nodes[:, span] = found, where
        start += tile.shape[1]
    empty = sizes == 0
    distances = metric.distance(scores[0], sizes).masked_fill_(empty, torch.nan)
    return Match(nodes[0].masked_fill_(empty, -1), distances, nodes[1] if second else None)


def _top(affinity: Tensor, second: bool) -> tuple[Tensor, Tensor]:
    best, where = row_maxima(affinity)
    if not second:
        return best[None], where[None]
    # Two passes are several times faster than `topk`.
    next_best, next_where = row_maxima(affinity.scatter_(1, where[:, None], -torch.inf))
    return torch.stack([best, next_best]), torch.stack([where, next_where])


def _merge(old: Tensor, old_nodes: Tensor, new: Tensor, new_nodes: Tensor) -> tuple[Tensor, Tensor]:
    """The top one or two of two such lists."""
    if len(old) == 2:
        # The runner-up is the loser of the two leaders or the winner's own runner-up.
        overtaken = new[0] > old[0]
        old, old_nodes = (torch.where(overtaken, t[0], t) for t in (old, old_nodes))
        new, new_nodes = (torch.where(overtaken, t, t[0]) for t in (new, new_nodes))
    better = new > old
    return torch.where(better, new, old), torch.where(better, new_nodes, old_nodes)
