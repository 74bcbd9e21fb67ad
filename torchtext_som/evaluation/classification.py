"""Scores of predicted labels against true ones. Both may take any form that `Labels.of` reads."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from torchtext_som.errors import UserError
from torchtext_som.evaluation.labels import Labels, in_order

MEASURES = ("precision", "recall", "f1")


def classification_scores(true: Any, predicted: Any) -> dict[str, Any]:
    """`accuracy` (all of a document's labels right), `micro_` and `macro_` `precision`, `recall`
    and `f1`, and `per_class`, which maps a label to those three and its `support`.

    The classes are those that are true or predicted of some document. 0 / 0 counts as 0.
    To score one truth many times, pass it as `Labels.of(true)`.
    """
    true, predicted = _aligned(true, predicted)
    classes = len(true.classes)
    codes, exact = _agreement(true, predicted)
    counts = np.stack(
        [np.bincount(c, minlength=classes) for c in (codes, predicted.codes, true.codes)]
    )
    present = np.flatnonzero(counts.any(0))
    each = _measures(*counts[:, present])
    micro, macro = _measures(*counts.sum(1)), each.sum(1) / max(len(present), 1)
    return {
        "accuracy": float(exact.mean()),
        **{f"micro_{name}": float(v) for name, v in zip(MEASURES, micro, strict=True)},
        **{f"macro_{name}": float(v) for name, v in zip(MEASURES, macro, strict=True)},
        "per_class": {
            true.classes[code]: dict(
                zip(MEASURES, values, strict=True), support=int(counts[2, code])
            )
            for code, values in zip(present, each.T.tolist(), strict=True)
        },
    }


def exactly_right(true: Any, predicted: Any) -> np.ndarray:
    """For each document, whether all its labels are right."""
    return _agreement(*_aligned(true, predicted))[1]


def confusion_matrix(true: Any, predicted: Any) -> tuple[list[Any], np.ndarray]:
    """The classes, and the documents by true class (rows) and predicted class (columns).

    With several labels a document, a label that is found counts on the diagonal, and each missed
    label counts once against each label that was wrongly given in its place.
    """
    true, predicted = _aligned(true, predicted)
    shape = len(true), len(true.classes)
    wanted, given = (
        sparse.csr_array((np.ones_like(labels.codes), (labels.documents, labels.codes)), shape)
        for labels in (true, predicted)
    )
    found = wanted.multiply(given)
    return true.classes, ((wanted - found).T @ (given - found)).toarray() + np.diag(found.sum(0))


def over_folds(folds: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The mean of each of `classification_scores`, and under NAME_std its sample standard
    deviation. A class is averaged over the folds in which it occurs; its `support` is summed."""
    if len(folds) == 1:
        return dict(folds[0])
    by_class = [fold["per_class"] for fold in folds]
    per_class = {}
    for label in in_order(label for fold in by_class for label in fold):
        scores = [fold[label] for fold in by_class if label in fold]
        per_class[label] = _spread(scores, MEASURES) | {
            "support": sum(s["support"] for s in scores)
        }
    names = [name for name in folds[0] if name != "per_class"]
    return _spread(folds, names) | {"per_class": per_class}


def strongest_terms(model: Any, terms: Sequence[str], count: int = 15) -> dict[Any, list[str]]:
    """The terms that speak most for each class of a fitted `LinearSVM` or `MultinomialNB`."""
    strongest = {}
    for label, strengths in zip(model.classes_.tolist(), model.term_strengths(), strict=True):
        least = np.partition(strengths, -min(count, len(strengths)))[-min(count, len(strengths))]
        best = np.flatnonzero((strengths >= least) & (strengths > 0))
        best = best[np.argsort(-strengths[best], kind="stable")[:count]]
        strongest[label] = [terms[term] for term in best.tolist()]
    return strongest


def _aligned(true: Any, predicted: Any) -> tuple[Labels, Labels]:
    true, predicted = (y if isinstance(y, Labels) else Labels.of(y) for y in (true, predicted))
    if len(true) != len(predicted) or not len(true):
        raise UserError(f"cannot score {len(predicted)} predictions against {len(true)} labels")
    classes = in_order(true.classes + predicted.classes)
    return true.over(classes), predicted.over(classes)


def _agreement(true: Labels, predicted: Labels) -> tuple[np.ndarray, np.ndarray]:
    """The class of each label that was found, and whether each document has just its own."""
    classes = len(true.classes)
    wanted, given = (labels.documents * classes + labels.codes for labels in (true, predicted))
    documents, codes = np.divmod(np.intersect1d(wanted, given, assume_unique=True), max(classes, 1))
    right = np.bincount(documents, minlength=len(true))
    return codes, (right == true.counts) & (right == predicted.counts)


def _measures(right: Any, given: Any, wanted: Any) -> np.ndarray:
    return np.stack([right, right, 2 * right]) / np.maximum([given, wanted, given + wanted], 1)


def _spread(folds: Sequence[Mapping[str, Any]], names: Sequence[str]) -> dict[str, Any]:
    summary = {}
    for name in names:
        values = [fold[name] for fold in folds]
        summary[name] = float(np.mean(values))
        summary[f"{name}_std"] = float(np.std(values, ddof=1)) if len(values) > 1 else 0.0
    return summary
