"""Training the SVM and naive Bayes, beside scikit-learn on the same features."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import naive_bayes, svm
from sklearn.base import clone
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks import data
from benchmarks.harness import Case
from torchtext_som import LSA, LinearSVM, MultinomialNB, Vectorizer
from torchtext_som.evaluation.classification import classification_scores
from torchtext_som.evaluation.splits import make_splits

CORPORA = {"r8": "R8", "r52": "R52", "modapte": "ModApte-90", "20newsgroups": "20 Newsgroups"}


def task(name: str) -> tuple[Any, np.ndarray, Any, np.ndarray]:
    """Features and labels to train on and to test on; an indicator matrix if multi-label."""
    documents = data.documents(name)
    train, test = make_splits(documents.labels, documents.splits).folds[0]
    texts, vectorizer = np.array(documents.texts, object), Vectorizer()
    y = MultiLabelBinarizer().fit_transform(documents.labels)
    y = y if y.sum(1).max() > 1 else y.argmax(1)
    X = vectorizer.fit_transform(list(texts[train]))
    return X, y[train], vectorizer.transform(list(texts[test])), y[test]


def fit_peer(model: Any, X: Any, y: np.ndarray) -> Any:
    return (OneVsRestClassifier(model) if y.ndim == 2 else clone(model)).fit(X, y)


def scores(model: Any, X: Any, y: np.ndarray) -> dict[str, Any]:
    """Multi-label peers get our rule too: a document has at least its best label."""
    if not isinstance(model, OneVsRestClassifier):
        return classification_scores(y, model.predict(X))
    if hasattr(model, "decision_function"):
        margins = model.decision_function(X)
    else:
        margins = np.hstack([np.diff(one.predict_joint_log_proba(X)) for one in model.estimators_])
    return classification_scores(y, (margins > 0) | (margins == margins.max(1, keepdims=True)))


def _quality(X: Any, y: np.ndarray, model: Any) -> str:
    return f"F1 {scores(model, X, y)['micro_f1']:.3f}"


def _svm(title: str, X: Any, y: np.ndarray, *test: Any) -> Case:
    # The two looser tolerances are liblinear's own defaults for its dual and primal solvers.
    peers = {
        "LinearSVC": svm.LinearSVC(),
        "LinearSVC dual, tol 0.1": svm.LinearSVC(dual=True, tol=0.1),
        "LinearSVC primal, tol 0.01": svm.LinearSVC(dual=False, tol=0.01),
    }
    runs = {name: partial(fit_peer, peer, X, y) for name, peer in peers.items()}
    return Case("SVM", title, lambda: LinearSVM().fit(X, y), runs, 2, partial(_quality, *test))


def _bayes(title: str, X: Any, y: np.ndarray, *test: Any) -> Case:
    peer = naive_bayes.MultinomialNB(alpha=MultinomialNB().fit(X, y).alpha_)
    runs = {"MultinomialNB": partial(fit_peer, peer, X, y)}
    return Case("NB", title, lambda: MultinomialNB().fit(X, y), runs, 2, partial(_quality, *test))


def cases() -> Iterator[Case]:
    for name, title in (CORPORA | {"bbc": "BBC", "stackexchange20": "Stack Exchange"}).items():
        X, y, X_test, y_test = task(name)
        yield _svm(title, X, y, X_test, y_test)
        yield _bayes(title, X, y, X_test, y_test)
        if name == "20newsgroups":
            lsa = LSA().fit(X)
            yield _svm(f"{title}, LSA", lsa.transform(X), y, lsa.transform(X_test), y_test)
