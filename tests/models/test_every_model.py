"""What holds for every model: as a torch module, as an estimator, and on a GPU."""

import copy
import io
import logging
import random
from functools import partial

import numpy as np
import pandas as pd
import pytest
import sklearn.pipeline
import torch
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from tests.devices import StrayTensor, no_stray_tensors
from tests.samples import themed_texts
from torchtext_som import (
    LSA,
    SOM,
    LinearSVM,
    MultinomialNB,
    SOMClassifier,
    TopicMap,
    Vectorizer,
    VectorMixture,
)
from torchtext_som.matrix import rows

MODELS = {
    "som": partial(SOM, 3, 3, epochs=3),
    "som-manhattan": partial(SOM, 3, 3, epochs=2, metric="manhattan", init="sample"),
    "som-online": partial(SOM, 3, 3, epochs=1, update="online", init="random"),
    "lsa": partial(LSA, 3),
    "svm": LinearSVM,
    "svm-hinge": partial(LinearSVM, loss="hinge"),
    "nb": MultinomialNB,
    "som_classifier": lambda **options: SOMClassifier(SOM(3, 3, epochs=3), **options),
    "topics": lambda **options: TopicMap(
        SOM(4, 4, epochs=3), topics=3, finder=VectorMixture(), **options
    ),
}
every_model = pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)
TEXTS, LABELS = themed_texts(120)
X = Vectorizer().fit_transform(TEXTS)


def fit(model, features=X):
    return model.fit(features, LABELS)


def result(model, features=X):
    return (model.transform if isinstance(model, LSA) else model.predict)(features).tolist()


@every_model
@pytest.mark.parametrize("features", [X, X.toarray()], ids=["sparse", "dense"])
def test_no_tensor_is_made_without_a_device(make, features):
    with no_stray_tensors():
        found = result(fit(make(), features), features)
    assert found == result(fit(make(), features), features)


def test_the_stray_tensor_check_can_fail():
    class Careless(SOM):
        def forward(self, X):
            return super().forward(X).add_(torch.zeros(1))

    som = Careless(2, 2).fit(X)
    with pytest.raises(StrayTensor), no_stray_tensors():
        som.transform(X)


@every_model
def test_a_state_dict_loads_into_an_unfitted_model(make):
    fitted, fresh, file = fit(make()), make(), io.BytesIO()
    torch.save(fitted.state_dict(), file)
    fresh.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    assert result(fresh) == result(fitted) == result(copy.deepcopy(fitted))


@every_model
def test_a_clone_is_unfitted_and_trains_alike(make):
    fitted = fit(make())
    fresh = clone(fitted)
    assert not fresh.__sklearn_is_fitted__()
    assert result(fit(fresh)) == result(fitted)


@pytest.mark.parametrize("name", ["som", "lsa", "svm", "nb"])
def test_forward_is_differentiable_in_a_dense_input(name):
    features = torch.tensor(X.toarray(), requires_grad=True)
    torch.nn.Sequential(fit(MODELS[name]()))(features)[:, 0].sum().backward()
    assert features.grad.isfinite().all() and features.grad.any()


@every_model
def test_fitting_is_silent_and_leaves_global_state_alone(make, capfd, recwarn):
    def state():
        generators = torch.get_rng_state().tolist(), np.random.get_state()[1].tolist()
        return *generators, random.getstate(), torch.get_num_threads(), logging.root.handlers[:]

    before, data = state(), X.data.copy()
    result(fit(make()))
    assert state() == before and (X.data == data).all()
    assert capfd.readouterr() == ("", "") and not recwarn.list


@pytest.mark.parametrize(
    ("steps", "grid"),
    [
        ([LinearSVM()], {"linearsvm__C": [0.1, 1], "vectorizer__min_df": [1, 2]}),
        ([MultinomialNB()], {"multinomialnb__alpha": [0.1, 1]}),
        ([LSA(5), SOMClassifier(SOM(3, 3))], {"somclassifier__som__epochs": [2, 4]}),
    ],
)
def test_grid_search_over_a_pipeline_on_pandas_series(steps, grid):
    texts, labels = (pd.Series(values, index=range(120, 0, -1)) for values in (TEXTS, LABELS))
    pipeline = sklearn.pipeline.make_pipeline(Vectorizer(), *steps)
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(texts, labels)
    assert search.best_score_ > 0.9
    assert search.predict(["wheat harvest", "crude oil"]).tolist() == ["farm", "fuel"]


def test_grid_search_over_a_map_needs_no_labels():
    pipeline = sklearn.pipeline.make_pipeline(Vectorizer(), SOM(epochs=3))
    search = GridSearchCV(pipeline, {"som__rows": [1, 4]}, cv=2, error_score="raise").fit(TEXTS)
    assert search.best_params_ == {"som__rows": 4}


def purity(clusters):
    return pd.crosstab(np.array(clusters), np.array(LABELS)).max(axis=1).sum() / len(LABELS)


def agreement(one, other):
    one, other = np.array(one), np.array(other)
    return np.mean(np.isclose(one, other, atol=1e-3) if one.dtype == float else one == other)


@pytest.mark.cuda
@every_model
@pytest.mark.parametrize("features", [X, X.toarray()], ids=["sparse", "dense"])
def test_cuda_repeats_itself_and_agrees_with_the_cpu(make, features):
    model = fit(make(device="cuda"), features)
    assert all(buffer.is_cuda for buffer in model.buffers())
    again = fit(make().to("cuda"), features)
    assert all(map(torch.equal, model.buffers(), again.buffers()))
    on_gpu = result(model, features)
    assert agreement(on_gpu, result(model.to("cpu"), features)) > 0.99
    on_cpu = result(fit(make(), features), features)
    # Rounding changes the sampled start: another map, but as good.
    if model.estimator_type == "clusterer":
        assert purity(on_gpu) > purity(on_cpu) - 0.15
    else:
        assert agreement(on_gpu, on_cpu) > 0.9


@pytest.mark.cuda
@every_model
@pytest.mark.parametrize("features", [X, X.toarray()], ids=["sparse", "dense"])
def test_a_matrix_too_large_for_the_gpu_streams_from_the_host(make, features, monkeypatch):
    monkeypatch.setattr(rows, "BLOCK_SIZE", 400)
    resident = result(fit(make(device="cuda"), features), features)
    monkeypatch.setattr(rows, "free_bytes", lambda device: 0)
    assert all(block.values.is_cpu for block in rows.Rows.of(features, "cuda").blocks)
    assert agreement(result(fit(make(device="cuda"), features), features), resident) > 0.99


@pytest.mark.cuda
@pytest.mark.filterwarnings("ignore:Sparse")
@every_model
def test_a_model_follows_a_cuda_tensor(make):
    features = torch.from_numpy(X.toarray()).cuda().to_sparse_csr()
    assert result(fit(make(), features), features) == result(fit(make(device="cuda")))
