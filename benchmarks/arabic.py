"""The Arabic stemmers beside NLTK's ISRI, and the analyser beside farahidi's."""

import os
import pickle
import random
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import farahidi
from nltk.stem.isri import ISRIStemmer
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import data
from benchmarks.harness import Case
from torchtext_som import Vectorizer
from torchtext_som.arabic import readings, stem
from torchtext_som.arabic.normalize import is_arabic
from torchtext_som.arabic.stopwords import STOP_WORDS
from torchtext_som.terms import ArabicFuzzy, ArabicHybrid, ArabicKhoja, ArabicLight, tokenize

CORPUS = "sanad_arabic"
SAMPLE = 2000  # farahidi needs minutes for all the distinct words

# A new process with no cache, which has to build the lexicon's index first.
FIRST_RUN = """
import pickle, sys
from torchtext_som import Vectorizer
from torchtext_som.terms import ArabicFuzzy
X = Vectorizer(ArabicFuzzy()).fit_transform(pickle.load(sys.stdin.buffer))
print(f"{X.shape[1]:,} terms", end="")
"""


def cases() -> Iterator[Case]:
    texts = data.documents(CORPUS).texts
    words = list(filter(is_arabic, tokenize(texts).words))
    sample = random.Random(0).sample(words, SAMPLE)
    readings(["كتاب"])  # both sides load their lexicon before the clock starts
    farahidi.analyze("والكتاب")

    isri = ISRIStemmer()
    for method in ("light", "khoja", "hybrid"):
        yield Case(
            f"Stems, {method}",
            f"{len(words):,} distinct words",
            partial(stem, words, method),
            {"ISRI": lambda: [isri.stem(word) for word in words]},
            0.5 if method == "hybrid" else None,
        )

    def stems(text: str, split=TfidfVectorizer().build_tokenizer()) -> list[str]:  # noqa: B008
        return [isri.stem(word) for word in split(text) if word not in STOP_WORDS]

    for terms in (ArabicLight(), ArabicKhoja(), ArabicHybrid(), ArabicFuzzy()):
        yield Case(
            f"Text to matrix, {type(terms).__name__}",
            CORPUS,
            partial(Vectorizer(terms).fit_transform, texts),
            {"TfidfVectorizer, ISRI": lambda: TfidfVectorizer(analyzer=stems).fit_transform(texts)},
            None if isinstance(terms, ArabicFuzzy) else 10,
            lambda X: f"{X.shape[1]:,} terms",
        )

    yield Case(
        "All readings",
        f"{SAMPLE:,} unseen words",
        lambda: readings(sample),
        # A new analyser each time, because one remembers the stems that it has seen.
        {"farahidi": lambda: list(map(farahidi.Analyzer().analyze, sample))},
        20,
        lambda found: f"{sum(any(a.root for a in some) for some in found):,} with a root",
    )

    def first_run(given: bytes = pickle.dumps(texts)) -> str:
        env = os.environ | {"TORCHTEXT_SOM_CACHE_GB": "0"}
        return subprocess.check_output(
            [sys.executable, "-c", FIRST_RUN], input=given, env=env
        ).decode()

    def twentieth() -> str:
        list(map(farahidi.Analyzer().analyze, random.Random(0).sample(words, len(words) // 20)))
        return ""

    yield Case(
        "Text to fuzzy matrix, first run",
        CORPUS,
        first_run,
        {"farahidi on a twentieth of the distinct words": twentieth},
        1,
        str,
    )
