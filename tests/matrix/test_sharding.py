"""Two gloo processes on loopback, against one. Run as a script, this file is those processes."""

import subprocess
import sys

import torch

from tests.samples import random_rows
from torchtext_som import LSA, SOM
from torchtext_som.matrix import sharding, svd


def fitted():
    """Each case takes another way to share the work: rows gathered, or sums all-reduced."""
    own = slice(sharding.rank(), None, sharding.size())
    narrow, wide = random_rows(3001, 40)[own], random_rows(3001, 4000, density=0.004)[own]
    results = {
        "gathered LSA": LSA(8).fit(wide).axes,
        "map on gathered rows": SOM(6, 6, epochs=5).fit(wide).weight,
        "map on sparse sums": SOM(6, 6, epochs=5, metric="manhattan").fit(narrow).weight,
        "map on dense sums": SOM(6, 6, epochs=5, init="sample").fit(narrow.toarray()).weight,
    }
    small, svd.SMALL = svd.SMALL, 0
    results["all-reduced LSA"] = LSA(8).fit(wide).axes
    svd.SMALL = small
    return results


def test_two_processes_learn_what_one_does(tmp_path):
    launcher = "-m torch.distributed.run --standalone --local-addr=127.0.0.1 --nproc-per-node=2"
    command = [sys.executable, *launcher.split(), "-m", "tests.matrix.test_sharding", tmp_path]
    subprocess.run(command, check=True, timeout=120, cwd=__file__.rpartition("tests")[0])
    expected = fitted()
    for rank in (0, 1):
        torch.testing.assert_close(torch.load(tmp_path / f"{rank}.pt"), expected, atol=1e-6, rtol=0)


if __name__ == "__main__":
    with sharding.joined(torch.device("cpu")):
        torch.save(fitted(), f"{sys.argv[1]}/{sharding.rank()}.pt")
