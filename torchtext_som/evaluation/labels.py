"""Labels in any of their usual forms, read into (document, class) pairs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from torchtext_som.errors import UserError

COLLECTIONS = {"tuple": tuple, "list": list, "set": set, "frozenset": frozenset}


@dataclass(frozen=True)
class Labels:
    classes: list[Any]  # plain Python values, sorted
    codes: np.ndarray  # the class of each pair; a document's pairs are adjacent and ascending
    counts: np.ndarray  # each document's number of labels
    form: str  # "single", a key of COLLECTIONS, or for an indicator matrix "dense" or "sparse"

    @staticmethod
    def of(y: Any) -> "Labels":
        """From a label per document, a collection of labels per document, or a 0/1 matrix."""
        if sparse.issparse(y):
            return _from_matrix(y, "sparse")
        if hasattr(y, "__array__"):
            y = np.asarray(y.numpy(force=True) if hasattr(y, "detach") else y)
            if y.ndim != 1 and y.shape[1:] != (1,):
                return _from_matrix(y, "dense")
            y = y.ravel()
            if y.dtype.kind in "iu":
                classes = np.unique(y)
                return _single(classes.tolist(), classes.searchsorted(y))
        if isinstance(y, str) or not hasattr(y, "__iter__"):
            raise UserError(f"y should be a 1d array of the documents' labels, but is {y!r:.40}")
        values = y.tolist() if isinstance(y, np.ndarray) else list(y)
        several = (*COLLECTIONS.values(), np.ndarray)
        are_several = {issubclass(cls, several) for cls in set(map(type, values))}
        if are_several == {True, False}:
            raise UserError("y mixes single labels with lists of labels; make every entry a list")
        return _from_collections(values) if True in are_several else _single(*_encode(values))

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def documents(self) -> np.ndarray:
        """The document of each pair."""
        return np.arange(len(self)).repeat(self.counts)

    def over(self, classes: list[Any]) -> "Labels":
        """The same labels, numbered by their place in `classes`, which must hold them all."""
        if classes == self.classes:
            return self
        place = {label: code for code, label in enumerate(classes)}
        codes = np.array([place[label] for label in self.classes], np.int64)
        return replace(self, classes=classes, codes=codes[self.codes])


def in_order(labels: Iterable[Any]) -> list[Any]:
    """The distinct labels as plain Python values: numbers first, then the rest, each sorted."""
    plain = [label.item() if isinstance(label, np.generic) else label for label in set(labels)]
    # NaN and pandas' missing values are the things that do not equal themselves.
    if any(label is None or (label == label) is not True for label in plain):
        raise UserError("y has missing labels (None or NaN); leave those documents out")
    return sorted(plain, key=lambda v: ("" if isinstance(v, int | float) else type(v).__name__, v))


def _encode(values: list[Any]) -> tuple[list[Any], np.ndarray]:
    classes = in_order(values)
    place = {label: code for code, label in enumerate(classes)}
    return classes, np.fromiter(map(place.__getitem__, values), np.int64, len(values))


def _single(classes: list[Any], codes: np.ndarray) -> Labels:
    return Labels(classes, codes, np.ones(len(codes), np.int64), "single")


def _from_collections(rows: list[Any]) -> Labels:
    counts = np.fromiter(map(len, rows), np.int64, len(rows))
    classes, codes = _encode(list(chain.from_iterable(rows)))
    ordered = not isinstance(rows[0], set | frozenset)
    if ordered and set(classes) <= {0, 1} and counts.min() == counts.max() > 1:
        return _from_matrix(np.array(rows), "dense")  # as labels, every row would be alike
    if counts.max() > 1:  # sort each document's labels, and drop repeats
        pairs = np.sort(np.arange(len(rows)).repeat(counts) * len(classes) + codes)
        documents, codes = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(classes))
        counts = np.bincount(documents, minlength=len(rows))
    form = next((name for name, cls in COLLECTIONS.items() if isinstance(rows[0], cls)), "list")
    return Labels(classes, codes, counts, form)


def _from_matrix(matrix: Any, form: str) -> Labels:
    if matrix.ndim == 2:
        documents, codes = (
            matrix.tocsr().sorted_indices() if form == "sparse" else matrix
        ).nonzero()
        if (matrix == 1).sum() == len(codes):
            counts = np.bincount(documents, minlength=matrix.shape[0])
            return Labels(list(range(matrix.shape[1])), codes.astype(np.int64), counts, form)
    raise UserError(f"y has the shape {matrix.shape}, so it must be documents × classes of 0 and 1")
