"""What a user would write without this package: `python peer_scripts.py JOB ARGUMENTS...`."""

import csv
import gzip
import json
import pickle
import sys
from pathlib import Path


def read(path: str) -> list[dict]:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def write(path: str, values: object) -> None:
    with Path(path).open("w", newline="") as file:
        csv.writer(file).writerows(enumerate(values))


def som(corpus: str, side: str, output: str) -> None:
    """4-grams, a 20-epoch batch map with our schedule, assignments and NMI."""
    import numpy as np
    import sparse_som
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import normalized_mutual_info_score

    rows, n = read(corpus), int(side)
    options = {"sublinear_tf": True, "max_features": 100_000, "dtype": np.float32}
    X = TfidfVectorizer(analyzer="char", ngram_range=(4, 4), **options).fit_transform(
        row["text"] for row in rows
    )
    model = sparse_som.BSom(n, n, X.shape[1])
    model.train(X, 20, r0=n / 3 / 0.3, rN=0.6 / 0.3, cool=sparse_som.cooling.EXPONENTIAL)
    nodes = model.bmus(X) @ [n, 1]
    write(output, nodes)
    print(normalized_mutual_info_score([row["label"] for row in rows], nodes))


def svm_pipeline() -> object:
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=np.float32)
    return make_pipeline(vectorizer, LinearSVC())


def predict(model: str, corpus: str, output: str) -> None:
    pipeline = pickle.loads(Path(model).read_bytes())
    write(output, pipeline.predict([row["text"] for row in read(corpus)]))


if __name__ == "__main__":
    {"som": som, "predict": predict}[sys.argv[1]](*sys.argv[2:])
