"""The pipeline that places texts on a map."""

from typing import Any

import numpy as np

from torchtext_som.models.base import OnEpoch
from torchtext_som.models.som import Match
from torchtext_som.models.topics import TopicMap
from torchtext_som.pipeline.base import Pipeline
from torchtext_som.terms.base import Represented
from torchtext_som.terms.vectorizer import Texts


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
