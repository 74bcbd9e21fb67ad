"""Training a map, beside other SOM libraries on the same matrix, epochs and radii.

The peers start at random or from sampled rows, so our side does too, not from its default PCA.
"""

import contextlib
import io
from collections.abc import Iterator
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch

from benchmarks import data
from benchmarks.harness import Case
from torchtext_som import LSA, SOM, Vectorizer
from torchtext_som.terms import CharNgrams, Words

EPOCHS, SIGMA_END = 10, 0.6
SPARSE_SOM_SIGMA = 0.3  # sparse-som's σ is this share of its radius


@cache
def matrix(corpus: str, terms: str = "words") -> Any:
    representation = Words(language=data.language(corpus)) if terms == "words" else CharNgrams(4)
    X = Vectorizer(representation, min_df=2).fit_transform(data.documents(corpus).texts)
    return X[X.getnnz(1) > 0]


def ours(X: Any, side: int, metric: str = "euclidean", **options: Any) -> Any:
    options = {
        "epochs": EPOCHS,
        "sigma": side / 3,
        "sigma_end": SIGMA_END,
        "init": "sample",
    } | options
    return SOM(side, side, metric=metric, **options).fit(X).codebook


def errors(X: Any, side: int, codebook: Any) -> str:
    """Euclidean quantization and topographic error, by the same code for every library."""
    judge = SOM(side, side, metric="euclidean", epochs=1, init="sample").fit(X[:2])
    judge.codebook.copy_(torch.as_tensor(codebook).reshape(side * side, -1))
    return f"QE {judge.quantization_error(X):.3f}, TE {judge.topographic_error(X):.3f}"


def radii(side: int) -> dict[str, float]:
    return {"r0": side / 3 / SPARSE_SOM_SIGMA, "rN": SIGMA_END / SPARSE_SOM_SIGMA}


def sparse_som_batch(X: Any, side: int) -> Any:
    import sparse_som

    som = sparse_som.BSom(side, side, X.shape[1])
    som.train(X, EPOCHS, **radii(side), cool=sparse_som.cooling.EXPONENTIAL)
    return np.array(som.codebook)


def sparse_som_online(X: Any, side: int) -> Any:
    import sparse_som

    som, cool = sparse_som.Som(side, side, X.shape[1]), sparse_som.cooling.EXPONENTIAL
    som.train(X, X.shape[0], **radii(side), a0=0.1, aN=0.002, rcool=cool, acool=cool)
    return np.array(som.codebook)


def minisom(dense: np.ndarray, side: int) -> Any:
    from minisom import MiniSom

    def sigma(first: float, step: int, steps: int) -> float:
        return first * (SIGMA_END / first) ** (step / steps)

    def rate(first: float, step: int, steps: int) -> float:
        return first * 0.02 ** (step / steps)

    som = MiniSom(side, side, dense.shape[1], side / 3, 0.1, rate, random_seed=0)
    som._sigma_decay_function = sigma  # its constructor takes only named schedules for this one
    som.random_weights_init(dense)
    som.train(dense, len(dense), random_order=True)
    return som.get_weights()


def fastersom(X: Any, side: int, device: str = "cpu") -> Any:
    import fastersom

    # Its schedule reaches the final σ one epoch after the last.
    final = side / 3 * (SIGMA_END / (side / 3)) ** (EPOCHS / (EPOCHS - 1))
    som = fastersom.SOM(
        side, side, EPOCHS, side / 3, final, "sample", random_state=0, device=device
    )
    return som.fit(X).weights_


def xpysom(X: np.ndarray, side: int) -> Any:
    with contextlib.redirect_stdout(io.StringIO()):  # it reports a missing CuPy
        from xpysom import XPySom

    final = side / 3 * (SIGMA_END / (side / 3)) ** (EPOCHS / (EPOCHS - 1))
    som = XPySom(side, side, X.shape[1], side / 3, final, std_coeff=1, random_seed=0, xp=np)
    som.train(X, EPOCHS)
    return som.get_weights()


def somoclu(X: np.ndarray, side: int) -> Any:
    from somoclu import Somoclu

    som = Somoclu(side, side, std_coeff=0.5)
    som.train(X, EPOCHS, 2 * side / 3, 2 * SIGMA_END, "exponential")
    return som.codebook


SPARSE = [
    ("r8", "words", (7, 20, 40)),
    ("r8", "4-grams", (7, 20, 40)),
    ("stackexchange20", "words", (7, 20, 40)),
    ("gnad_german", "words", (12,)),
    ("sanad_arabic", "4-grams", (12,)),
]


def cases() -> Iterator[Case]:
    for corpus, terms, sides in SPARSE:
        X = matrix(corpus, terms)
        for side in sides:
            name, peers = (
                f"{corpus} {terms}, {side} × {side}",
                {"sparse-som": partial(sparse_som_batch, X, side)},
            )
            yield Case(
                "Batch, sparse", name, partial(ours, X, side), peers, 2, partial(errors, X, side)
            )

    for corpus, side in (
        ("bbc", 7),
        ("20newsgroups", 20),
        ("20newsgroups", 40),
        ("stackexchange20", 20),
    ):
        X = LSA(100).fit_transform(matrix(corpus))
        peers = {"fastersom": partial(fastersom, X, side), "XPySom": partial(xpysom, X, side)}
        if find_spec("somoclu") and len(X) * side**2 < 1e7:  # it is far behind, and takes minutes
            peers["somoclu"] = partial(somoclu, X, side)
        name = f"{corpus} LSA, {side} × {side}"
        yield Case("Batch, dense", name, partial(ours, X, side), peers, 1, partial(errors, X, side))

    for corpus, side in (("r8", 7), ("bbc", 12)):
        X, name = matrix(corpus), f"{corpus} words, {side} × {side}, one epoch"
        online = partial(ours, X, side, update="online", epochs=1)
        quality = partial(errors, X, side)
        yield Case(
            "Online", name, online, {"MiniSom": partial(minisom, X.toarray(), side)}, 20, quality
        )
        yield Case(
            "Online",
            name,
            online,
            {"sparse-som": partial(sparse_som_online, X, side)},
            None,
            quality,
        )

    for corpus, terms, side in (
        ("r8", "words", 7),
        ("20newsgroups", "words", 20),
        ("r8", "4-grams", 20),
    ):
        X = matrix(corpus, terms)
        for metric, allowed in (("manhattan", 4), ("cosine", 1.2), ("jaccard", 1.2)):
            name, peers = (
                f"{corpus} {terms}, {side} × {side}",
                {"our Euclidean": partial(ours, X, side)},
            )
            yield Case(f"Batch, {metric}", name, partial(ours, X, side, metric), peers, 1 / allowed)
