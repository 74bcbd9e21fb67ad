"""How well each English representation classifies and clusters: macro-F1 / NMI.

The models are scikit-learn's, so that the figures move only when a representation does.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.metrics import f1_score, normalized_mutual_info_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from benchmarks import data
from torchtext_som import Vectorizer
from torchtext_som.terms import CharNgrams, Counts, Fuzzy, Stems, WordNetConcepts, Words, tokenize

CORPORA = ("r8", "bbc", "20newsgroups", "stackexchange20")
SAMPLE = 4000
REPRESENTATIONS = (
    Words(),
    Stems(),
    CharNgrams(4),
    WordNetConcepts(),
    WordNetConcepts(merge="replace"),
    WordNetConcepts(merge="add"),
    WordNetConcepts(senses="all"),
    WordNetConcepts(senses="context"),
    WordNetConcepts(hypernyms=2),
    Fuzzy(),
    Fuzzy("wordnet"),
)


def sample(name: str) -> tuple[list[str], np.ndarray]:
    documents = data.documents(name)
    chosen = np.random.default_rng(0).permutation(len(documents))[:SAMPLE]
    return [documents.texts[i] for i in chosen], np.array([documents.labels[i][0] for i in chosen])


def scores(counts: Counts, labels: np.ndarray) -> tuple[float, float]:
    """An SVM's macro-F1 on the last 30%, and the mean NMI of LSA and k-means over three seeds."""
    train, test = np.split(np.arange(len(labels)), [len(labels) * 7 // 10])
    vectorizer = Vectorizer()
    svm = LinearSVC(random_state=0).fit(vectorizer.fit_transform(counts[train]), labels[train])
    f1 = f1_score(labels[test], svm.predict(vectorizer.transform(counts[test])), average="macro")
    lsa = TruncatedSVD(100, n_iter=2, random_state=0)
    rows = normalize(lsa.fit_transform(Vectorizer(min_df=2).fit_transform(counts)))
    models = (KMeans(len(set(labels)), n_init=3, random_state=seed) for seed in range(3))
    return f1, np.mean([normalized_mutual_info_score(labels, m.fit_predict(rows)) for m in models])


def main(representations: Sequence = REPRESENTATIONS) -> None:
    samples = [(tokenize(texts), labels) for texts, labels in map(sample, CORPORA)]
    print(f"| Representation | {' | '.join(CORPORA)} | Mean |\n{'|---' * (len(CORPORA) + 2)}|")
    for terms in representations:
        found = [scores(terms.count(tokens), labels) for tokens, labels in samples]
        cells = [f"{f1:.3f} / {nmi:.3f}" for f1, nmi in [*found, np.mean(found, axis=0)]]
        print(f"| `{terms}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
