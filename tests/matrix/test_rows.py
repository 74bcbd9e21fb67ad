"""Every shared operation against dense float64, by the CPU's code and by the GPU's."""

import numpy as np
import pytest
import torch
from scipy import sparse

from tests.samples import random_rows
from torchtext_som.matrix import rows
from torchtext_som.matrix.dense import row_maxima
from torchtext_som.matrix.rows import Rows
from torchtext_som.matrix.sampling import sample


@pytest.fixture(params=["cpu", "gpu code on cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def device(request, monkeypatch):
    if request.param == "gpu code on cpu":
        monkeypatch.setattr(torch.Tensor, "is_cpu", property(lambda self: False), raising=False)
    return "cuda" if request.param == "cuda" else "cpu"


@pytest.fixture(params=["sparse", "dense"])
def pair(request, device, monkeypatch):
    """Rows in several blocks, with empty rows and columns and one full column, and as an array."""
    monkeypatch.setattr(rows, "BLOCK_SIZE", 2000)
    X = random_rows(700, 12, signed=True).toarray()
    X[:, 3], X[:, [0, 11]], X[[0, 300, 699]] = 0.5, 0, 0
    given = sparse.csr_matrix(X) if request.param == "sparse" else X
    return Rows.of(given, device), X.astype(float)


def table(shape, device):
    values = np.random.default_rng(1).normal(size=shape).astype(np.float32)
    return torch.from_numpy(values).to(device), values.astype(float)


def close(found, expected):
    np.testing.assert_allclose(found.cpu(), expected, rtol=1e-5, atol=1e-4)


def dense(matrix):
    host = matrix.to_host()
    return host.toarray() if sparse.issparse(host) else host


def test_products(pair, device):
    (ours, X), (right, R), (left, L) = pair, table((12, 5), device), table((700, 5), device)
    close(ours @ right, X @ R)
    close(ours.transposed_times(left), X.T @ L)
    sums = torch.zeros(12, 5, dtype=torch.float64, device=device)
    for span, block in ours.chunks():
        block.add_transposed_times(left[span].double(), sums)
    np.testing.assert_allclose(sums.cpu(), X.T @ L, atol=1e-11)


def test_sums(pair, device):
    ours, X = pair
    groups = np.random.default_rng(2).integers(6, size=700)  # the seventh group is empty
    (mix, M), given = table((7, 3), device), torch.from_numpy(groups).to(device)
    close(ours.power_sums(1), abs(X).sum(1))
    close(ours.power_sums(2), (X**2).sum(1))
    close(ours.group_sums(given, 7), X.T @ np.eye(7)[groups])
    close(next(ours.pooled(given, [mix])), X.T @ M[groups])
    exact = ours.group_sums(given, 7, torch.float64).cpu()
    np.testing.assert_allclose(exact, X.T @ np.eye(7)[groups], atol=1e-11)


def test_overlap(pair, device):
    (ours, X), (nodes, W) = pair, table((12, 4), device)
    ceilings = torch.full((12,), torch.inf, device=device)
    found = torch.cat([block.overlap(nodes, ceilings) for _, block in ours.chunks()])
    x = X[:, :, None]
    close(found, (np.minimum(abs(x), abs(W)) * (x * W > 0)).sum(1))


def test_choosing_and_scaling_rows(pair, device):
    (ours, X), (factors, F) = pair, table(700, device)
    chosen = [0, 5, 5, 299, 300, 698, 699]
    np.testing.assert_array_equal(dense(ours.take(torch.tensor(chosen, device=device))), X[chosen])
    np.testing.assert_allclose(dense(ours.scaled(factors)), X * F[:, None], rtol=1e-6)


def test_a_sample_holds_distinct_filled_rows_whatever_their_order(pair, device):
    X = pair[1]
    form = sparse.csr_matrix if pair[0].is_sparse else np.asarray
    drawn, again = (dense(sample(Rows.of(form(x), device), 50, seed=0)) for x in (X, X[::-1]))
    np.testing.assert_array_equal(drawn, again)
    assert len({tuple(row) for row in drawn} & {tuple(row) for row in X if row.any()}) == 50


@pytest.mark.parametrize("width", [5, 200])
def test_the_first_of_equal_maxima_wins(device, width):
    scores = torch.zeros(3, width, device=device)
    scores[1, [2, 4]] = 7
    assert [part.tolist() for part in row_maxima(scores)] == [[0, 7, 0], [0, 2, 0]]
