"""The WordNet table. A synset is a number: its place among the sorted synset names.

The table lists every inflected form beside the lemmas, so a look-up is one binary search.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

VERSION = "3.0"
PATH = Path(__file__).with_name("table.npz")


def senses(words: Sequence[str]) -> sparse.csr_matrix:
    """Words × synsets. A row lists its synsets in NLTK's order, and holds their ranks, from 1."""
    forms = _array("forms")
    # One byte more than the longest form, so that a longer word is not cut down to a match.
    wanted = np.array([word.encode() for word in words], f"S{forms.itemsize + 1}")
    rows = np.searchsorted(forms, wanted.astype(forms.dtype)).clip(max=len(forms) - 1)
    # Row 0 is the empty form, which has no senses.
    found = _relation("senses")[np.where(forms[rows] == wanted, rows, 0)]
    starts = np.repeat(found.indptr[:-1], np.diff(found.indptr))
    ranks = np.arange(1, found.nnz + 1, dtype=np.int32) - starts
    return sparse.csr_matrix((ranks, found.indices, found.indptr), found.shape)


def names(synsets: np.ndarray) -> list[str]:
    """Names as NLTK gives them, such as `car.n.01`."""
    return list(map(bytes.decode, _array("names")[synsets].tolist()))


def ancestors(synsets: np.ndarray, depth: int) -> sparse.csr_matrix:
    """For each synset, a boolean row of itself and its hypernyms up to `depth` levels above it."""
    level = reached = _identity()[synsets]
    for _ in range(depth):
        level = level @ _relation("hypernyms")
        reached = reached + level
    return reached


@cache
def neighbours() -> sparse.csr_matrix:
    """Synsets × synsets, true for a synset itself and its direct hypernyms and hyponyms."""
    return _identity() + _relation("hypernyms") + _relation("hypernyms").T


@cache
def _array(name: str) -> np.ndarray:
    with np.load(PATH) as table:
        return table[name]


@cache
def _identity() -> sparse.csr_matrix:
    return sparse.identity(len(_array("names")), bool, "csr")


@cache
def _relation(name: str) -> sparse.csr_matrix:
    targets, lengths = _array(name), _array(f"{name}_lengths")
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int32)])
    shape = (len(lengths), len(_array("names")))
    return sparse.csr_matrix((np.ones(len(targets), bool), targets, offsets), shape)
