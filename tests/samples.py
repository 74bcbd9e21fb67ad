"""Small generated inputs."""

import json

import numpy as np
from scipy import sparse

THEMES = {
    "farm": "wheat corn barley harvest tractor field soil grain cattle farmer seed rain",
    "fuel": "oil gas barrel refinery pipeline crude diesel drilling tanker petrol well energy",
    "bank": "loan interest credit deposit mortgage currency dollar bond lender debt cash fund",
}
_COMMON = ["report", "week", "year", "people", "price", "the", "and", "of"]


def themed_texts(count=90, seed=0):
    """Texts on three themes that are easy to tell apart, and their labels."""
    random = np.random.default_rng(seed)
    labels = [list(THEMES)[i % 3] for i in range(count)]
    texts = [
        " ".join([*random.choice(THEMES[label].split(), 10), *random.choice(_COMMON, 5)])
        for label in labels
    ]
    return texts, labels


def write_corpus(path, count=90, seed=0):
    texts, labels = themed_texts(count, seed)
    rows = enumerate(zip(texts, labels, strict=True))
    lines = (json.dumps({"id": f"d{i}", "text": text, "label": label}) for i, (text, label) in rows)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def random_rows(rows, width, seed=0, density=0.3, signed=False):
    """A CSR matrix with no empty row."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, width)) if signed else random.random((rows, width)) + 0.05
    kept = random.random((rows, width)) < density
    kept[np.arange(rows), random.integers(width, size=rows)] = True
    return sparse.csr_matrix((values * kept).astype(np.float32))
