"""Whole commands, start-up included, and applying a saved model."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import data, peer_scripts
from benchmarks.harness import Case
from torchtext_som import LinearSVM, Pipeline, Vectorizer, load, save

VARIANTS = ("wordnet", "ngram2", "ngram3", "ngram4", "ngram5")
METRICS = ("cosine", "euclidean", "sqeuclidean", "manhattan")


def python(*arguments: object, **environment: str) -> str:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.check_output(command, text=True, env=os.environ | environment)


def train(*overrides: str, cache: str = "off") -> dict[str, Any]:
    """`cache` is "off", "cold" (empty at the start) or "warm" (the user's own)."""
    with tempfile.TemporaryDirectory() as folder:
        off, cold = {"TORCHTEXT_SOM_CACHE_GB": "0"}, {"TORCHTEXT_SOM_CACHE": f"{folder}/cache"}
        places = f"hydra.run.dir={folder}", f"hydra.sweep.dir={folder}"
        environment = {"off": off, "cold": cold, "warm": {}}[cache]
        python("-m", "torchtext_som", "train", "device=cpu", *places, *overrides, **environment)
        return json.loads(next(Path(folder).glob("**/metrics.json")).read_bytes())


def node_nmi(result: Any) -> str:
    nmi = result["node_nmi"] if isinstance(result, dict) else float(result.split()[-1])
    return f"node NMI {nmi:.3f}"


def cases() -> Iterator[Case]:
    train(cache="warm")
    torch = {"import torch": partial(python, "-c", "import torch")}
    yield Case("Default run, second time", "docstrings", partial(train, cache="warm"), torch, 1 / 3)

    news = data.path("20newsgroups")
    grams = "corpus=files", f"corpus.path={news}", "representation=char_ngrams", "model.rows=12"
    script = {
        "scikit-learn + sparse-som": partial(
            python, peer_scripts.__file__, "som", news, 12, os.devnull
        )
    }
    plain = partial(train, *grams, "reduction=none", "model.refine=false", "metric=euclidean")
    name = "20newsgroups 4-grams, 12 × 12, no cache"
    yield Case("Whole command, plain map", name, plain, script, 3, node_nmi)
    yield Case("Whole command, defaults", name, partial(train, *grams), script, 3, node_nmi)

    experiment = "experiment=reuters_som", f"corpus.path={data.path('r8')}"

    def one_by_one() -> None:
        for variant, metric in product(VARIANTS, METRICS):
            train(*experiment, f"variant={variant}", f"metric={metric}")

    sweep = partial(train, "-m", *experiment, cache="cold")
    yield Case("Sweep, empty cache", "reuters_som, 20 cells", sweep, {"one by one": one_by_one}, 2)
    with tempfile.TemporaryDirectory() as folder:
        yield from predictions(Path(folder))


def predictions(folder: Path) -> Iterator[Case]:
    for corpus in ("stackexchange20", "r8"):
        documents = data.documents(corpus)
        order = np.random.default_rng(0).permutation(len(documents))
        texts, labels = np.array(documents.texts, object), np.array(documents.labels, object)[:, 0]
        known, new = order[: min(len(order) // 2, 30_000)], order[len(order) // 2 :]
        new = np.resize(new, 100_000)  # R8's unseen half is repeated to reach this size
        peer = peer_scripts.svm_pipeline().fit(texts[known], labels[known])
        save(
            Pipeline(Vectorizer(), None, LinearSVM()).fit(texts[known], labels[known]),
            folder / corpus,
        )
        ours, many = load(folder / corpus), texts[new].tolist()

        def accuracy(found: Any, true: Any = labels[new]) -> str:
            return f"accuracy {np.mean(found == true[: len(found)]):.3f}"

        def singly(model: Any, texts: list[str] = many[:1000]) -> Any:
            return np.concatenate([model.predict([text]) for text in texts])

        peers = {"scikit-learn": partial(singly, peer)}
        yield Case(
            "predict, one text", f"{corpus}, 1,000 calls", partial(singly, ours), peers, 1, accuracy
        )
        peers = {"scikit-learn": partial(peer.predict, many)}
        yield Case("predict, 100,000", corpus, partial(ours.predict, many), peers, 3, accuracy)

        (pickled := folder / "peer.pickle").write_bytes(pickle.dumps(peer))
        for count, target in ((1, 1), (100_000, 3)):
            (file := folder / "new.jsonl").write_text(
                "".join(json.dumps({"text": text}) + "\n" for text in many[:count])
            )
            command = partial(
                python, "-m", "torchtext_som", "predict", folder / corpus, file, "--device=cpu"
            )
            peers = {
                "scikit-learn": partial(
                    python, peer_scripts.__file__, "predict", pickled, file, os.devnull
                )
            }
            yield Case(f"predict command, {count:,}", corpus, command, peers, target)
