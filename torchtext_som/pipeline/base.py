"""Raw text to a result: a vectorizer, an optional reduction and a model, fitted together."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

import numpy as np
import torch

from torchtext_som.models.lsa import LSA
from torchtext_som.models.som import Match
from torchtext_som.models.topics import TopicMap
from torchtext_som.support.params import Configurable
from torchtext_som.terms.vectorizer import Texts, Vectorizer

Stage = Callable[[str], AbstractContextManager[Any]]


class Pipeline(Configurable):
    """`model` is a `TopicMap` or a classifier. `columns` names the input columns trained on."""

    def __init__(self, vectorizer: Vectorizer, reduction: LSA | None, model: Any) -> None:
        self.vectorizer = vectorizer
        self.reduction = reduction
        self.model = model
        self.columns: dict[str, Any] = {}

    @property
    def is_map(self) -> bool:
        return isinstance(self.model, TopicMap)

    def parts(self) -> dict[str, Any]:
        return {
            name: part for name, part in self.get_params(deep=False).items() if part is not None
        }

    def to(self, device: torch.device | str) -> Self:
        for part in self.parts().values():
            if isinstance(part, torch.nn.Module):
                part.to(device)
        return self

    def fit(self, texts: Texts, labels: Sequence[Any] | None = None) -> Self:
        """A map never sees `labels`."""
        features, more = self.inputs(texts, fit=True)
        self.model.fit(features, None if self.is_map else labels, **more)
        return self

    def predict(self, texts: Texts) -> Any:
        """Each text's class, or on a map its topic, which is −1 when it has no known term."""
        features, more = self.inputs(texts)
        return self.model.predict(features, **more)

    def table(self, texts: Texts) -> dict[str, Any]:
        """The result columns of a run's CSV: `predicted`, or those of `placement`."""
        if not self.is_map:
            return {"predicted": self.predict(texts)}
        features, more = self.inputs(texts)
        return self.placement(self.model.match(features, **more))

    def knows(self, texts: Texts) -> np.ndarray:
        """Whether each text has any term that the model was trained on."""
        known: Any = self.vectorizer.select(texts)
        return np.diff(known.indptr) > 0 if hasattr(known, "indptr") else known.any(1)

    def placement(self, match: Match) -> dict[str, np.ndarray]:
        """Each document's `node`, its `row` and `col`, its `topic` and its `distance`."""
        nodes = match.nodes.numpy(force=True)
        rows, cols = np.divmod(nodes, self.model.som_.grid.cols)
        topics = self.model.node_topics.numpy(force=True)[nodes]
        columns = {"node": nodes, "row": rows, "col": cols, "topic": topics}
        placed = {name: np.where(nodes >= 0, values, -1) for name, values in columns.items()}
        return placed | {"distance": match.distances.numpy(force=True)}

    def inputs(
        self, texts: Texts, *, fit: bool = False, stage: Stage = nullcontext
    ) -> tuple[Any, dict[str, Any]]:
        """The model's features and keyword arguments; with `fit`, the steps before it learn first.

        Each step runs inside `stage(its name)`, so that a caller can time it.
        """
        counts = self.vectorizer.count(texts)
        with stage("weighting"):
            features: Any = (self.vectorizer.fit_transform if fit else self.vectorizer.transform)(
                counts
            )
        if self.reduction is not None:
            with stage("reduction"):
                features = (self.reduction.fit(features) if fit else self.reduction)(features)
        if not self.is_map or self.vectorizer.representation.needs_text:
            return features, {}
        with stage("weighting"):
            return features, {"counts": self.vectorizer.select(counts)}
