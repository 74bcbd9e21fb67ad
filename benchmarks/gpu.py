"""`python -m benchmarks.gpu [DOCUMENTS]` times every model on the GPU and on this machine's CPU."""

import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch

from benchmarks import generated
from torchtext_som import LSA, SOM, LinearSVM, MultinomialNB, SOMClassifier, TopicMap, Vectorizer
from torchtext_som.matrix.rows import Rows

SIDE, EPOCHS = 32, 10


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    torch.cuda.synchronize()
    start = time.perf_counter()
    result = work()
    torch.cuda.synchronize()
    return time.perf_counter() - start, result


def compare(name: str, fit: Callable[..., Any], judge: Callable[..., str], *inputs: Any) -> None:
    """Each side gets its matrices on its own device, with nothing precomputed."""

    def run(device: str) -> tuple[float, Any]:
        placed = [Rows.of(X, device) for X in inputs]
        return timed(lambda: fit(*placed))

    torch.cuda.reset_peak_memory_stats()
    (_, first), (gpu, model), (cpu, on_cpu) = run("cuda"), run("cuda"), run("cpu")
    same = all(map(torch.equal, first.buffers(), model.buffers()))
    peak = torch.cuda.max_memory_allocated() / 1e9
    print(
        f"| {name} | {gpu:.3g} s, {peak:.1f} GB, {judge(model, *inputs)} "
        f"| {cpu:.3g} s, {judge(on_cpu.to('cuda'), *inputs)} | {cpu / gpu:.1f}× "
        f"| {'yes' if same else 'NO'} |",
        flush=True,
    )


def som(**options: Any) -> SOM:
    return SOM(SIDE, SIDE, **{"epochs": EPOCHS} | options)


def main(documents: int = 1_000_000) -> None:
    from benchmarks import som as peers

    if not torch.cuda.is_available():
        sys.exit("torch sees no GPU")
    texts, topics = zip(*generated.batches(documents, words=108), strict=True)
    y, vectorizer = np.concatenate(topics), Vectorizer()
    terms = vectorizer.represent(text for batch in texts for text in batch)
    X, counts = vectorizer.fit_transform(terms), vectorizer.select(terms)
    Z = LSA(device="cuda").fit_transform(X)
    print(
        f"{torch.cuda.get_device_name()}, {torch.get_num_threads()} CPU threads, "
        f"torch {torch.__version__}"
    )
    print(f"{documents:,} documents, {X.nnz / documents:.0f} of {X.shape[1]:,} terms in each\n")

    def error(model: SOM, X: Any) -> str:
        return f"QE {model.quantization_error(X):.4f}"

    def accuracy(model: Any, X: Any) -> str:
        return f"accuracy {np.mean(model.predict(X) == y):.4f}"

    def captured(model: LSA, X: Any) -> str:
        return f"captures {model(X).square().sum() / documents:.4f}"

    def nmi(model: TopicMap, Z: Any) -> str:
        from torchtext_som.evaluation.clustering import clustering_scores

        return f"NMI {clustering_scores(y, model.predict(Z, counts))['nmi']:.3f}"

    print("| Model | GPU | CPU | Speed-up | Same seed, same bits |\n|---|---|---|---|---|")
    size = f"{SIDE} × {SIDE}, {EPOCHS} epochs"
    compare(f"SOM, sparse, {size}", lambda X: som().fit(X), error, X)
    compare(
        "SOM, Manhattan, 2 epochs", lambda X: som(metric="manhattan", epochs=2).fit(X), error, X
    )
    compare(f"SOM, dense, {size}", lambda Z: som().fit(Z), error, Z)
    compare("LSA, 100 components", lambda X: LSA(normalize=False).fit(X), captured, X)
    compare("SVM, 20 classes", lambda X: LinearSVM().fit(X, y), accuracy, X)
    compare("Naive Bayes", lambda X: MultinomialNB().fit(X, y), accuracy, X)
    compare("SOM classifier, dense", lambda Z: SOMClassifier(som()).fit(Z, y), accuracy, Z)
    compare("Topics", lambda Z: TopicMap(som(), topics=20).fit(Z, counts=counts), nmi, Z)
    compare(
        "SOM, online, 2,000 documents",
        lambda X: som(update="online", epochs=1).fit(X),
        error,
        X[:2000],
    )

    rows = Rows.of(X, "cuda")
    short, long = (timed(lambda n=n: som(epochs=n).fit(rows))[0] for n in (2, 12))
    print(f"\nOne sparse epoch: {(long - short) / 10:.3f} s")
    print(f"Copying the sparse matrix to the GPU: {timed(lambda: Rows.of(X, 'cuda'))[0]:.3f} s")
    if find_spec("fastersom"):
        dense = torch.from_numpy(Z).cuda()
        sides = {
            "ours": lambda: peers.ours(dense, SIDE),
            "fastersom": lambda: peers.fastersom(dense, SIDE, "cuda"),
        }
        for name, work in sides.items():
            seconds, codebook = min((timed(work) for _ in range(3)), key=lambda run: run[0])
            errors = peers.errors(Z[:50_000], SIDE, codebook)
            print(f"Dense, Euclidean, {name}: {seconds:.3f} s, {errors}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
