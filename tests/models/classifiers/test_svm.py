import numpy as np
import pytest
from sklearn.svm import LinearSVC

from torchtext_som import LinearSVM, UserError
from torchtext_som.errors import ConvergenceWarning

pytestmark = pytest.mark.filterwarnings("error::torchtext_som.errors.ConvergenceWarning")


def objectives(model, X, y):
    signs = np.where(y[:, None] == model.classes_, 1, -1)[:, -len(model.coef_) :]
    w, b = model.coef_.astype(float), model.intercept_.astype(float)
    losses = np.maximum(1 - signs * (X @ w.T + b), 0) ** (1 if model.loss == "hinge" else 2)
    return ((w**2).sum(1) + b**2) / 2 + model.C * losses.sum(0)


def liblinear(X, y, **options):
    return LinearSVC(tol=1e-6, max_iter=100_000, random_state=0, **options).fit(X, y)


@pytest.mark.parametrize("loss", ["squared_hinge", "hinge"])
@pytest.mark.parametrize("C", [0.01, 1, 20])
@pytest.mark.parametrize("binary", [False, True])
def test_every_objective_is_within_a_thousandth_of_liblinears(corpus, loss, C, binary):
    X, y = corpus
    y = y % 2 if binary else y
    ours, theirs = LinearSVM(C, loss=loss).fit(X, y), liblinear(X, y, C=C, loss=loss)
    np.testing.assert_allclose(objectives(ours, X, y), objectives(theirs, X, y), rtol=1e-3)


@pytest.mark.parametrize("loss", ["squared_hinge", "hinge"])
def test_solved_classes_keep_their_place_and_their_objective(many_classes, loss):
    X, y = many_classes
    seen = []
    model = LinearSVM(loss=loss).fit(X, y, on_epoch=lambda _, m: seen.append(m["objective"]))
    reached = objectives(model, X, y)
    np.testing.assert_allclose(reached, objectives(liblinear(X, y, loss=loss), X, y), rtol=1e-3)
    assert seen[-1] == pytest.approx(reached.sum(), rel=1e-4)


def test_dense_rows_that_are_not_normalised(corpus):
    X, y = corpus[0].toarray()[:, :20] * 20 - 1, corpus[1]
    reached = objectives(LinearSVM().fit(X, y), X, y)
    np.testing.assert_allclose(reached, objectives(liblinear(X, y), X, y), rtol=1e-3)


@pytest.mark.parametrize("weights", ["balanced", {1: 5.0}])
@pytest.mark.parametrize("classes", [2, 5])
def test_class_weights_mean_what_they_do_in_scikit_learn(corpus, weights, classes):
    X, y = corpus[0], corpus[1] % classes
    ours = LinearSVM(class_weight=weights, tol=1e-6).fit(X, y)
    theirs = liblinear(X, y, class_weight=weights)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=0.01)


@pytest.mark.parametrize("loss", ["squared_hinge", "hinge"])
@pytest.mark.parametrize("X", [np.eye(4), np.zeros((4, 2)), np.ones((4, 2))])
def test_degenerate_rows_converge(X, loss):
    y = np.array([0, 1, 2, 2])
    reached = objectives(LinearSVM(loss=loss).fit(X, y), X, y)
    np.testing.assert_allclose(reached, objectives(liblinear(X, y, loss=loss), X, y), rtol=1e-3)


def test_stopping_early_warns(corpus):
    with pytest.warns(ConvergenceWarning, match="raise max_iter"):
        LinearSVM(max_iter=1).fit(*corpus)


def test_a_weight_for_an_unknown_class_is_refused(corpus):
    with pytest.raises(UserError, match="class_weight names 'spma'"):
        LinearSVM(class_weight={"spma": 2}).fit(*corpus)


@pytest.mark.parametrize("loss", ["squared_hinge", "hinge"])
def test_rows_of_very_unequal_length_converge(corpus, loss):
    X, y = corpus[0][:150], corpus[1][:150]
    X = X.multiply(np.geomspace(0.5, 50, 150)[:, None]).tocsr()
    reached = objectives(LinearSVM(loss=loss).fit(X, y), X, y)
    np.testing.assert_allclose(reached, objectives(liblinear(X, y, loss=loss), X, y), rtol=1e-3)
