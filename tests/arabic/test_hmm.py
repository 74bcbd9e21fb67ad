from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from torchtext_som.arabic.hmm import viterbi
from torchtext_som.arabic.table import HashTable


@given(
    st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=6), max_size=5), st.integers(0, 99)
)
def test_viterbi_equals_exhaustive_search(sentences, seed):
    random = np.random.default_rng(seed)
    emission, start, transition = (random.normal(size=shape) for shape in (12, 12, (12, 12)))
    sizes = np.array([size for sentence in sentences for size in sentence], int)
    opens = np.array([at == 0 for sentence in sentences for at in range(len(sentence))], bool)
    first = random.integers(0, 10, len(sizes))

    def score(path):
        steps = sum(transition[pair] for pair in pairwise(path))
        return start[path[0]] + emission[list(path)].sum() + steps

    states = iter(map(range, first, first + sizes))
    paths = [max(product(*(next(states) for _ in sentence)), key=score) for sentence in sentences]
    found = viterbi(first, sizes, opens, emission, start, lambda a, b: transition[a, b])
    bounds = np.cumsum([0, *map(len, sentences)])
    assert all(first <= found) and all(found < first + sizes)
    # Scores, not paths: states that repeat can tie.
    assert [score(found[a:b]) for a, b in pairwise(bounds)] == pytest.approx(
        list(map(score, paths))
    )


def test_the_last_token_can_decide_the_first_of_a_long_sentence():
    first = np.array([0] * 2000 + [2])
    sizes, opens = np.where(first, 1, 2), np.arange(len(first)) == 0
    emission = np.array([-700.0, -700.001, -700.0])  # their product would underflow at once
    transition = np.array([[0, -50, -50], [-50, 0, 0]])
    found = viterbi(first, sizes, opens, emission, np.zeros(3), lambda a, b: transition[a, b])
    assert found.tolist() == [1] * 2000 + [2]


@given(*[st.lists(st.integers(0, 5) | st.integers(-(2**63), 2**63 - 1))] * 2)
def test_the_table_finds_every_equal_key(stored, sought):
    table, order = HashTable.build(np.array(stored, np.int64))
    places, rows = table.find(np.array(sought, np.int64))
    expected = [(i, j) for i, a in enumerate(sought) for j, b in enumerate(stored) if a == b]
    assert list(zip(places, order[rows], strict=True)) == expected
