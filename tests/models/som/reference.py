"""A plain, dense, float64 self-organizing map, written from the textbook formulas."""

import numpy as np
from scipy.spatial.distance import cdist

METRICS = ["cosine", "euclidean", "sqeuclidean", "manhattan", "jaccard"]


def scaled(X, metric):
    X = X.toarray().astype(np.float64)
    order = {"cosine": 2, "manhattan": 1}.get(metric)
    return X / np.linalg.norm(X, order, axis=1, keepdims=True) if order else X


def distances(X, W, metric):
    if metric != "jaccard":
        return cdist(X, W, "cityblock" if metric == "manhattan" else metric)
    dots = X @ W.T
    return 1 - dots / ((X**2).sum(1)[:, None] + (W**2).sum(1) - dots)


def grid_distances(rows, cols, topology, toroidal):
    row, col = np.divmod(np.arange(rows * cols), cols)
    height = 3**0.5 / 2 if topology == "hexagonal" else 1
    points = np.column_stack([col + (row % 2) / 2 * (topology == "hexagonal"), row * height])
    turns = (-1, 0, 1) if toroidal else (0,)
    copies = [points + np.array([x * cols, y * rows * height]) for x in turns for y in turns]
    return np.min([cdist(points, copy) for copy in copies], axis=0)


def pull(grid, neighborhood, sigma):
    if neighborhood == "bubble":
        return (grid <= sigma + 1e-9).astype(float)
    return np.exp(-(grid**2) / (2 * sigma**2))


def batch_step(X, W, metric, reach):
    weights = reach[distances(X, W, metric).argmin(1)]
    mass = weights.sum(0)[:, None]
    return np.where(mass > 0, weights.T @ X / np.maximum(mass, 1e-300), W)


def online_step(x, W, metric, reach, rate):
    winner = distances(x[None], W, metric).argmin()
    return W + rate * reach[winner][:, None] * (x - W)
