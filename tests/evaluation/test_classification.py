import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from torchtext_som import UserError
from torchtext_som.evaluation.classification import (
    classification_scores,
    confusion_matrix,
    over_folds,
)
from torchtext_som.evaluation.splits import Evaluation, make_splits

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    "pair", [RANDOM.integers(9, size=(2, 30)), RANDOM.random((2, 40, 4)) < 0.3]
)
def test_scores_equal_scikit_learns(pair):
    scores = classification_scores(*pair)
    assert scores["accuracy"] == metrics.accuracy_score(*pair)
    for mean in ("micro", "macro"):
        wanted = metrics.precision_recall_fscore_support(*pair, average=mean, zero_division=0)
        found = [scores[f"{mean}_{name}"] for name in ("precision", "recall", "f1")]
        assert found == pytest.approx(wanted[:3])
    each = metrics.precision_recall_fscore_support(*pair, zero_division=0)
    np.testing.assert_allclose(
        [[*c.values()] for c in scores["per_class"].values()], np.array(each).T
    )


def test_confusion_matrix():
    pair = RANDOM.integers(5, size=(2, 50))
    assert (confusion_matrix(*pair)[1] == metrics.confusion_matrix(*pair)).all()
    classes, matrix = confusion_matrix([("a", "b")], [("a", "c")])
    assert (classes, matrix.tolist()) == (["a", "b", "c"], [[1, 0, 0], [0, 0, 1], [0, 0, 0]])


def test_mean_and_spread_over_folds():
    summary = over_folds([classification_scores(["a", "b"], p) for p in (["a", "b"], ["a", "a"])])
    assert (summary["accuracy"], summary["accuracy_std"]) == pytest.approx((0.75, 0.125**0.5))
    assert summary["per_class"]["b"]["support"] == 2


@given(st.lists(st.integers(3, 40), min_size=2, max_size=6), st.integers(0, 9))
def test_folds_are_stratified_and_test_everyone_once(sizes, seed):
    codes = np.arange(len(sizes)).repeat(sizes)
    folds = make_splits([(str(code),) for code in codes], plan=Evaluation(folds=3), seed=seed).folds
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(codes)))
    for train, test in folds:
        assert train.tolist() == np.setdiff1d(np.arange(len(codes)), test).tolist()
        assert np.abs(np.bincount(codes[test]) - np.array(sizes) / 3).max() < 1


def test_hold_out_of_a_fraction_is_stratified_and_seeded():
    labels = [("a",)] * 140 + [("b",)] * 60
    plan = Evaluation(fraction=0.5, repeats=2)
    first, again = (make_splits(labels, plan=plan).folds for _ in range(2))
    assert [np.bincount(part >= 140).tolist() for part in first[0]] == [[56, 24], [14, 6]]
    assert first[0][1].tolist() == again[0][1].tolist() != first[1][1].tolist()


def test_rare_classes_train_and_unlabelled_rows_are_reported():
    made = make_splits([("a",)] * 9 + [(), ("a", "rare")])
    train, test = made.folds[0]
    assert 10 in train and 9 not in [*train, *test]
    assert "1 document without a label" in made.notes[0] and "'rare'" in made.notes[1]


def test_the_corpus_split_is_used_only_when_it_has_both_parts():
    labels = [("a",), ("b",)] * 5
    assert make_splits(labels, ["test"] * 3 + ["train"] * 7).folds[0][1].tolist() == [0, 1, 2]
    assert len(make_splits(labels, ["test"] * 10).folds[0][1]) == 2


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ([(), ()], {}, "corpus.label"),
        ([("a",), ("b",)], {}, "too few"),
        ([("a",), ("b",)], {"folds": 3}, "evaluation.folds=3"),
    ],
)
def test_impossible_splits_are_named(labels, options, message):
    with pytest.raises(UserError, match=message):
        make_splits(labels, plan=Evaluation(**options))


@given(st.lists(st.integers(0, 20), min_size=30, max_size=90), st.sampled_from([None, 3]))
def test_copies_stay_on_one_side_of_every_split(stories, folds):
    stories = np.array([*range(21), *stories])  # so each story's first copy has its number
    labels = [("ab"[story % 2],) for story in stories]
    made = make_splits(labels, None, stories, plan=Evaluation(folds=folds, repeats=2)).folds
    for train, test in made:
        assert sorted([*train, *test]) == list(range(len(stories))) and len(test)
        assert not set(stories[train]) & set(stories[test])
