import numpy as np
import pytest
from sklearn import naive_bayes
from sklearn.multiclass import OneVsRestClassifier

from torchtext_som import MultinomialNB, UserError, Vectorizer
from torchtext_som.evaluation.classification import strongest_terms


def test_the_textbook_example():
    vectorizer = Vectorizer(weighting="counts")
    X = vectorizer.fit_transform(["wheat wheat corn", "oil gas"])
    model = MultinomialNB(alpha=1).fit(X, ["farm", "fuel"])
    assert model.predict_proba(vectorizer.transform(["wheat oil"]))[0, 0] == pytest.approx(54 / 103)
    terms = strongest_terms(model, vectorizer.terms_)
    assert terms == {"farm": ["wheat", "corn"], "fuel": ["gas", "oil"]}


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("peer", [naive_bayes.MultinomialNB, naive_bayes.ComplementNB])
def test_equals_scikit_learn(corpus, peer, dense):
    X, y = corpus
    ours = MultinomialNB(0.3, complement=peer is naive_bayes.ComplementNB)
    found = ours.fit(X.toarray() if dense else X, y).predict_proba(X)
    np.testing.assert_allclose(found, peer(alpha=0.3).fit(X, y).predict_proba(X), atol=1e-5)


def test_multi_label_equals_one_against_the_rest(corpus):
    X, y = corpus
    Y = np.stack([y < 2, y == 1, y == 3], 1).astype(int)
    theirs = OneVsRestClassifier(naive_bayes.MultinomialNB(alpha=0.3)).fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(MultinomialNB(0.3).fit(X, Y).predict_proba(X), theirs, atol=1e-5)


def test_partial_fit_equals_fit_when_classes_arrive_late(corpus):
    X, y = corpus
    model = MultinomialNB()
    for part in np.array_split(np.argsort(-y), 7):
        model.partial_fit(X[part], y[part])
    whole = MultinomialNB().fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), whole.predict_proba(X), atol=1e-5)


def test_default_smoothing_does_not_collapse_onto_the_largest_class(many_classes):
    X, y = many_classes
    keep = np.flatnonzero((y == 0) | (y > 5) & (y < 20))
    default, laplace = (MultinomialNB(a).fit(X[keep], y[keep]) for a in ("auto", 1))
    assert (laplace.predict(X[keep]) == 0).mean() > 2 * (y[keep] == 0).mean()
    assert (default.predict(X[keep]) == 0).mean() < 1.5 * (y[keep] == 0).mean()


def test_negative_values_and_no_smoothing_are_refused():
    with pytest.raises(UserError, match="Negative values"):
        MultinomialNB().fit(-np.eye(2), [0, 1])
    with pytest.raises(UserError, match="alpha must be a number above 0"):
        MultinomialNB(0).fit(np.eye(2), [0, 1])
