"""Scores of a clustering against known classes, all from one contingency table."""

import numpy as np


def clustering_scores(classes: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    """Compare two arrays of non-negative integers, one entry per document.

    `f_measure` and `entropy` are those of Amine et al. (2008), with the entropy divided by
    log(classes) so that it lies in [0, 1]. NMI is normalised by the mean of the two entropies.
    """
    width, total = int(clusters.max()) + 1, len(classes)
    # Only the cells that occur: many classes by many nodes would be a large table of zeros.
    cells, counts = np.unique(classes.astype(np.int64) * width + clusters, return_counts=True)
    class_of, cluster_of = np.divmod(cells, width)
    class_sizes, cluster_sizes = np.bincount(class_of, counts), np.bincount(cluster_of, counts)

    best_f, majority = np.zeros(len(class_sizes)), np.zeros(width)
    np.maximum.at(
        best_f, class_of, 2 * counts / (class_sizes[class_of] + cluster_sizes[cluster_of])
    )
    np.maximum.at(majority, cluster_of, counts)

    of_classes, of_clusters = _entropy(class_sizes), _entropy(cluster_sizes)
    within_clusters = max(_entropy(counts) - of_clusters, 0)
    both = of_classes + of_clusters
    return {
        "f_measure": float(class_sizes @ best_f / total),
        "entropy": float(within_clusters / np.log(max(int(np.count_nonzero(class_sizes)), 2))),
        "nmi": 2 * max(of_classes - within_clusters, 0) / both if both else 1.0,
        "ari": _adjusted_rand(counts, class_sizes, cluster_sizes),
        "purity": float(majority.sum() / total),
    }


def _entropy(sizes: np.ndarray) -> float:
    shares = sizes[sizes > 0] / sizes.sum()
    return abs(float(shares @ np.log(shares)))


def _adjusted_rand(counts: np.ndarray, class_sizes: np.ndarray, cluster_sizes: np.ndarray) -> float:
    together, by_class, by_cluster, pairs = (
        float((sizes * (sizes - 1.0)).sum())
        for sizes in (counts, class_sizes, cluster_sizes, counts.sum())
    )
    expected, best = by_class * by_cluster / max(pairs, 1), (by_class + by_cluster) / 2
    return (together - expected) / (best - expected) if best != expected else 1.0
