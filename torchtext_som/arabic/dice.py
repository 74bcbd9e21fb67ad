"""The nearest root by Dice similarity on bigrams."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from torchtext_som.arabic.keys import BITS, LONGEST, MASKS, spell
from torchtext_som.arabic.table import best_of_runs

_TIE_BREAK = 1e-12  # unequal similarities differ by far more


class DiceIndex:
    """An inverted index, from each bigram to the roots that hold it."""

    def __init__(self, roots: Sequence[str]) -> None:
        bigrams = _bigrams(spell(roots).keys())
        self.sizes = np.diff(bigrams.indptr)
        self.roots_by_bigram = bigrams.T.tocsr()

    def nearest(self, word: np.ndarray, stems: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The words whose `stems` (keys, in order of `word`) share a bigram with a root, and the
        root most similar to any of a word's stems, the earliest of equals."""
        bigrams = _bigrams(stems)
        shared = bigrams @ self.roots_by_bigram
        counts, root = np.diff(shared.indptr), shared.indices
        sizes = np.repeat(np.diff(bigrams.indptr), counts) + self.sizes.take(root)
        word = np.repeat(word, counts)
        best = best_of_runs(word, 2 * shared.data / sizes - root * _TIE_BREAK)
        return word.take(best), root.take(best)


def _bigrams(keys: np.ndarray) -> sparse.csr_matrix:
    """A row of ones for each key's set of bigrams."""
    pairs = np.sort(keys[:, None] >> BITS * np.arange(LONGEST - 1) & MASKS[2])
    kept = (pairs > MASKS[1]) & (np.diff(pairs, prepend=0) > 0)
    offsets = np.concatenate([[0], np.cumsum(kept.sum(axis=1))])
    shape = (len(keys), MASKS[2] + 1)
    return sparse.csr_matrix((np.ones(offsets[-1], np.int8), pairs[kept], offsets), shape)
