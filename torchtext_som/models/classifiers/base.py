"""What the classifiers share: from labels to class numbers, and from scores back to labels."""

from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from torch import Tensor

from torchtext_som.evaluation.classification import exactly_right
from torchtext_som.models.base import Model
from torchtext_som.models.classifiers.examples import Examples, checked_weights
from torchtext_som.models.classifiers.label_space import LabelSpace
from torchtext_som.support.estimator import RoutesWeights


class Classifier(RoutesWeights, Model):
    """`forward` gives documents × classes scores. For multi-label data, above 0 is yes."""

    estimator_type = "classifier"
    label_space_ = LabelSpace([])

    @property
    def classes_(self) -> np.ndarray:
        self._require_fitted()
        return self.label_space_.array

    def decision_function(self, X: Any) -> np.ndarray:
        """The scores; for two exclusive classes, as in scikit-learn, the second's lead."""
        scores = self(X)
        if self.label_space_.binary:
            scores = (scores[:, 1] - scores[:, 0]) / 2
        return scores.numpy(force=True)

    @torch.no_grad()
    def predict(self, X: Any) -> Any:
        """Labels, in the form that `fit` was given."""
        return self.label_space_.decode(self(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of documents whose labels are exactly right."""
        right = exactly_right(y, self.predict(X))
        return float(np.average(right, weights=checked_weights(sample_weight, len(right))))

    def get_extra_state(self) -> dict[str, Any]:
        return asdict(self.label_space_)

    def set_extra_state(self, state: dict[str, Any]) -> None:
        self.label_space_ = LabelSpace(**state)

    def _examples(self, X: Any, y: Any, sample_weight: Any) -> Examples:
        examples = Examples(self._training_rows(X), y, sample_weight)
        examples.label_space.require_choice()
        return examples


class LinearClassifier(Classifier):
    """Scores are X @ weight + bias."""

    weight: Tensor  # features × classes, the layout that sparse products read
    bias: Tensor

    def forward(self, X: Any) -> Tensor:
        return self._rows(X) @ self.weight + self.bias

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
        return (values.diff() / 2 if self.label_space_.binary else values).numpy(force=True)
