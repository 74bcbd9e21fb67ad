import subprocess
import sys

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.metrics import normalized_mutual_info_score

from tests.models.som.reference import METRICS
from tests.samples import random_rows, themed_texts
from torchtext_som import SOM, UserError, Vectorizer
from torchtext_som.matrix import memory, rows
from torchtext_som.models.som import Grid


@pytest.fixture(scope="module")
def themed():
    texts, labels = themed_texts(300)
    return Vectorizer().fit_transform(texts), np.unique(labels, return_inverse=True)[1]


def purity(labels, nodes):
    return sum(np.bincount(labels[nodes == node]).max() for node in set(nodes)) / len(labels)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"init": "random"},
        {"init": "sample"},
        {"neighborhood": "bubble"},
        {"topology": "hexagonal", "toroidal": True},
        {"update": "online", "epochs": 2},
    ],
    ids=str,
)
def test_maps_are_healthy(themed, metric, options):
    X, labels = themed
    nodes = SOM(4, 4, metric=metric, **options).fit_predict(X)
    assert purity(labels, nodes) > 0.95
    assert np.bincount(nodes).max() <= len(nodes) / 3


def test_mini_batches_approach_the_batch_map(themed):
    X, labels = themed
    som = SOM(4, 4, epochs=10)
    for start in list(range(0, 300, 50)) * 4:
        som.partial_fit(X[start : start + 50])
    assert purity(labels, som.predict(X)) > 0.95
    assert som.quantization_error(X) < 1.1 * SOM(4, 4).fit(X).quantization_error(X)


def test_errors_use_the_maps_own_metric():
    som = SOM(1, 2).fit(np.eye(2))
    som.codebook.copy_(torch.tensor([[10, 0], [0.6, 0.8]]))
    assert som.predict([[1, 0]]).tolist() == [0]
    assert som.quantization_error([[1, 0]]) == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("shape", [(3, 5), (5, 3)])
def test_hexagonal_maps_have_thirty_adjacent_pairs(shape):
    assert len(Grid(*shape, True, False, torch.device("cpu")).adjacent_pairs()) == 30


def test_both_euclidean_metrics_train_one_map(themed):
    plain, squared = (SOM(5, 5, metric=m).fit(themed[0]) for m in ("euclidean", "sqeuclidean"))
    assert torch.equal(plain.codebook, squared.codebook)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("update", ["batch", "online"])
def test_an_empty_row_is_in_no_update(metric, update):
    X = random_rows(5, 8)
    padded = sparse.vstack([X, sparse.csr_matrix((1, 8))], "csr")
    som = SOM(2, 2, metric=metric, update=update, sigma=0.6)
    nodes = som.fit_predict(padded)
    assert len(nodes) == 6 and nodes[5] == -1 and nodes[:5].min() >= 0
    assert som.hits(padded).sum() == 5
    codebook = som.codebook.clone()
    torch.testing.assert_close(codebook, som.fit(X).codebook)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("init", ["pca", "sample", "random"])
@pytest.mark.parametrize(
    "X", [np.ones((1, 1)), np.ones((7, 3)), np.eye(3)], ids=["one", "alike", "few"]
)
def test_degenerate_corpora_give_no_nan(X, init, metric):
    for form in (X, sparse.csr_matrix(X)):
        som = SOM(9, 9, metric=metric, init=init, epochs=3).fit(form)
        assert som.codebook.isfinite().all() and np.isfinite(som.u_matrix()).all()
        assert np.isfinite([som.quantization_error(form), som.topographic_error(form)]).all()


def test_a_single_node_is_the_mean():
    X = random_rows(20, 6)
    som = SOM(1, 1, metric="euclidean").fit(X)
    np.testing.assert_allclose(som.codebook, X.mean(0), atol=1e-6)
    assert som.topographic_error(X) == 0 and som.u_matrix().tolist() == [[0]]


