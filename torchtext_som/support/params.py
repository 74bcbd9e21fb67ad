"""scikit-learn's parameter protocol, without scikit-learn."""

import functools
import inspect
from typing import Any, ClassVar, Self

from torchtext_som.errors import UserError
from torchtext_som.support.options import Rules, check


def defaults(cls: type) -> dict[str, Any]:
    """A class's options, which are its constructor's arguments, with their default values."""
    return _defaults(cls)


@functools.cache
def _defaults(cls: type) -> dict[str, Any]:
    return {name: option.default for name, option in inspect.signature(cls).parameters.items()}


class Configurable:
    """An object whose constructor only stores its arguments, each under the same name."""

    rules: ClassVar[Rules] = {}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = {name: getattr(self, name) for name in defaults(type(self))}
        for name, value in list(params.items()) if deep else ():
            if isinstance(value, Configurable):
                params |= {f"{name}__{key}": item for key, item in value.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        # Sorted, so that a part is replaced before its own options are set.
        for key, value in sorted(params.items()):
            name, _, inner = key.partition("__")
            if name not in defaults(type(self)):
                known = ", ".join(defaults(type(self)))
                raise UserError(f"{type(self).__name__} has no option {name!r}; it has {known}")
            if inner:
                getattr(self, name).set_params(**{inner: value})
            else:
                setattr(self, name, value)
        return self

    def check_options(self, prefix: str = "") -> None:
        check(self.get_params(deep=False), self.rules, prefix)

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, default in defaults(type(self)).items()
            if repr(getattr(self, name)) != repr(default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"


class Estimator(Configurable):
    """A `Configurable` that learns. Only scikit-learn asks for tags, so it is installed by then."""

    kind: ClassVar[str | None] = None

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        classifier = self.kind == "classifier"
        return utils.Tags(
            estimator_type=self.kind,
            target_tags=utils.TargetTags(required=classifier),
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
            classifier_tags=utils.ClassifierTags(multi_label=True) if classifier else None,
            input_tags=utils.InputTags(sparse=True),
        )
