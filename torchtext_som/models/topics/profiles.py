"""What a topic's documents look like, and how well each document fits each topic.

`shares` is documents × topics, each row summing to 1. A document's fit to a topic is taken without
its own part in that topic: otherwise its rare terms would hold it wherever it happened to start.
"""

from dataclasses import replace
from typing import Protocol

import torch
from torch import Tensor

from torchtext_som.matrix.rows import Rows
from torchtext_som.models.topics.constants import CORPUS_SMOOTHING, EVEN_SMOOTHING


class Profiles(Protocol):
    rows: Rows

    def table(self, shares: Tensor) -> Tensor:
        """Features × topics: rows times this are their fits."""

    def fits(self, shares: Tensor) -> Tensor:
        """Documents × topics."""

    def concentration(self, fits: Tensor) -> float:
        """Proportional to what a unit of fit is worth in log-likelihood."""


class Centroids:
    """For any rows of unit length: a topic is a direction, and a document's fit is its cosine."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    def table(self, shares: Tensor) -> Tensor:
        return torch.nn.functional.normalize(self.rows.transposed_times(shares), dim=0)

    def fits(self, shares: Tensor) -> Tensor:
        sums = self.rows.transposed_times(shares)
        overlap = self.rows @ sums
        squares = sums.square().sum(0) + shares * (shares - 2 * overlap)
        return overlap.sub_(shares).mul_(squares.clamp_(min=1e-2).rsqrt_())

    def concentration(self, fits: Tensor) -> float:
        """It grows as topics tighten: the usual estimate for a von Mises-Fisher distribution."""
        cosine = float(fits.amax(1).mean().clamp(0.01, 0.99))
        return cosine / (1 - cosine**2)


class Multinomials:
    """For weighed counts: a topic is a distribution over terms, and a fit is a log-likelihood."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self._squares = rows.mapped(lambda _, block: replace(block, values=block.values.square()))
        # What all occurrences of each term weigh, and what one of them does.
        self._totals = rows.column_sums()
        self._usual = self._squares.column_sums() / self._totals.clamp(min=1e-30)

    def table(self, shares: Tensor) -> Tensor:
        return _log_shares(self._smoothed(self.rows.transposed_times(shares)))

    def fits(self, shares: Tensor) -> Tensor:
        sums = self.rows.transposed_times(shares)
        taken = sums.minimum(self._usual[:, None])
        sums = self._smoothed(sums)
        # Taking x out of a sum s lowers x log s by about x² / √(s (s − x)). With the term's usual
        # x under the root, that is one more sparse product.
        own = self._squares @ taken.sub_(sums).mul_(sums).neg_().rsqrt_()
        return (self.rows @ _log_shares(sums)).addcmul_(shares, own, value=-1)

    def concentration(self, fits: Tensor) -> float:
        return 1

    def _smoothed(self, sums: Tensor) -> Tensor:
        sizes = sums.sum(0).clamp_(min=1e-6)
        prior = EVEN_SMOOTHING * self._usual + CORPUS_SMOOTHING / len(sizes) * self._totals
        return sums.addr_(prior.clamp_(min=1e-6), (sizes / sizes.mean()).sqrt_())


def _log_shares(sums: Tensor) -> Tensor:
    return sums.div_(sums.sum(0)).log_()