@pytest.mark.filterwarnings("ignore:Sparse")
def test_every_form_of_input_gives_the_same_nodes(themed):
    X = themed[0]
    dense = torch.from_numpy(X.toarray())
    halves = sparse.csr_matrix((X.data.repeat(2) / 2, X.indices.repeat(2), X.indptr * 2), X.shape)
    forms = [
        X.tocoo(),
        sparse.csc_array(X, dtype=float),
        halves,
        X.toarray().tolist(),
        dense.double(),
    ]
    som = SOM(3, 3).fit(X)
    for form in [*forms, dense.to_sparse_csr(), dense.to_sparse()]:
        assert som.predict(form).tolist() == som.predict(X).tolist()
    assert normalized_mutual_info_score(SOM(3, 3).fit_predict(dense), som.predict(X)) > 0.7


@pytest.mark.parametrize("dense", [False, True])
def test_blocks_and_chunks_do_not_change_the_result(monkeypatch, dense):
    X = random_rows(200, 30)
    X = X.toarray() if dense else X
    whole = SOM(3, 3, epochs=2).fit(X)
    monkeypatch.setattr(rows, "BLOCK_SIZE", 500)
    monkeypatch.setattr(rows, "workspace", lambda device: 40)
    torch.testing.assert_close(SOM(3, 3, epochs=2).fit(X).codebook, whole.codebook)


def test_the_seed_decides_the_map(themed):
    one, again, other = (SOM(4, 4, init="sample", seed=s).fit(themed[0]) for s in (1, 1, 2))
    assert torch.equal(one.codebook, again.codebook)
    assert not torch.equal(one.codebook, other.codebook)


def test_the_default_size_follows_the_corpus():
    sizes = [len(SOM(epochs=1).fit(random_rows(n, 4)).grid) for n in (3, 200, 5000)]
    assert sizes == [4, 64, 324]
    assert SOM(rows=3, epochs=1).fit(random_rows(200, 4)).shape.tolist() == [3, 3]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_sparse_input_is_never_densified():
    program = """
import numpy as np, scipy.sparse, torchtext_som
columns = np.random.default_rng(0).integers(200_000, size=20_000)
X = scipy.sparse.csr_matrix((np.ones(20_000), columns, np.arange(2001) * 10), (2000, 200_000))
for metric in ("cosine", "manhattan"):
    torchtext_som.SOM(3, 3, init="pca", metric=metric, epochs=2).fit(X)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    assert int(subprocess.check_output([sys.executable, "-c", program])) < 1_000_000  # kB


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"metric": "l3"}, np.eye(2), "metric must be one of cosine"),
        ({"epochs": 0}, np.eye(2), "epochs must be a whole number"),
        ({"rows": 200, "cols": 200}, np.eye(2), "above the limit"),
        ({"rows": 3, "topology": "hexagonal", "toroidal": True}, np.eye(2), "even rows"),
        ({}, np.zeros((3, 2)), "nothing to map"),
        ({}, np.zeros((0, 2)), "no rows"),
        ({}, np.array([[1, np.nan]]), "NaN"),
        ({}, np.ones(3), "rows × features"),
        ({}, ["some text"], "Vectorizer"),
    ],
)
def test_mistakes_are_named(options, X, message):
    with pytest.raises(UserError, match=message):
        SOM(**options).fit(X)


def test_use_before_fit_and_on_other_features_is_refused():
    with pytest.raises(UserError, match="not fitted"):
        SOM().predict(np.eye(2))
    with pytest.raises(UserError, match="3 features, but SOM is expecting 2"):
        SOM().fit(np.eye(2)).predict(np.eye(3))


def test_a_codebook_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda device: 10**9)
    X = sparse.csr_matrix(([1.0], [0], [0, 1]), (1, 500_000))
    with pytest.raises(UserError, match=r"40 × 40 map of 500,000 features needs about \d.\d GB"):
        SOM(40, 40).fit(X)
