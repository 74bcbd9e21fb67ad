"""Merging nodes into topics."""

import numpy as np


def agglomerate(means: np.ndarray, sizes: np.ndarray, topics: int, linkage: str) -> np.ndarray:
    """The group of each node, after joining the closest two groups until `topics` are left."""
    sizes = sizes.astype(np.float64)
    unit = means / np.linalg.norm(means, axis=1, keepdims=True).clip(1e-30)
    cost = 1 - unit @ unit.T
    if linkage == "ward":
        cost *= sizes[:, None] * sizes / (sizes[:, None] + sizes)
    else:
        sizes = np.ones_like(sizes)
    np.fill_diagonal(cost, np.inf)
    groups = np.arange(len(sizes))
    for _ in range(len(sizes) - topics):
        a, b = divmod(int(cost.argmin()), len(cost))
        extra = sizes if linkage == "ward" else 0
        joined = (sizes[a] + extra) * cost[a] + (sizes[b] + extra) * cost[b] - extra * cost[a, b]
        cost[a] = cost[:, a] = joined / (sizes[a] + sizes[b] + extra)
        cost[b] = cost[:, b] = np.inf
        sizes[a] += sizes[b]
        groups[groups == b] = a
    return np.unique(groups, return_inverse=True)[1]
