"""`python -m benchmarks.scale [SIZE ...]`: whole commands on generated documents of 100 words."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import generated


def measured(*arguments: object, cache: Path) -> str:
    """Wall time, and peak resident memory as Linux reports it."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "torchtext_som", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"TORCHTEXT_SOM_CACHE": str(cache)},
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: torchtext-som {' '.join(map(str, arguments))}")
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss * 1024 / 1e9:.2f} GB"


def main(*sizes: int) -> None:
    print("| Documents | Map, 12 × 12 | NMI | SVM | predict with the map |\n|---|---|---|---|---|")
    for size in sizes or (100_000, 300_000, 1_000_000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            corpus = generated.write(folder / "corpus.jsonl", size)
            train = "train", "corpus=files", f"corpus.path={corpus}", "device=cpu"
            som = measured(
                *train, "model.rows=12", f"hydra.run.dir={folder}/som", cache=folder / "a"
            )
            svm = measured(*train, "model=svm", f"hydra.run.dir={folder}/svm", cache=folder / "b")
            predict = measured(
                "predict", folder / "som", corpus, "--device=cpu", cache=folder / "a"
            )
            metrics = json.loads((folder / "som" / "metrics.json").read_bytes())
            print(f"| {size:,} | {som} | {metrics['nmi']:.2f} | {svm} | {predict} |", flush=True)
            print(metrics["seconds"], file=sys.stderr)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
