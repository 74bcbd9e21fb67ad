"""The pipeline that labels texts."""

from typing import Any

from torchtext_som.evaluation.classification import strongest_terms
from torchtext_som.models.base import OnEpoch
from torchtext_som.pipeline.base import Pipeline
from torchtext_som.terms.base import Represented
from torchtext_som.terms.vectorizer import Texts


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
