"""Options, each declared once with its default and its rule.

The constructor, scikit-learn's parameter protocol, the checks and the command's keys all follow
from that declaration.
"""

import inspect
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self, TypeVar, dataclass_transform

from torchtext_som.errors import UserError
from torchtext_som.support.rules import Rule, check

T = TypeVar("T")
_signature = cache(inspect.signature)


def option(default: Any, rule: Rule) -> Any:
    return field(default=default, metadata={"rule": rule})


@dataclass_transform(eq_default=False)
def has_options(cls: type[T]) -> type[T]:
    """Give a class the constructor that takes its options. Instances compare by identity."""
    return dataclass(eq=False, repr=False)(cls)


def defaults(cls: type) -> dict[str, Any]:
    """A class's options, which are its constructor's arguments, with their default values."""
    return {name: given.default for name, given in _signature(cls).parameters.items()}


def rules(cls: type) -> dict[str, Rule]:
    fields = getattr(cls, "__dataclass_fields__", {})
    return {name: given.metadata["rule"] for name, given in fields.items() if given.metadata}


class Configurable:
    """An object whose constructor only stores its arguments, each under the same name."""

    def __post_init__(self) -> None:
        """Sets up what is not an option."""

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

    def changed_options(self) -> dict[str, Any]:
        usual, given = defaults(type(self)), self.get_params(deep=False)
        return {name: value for name, value in given.items() if repr(value) != repr(usual[name])}

    def fresh(self, **changes: Any) -> Self:
        """An object with the same options, apart from `changes`, that has learned nothing."""
        return type(self)(**self.get_params(deep=False) | changes)

    def check_options(self, prefix: str = "") -> None:
        check(self.get_params(deep=False), rules(type(self)), prefix)

    def __repr__(self) -> str:
        changed = (f"{name}={value!r}" for name, value in self.changed_options().items())
        return f"{type(self).__name__}({', '.join(changed)})"
