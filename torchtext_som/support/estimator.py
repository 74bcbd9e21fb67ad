"""What scikit-learn asks of an estimator beyond its options, without importing scikit-learn."""

import sys
from typing import Any, ClassVar

from torchtext_som.errors import NotFittedError
from torchtext_som.support.options import Configurable


def also_sklearns(ours: type[Exception], name: str) -> Any:
    """The class `ours`, made a kind of scikit-learn's exception `name` if that has been imported.

    Until then, nobody can be waiting to catch it.
    """
    theirs = getattr(sys.modules.get("sklearn.exceptions"), name, None)
    return type(name, (theirs, ours), {}) if theirs else ours


class Estimator(Configurable):
    """A `Configurable` that learns."""

    kind: ClassVar[str | None] = None
    positive_only: ClassVar[bool] = False

    def __sklearn_is_fitted__(self) -> bool:
        raise NotImplementedError

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            error = also_sklearns(NotFittedError, "NotFittedError")
            raise error(f"this {type(self).__name__} is not fitted yet: call fit first")

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # only scikit-learn calls this

        classifies, transforms = self.kind == "classifier", hasattr(self, "transform")
        # Its checks score on round clusters, which a model of amounts cannot tell apart.
        classifier = utils.ClassifierTags(multi_label=True, poor_score=self.positive_only)
        return utils.Tags(
            estimator_type=self.kind,
            target_tags=utils.TargetTags(required=classifies),
            transformer_tags=utils.TransformerTags(["float32"]) if transforms else None,
            classifier_tags=classifier if classifies else None,
            input_tags=utils.InputTags(sparse=True, positive_only=self.positive_only),
        )
