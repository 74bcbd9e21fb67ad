"""The base of every torch model: an `nn.Module` that is also a scikit-learn estimator."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn

from torchtext_som.errors import NotFittedError, UserError
from torchtext_som.matrix.devices import resolve_device
from torchtext_som.matrix.rows import Rows
from torchtext_som.support.params import Estimator

Device = str | torch.device | None
# Called after each epoch with its number, from 1, and what the model measured in it.
OnEpoch = Callable[[int, Mapping[str, Any]], None]


class Model(Estimator, nn.Module):
    """Holds what it learns in buffers that are empty until `fit` or `load_state_dict`."""

    def __init__(self, device: Device, *learned: str) -> None:
        nn.Module.__init__(self)
        self.device = device
        for name in learned:
            self.register_buffer(name, torch.empty(0, device="cpu"))

    def __sklearn_is_fitted__(self) -> bool:
        return self._first_buffer.numel() > 0

    @property
    def _first_buffer(self) -> Any:
        """Stands for all of them: it is on the model's device, and empty before fitting."""
        return next(iter(self._buffers.values()))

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
        return Rows.of(X, device)

    def _rows(self, X: Any, features: int) -> Rows:
        """`X` on the fitted model's device, checked to have the `features` it was trained on."""
        self._require_fitted()
        rows = Rows.of(X, self._first_buffer.device)
        if rows.width != features:
            raise UserError(
                f"X has {rows.width} features, but {type(self).__name__} was fitted on {features}"
            )
        return rows

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet: call fit first")

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any) -> None:
        # The data decides the shapes, so take them from what is being loaded.
        for name, buffer in self.named_buffers(recurse=False):
            if (saved := state_dict.get(prefix + name)) is not None:
                setattr(self, name, buffer.new_empty(saved.shape, dtype=saved.dtype))
        super()._load_from_state_dict(state_dict, prefix, *args)
