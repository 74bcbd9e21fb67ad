"""The nearest root by Dice similarity on bigrams."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from torchtext_som.arabic.keys import BITS, LONGEST, MASKS, spell
from torchtext_som.arabic.table import best_of_runs


class DiceIndex:
    """An inverted index, from each bigram to the roots that hold it."""

    def __init__(self, roots: Sequence[str]) -> None:
        bigrams = _bigrams(spell(roots).keys())
        self.sizes = np.diff(bigrams.indptr)
        self.roots_by_bigram = bigrams.T.tocsr()

    def nearest(self, keys: np.ndarray) -> np.ndarray:
        """Each stem's most similar root, the earliest of equals; -1 if none shares a bigram."""
        bigrams = _bigrams(keys)
        shared = bigrams @ self.roots_by_bigram
        counts, root = np.diff(shared.indptr), shared.indices
        sizes = np.repeat(np.diff(bigrams.indptr), counts) + self.sizes.take(root)
        # Unequal similarities differ by far more than the term that breaks ties.
        scores = 2 * shared.data / sizes - root * 1e-12
        nearest = np.full(len(keys), -1)
        nearest[counts > 0] = root.take(
            best_of_runs(np.repeat(np.arange(len(keys)), counts), scores)
        )
        return nearest


def _bigrams(keys: np.ndarray) -> sparse.csr_matrix:
    """A row of ones for each key's set of bigrams."""
    pairs = np.sort(keys[:, None] >> BITS * np.arange(LONGEST - 1) & MASKS[2])
    kept = (pairs > MASKS[1]) & (np.diff(pairs, prepend=0) > 0)
    offsets = np.concatenate([[0], np.cumsum(kept.sum(axis=1))])
    shape = (len(keys), MASKS[2] + 1)
    return sparse.csr_matrix((np.ones(offsets[-1], np.int8), pairs[kept], offsets), shape)
