"""Text with a realistic word distribution, for sizes that no corpus at hand reaches."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

VOCABULARY, TOPICS, BATCH = 100_000, 20, 20_000
TOPICAL_SHARE = 0.15


def batches(documents: int, words: int = 100) -> Iterator[tuple[list[str], np.ndarray]]:
    """Texts and their topics. Words follow Zipf and Mandelbrot's law, most in one common order
    and the rest in the order of the document's topic."""
    random = np.random.default_rng(0)
    letters = random.integers(ord("a"), ord("z") + 1, (VOCABULARY, 8), np.uint8)
    lengths = random.integers(4, 9, VOCABULARY)
    spelled = pa.array([bytes(row[:n]).decode() for row, n in zip(letters, lengths, strict=True)])
    shares = np.cumsum(1 / (np.arange(VOCABULARY) + 30))
    ranks = np.searchsorted(shares, np.linspace(0, shares[-1], 1 << 22, endpoint=False))
    shifts = random.integers(VOCABULARY // 50, VOCABULARY // 2, TOPICS)
    for start in range(0, documents, BATCH):
        size = min(BATCH, documents - start)
        topics = random.integers(TOPICS, size=size)
        ids = ranks[random.integers(len(ranks), size=(size, words))]
        ids += shifts[topics, None] * (random.random(ids.shape) < TOPICAL_SHARE)
        lists = pa.ListArray.from_arrays(
            np.arange(size + 1) * words, spelled.take(ids.ravel() % VOCABULARY)
        )
        yield pc.binary_join(lists, " ").to_pylist(), topics


def write(path: Path, documents: int) -> Path:
    with path.open("w") as file:
        for texts, topics in batches(documents):
            rows = zip(texts, topics.tolist(), strict=True)
            file.writelines(json.dumps({"text": t, "label": f"topic{c}"}) + "\n" for t, c in rows)
    return path
