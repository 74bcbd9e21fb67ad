"""Two gloo processes on loopback, against one. Run as a script, this file is those processes."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import torch

from tests.models.classifiers.conftest import make_corpus
from torchtext_som import SOM, LinearSVM, MultinomialNB, SOMClassifier
from torchtext_som.matrix import sharding


def scores():
    X, y = make_corpus()
    # Sorted by class, so that each process lacks some.
    own = np.array_split(np.argsort(y), sharding.size())[sharding.rank()]
    models = [LinearSVM(tol=1e-6, class_weight="balanced"), MultinomialNB()]
    found = [model.fit(X[own], y[own])(X) for model in models]
    turns = slice(sharding.rank(), None, sharding.size())
    return [*found, SOMClassifier(SOM(4, 4, epochs=3)).fit(X[turns], y[turns])(X)]


def test_two_processes_learn_what_one_does(tmp_path):
    launcher = "-m torch.distributed.run --standalone --local-addr=127.0.0.1 --nproc-per-node=2"
    command = [
        sys.executable,
        *launcher.split(),
        "-m",
        "tests.models.classifiers.test_sharded",
        tmp_path,
    ]
    subprocess.run(command, check=True, timeout=120, cwd=Path(__file__).parents[3])
    for rank in (0, 1):
        torch.testing.assert_close(torch.load(tmp_path / f"{rank}.pt"), scores(), atol=0.01, rtol=0)


if __name__ == "__main__":
    with sharding.joined(torch.device("cpu")):
        torch.save(scores(), f"{sys.argv[1]}/{sharding.rank()}.pt")
