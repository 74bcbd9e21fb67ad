"""A classifier's training set: rows, their labels and their weights, checked against each other."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.evaluation.labels import Labels
from torchtext_som.matrix.rows import Rows
from torchtext_som.models.classifiers.label_space import LabelSpace
from torchtext_som.support.estimator import also_sklearns


class Examples:
    """The classes are those of all documents, and of any `known` spaces."""

    def __init__(
        self, rows: Rows, y: Any, sample_weight: Any = None, known: Sequence[LabelSpace] = ()
    ) -> None:
        labels = Labels.of(y)
        if len(labels) != len(rows):
            raise UserError(f"X has {len(rows)} rows, but y has {len(labels)} labels")
        if getattr(y, "shape", ())[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected; use y.ravel()"
            warnings.warn(message, also_sklearns(UserWarning, "DataConversionWarning"), 4)
        self.rows = rows
        self.label_space = LabelSpace.union([*known, *rows.gather(LabelSpace.of(labels))])
        self.labels = labels.over(self.label_space.classes)
        self.weights = checked_weights(sample_weight, len(rows))

    def tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self.rows.device)

    @property
    def pairs(self) -> tuple[Tensor, Tensor]:
        """The row and the class of each label."""
        return self.tensor(self.labels.documents), self.tensor(self.labels.codes)

    def sizes(self, groups: np.ndarray | None = None, count: int = 1) -> Tensor:
        """The weight of the documents in each class and, last, of all. A row for each of `count`
        groups, given each document's."""
        groups = np.zeros(len(self.rows), np.int64) if groups is None else groups
        weights = np.ones(len(groups)) if self.weights is None else self.weights
        documents, classes = self.labels.documents, len(self.label_space.classes)
        cells = groups[documents] * classes + self.labels.codes
        by_class = np.bincount(cells, weights[documents], count * classes).reshape(count, classes)
        sizes = np.column_stack([by_class, np.bincount(groups, weights, count)])
        return self.rows.total(self.tensor(sizes.astype(np.float64)))


def checked_weights(sample_weight: Any, documents: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    given = sample_weight.numpy(force=True) if isinstance(sample_weight, Tensor) else sample_weight
    weights = np.asarray(given).astype(np.float32)
    if weights.shape != (documents,):
        raise UserError(f"X has {documents} rows, but sample_weight has the shape {weights.shape}")
    if not np.isfinite(weights).all() or (weights < 0).any() or not weights.any():
        raise UserError("sample_weight must be finite and not negative, and not all zero")
    return weights
