import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn import metrics

from torchtext_som.evaluation.clustering import clustering_scores


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 7)), min_size=1, max_size=60))
def test_scores_equal_their_definitions(pairs):
    classes, clusters = np.array(pairs).T
    table = metrics.cluster.contingency_matrix(classes, clusters)
    best_f = [
        max(metrics.f1_score(classes == i, clusters == k) for k in set(clusters))
        for i in np.unique(classes)
    ]
    assert clustering_scores(classes, clusters) == pytest.approx(
        {
            "f_measure": np.average(best_f, weights=table.sum(1)),
            "entropy": np.average(entropy(table, base=max(len(table), 2)), weights=table.sum(0)),
            "nmi": metrics.normalized_mutual_info_score(classes, clusters),
            "ari": metrics.adjusted_rand_score(classes, clusters),
            "purity": table.max(0).sum() / len(classes),
        },
        abs=1e-9,
    )
