"""The models as scikit-learn's estimators."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn import naive_bayes, svm
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from tests.models.classifiers.conftest import make_corpus
from tests.samples import themed_texts
from torchtext_som import (
    LSA,
    SOM,
    LinearSVM,
    MultinomialNB,
    SOMClassifier,
    TopicMap,
    UserError,
    Vectorizer,
    save,
)
from torchtext_som.corpus import Reuters

pytestmark = pytest.mark.filterwarnings("ignore:Estimator .* does not inherit")
_EQUIVALENCE = [f"check_sample_weight_equivalence_on_{form}_data" for form in ("dense", "sparse")]
EXPECTED_FAILURES = {
    LinearSVM: dict.fromkeys(_EQUIVALENCE, "it asks for 1e-7, and the solver stops at `tol`"),
    MultinomialNB: {
        **dict.fromkeys(_EQUIVALENCE, "it asks for 1e-7, which is below float32"),
        "check_decision_proba_consistency": "it gives negative counts, whatever the tags say",
    },
}
ESTIMATORS = [SOM, LSA, LinearSVM, MultinomialNB]
X, Y = make_corpus()
TEXTS, LABELS = themed_texts()


@pytest.mark.parametrize("cls", ESTIMATORS)
def test_scikit_learns_own_checks(cls):
    expected = EXPECTED_FAILURES.get(cls, {})
    results = estimator_checks.check_estimator(cls(), expected_failed_checks=expected, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("cls", [*ESTIMATORS, SOMClassifier])
def test_columns_must_keep_their_names_and_order(cls):
    estimator_checks.check_dataframe_column_names_consistency(cls.__name__, cls())


@pytest.mark.parametrize("model", [SOM(2, 3), LSA(6)], ids=repr)
def test_set_output(model):
    table = pd.DataFrame(X[:40].toarray(), index=range(100, 140))
    found = clone(clone(model).set_output(transform="pandas")).fit_transform(table)
    assert list(found.index) == list(table.index)
    assert list(found.columns) == [f"{type(model).__name__.lower()}{i}" for i in range(6)]
    with sklearn.config_context(transform_output="pandas"):
        assert model.fit_transform(table).equals(found)


def test_a_text_pipeline_gives_a_table_and_its_terms_stay_sparse():
    pipeline = make_pipeline(Vectorizer(), LSA(2)).set_output(transform="pandas")
    table = clone(pipeline).fit_transform(TEXTS)
    assert list(table.columns) == ["lsa0", "lsa1"]
    np.testing.assert_array_equal(table, LSA(2).fit_transform(pipeline[0].fit_transform(TEXTS)))
    assert pipeline[0].transform(TEXTS).format == "csr"


def test_the_options_of_a_default_part_can_be_set():
    grid = {"vectorizer__terms__min_length": [5], "somclassifier__som__rows": [2]}
    search = GridSearchCV(make_pipeline(Vectorizer(), SOMClassifier()), grid, cv=2)
    vectorizer, model = search.fit(TEXTS, LABELS).best_estimator_
    assert min(map(len, vectorizer.terms_)) == 5 and len(model.som_.codebook) == 4
    assert TopicMap(SOM(5, 5)).set_params(som=None, som__rows=3).som.given_shape == (3, 3)
    with pytest.raises(UserError, match="finder is None"):
        TopicMap().set_params(finder__device="cpu")


@pytest.mark.parametrize("cls", [LinearSVM, MultinomialNB, SOMClassifier])
@pytest.mark.parametrize("shape", [len(Y), (len(Y), 3)])
def test_a_weighted_score_equals_scikit_learns(cls, shape):
    random = np.random.default_rng(0)
    (y, true), weights = random.integers(2, size=(2, *np.atleast_1d(shape))), random.random(len(Y))
    model = cls().fit(X, y)
    expected = accuracy_score(true, model.predict(X), sample_weight=weights)
    assert model.score(X, true, sample_weight=weights) == pytest.approx(expected)
    with pytest.raises(UserError, match="sample_weight"):
        model.score(X, true, weights[1:])


@pytest.mark.parametrize("cls", [LinearSVM, MultinomialNB, SOMClassifier])
def test_weights_are_routed_on_request(cls):
    random = np.random.default_rng(0)
    texts, y, weights = np.array(TEXTS), random.integers(3, size=90), random.random(90) ** 4
    folds = list(KFold(2).split(texts))
    with sklearn.config_context(enable_metadata_routing=True):
        model = cls().set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
        given = {"cv": folds, "params": {"sample_weight": weights}}
        found = cross_validate(make_pipeline(Vectorizer(), model), texts, y, **given)["test_score"]
        with pytest.raises(ValueError, match="set_fit_request"):
            make_pipeline(Vectorizer(), cls()).fit(texts, y, sample_weight=weights)
    for score, (train, test) in zip(found, folds, strict=True):
        rows = Vectorizer().fit(texts[train]).transform(texts)
        model = cls().fit(rows[train], y[train], weights[train])
        assert score == model.score(rows[test], y[test], weights[test])


def test_saving_tells_the_two_pipelines_apart(tmp_path):
    with pytest.raises(UserError, match=r"not a sklearn\.pipeline\.Pipeline.*joblib\.dump"):
        save(make_pipeline(Vectorizer(), LinearSVM()), tmp_path)
    with pytest.raises(UserError, match=r"not a SOM.*state_dict"):
        save(SOM(), tmp_path)


def test_labels_are_the_training_rows_nodes():
    som = SOM(4, 4).fit(X)
    assert som.labels_.tolist() == som.predict(X).tolist()


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_an_svms_sample_weights_equal_liblinears(class_weight):
    weights = np.random.default_rng(0).integers(0, 4, len(Y))
    ours, theirs = (
        cls(tol=1e-6, class_weight=class_weight).fit(X, Y, sample_weight=weights)
        for cls in (LinearSVM, svm.LinearSVC)
    )
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=0.01)


def test_naive_bayes_sample_weights_equal_scikit_learns():
    weights = np.random.default_rng(0).random(len(Y))
    ours, theirs = (
        cls(alpha=0.3).fit(X, Y, sample_weight=weights)
        for cls in (MultinomialNB, naive_bayes.MultinomialNB)
    )
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-5)


def test_sample_weights_decide_a_nodes_vote():
    model = SOMClassifier(SOM(1, 1)).fit(np.eye(3), ["a", "a", "b"], sample_weight=[1, 1, 3])
    assert model.predict(np.eye(3)).tolist() == ["b"] * 3


def test_naive_bayes_decides_by_log_odds():
    model = MultinomialNB().fit(X, Y)
    probabilities = model.predict_proba(X).astype(float)
    expected = np.log(probabilities) - np.log1p(-probabilities)
    np.testing.assert_allclose(model.decision_function(X), expected, atol=1e-3)
    assert np.isfinite(model.decision_function(X * 1e4)).all()


def test_calibrated_naive_bayes_keeps_its_accuracy(data):
    documents = Reuters("r8", data / "corpora" / "reuters21578.tar.gz").read()
    texts, labels = np.array(documents.texts, object), np.array(documents.labels)[:, 0]
    train, vectorizer = np.array(documents.splits) == "train", Vectorizer()
    model = CalibratedClassifierCV(MultinomialNB())
    model.fit(vectorizer.fit_transform(texts[train]), labels[train])
    assert model.score(vectorizer.transform(texts[~train]), labels[~train]) > 0.95


@pytest.mark.parametrize("cls", [LinearSVM, MultinomialNB, SOMClassifier])
def test_a_continuous_target_is_refused(cls):
    with pytest.raises(UserError, match="continuous"):
        cls().fit(np.eye(3), [0.5, 1.25, 3])
    assert cls().fit(np.eye(3), [0.0, 1.0, 3.0]).classes_.tolist() == [0, 1, 3]


def test_a_som_classifier_leaves_the_callers_map_alone():
    som = SOM(3, 3)
    assert SOMClassifier(som).fit(X, Y).som_.codebook.shape[0] == 9
    assert not som.__sklearn_is_fitted__()


def test_training_does_not_import_scikit_learn():
    script = (
        "import sys, numpy, torchtext_som as t\n"
        "t.LSA(2).fit_transform(numpy.eye(3)); t.LinearSVM().fit(numpy.eye(3), [1, 2, 3])\n"
        "assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
