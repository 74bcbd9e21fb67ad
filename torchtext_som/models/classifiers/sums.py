"""Column sums of products, many times over on tables of one shape."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

_RUNS = 8  # summed apart, so that a thread reads the rows that it has just multiplied
_FOLD = 16  # rows that are read as one, so that narrow tables use whole vector registers


class ColumnSums:
    """For tables shaped `like` this one. `complete` may add the sums of other processes."""

    def __init__(self, like: Tensor, complete: Callable[[Tensor], Tensor] = lambda sums: sums):
        rows, width = like.shape
        padded = like.new_zeros(rows + -rows % (_RUNS * _FOLD), width)
        self.product = padded[:rows]  # the last one; between calls, free for other use
        self.folded, self.complete = padded.view(_RUNS, -1, _FOLD * width), complete

    def __call__(self, *pairs: tuple[Tensor, Tensor]) -> np.ndarray:
        """Pairs × columns, on the host: the sums of each pair's elementwise product."""
        parts = []
        for a, b in pairs:
            torch.mul(a, b, out=self.product)
            parts.append(self.folded.sum(1))
        sums = torch.cat(parts).view(len(pairs), _RUNS * _FOLD, -1).sum(1)
        return self.complete(sums).cpu().numpy().astype(float)
