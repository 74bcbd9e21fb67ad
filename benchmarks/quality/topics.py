"""NMI of the default topics beside scikit-learn's LSA and k-means, as means over three seeds."""

import argparse
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

from benchmarks import data
from torchtext_som.corpus import Docstrings, Documents, Files
from torchtext_som.pipeline.recipe import Recipe
from torchtext_som.terms import Counts, Embeddings, Words
from torchtext_som.terms.base import Represented, Vectors

CORPORA = (
    *("r8", "20newsgroups", "bbc", "stackexchange20"),
    *("gnad_german", "easc_arabic", "sib200_arabic", "sanad_arabic"),
)
CHECKS = ("docstrings", "banking77")
SEEDS = range(3)
Scores = Mapping[str, float]


def documents(name: str) -> Documents:
    if name == "docstrings":
        return Docstrings().read()
    if name == "banking77":
        path = data.folder() / "wild" / "banking77_train.csv"
        return Files(path=str(path), text="text", label="category").read()
    return data.documents(name)


def sample(name: str, size: int | None) -> tuple[list[str], np.ndarray]:
    found = documents(name)
    chosen = np.sort(np.random.default_rng(0).permutation(len(found))[:size])
    return [found.texts[i] for i in chosen], np.array([found.labels[i][0] for i in chosen])


def baseline(words: Counts, labels: np.ndarray, seed: int) -> Scores:
    """On our own word counts, so that the tokens and the stop words are the same."""
    repeated = words.matrix[:, words.matrix.getnnz(0) >= 2]
    weights = TfidfTransformer(sublinear_tf=True).fit_transform(repeated)
    rows = normalize(TruncatedSVD(100, random_state=seed).fit_transform(weights))
    clusters = KMeans(len(set(labels)), n_init=10, random_state=seed).fit_predict(rows)
    return {"baseline": normalized_mutual_info_score(labels, clusters)}


def ours(represented: Represented, labels: np.ndarray, seed: int) -> Scores:
    terms = Embeddings() if isinstance(represented, Vectors) else Words()
    errors = []

    def topics(count: int | str) -> np.ndarray:
        mapper = Recipe(terms, model={"topics": count}, seed=seed).assemble()
        mapper.fit(represented, on_epoch=lambda _, found: errors.append(found["topographic_error"]))
        return mapper.model.labels_

    auto, given = topics("auto"), topics(len(set(labels)))
    error = errors[-1]
    return {
        "given": normalized_mutual_info_score(labels, given),
        "auto": normalized_mutual_info_score(labels, auto),
        "chosen": auto.max() + 1,
        "error": error,
    }


def mean(runs: Iterable[Scores]) -> Scores:
    listed = list(runs)
    return {key: float(np.mean([run[key] for run in listed])) for key in listed[0]}


def line(title: str, scores: Scores, *, is_mean: bool = False) -> str:
    base, given, auto = (scores[key] for key in ("baseline", "given", "auto"))
    chosen = "" if is_mean else f"{scores['chosen']:.0f}"
    return (
        f"| {title} | {base:.3f} | {given:.3f} | {given / base:.2f} | {auto:.3f} | "
        f"{auto / given:.2f} | {chosen} | {scores['error']:.2f} |"
    )


def main(names: Sequence[str], embeddings: bool, size: int | None) -> None:
    print(
        "| Corpus (documents, classes) | Baseline | Ours | Ratio | `auto` | Ratio to ours "
        f"| Topics chosen | Topographic error |\n{'|---' * 8}|"
    )
    results = []
    for name in names:
        texts, labels = sample(name, size)
        words = Words(language=data.language(name))(texts)
        counts = Embeddings()(texts) if embeddings else words
        results.append(
            mean({**baseline(words, labels, s), **ours(counts, labels, s)} for s in SEEDS)
        )
        print(line(f"{name} ({len(texts):,}, {len(set(labels))})", results[-1]), flush=True)
    print(line("Mean", mean(results), is_mean=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=CORPORA, help=f"also {' and '.join(CHECKS)}")
    parser.add_argument("--embeddings", action="store_true", help="map all-MiniLM-L6-v2's vectors")
    parser.add_argument(
        "--sample", type=int, dest="size", help="documents to draw from each corpus"
    )
    main(**vars(parser.parse_args()))
