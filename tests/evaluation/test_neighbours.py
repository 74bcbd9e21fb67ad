import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import normalize

from tests.samples import random_rows
from torchtext_som.evaluation.neighbours import neighbours_kept

APART = np.abs(np.subtract.outer(np.arange(30), np.arange(30)))
WORDS = normalize(random_rows(300, 20, density=0.5))


@given(st.integers(0, 1000), st.integers(1, 30))
def test_it_equals_counting_each_pairs_place(seed, used):
    nodes = np.random.default_rng(seed).integers(-1, used, 300)
    cosines, chances = (WORDS @ WORDS.T).toarray() - 2 * np.eye(300), []
    for query, node in enumerate(nodes):
        others = APART[node, np.delete(nodes, query)[np.delete(nodes, query) >= 0]]
        for other in nodes[np.argsort(-cosines[query])[:10]]:
            first, tied = (others < APART[node, other]).sum(), (others == APART[node, other]).sum()
            places = first + np.arange(tied)
            chances.append(np.mean(places < 15) if min(node, other) >= 0 else 0)
    assert neighbours_kept(WORDS, nodes, APART) == pytest.approx(np.mean(chances), abs=1e-3)


def test_one_crowded_node_scores_what_chance_does():
    assert neighbours_kept(WORDS, np.zeros(300, int), APART) == pytest.approx(15 / 299)


def test_a_large_map_needs_little_memory():
    words, nodes = normalize(random_rows(4000, 20, density=0.5)), np.arange(4000)
    apart = np.abs(np.subtract.outer(nodes, nodes), dtype=np.float32)
    tracemalloc.start()
    neighbours_kept(words, nodes, apart)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # all 10,000 pairs at once would take 160 MB an array
