"""Grouping a map's nodes into topics."""

import numpy as np
import torch
from torch import Tensor

from torchtext_som.matrix.rows import Rows
from torchtext_som.models.som import Grid
from torchtext_som.models.topics.constants import NEIGHBOUR_POWER


def merge_nodes(
    rows: Rows, nodes: Tensor, hits: np.ndarray, count: int, linkage: str, sides: np.ndarray
) -> np.ndarray:
    """Merge the nodes that have `hits` into `count` groups, by the sums of their documents.

    Nodes on different `sides`, a number for each node with hits, stay apart.
    """
    places = torch.from_numpy(np.cumsum(hits > 0) - 1).to(nodes.device)
    # An empty row adds nothing, wherever it is put.
    sums = rows.group_sums(places[nodes], len(sides))
    gram = (sums.T @ sums).numpy(force=True).astype(np.float64)
    return agglomerate(gram, hits[hits > 0], count, linkage, sides)


def agglomerate(
    gram: np.ndarray, sizes: np.ndarray, count: int, linkage: str, sides: np.ndarray
) -> np.ndarray:
    """Join the two closest groups until `count` are left. `gram`, the inner products of the
    groups' sums, is overwritten."""
    sizes, groups = sizes.astype(np.float64), np.arange(len(gram))
    if linkage == "average":  # each document stands for its node's direction
        scale = sizes / np.sqrt(gram.diagonal().clip(1e-30))
        gram *= scale
        gram *= scale[:, None]
    squares, sides = gram.diagonal().copy(), sides.astype(np.float64)

    def closest(a: int) -> tuple[float, int]:
        if linkage == "average":
            costs = -gram[a] / (sizes[a] * sizes)
        else:  # what the documents lose in cosine with their group's mean
            joined = np.sqrt((squares[a] + squares + 2 * gram[a]).clip(0))
            costs = np.sqrt(squares[a]) + np.sqrt(squares) - joined
        costs[sides != sides[a]] = costs[a] = np.inf
        return costs.min(), int(costs.argmin())

    costs, partners = map(np.array, zip(*map(closest, range(len(gram))), strict=True))
    for _ in range(len(gram) - count):
        a = int(costs.argmin())
        b = partners[a]
        squares[a] = max(squares[a] + squares[b] + 2 * gram[a, b], 0)
        gram[a] = gram[:, a] = gram[a] + gram[b]
        sizes[a] += sizes[b]
        groups[groups == b], sides[b], costs[b] = a, np.nan, np.inf
        # Pairs without a or b keep their cost, and the new pairs are all seen from a.
        for stale in {a, *np.flatnonzero(((partners == a) | (partners == b)) & (costs < np.inf))}:
            costs[stale], partners[stale] = closest(stale)
    return np.unique(groups, return_inverse=True)[1]


def label_nodes(groups: np.ndarray, hits: np.ndarray, grid: Grid) -> Tensor:
    """Every node's topic, from the `groups` of those with `hits`. The largest topic is 0, and a
    node without documents takes the topic that surrounds it."""
    groups = np.unique(groups, return_inverse=True)[1]
    ranks = np.argsort(-np.bincount(groups, hits[hits > 0]), kind="stable").argsort()
    topics, used = (torch.from_numpy(array).to(grid.device) for array in (ranks[groups], hits > 0))
    closeness = grid.squared_distances[~used][:, used].double() ** NEIGHBOUR_POWER
    labels = topics.new_empty(len(grid))
    labels[used] = topics
    votes = closeness @ (topics[:, None] == torch.arange(len(ranks), device=grid.device)).double()
    labels[~used] = votes.float().argmax(1)  # rounded, so that a tie goes to the larger topic
    return labels
