"""Raw text to a result: a vectorizer, an optional reduction and a model, fitted together."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch

from torchtext_som.evaluation.classification import strongest_terms
from torchtext_som.models.base import OnEpoch
from torchtext_som.models.lsa import LSA
from torchtext_som.models.som import Match
from torchtext_som.models.topics import TopicMap
from torchtext_som.support.monitor import Monitor
from torchtext_som.support.options import Configurable
from torchtext_som.terms.base import Represented
from torchtext_som.terms.vectorizer import Texts, Vectorizer


class Pipeline(Configurable):
    """Like `Path`, this makes the subclass that fits: a `Mapper` for a `TopicMap`, and otherwise a
    `TextClassifier`. `columns` names the input columns trained on."""

    unknown_result: str  # what becomes of the texts that have no known term

    def __new__(
        cls, vectorizer: Vectorizer | None = None, reduction: LSA | None = None, model: Any = None
    ) -> Any:
        subclass = Mapper if isinstance(model, TopicMap) else TextClassifier
        return super().__new__(subclass if cls is Pipeline else cls)

    def __init__(self, vectorizer: Vectorizer, reduction: LSA | None, model: Any) -> None:
        self.vectorizer = vectorizer
        self.reduction = reduction
        self.model = model
        self.columns: dict[str, Any] = {}

    def steps(self) -> dict[str, Any]:
        given = self.get_params(deep=False)
        return {name: step for name, step in given.items() if step is not None}

    def to(self, device: torch.device | str) -> Self:
        for step in self.steps().values():
            if isinstance(step, torch.nn.Module):
                step.to(device)
        return self

    def fit(
        self,
        texts: Texts,
        labels: Sequence[Any] | np.ndarray | None = None,
        *,
        on_epoch: OnEpoch | None = None,
        monitor: Monitor | None = None,
    ) -> Self:
        """Train every step afresh. `on_epoch` goes to the model, and `monitor` times the steps."""
        monitor = monitor or Monitor()
        self.vectorizer.check_options()
        represented = self.vectorizer.represent(texts)
        with monitor.stage("weighting"):
            features: Any = self.vectorizer.fit_transform(represented)
        if self.reduction is not None:
            with monitor.stage("reduction"):
                features = self.reduction.fit(features)(features)
        with monitor.stage("training"):
            self._train(features, represented, labels, on_epoch)
        return self

    def features(self, texts: Texts) -> Any:
        """The rows that the model gets."""
        features = self.vectorizer.transform(texts)
        return features if self.reduction is None else self.reduction(features)

    @property
    def width(self) -> int:
        """The number of terms, or of an embedding's dimensions."""
        return (self.reduction or self.model).n_features_in_

    def knows(self, texts: Texts) -> np.ndarray:
        """Whether each text has any term that the model was trained on."""
        represented: Any = self.vectorizer.represent(texts)
        known = self.vectorizer.select(represented)
        return represented.matrix.any(1) if known is None else np.diff(known.indptr) > 0

    def predict(self, texts: Texts) -> Any:
        raise NotImplementedError

    def table(self, texts: Texts) -> dict[str, Any]:
        """The result columns of a run's CSV."""
        raise NotImplementedError

    def _train(
        self, features: Any, represented: Represented, labels: Any, on_epoch: OnEpoch | None
    ) -> None:
        raise NotImplementedError


class Mapper(Pipeline):
    """It never sees the labels that `fit` is given."""

    unknown_result = "are on node -1"
    model: TopicMap

    def predict(self, texts: Texts) -> np.ndarray:
        """Each text's topic, which is −1 when it has no known term."""
        return self.model.topics_of(self._match(texts).nodes)

    def table(self, texts: Texts) -> dict[str, np.ndarray]:
        return self.placement(self._match(texts))

    def placement(self, match: Match) -> dict[str, np.ndarray]:
        """Each document's `node`, its `row` and `col`, its `topic` and its `distance`."""
        nodes = match.nodes.numpy(force=True)
        rows, cols = np.where(nodes >= 0, np.divmod(nodes, self.model.som_.grid.cols), -1)
        topics, distances = self.model.topics_of(match.nodes), match.distances.numpy(force=True)
        return {"node": nodes, "row": rows, "col": cols, "topic": topics, "distance": distances}

    def _match(self, texts: Texts) -> Match:
        represented = self.vectorizer.represent(texts)
        return self.model.match(self.features(represented), self.vectorizer.select(represented))

    def _train(
        self, features: Any, represented: Represented, labels: Any, on_epoch: OnEpoch | None
    ) -> None:
        self.model.fit(features, counts=self.vectorizer.select(represented), on_epoch=on_epoch)


class TextClassifier(Pipeline):
    unknown_result = "their labels are only a guess"

    def predict(self, texts: Texts) -> Any:
        """Each text's labels, in the form that `fit` was given."""
        return self.model.predict(self.features(texts))

    def table(self, texts: Texts) -> dict[str, Any]:
        return {"predicted": self.predict(texts)}

    def strongest_terms(self) -> dict[Any, list[str]]:
        """By class. Only a linear model's weights belong to terms, if nothing reduced them."""
        terms = self.vectorizer.terms_ if self.reduction is None else []
        linear = hasattr(self.model, "term_strengths")
        return strongest_terms(self.model, terms) if terms and linear else {}

    def _train(
        self, features: Any, represented: Represented, labels: Any, on_epoch: OnEpoch | None
    ) -> None:
        self.model.fit(features, labels, on_epoch=on_epoch)
