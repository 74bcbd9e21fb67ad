"""Root accuracy of each Arabic method and its peers, and what context adds.

Tashaphyne breaks ties in the order of a set, so its row needs PYTHONHASHSEED=0 to repeat.
"""

import csv
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
from nltk.stem.isri import ISRIStemmer
from tashaphyne.stemming import ArabicLightStemmer

from benchmarks import data
from torchtext_som.arabic import analyze, lexicon, readings, stem
from torchtext_som.arabic.analyser import analyser
from torchtext_som.arabic.normalize import clean_words
from torchtext_som.arabic.table import best_of_runs

Row = dict[str, str]
Method = Callable[[list[list[str]]], list[str]]  # from sentences to a root for each token

_SAME = str.maketrans("أإآؤئى", "ءءءءءي")
_NO_HAMZA = str.maketrans("أإآ", "ااا")


def gold(name: str) -> list[Row]:
    with (data.folder() / "arabic_gold" / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def comparable(root: str) -> str:
    return root.translate(_SAME).replace("ا", "ء", root.startswith("ا"))


def sentences(rows: list[Row]) -> list[list[str]]:
    """In a plain word list, each word is a sentence."""
    groups = groupby(enumerate(rows), lambda item: item[1].get("sent", item[0]))
    return [[row["word"] for _, row in group] for _, group in groups]


def is_scored(row: Row) -> bool:
    return bool(row["root"]) and row.get("upos", "NOUN") in ("NOUN", "VERB", "ADJ")


def hits(rows: list[Row], roots: Sequence[str]) -> np.ndarray:
    pairs = zip(rows, roots, strict=True)
    return np.array([comparable(r["root"]) == comparable(x) for r, x in pairs if is_scored(r)])


def by_word(method: Callable[[list[str]], list[str]]) -> Method:
    return lambda text: method([word for sentence in text for word in sentence])


def in_context(text: list[list[str]]) -> list[str]:
    return [found.root if found else "" for sentence in text for found in analyze(sentence)]


def out_of_context(words: list[str]) -> list[str]:
    """The HMM's own probabilities, less the pairs of lemmas."""
    states = analyser().states(clean_words(words)[1])
    best = best_of_runs(states.word, analyser().out_of_context(states))
    return [analyser().roots[root] for root in states.root[best]]


def likeliest_rooted(words: list[str]) -> list[str]:
    return [found[0].root if found else "" for found in readings(words)]


def in_context_rooted(text: list[list[str]]) -> list[str]:
    pairs = zip(in_context(text), by_word(likeliest_rooted)(text), strict=True)
    return [chosen or other for chosen, other in pairs]


def commonest_root(words: list[str]) -> list[str]:
    frequency = lexicon.root_frequencies()
    return [
        max((analysis.root for analysis in found), key=lambda r: frequency.get(r, 0), default="")
        for found in readings(words)
    ]


def tashaphyne(words: list[str]) -> list[str]:
    stemmer, roots = ArabicLightStemmer(), {}
    for word in set(words):
        stemmer.light_stem(word)
        roots[word] = stemmer.get_root()
    return [roots[word] for word in words]


METHODS: dict[str, Method] = {
    "NLTK's ISRI": by_word(lambda words: list(map(ISRIStemmer().stem, words))),
    "Tashaphyne": by_word(tashaphyne),
    "khoja": by_word(lambda words: stem(words, "khoja")),
    "hybrid": by_word(lambda words: stem(words, "hybrid")),
    "analyze": in_context,
    "The reading with the commonest root": by_word(commonest_root),
    "The likeliest reading": by_word(out_of_context),
    "The likeliest reading that has a root": by_word(likeliest_rooted),
    "analyze, or else that reading": in_context_rooted,
}


def main() -> None:
    padt = gold("padt_dev")
    documents = {d: i for i, d in enumerate(dict.fromkeys(r["sent"].split("#")[0] for r in padt))}
    half = np.array([documents[r["sent"].split("#")[0]] % 2 for r in padt if is_scored(r)])
    bare = [row | {"word": row["word"].translate(_NO_HAMZA)} for row in padt]
    sets = [padt, bare, gold("ibnmalik"), gold("hadni_table4")]

    def show(name: str, first: np.ndarray, *others: np.ndarray) -> None:
        columns = [first, first[half == 0], first[half == 1], *others]
        print(f"| {name} |", " | ".join(f"{100 * column.mean():.1f}" for column in columns), "|")

    print("| Method | PADT | Half A | Half B | Without hamza | Ibn Malik | Table 4 |")
    print("|---" * 7 + "|")
    original = {row["word"]: row["khoja"] for row in gold("reference_stems")}
    show("Khoja's original", hits(padt, [original.get(row["word"], "") for row in padt]))
    results = {}
    for name, method in METHODS.items():
        results[name] = [hits(rows, method(sentences(rows))) for rows in sets]
        show(name, *results[name])

    def among(rows: list[Row]) -> np.ndarray:
        found = readings([row["word"] for row in rows])
        roots = [{comparable(analysis.root) for analysis in some} for some in found]
        pairs = zip(rows, roots, strict=True)
        return np.array([comparable(row["root"]) in some for row, some in pairs if is_scored(row)])

    show("The gold root is among the readings", *map(among, sets))
    chosen, alone = results["analyze"][0], results["The likeliest reading"][0]
    mended, spoilt = (chosen & ~alone).sum(), (alone & ~chosen).sum()
    print(f"\nContext mends {mended} and spoils {spoilt} of {len(chosen):,} tokens.")


if __name__ == "__main__":
    main()
