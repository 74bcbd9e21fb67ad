"""A classifier's run: fit and score on each fold, then keep one model."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from torchtext_som.evaluation import classification
from torchtext_som.evaluation.classification import classification_scores
from torchtext_som.evaluation.splits import Fold, make_splits
from torchtext_som.matrix.rows import Rows
from torchtext_som.pipeline.base import TextClassifier
from torchtext_som.report.board import Board
from torchtext_som.report.tables import write_csv
from torchtext_som.runs.dataset import Dataset
from torchtext_som.runs.results import write_results
from torchtext_som.runs.settings import Settings
from torchtext_som.support.monitor import Monitor

_FIRST_FOLD = "training_fold_1/"
_CURVES = ("accuracy", "micro_f1", "macro_f1")


def run_classifier(
    data: Dataset,
    pipeline: TextClassifier,
    settings: Settings,
    board: Board | None,
    monitor: Monitor,
) -> dict[str, Any]:
    """Score `pipeline` on each split, write beside `board`, and return the metrics.

    The model kept is the one scored; after several folds, it is fitted again on all documents.
    """
    plan, seed = settings.evaluation, settings.recipe.seed
    splits = make_splits(data.labels, data.splits, data.originals, plan=plan, seed=seed)
    folds, labels = splits.folds, _targets(data)
    seen = [np.isin(data.originals[test], data.originals[train]).sum() for train, test in folds]
    tested = sum(len(test) for _, test in folds)
    each = f", in each of {len(folds)} folds" if len(folds) > 1 else ""
    monitor.note(
        f"Training on {len(folds[0][0]):,} documents and testing on {len(folds[0][1]):,}{each}"
        f"; {sum(seen):,} of {tested:,} tested also occur in training."
    )
    for note in splits.notes:
        monitor.note(f"Note: {note}.")

    predicted, scored = np.empty(len(data), object), np.zeros(len(data), bool)
    scores: list[dict[str, Any]] = []
    # Only the first fold is watched. Its curves are not those of the mean over folds.
    prefix = _FIRST_FOLD if len(folds) > 1 else ""
    with monitor.progress("folds", len(folds)) as advance:
        for fold in folds:
            test, curves = fold[1], None if scores else prefix
            found = _fit_and_predict(data, labels, pipeline, fold, board, monitor, curves)
            with monitor.stage("scoring"):
                scores.append(classification_scores(labels[test], found))
                new = ~scored[test]  # a document tested in several repeats keeps its first result
                predicted[test[new]], scored[test] = found[new], True
            advance(1)
    train = folds[0][0]
    if len(folds) > 1:
        train = np.unique(np.concatenate([part for fold in folds for part in fold]))
        own = data.shard(train)
        pipeline.fit(data.represented[own.rows], labels[own.positions], monitor=monitor)

    metrics = {
        "features": pipeline.width,
        "training_documents": len(train),
        "scored_documents": int(scored.sum()),
        "test_documents_in_training": int(sum(seen)),
        "folds": len(folds),
        **classification.over_folds(scores),
        "strongest_terms": pipeline.strongest_terms(),
    }
    if board:
        with monitor.stage("report"):
            file = board.folder / "predictions.csv"
            write_results(file, data, {"predicted": predicted}, monitor, scored)
            _write(board, labels[scored], predicted[scored], metrics)
    return metrics


def _targets(data: Dataset) -> np.ndarray:
    """Each document's label, or if any has several, each document's tuple of them."""
    several = max(map(len, data.labels)) > 1
    labels = data.labels if several else (own[0] if own else None for own in data.labels)
    return np.fromiter(labels, object, len(data))


def _fit_and_predict(
    data: Dataset,
    labels: np.ndarray,
    pipeline: TextClassifier,
    fold: Fold,
    board: Board | None,
    monitor: Monitor,
    curves: str | None,
) -> np.ndarray:
    """The predictions for the fold's test documents.

    `curves` goes before the tags of its learning curves; None draws none.
    """
    (train, test), true = map(data.shard, fold), labels[fold[1]]

    @cache  # and not before the first call, by when the steps in front of the model are fitted
    def held_out() -> Rows:
        return Rows.of(pipeline.features(data.represented[test.rows]), pipeline.model.device)

    def predict() -> np.ndarray:
        return test.collect(pipeline.model.predict(held_out()))

    def log(figures: Mapping[str, float], epoch: int) -> None:
        if board:
            board.scalars({f"{curves}{name}": value for name, value in figures.items()}, epoch)

    def log_scores(predicted: np.ndarray, epoch: int) -> None:
        scores = classification_scores(true, predicted)
        log({name: scores[name] for name in _CURVES}, epoch)

    def on_epoch(epoch: int, measured: Mapping[str, Any]) -> None:
        with monitor.stage("scoring"):
            epochs.append(epoch)
            log({name: value for name, value in measured.items() if name != "nodes"}, epoch)
            if _is_scored(epoch):
                log_scores(predict(), epoch)

    epochs: list[int] = []
    texts, own = data.represented[train.rows], labels[train.positions]
    pipeline.fit(texts, own, on_epoch=None if curves is None else on_epoch, monitor=monitor)
    with monitor.stage("scoring"):
        predicted = predict()
        if epochs and not _is_scored(epochs[-1]):
            log_scores(predicted, epochs[-1])
        return predicted


def _is_scored(epoch: int) -> bool:
    """Scoring can cost more than an epoch, so it thins out: 1, 2, 3, 4, 6, 8, 12, 16, ..."""
    return epoch // (epoch & -epoch) in (1, 3)


def _write(
    board: Board, true: np.ndarray, predicted: np.ndarray, metrics: Mapping[str, Any]
) -> None:
    per_class, terms = metrics["per_class"], metrics["strongest_terms"]
    classes = {"class": list(per_class)}
    for key in next(iter(per_class.values())):
        classes[key] = [scores[key] for scores in per_class.values()]
    classes["strongest_terms"] = [", ".join(terms.get(name, ())) for name in per_class]
    write_csv(board.folder / "classes.csv", classes)
    names, matrix = classification.confusion_matrix(true, predicted)
    board.confusion(matrix, names)
    board.text("strongest_terms", [(name, ", ".join(words)) for name, words in terms.items()])
