"""Term weights: a function of the count, times a weight per term, scaled per document.

Fuzzy representations give fractional counts, on which `tfidf` is El Hassani's ftfidf.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class TermStatistics:
    documents: int
    frequency: np.ndarray  # documents that hold the term
    total: np.ndarray  # Σ count
    total_log: np.ndarray  # Σ count × log(count)


def _sublinear(counts: np.ndarray) -> np.ndarray:
    # Linear below 1, where 1 + log would turn a fuzzy count negative.
    return np.minimum(counts, 1) + np.log(np.maximum(counts, 1))


def _idf(terms: TermStatistics) -> np.ndarray:
    return np.log(terms.documents / terms.frequency)


def _smooth_idf(terms: TermStatistics) -> np.ndarray:
    return np.log((terms.documents + 1) / (terms.frequency + 1)) + 1


def _entropy(terms: TermStatistics) -> np.ndarray:
    if terms.documents == 1:
        return np.ones(len(terms.total))
    weights = 1 + (terms.total_log / terms.total - np.log(terms.total)) / np.log(terms.documents)
    return np.where(weights < 1e-9, 0, weights)  # an evenly spread term is 0, not rounding noise


@dataclass(frozen=True)
class Scheme:
    local: Callable[[np.ndarray], np.ndarray] = np.positive
    term: Callable[[TermStatistics], np.ndarray] = lambda terms: np.ones(len(terms.total))
    # A document is divided by the square root of the sum of its weights to this power.
    power: int | None = None

    def apply(
        self, counts: np.ndarray, term_weights: np.ndarray, lengths: np.ndarray
    ) -> np.ndarray:
        """Weigh the stored counts of consecutive documents that hold `lengths` terms each."""
        values = self.local(counts) * term_weights
        if self.power and len(values):
            lengths = lengths[lengths > 0]
            sums = np.add.reduceat(values**self.power, lengths.cumsum() - lengths)
            values /= np.sqrt(sums).repeat(lengths)
        return values


SCHEMES = {
    "sublinear": Scheme(_sublinear, _smooth_idf, power=2),
    "counts": Scheme(),
    "tfidf": Scheme(term=_idf),
    "ftfidf": Scheme(term=_idf),
    "tfc": Scheme(term=_idf, power=2),
    "normalized": Scheme(power=1),
    "log_entropy": Scheme(np.log1p, _entropy),
}
