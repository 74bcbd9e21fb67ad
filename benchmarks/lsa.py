"""LSA beside scikit-learn's randomised SVD, both with five power iterations."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.decomposition import TruncatedSVD

from benchmarks.harness import Case
from benchmarks.som import matrix
from torchtext_som import LSA


def captured(X: Any, scores: np.ndarray) -> str:
    kept, whole = (np.square(values, dtype=float).sum() for values in (scores, X.data))
    return f"captures {kept / whole:.4f}"


def cases() -> Iterator[Case]:
    inputs = ("easc_arabic", "words"), ("bbc", "words"), ("20newsgroups", "words")
    for corpus, terms in (*inputs, ("stackexchange20", "words"), ("r8", "4-grams")):
        X = matrix(corpus, terms)
        ours = partial(LSA(100, iterations=5, normalize=False).fit_transform, X)
        peers = {"TruncatedSVD": partial(TruncatedSVD(100, random_state=0).fit_transform, X)}
        yield Case("LSA, 100 components", f"{corpus} {terms}", ours, peers, 2, partial(captured, X))
