"""Latent semantic analysis."""

from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchtext_som.matrix.memory import require_memory
from torchtext_som.matrix.svd import shared_axes
from torchtext_som.models.base import Device, Model
from torchtext_som.support import options


class LSA(Model):
    """Projects rows onto the top singular vectors; `normalize` then gives them unit length.

    There are fewer than `components` when the matrix has fewer rows or columns than that.
    """

    rules = options.LSA
    axes: Tensor  # features × components

    def __init__(
        self,
        components: int = 100,
        *,
        iterations: int = 5,
        normalize: bool = True,
        seed: int = 0,
        device: Device = None,
    ) -> None:
        super().__init__(device, "axes")
        self.components = components
        self.iterations = iterations
        self.normalize = normalize
        self.seed = seed

    @torch.no_grad()
    def fit(self, X: Any, y: object = None) -> Self:
        rows = self._training_rows(X)
        size = min(self.components, len(rows), rows.width)
        needed = 8 * size * (len(rows) + rows.width)
        require_memory(needed, rows.device, f"LSA with {size} components", "lower components")
        self.axes = shared_axes(rows, self.components, iterations=self.iterations, seed=self.seed)
        return self

    def forward(self, X: Any) -> Tensor:
        scores = self._rows(X, len(self.axes)) @ self.axes
        if not self.normalize:
            return scores
        lengths = torch.linalg.vector_norm(scores, dim=1, keepdim=True).clamp(min=1e-30)
        return scores / lengths if scores.requires_grad else scores.div_(lengths)

    def transform(self, X: Any) -> np.ndarray:
        return self(X).numpy(force=True)

    def fit_transform(self, X: Any, y: object = None) -> np.ndarray:
        return self.fit(X).transform(X)
