import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.preprocessing import normalize

from tests.samples import random_rows
from torchtext_som.matrix.rows import Rows
from torchtext_som.models.som.metrics import METRICS
from torchtext_som.models.topics import WordMixture
from torchtext_som.models.topics.marks import marked
from torchtext_som.models.topics.profiles import Centroids

SHARES = torch.eye(3)[torch.arange(60) % 3]


def fits_when_left_out(profiles, rows):
    """Each document against the table that is learned with its share set to zero."""
    without = (SHARES * (torch.arange(60) != i)[:, None] for i in range(60))
    return np.stack([rows[i] @ profiles.table(shares).numpy() for i, shares in enumerate(without)])


def test_a_centroid_leaves_the_document_out():
    X = random_rows(60, 20, signed=True).toarray()
    profiles = Centroids(Rows.of(normalize(X)))
    expected = fits_when_left_out(profiles, normalize(X))
    np.testing.assert_allclose(profiles.fits(SHARES), expected, atol=1e-5)


def test_a_multinomial_removes_most_of_a_documents_pull_on_its_own_topic():
    counts = sparse.csr_matrix(np.random.default_rng(0).poisson(0.05, (60, 300)))
    profiles = WordMixture()._profiles(Rows.of(counts))
    rows, table = profiles.rows.to_host().toarray(), profiles.table(SHARES).numpy()
    np.testing.assert_allclose(np.exp(table).sum(0), 1, rtol=1e-5)
    expected = fits_when_left_out(profiles, rows)
    error, pull = (
        np.abs(f - expected).mean() for f in (profiles.fits(SHARES).numpy(), rows @ table)
    )
    assert error < 0.25 * pull


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize(("metric", "norm"), [("cosine", 2), ("manhattan", 1), ("euclidean", 0)])
def test_marks_are_appended_to_scaled_rows(metric, norm, dense, monkeypatch):
    monkeypatch.setattr("torchtext_som.matrix.rows.BLOCK_SIZE", 12)
    X, topics = random_rows(9, 5).toarray(), np.arange(9) % 3
    X[[0, 4, 8]] = 0
    content, root = (normalize(X, f"l{norm}"), 1 / norm) if norm else (X, 0.5)
    marks = np.eye(3)[topics] * X.any(1)[:, None]
    rows = Rows.of(X if dense else sparse.csr_matrix(X))
    found = marked(rows, torch.tensor(topics), 3, torch.tensor([0.2, 1]), METRICS[metric]).to_host()
    expected = np.hstack([content * 0.8**root, marks * 0.2**root])
    np.testing.assert_allclose(found if dense else found.toarray(), expected, atol=1e-6)
