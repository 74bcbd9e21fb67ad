"""Latent semantic analysis."""

from typing import Any, Self

import torch
from torch import Tensor

from torchtext_som.matrix.memory import require_memory
from torchtext_som.matrix.svd import shared_axes
from torchtext_som.models.base import Transformer
from torchtext_som.models.options import LSAOptions


class LSA(LSAOptions, Transformer):
    """Projects rows onto the top singular vectors; `normalize` then gives them unit length.

    There are fewer than `components` when the matrix has fewer rows or columns than that.
    """

    learned = ("axes",)
    axes: Tensor  # features × components

    @torch.no_grad()
    def fit(self, X: Any, y: object = None) -> Self:
        rows = self._training_rows(X)
        size = min(self.components, len(rows), rows.width)
        needed = 8 * size * (len(rows) + rows.width)
        require_memory(needed, rows.device, f"LSA with {size} components", "lower components")
        self.axes = shared_axes(rows, self.components, iterations=self.iterations, seed=self.seed)
        return self

    def forward(self, X: Any) -> Tensor:
        scores = self._rows(X) @ self.axes
        if not self.normalize:
            return scores
        lengths = torch.linalg.vector_norm(scores, dim=1, keepdim=True).clamp(min=1e-30)
        return scores / lengths if scores.requires_grad else scores.div_(lengths)
