import itertools

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.metrics import adjusted_rand_score

from torchtext_som.models.som import Grid
from torchtext_som.models.topics.merge import agglomerate, label_nodes


def nodes(seed, count=12):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 6, count)
    return random.normal(size=(count, 5)) * sizes[:, None], sizes


def merged(sums, sizes, count, method, sides=None):
    sides = np.zeros(len(sums)) if sides is None else sides
    return agglomerate(sums @ sums.T, sizes, count, method, sides)


@given(st.integers(0, 1000), st.integers(1, 12))
def test_average_linkage_equals_scipys_with_a_row_for_each_document(seed, count):
    sums, sizes = nodes(seed)
    expected = cut_tree(linkage(sums.repeat(sizes, 0), "average", "cosine"), count).ravel()
    assert adjusted_rand_score(expected, merged(sums, sizes, count, "average").repeat(sizes)) == 1


@given(st.integers(0, 1000), st.integers(1, 12))
def test_ward_always_joins_the_pair_that_loses_least(seed, count):
    sums, sizes = nodes(seed)

    def loss(pair):
        a, b = (sums[list(group)].sum(0) for group in pair)
        return np.linalg.norm(a) + np.linalg.norm(b) - np.linalg.norm(a + b)

    groups = {(i,) for i in range(len(sums))}
    while len(groups) > count:
        a, b = min(itertools.combinations(groups, 2), key=loss)
        groups = groups - {a, b} | {tuple(sorted(a + b))}
    found = merged(sums, sizes, count, "ward")
    assert {tuple(np.flatnonzero(found == g).tolist()) for g in range(count)} == groups


@pytest.mark.parametrize("method", ["ward", "average"])
def test_sides_stay_apart(method):
    sides = np.arange(12) % 3
    assert adjusted_rand_score(sides, merged(*nodes(0), 3, method, sides)) == 1
    assert len(set(zip(sides, merged(*nodes(0), 5, method, sides), strict=True))) == 5


def test_topics_are_numbered_by_size_and_empty_nodes_follow_their_neighbours():
    grid, hits = Grid(1, 7, False, False, torch.device("cpu")), np.array([0, 1, 0, 0, 2, 2, 0])
    assert label_nodes(np.array([3, 8, 8]), hits, grid).tolist() == [1, 1, 1, 0, 0, 0, 0]
