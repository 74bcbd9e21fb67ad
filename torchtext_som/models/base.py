"""The base of every torch model: an `nn.Module` that is also a scikit-learn estimator."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from torchtext_som.errors import UserError
from torchtext_som.matrix.devices import resolve_device
from torchtext_som.matrix.rows import Rows
from torchtext_som.models.options import ModelOptions
from torchtext_som.support.estimator import SetsOutput
from torchtext_som.support.options import defaults

# Called after each epoch with its number, from 1, and what the model measured in it.
OnEpoch = Callable[[int, Mapping[str, Any]], None]


class Model(ModelOptions, nn.Module):
    """Holds what it learns in buffers that are empty until `fit` or `load_state_dict`."""

    learned: ClassVar[tuple[str, ...]]  # the buffers' names
    training = True  # torch's flag, kept off a new instance, where scikit-learn allows only options

    def __post_init__(self) -> None:
        nn.Module.__init__(self)
        del self.training
        for name in self.learned:
            self.register_buffer(name, torch.empty(0, device="cpu"))

    def __setattr__(self, name: str, value: Any) -> None:
        if name in defaults(type(self)):  # torch would take a SOM among the options for a submodule
            vars(self)[name] = value
        else:
            super().__setattr__(name, value)

    def __sklearn_is_fitted__(self) -> bool:
        return self._first_buffer.numel() > 0

    @property
    def n_features_in_(self) -> int:
        self._require_fitted()
        return len(self._first_buffer)

    @property
    def _first_buffer(self) -> Tensor:
        """Stands for all of them: it is on the model's device, and empty before fitting."""
        return getattr(self, self.learned[0])

    def _training_rows(self, X: Any) -> Rows:
        """Check the options and put the model and `X` on the device that training will use.

        That is the `device` option, else where `.to()` put the model, else where `X` is.
        """
        self.check_options()
        device = self._first_buffer.device
        if self.device is not None:
            device = resolve_device(self.device)
        elif device.type == "cpu" and isinstance(X, Tensor | Rows):
            device = X.device
        self.to(device)
        rows = Rows.of(X, device)
        if not rows.documents:
            raise UserError("there is nothing to learn from: X has no rows")
        vars(self).pop("feature_names_in_", None)
        if names := _column_names(X):
            self.feature_names_in_ = np.array(names, object)
        return rows

    def _rows(self, X: Any) -> Rows:
        """`X` on the fitted model's device, checked to have the features it was trained on."""
        self._require_fitted()
        width = self.n_features_in_
        self._check_names(_column_names(X))
        rows = Rows.of(X, self._first_buffer.device)
        if rows.width != width:
            raise UserError(
                f"X has {rows.width} features, but {type(self).__name__} is expecting {width} "
                "features as input"
            )
        return rows

    def _check_names(self, names: list[str]) -> None:
        if not names or names == (fitted := list(getattr(self, "feature_names_in_", names))):
            return
        differences = {
            "unseen at fit time": set(names) - set(fitted),
            "seen at fit time, yet now missing": set(fitted) - set(names),
        }
        causes = "".join(
            f"Feature names {how}:\n" + "".join(f"- {name}\n" for name in sorted(odd)[:5])
            for how, odd in differences.items()
            if odd
        )
        raise UserError(
            "The feature names should match those that were passed during fit.\n"
            + (causes or "Feature names must be in the same order as they were in fit.")
        )

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any) -> None:
        # The data decides the shapes, so take them from what is being loaded.
        for name, buffer in self.named_buffers(recurse=False):
            if (saved := state_dict.get(prefix + name)) is not None:
                setattr(self, name, buffer.new_empty(saved.shape, dtype=saved.dtype))
        super()._load_from_state_dict(state_dict, prefix, *args)


class Transformer(SetsOutput, Model):
    """A model whose `forward` gives new features: one for each column of its first buffer."""

    def transform(self, X: Any) -> Any:
        """A NumPy array, or the kind of table that `set_output` asked for."""
        features = self(X).numpy(force=True)
        sklearn = sys.modules.get("sklearn")
        usual = sklearn.get_config()["transform_output"] if sklearn else "default"
        library = getattr(self, "_sklearn_output_config", {}).get("transform", usual)
        if library == "default":
            return features
        table, names = import_module(library).DataFrame, self.get_feature_names_out().tolist()
        if library == "polars":
            return table(features, names, orient="row")
        return table(features, X.index if isinstance(X, table) else None, names)

    def fit_transform(self, X: Any, y: object = None) -> Any:
        return self.fit(X).transform(X)  # type: ignore[operator]

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        self._require_fitted()
        stem, count = type(self).__name__.lower(), self._first_buffer.shape[1]
        return np.array([f"{stem}{i}" for i in range(count)], object)


def _column_names(X: Any) -> list[str]:
    names = list(getattr(X, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else []
