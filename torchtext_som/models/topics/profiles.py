"""What a topic's documents look like, and how well each document fits each topic.

`shares` is documents × topics, each row summing to 1. A document's fit to a topic is taken without
its own part in that topic: otherwise its rare terms would hold it wherever it happened to start.
"""

from dataclasses import replace

import torch
from torch import Tensor

from torchtext_som.matrix.rows import Block, Rows

_EVEN_SMOOTHING = 0.5  # occurrences of every term that a topic is credited with
_CORPUS_SMOOTHING = 3.0  # and its own size in text drawn from the whole corpus, this many times


def weigh(block: Block, term_weights: Tensor) -> Block:
    """Rows of unit length. Given `term_weights`, they are counts, damped and weighed first."""
    if len(term_weights):
        weights = term_weights.float().index_select(0, block.columns)  # type: ignore[union-attr]
        block = replace(block, values=weights.mul_(block.values.log1p()))
    return block.scaled(block.power_sums(2).clamp(min=1e-30).rsqrt())


class Centroids:
    """For any vectors: a topic is a direction, and a document's fit is its cosine."""

    def __init__(self, rows: Rows) -> None:
        self.term_weights = self._term_weights(rows)
        self.rows = Rows([weigh(b, self.term_weights) for _, b in rows.chunks()], rows.device)

    def table(self, shares: Tensor) -> Tensor:
        """Features × topics: weighed rows times this are their fits."""
        return torch.nn.functional.normalize(self.rows.transposed_times(shares), dim=0)

    def fits(self, shares: Tensor) -> Tensor:
        sums = self.rows.transposed_times(shares)
        overlap = self.rows @ sums
        squares = sums.square().sum(0) + shares * (shares - 2 * overlap)
        return overlap.sub_(shares).mul_(squares.clamp_(min=1e-2).rsqrt_())

    def concentration(self, fits: Tensor) -> float:
        """Proportional to what a unit of fit is worth in log-likelihood, which grows as topics
        tighten: the usual estimate for a von Mises-Fisher distribution."""
        cosine = float(fits.amax(1).mean().clamp(0.01, 0.99))
        return cosine / (1 - cosine**2)

    def _term_weights(self, rows: Rows) -> Tensor:
        return torch.empty(0, device=rows.device)


class Multinomials(Centroids):
    """For counts: a topic is a distribution over terms, and the fit is the log-likelihood."""

    def __init__(self, counts: Rows) -> None:
        super().__init__(counts)
        blocks = self.rows.blocks
        self._squares = Rows([replace(b, values=b.values.square()) for b in blocks], counts.device)
        totals = _column_sums(self.rows)
        # What one occurrence of each term weighs, and all of them.
        self._usual, self._totals = _column_sums(self._squares) / totals.clamp(min=1e-30), totals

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
        prior = _EVEN_SMOOTHING * self._usual + _CORPUS_SMOOTHING / len(sizes) * self._totals
        return sums.addr_(prior.clamp_(min=1e-6), (sizes / sizes.mean()).sqrt_())

    def _term_weights(self, rows: Rows) -> Tensor:
        """A faint IDF, since the likelihood already discounts common terms."""
        ones = [replace(b, values=b.values.sign()) for b in rows.blocks]
        frequency = _column_sums(Rows(ones, rows.device))
        idf = ((len(rows) + 1) / (frequency + 1)).log() + 1
        # A term of one document links it to no other, so it only counts where nothing else does.
        return idf**0.25 * (frequency - 0.99).clamp(0, 1)


def _column_sums(rows: Rows) -> Tensor:
    return rows.group_sums(torch.zeros(len(rows), dtype=torch.int64, device=rows.device), 1)[:, 0]


def _log_shares(sums: Tensor) -> Tensor:
    return sums.div_(sums.sum(0)).log_()
