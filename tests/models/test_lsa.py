import numpy as np
import pytest
from scipy import sparse

from tests.samples import random_rows
from torchtext_som import LSA
from torchtext_som.matrix import svd
from torchtext_som.matrix.rows import Rows
from torchtext_som.matrix.svd import principal_axes


def with_spectrum(rows, width, decay):
    random = np.random.default_rng(0)
    rank = min(rows, width)
    left, right = (np.linalg.qr(random.normal(size=(n, rank)))[0] for n in (rows, width))
    return (left * decay ** np.arange(rank) @ right.T).astype(np.float32)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
@pytest.mark.parametrize("shape", [(200, 60), (60, 200)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("decay", [0.9, 0.5])
def test_scores_equal_the_exact_svd(shape, form, decay, device):
    X = with_spectrum(*shape, decay)
    left, values, _ = np.linalg.svd(X.astype(float), full_matrices=False)
    scores = LSA(6, normalize=False, device=device).fit_transform(form(X))
    np.testing.assert_allclose(np.abs(scores), np.abs(left * values)[:, :6], atol=1e-3)


def test_centred_axes_are_the_principal_components():
    X = with_spectrum(100, 30, 0.7) + 0.3
    axes = principal_axes(Rows.of(sparse.csr_matrix(X)), 2, iterations=3, seed=0, center=True)
    exact = np.linalg.svd(X - X.mean(0))[2][:2]
    np.testing.assert_allclose(np.abs(exact @ axes.numpy()), np.eye(2), atol=1e-3)


@pytest.mark.parametrize("shape", [(3, 50), (50, 3)])
def test_more_components_than_the_rank_keep_all_angles(shape):
    X = sparse.vstack([random_rows(*shape)] * 2 + [sparse.csr_matrix((1, shape[1]))])
    scores, dense = LSA(100).fit_transform(X), X.toarray()[:-1]
    unit = dense / np.linalg.norm(dense, axis=1, keepdims=True)
    np.testing.assert_allclose(scores[:-1] @ scores[:-1].T, unit @ unit.T, atol=1e-4)
    assert not scores[-1].any()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_a_large_matrix_comes_close_to_the_exact_svd(form, device, monkeypatch):
    X = with_spectrum(2000, 80, 0.93)
    monkeypatch.setattr(svd, "SMALL", X.size // 10)
    scores = LSA(6, normalize=False, device=device).fit_transform(form(X))
    best = np.square(np.linalg.svd(X, compute_uv=False)[:6]).sum()
    assert 0.99 * best < np.square(scores).sum() < 1.0001 * best
