import numpy as np
import pytest
from scipy import sparse

from torchtext_som import Vectorizer
from torchtext_som.errors import UserError
from torchtext_som.terms import Counts
from torchtext_som.terms.weighting import SCHEMES


def plain(weighting, new, fitted):
    """The papers' formulas, in dense float64."""
    n, df = len(fitted), (fitted > 0).sum(0)
    p = fitted / fitted.sum(0)
    entropy = 1 + (p * np.log(np.where(p > 0, p, 1))).sum(0) / np.log(n)
    damped = np.where(new < 1, new, 1 + np.log(new.clip(1)))

    def unit(X):
        return X / np.linalg.norm(X, axis=1, keepdims=True).clip(1e-30)

    return {
        "counts": new,
        "tfidf": new * np.log(n / df),
        "ftfidf": new * np.log(n / df),
        "tfc": unit(new * np.log(n / df)),
        "normalized": new / np.sqrt(new.sum(1, keepdims=True)).clip(1e-30),
        "log_entropy": entropy * np.log(new + 1),
        "sublinear": unit(damped * (1 + np.log((n + 1) / (df + 1)))),
    }[weighting]


def counts_of(dense):
    return Counts(sparse.csr_matrix(dense, dtype="f"), [f"t{i:02}" for i in range(dense.shape[1])])


@pytest.mark.parametrize("fuzzy", [False, True])
@pytest.mark.parametrize("weighting", SCHEMES)
def test_formulas(small_chunks, weighting, fuzzy):
    rng = np.random.default_rng(0)
    fitted, new = rng.poisson(0.7, (2, 40, 15)) * (rng.random((2, 40, 15)) if fuzzy else 1)
    fitted[[0, 20, 39]] = new[5] = 0
    vectorizer = Vectorizer(weighting=weighting)
    results = vectorizer.fit_transform(counts_of(fitted)), vectorizer.transform(counts_of(new))
    for X, dense in zip(results, (fitted, new), strict=True):
        assert X.dtype == np.float32
        np.testing.assert_allclose(X.toarray(), plain(weighting, dense, fitted), rtol=1e-5)


@pytest.mark.parametrize("weighting", ["tfidf", "tfc", "log_entropy"])
def test_a_term_in_every_document_weighs_nothing(weighting):
    X = Vectorizer(weighting=weighting).fit_transform(["wheat", "wheat oil", "wheat"])
    assert X.getnnz(1).tolist() == [0, 1, 0]
    assert np.isfinite(X.data).all()
    with pytest.raises(UserError, match="hold the same terms; use weighting=sublinear"):
        Vectorizer(weighting=weighting).fit(["wheat oil"] * 3)


def test_log_entropy_of_one_document():
    X = Vectorizer(weighting="log_entropy").fit_transform(["oil oil wheat"])
    np.testing.assert_allclose(X.toarray(), np.log([[3, 2]]), rtol=1e-6)
