"""What the classifiers share: from labels to class numbers, and from scores back to labels."""

from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.evaluation.labels import Labels
from torchtext_som.matrix.rows import Rows
from torchtext_som.models.base import Device, Model
from torchtext_som.models.classifiers.label_space import LabelSpace


class Classifier(Model):
    """`forward` gives documents × classes scores. For multi-label data, above 0 is yes."""

    kind = "classifier"

    def __init__(self, device: Device, *learned: str) -> None:
        super().__init__(device, *learned)
        self.space = LabelSpace([])

    @property
    def classes_(self) -> np.ndarray:
        self._require_fitted()
        return self.space.array

    def decision_function(self, X: Any) -> np.ndarray:
        """The scores; for two exclusive classes, as in scikit-learn, the second's lead."""
        scores = self(X)
        if self.space.binary:
            scores = (scores[:, 1] - scores[:, 0]) / 2
        return scores.numpy(force=True)

    @torch.no_grad()
    def predict(self, X: Any) -> Any:
        """Labels, in the form that `fit` was given."""
        return self.space.decode(self(X))

    def score(self, X: Any, y: Any) -> float:
        """The share of documents whose labels are exactly right."""
        from torchtext_som.evaluation.classification import classification_scores

        return classification_scores(y, self.predict(X))["accuracy"]

    def get_extra_state(self) -> dict[str, Any]:
        return asdict(self.space)

    def set_extra_state(self, state: dict[str, Any]) -> None:
        self.space = LabelSpace(**state)

    def _training_set(self, X: Any, y: Any) -> tuple[Rows, Labels, LabelSpace]:
        """The rows, their labels numbered over the classes of all processes, and those classes."""
        rows = self._training_rows(X)
        labels = self._labels(y, rows)
        space = LabelSpace.of(labels).require_choice()
        return rows, labels.over(space.classes), space

    def _labels(self, y: Any, rows: Rows) -> Labels:
        labels = Labels.of(y)
        if len(labels) != len(rows):
            raise UserError(f"X has {len(rows)} rows, but y has {len(labels)} labels")
        return labels


class LinearClassifier(Classifier):
    """Scores are X @ weight + bias."""

    weight: Tensor  # features × classes, the layout that sparse products read
    bias: Tensor

    def forward(self, X: Any) -> Tensor:
        return self._rows(X, len(self.weight)) @ self.weight + self.bias

    @property
    def coef_(self) -> np.ndarray:
        """Classes × features; for two exclusive classes, one row, as in `decision_function`."""
        return self._by_class(self.weight).T

    @property
    def intercept_(self) -> np.ndarray:
        return self._by_class(self.bias)

    def term_strengths(self) -> np.ndarray:
        """Classes × features: how strongly each term speaks for each class."""
        self._require_fitted()
        return self.weight.T.numpy(force=True)

    def _by_class(self, values: Tensor) -> np.ndarray:
        self._require_fitted()
        return (values.diff() / 2 if self.space.binary else values).numpy(force=True)
