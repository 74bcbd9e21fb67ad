"""The U-matrix, which is high where neighbouring nodes hold unlike documents."""

import numpy as np
from torch import Tensor

from torchtext_som.matrix.memory import workspace
from torchtext_som.models.som.grid import Grid
from torchtext_som.models.som.metrics import Metric


def u_matrix(weight: Tensor, grid: Grid, metric: Metric) -> np.ndarray:
    pairs = grid.adjacent_pairs()
    a, b = pairs.T
    overlap = weight.new_zeros(len(pairs))
    for part in weight.split(max(workspace(weight.device) // max(len(pairs), 1), 64)):
        nodes = part.T.contiguous()
        overlap += metric.pair_overlap(nodes.index_select(0, a), nodes.index_select(0, b)).sum(1)
    sizes = metric.sizes(weight)
    gaps = metric.distance(metric.affinity(overlap, sizes[a], sizes[b]), sizes[a])
    ends = pairs.numpy(force=True).ravel()
    totals = np.bincount(ends, gaps.numpy(force=True).repeat(2), len(grid))
    return (totals / np.bincount(ends, minlength=len(grid)).clip(1)).reshape(grid.rows, -1)
