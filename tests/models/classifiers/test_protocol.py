"""What holds for every classifier."""

import json

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from tests.devices import no_stray_tensors
from torchtext_som import SOM, LinearSVM, MultinomialNB, SOMClassifier, UserError
from torchtext_som.matrix import rows

MODELS = [LinearSVM(tol=1e-6), MultinomialNB(), SOMClassifier(SOM(4, 4, epochs=5))]
SEPARATE = np.eye(3).repeat(4, axis=0)


@pytest.fixture(params=MODELS, ids=lambda model: type(model).__name__)
def model(request):
    return clone(request.param)


@pytest.mark.parametrize(
    "labels",
    [["b", "=1", "ق"], [7, -1, 3], [1, "1", 2.5], [("a", "b"), ("b",), ()], [{1, 2}, {2}, {3}]],
)
def test_labels_come_back_as_they_went_in_and_survive_saving(model, labels):
    y = [label for label in labels for _ in range(4)]
    state = model.fit(SEPARATE, y).state_dict()
    state["_extra_state"] = json.loads(json.dumps(state["_extra_state"]))
    loaded = clone(model)
    loaded.load_state_dict(state)
    assert repr(loaded.predict(SEPARATE).tolist()) == repr(y)


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
def test_an_indicator_matrix_comes_back_as_one(model, form):
    y = form(np.array([[1, 1, 0], [0, 1, 0], [0, 0, 1]]).repeat(4, axis=0))
    predicted = model.fit(SEPARATE, y).predict(SEPARATE)
    assert type(predicted) is type(y)
    assert (predicted != y).sum() == 0


def test_an_empty_document_gets_the_majority_label(model):
    model.fit(np.eye(2)[[0, 1, 1, 1]], ["a", "b", "b", "b"])
    assert model.predict(np.zeros((1, 2))).tolist() == ["b"]


@pytest.mark.parametrize(
    ("y", "message"),
    [("aaa", "at least two classes"), ("ab", "3 rows, but y has 2"), ([0, 1, None], "missing")],
)
def test_bad_labels_are_named(model, y, message):
    with pytest.raises(UserError, match=message):
        model.fit(np.eye(3), list(y))


def test_predict_works_during_training(model, corpus):
    seen = []
    model.fit(*corpus, on_epoch=lambda n, m: seen.append((n, m["objective"], model.score(*corpus))))
    assert [n for n, *_ in seen] == list(range(1, len(seen) + 1))
    assert seen[-1][2] == clone(model).fit(*corpus).score(*corpus)


def test_scikit_learn_can_cross_validate_it(model, corpus):
    assert cross_val_score(model, *corpus, cv=2, error_score="raise").min() > 0.5


def test_blocks_of_rows_give_the_same_model(model, corpus, monkeypatch):
    whole = clone(model).fit(*corpus)(corpus[0])
    monkeypatch.setattr(rows, "BLOCK_SIZE", 2000)
    torch.testing.assert_close(model.fit(*corpus)(corpus[0]), whole, atol=0.01, rtol=0)


def test_labels_do_not_reach_the_map_and_empty_nodes_are_labelled(corpus):
    X, y = corpus[0][:30], corpus[1][:30]
    model = SOMClassifier(SOM(8, 8, epochs=3)).fit(X, y)
    assert torch.equal(model.som_.weight, SOM(8, 8, epochs=3).fit(X).weight)
    labelled = np.unique(model.som_.predict(X))
    for node, distances in enumerate(model.som_.grid.squared_distances[:, labelled]):
        nearest = labelled[(distances == distances.min()).numpy()]
        assert (model.shares[nearest] == model.shares[node]).all(1).any()


@pytest.mark.parametrize("multiple", [False, True])
def test_every_tensor_is_made_on_the_device_of_the_data(model, many_classes, multiple):
    X, y = many_classes
    y = [(label, label // 2) for label in y] if multiple else y
    if isinstance(model, LinearSVM):
        model.set_params(tol=0.05, loss="hinge", class_weight="balanced")
    with no_stray_tensors():
        predicted = model.fit(X, y, on_epoch=lambda *_: None).predict(X)
    assert len(predicted) == len(y)
