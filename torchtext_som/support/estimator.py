"""What scikit-learn asks of an estimator beyond its options, without importing scikit-learn."""

import sys
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from torchtext_som.errors import NotFittedError, UserError
from torchtext_som.support.options import Configurable
from torchtext_som.support.rules import NONE, check, one_of


def also_sklearns(ours: type[Exception], name: str) -> Any:
    """The class `ours`, made a kind of scikit-learn's exception `name` if that has been imported.

    Until then, nobody can be waiting to catch it.
    """
    theirs = getattr(sys.modules.get("sklearn.exceptions"), name, None)
    return type(name, (theirs, ours), {}) if theirs else ours


class Estimator(Configurable):
    """A `Configurable` that learns."""

    estimator_type: ClassVar[str | None] = None
    positive_only: ClassVar[bool] = False
    default_parts: ClassVar[Mapping[str, type]] = {}  # the class that an option's None stands for

    def set_params(self, **params: Any) -> Self:
        given = self.get_params(deep=False) | params
        for name in {key.partition("__")[0] for key in params if "__" in key}:
            if name in given and given[name] is None:
                if name not in self.default_parts:
                    raise UserError(f"{name} is None, so it has no options to set; give one first")
                params[name] = self.default_parts[name]()
        return super().set_params(**params)

    def __sklearn_is_fitted__(self) -> bool:
        raise NotImplementedError

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            error = also_sklearns(NotFittedError, "NotFittedError")
            raise error(f"this {type(self).__name__} is not fitted yet: call fit first")

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # only scikit-learn calls this

        classifies = self.estimator_type == "classifier"
        transforms = hasattr(self, "transform")
        # Its checks score on round clusters, which a model of amounts cannot tell apart.
        classifier = utils.ClassifierTags(multi_label=True, poor_score=self.positive_only)
        return utils.Tags(
            estimator_type=self.estimator_type,
            target_tags=utils.TargetTags(required=classifies),
            transformer_tags=utils.TransformerTags(["float32"]) if transforms else None,
            classifier_tags=classifier if classifies else None,
            input_tags=utils.InputTags(sparse=True, positive_only=self.positive_only),
        )


class SetsOutput:
    """For an estimator with `transform`."""

    def set_output(self, *, transform: str | None = None) -> Self:
        check({"transform": transform}, {"transform": one_of("default", "pandas", "polars") | NONE})
        if transform:
            self._sklearn_output_config = {"transform": transform}  # which `clone` keeps
        return self


class RoutesWeights:
    """Lets scikit-learn's metadata routing pass `sample_weight` to `fit` and `score`."""

    _metadata_request: Any  # which `clone` keeps

    def get_metadata_routing(self) -> Any:
        from sklearn.utils import metadata_routing  # only its users call this

        if hasattr(self, "_metadata_request"):
            return metadata_routing.get_routing_for_object(self._metadata_request)
        request = metadata_routing.MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.score):
            method.add_request(param="sample_weight", alias=None)  # an error until the user chooses
        return request

    def set_fit_request(self, *, sample_weight: bool | str | None) -> Self:
        return self._request("fit", sample_weight)

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        return self._request("score", sample_weight)

    def _request(self, method: str, alias: bool | str | None) -> Self:
        self._metadata_request = self.get_metadata_routing()
        getattr(self._metadata_request, method).add_request(param="sample_weight", alias=alias)
        return self
