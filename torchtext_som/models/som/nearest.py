"""Finding each document's nearest nodes."""

import math
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from torchtext_som.matrix.dense import row_maxima
from torchtext_som.matrix.rows import Rows
from torchtext_som.models.som.metrics import Metric

# Sparse products on a CPU run up to four times faster on a table narrow enough to stay in cache.
_CPU_TILE = 128
_REGISTER = 16  # float32 values in a vector register


@dataclass(frozen=True)
class Match:
    """One entry per document. An empty one has node −1 and distance NaN."""

    nodes: Tensor
    distances: Tensor
    runners_up: Tensor | None = None


def node_hits(rows: Rows, winners: Tensor, nodes: int) -> Tensor:
    """The number of documents on each node."""
    return rows.histogram(winners + 1, nodes + 1)[1:]


def tile_spans(rows: Rows, nodes: int) -> list[slice]:
    """The groups of nodes to work on at a time."""
    tiles = round(nodes / _CPU_TILE) if rows.is_sparse and rows.device.type == "cpu" else 1
    step = _REGISTER * math.ceil(nodes / max(tiles, 1) / _REGISTER)
    return [slice(start, min(start + step, nodes)) for start in range(0, nodes, step)]


class Search:
    """The nearest nodes among those seen so far. Ties go to the lower node."""

    def __init__(self, rows: Rows, sizes: Tensor, metric: Metric, second: bool = False) -> None:
        self.rows, self.sizes, self.metric, self.second = rows, sizes, metric, second
        self.scores = sizes.new_empty(1 + second, len(rows))
        self.nodes = torch.empty_like(self.scores, dtype=torch.int64)
        self.seen = 0

    def visit(self, tile: Tensor) -> None:
        """Look at the next group of nodes, features × nodes."""
        metric, scores, nodes = self.metric, self.scores, self.nodes
        node_sizes, overlap = metric.sizes(tile), metric.overlap_with(tile)
        for span, block in self.rows.chunks(tile.shape[1]):
            affinity = metric.affinity(overlap(block), self.sizes[span, None], node_sizes)
            found, where = _top(affinity, self.second)
            if self.seen:
                found, where = _merge(scores[:, span], nodes[:, span], found, where + self.seen)
            scores[:, span], nodes[:, span] = found, where
        self.seen += tile.shape[1]

    def visit_all(self, weight: Tensor) -> Self:
        for span in tile_spans(self.rows, weight.shape[1]):
            self.visit(weight[:, span].float().contiguous())
        return self

    def match(self) -> Match:
        empty = self.sizes == 0
        distances = self.metric.distance(self.scores[0], self.sizes).masked_fill_(empty, torch.nan)
        runners_up = self.nodes[1] if self.second else None
        return Match(self.nodes[0].masked_fill_(empty, -1), distances, runners_up)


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
