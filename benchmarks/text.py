"""Text to a weighted matrix, beside scikit-learn's TfidfVectorizer."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import data
from benchmarks.harness import Case
from torchtext_som import Vectorizer
from torchtext_som.terms import CharNgrams, Representation, Words
from torchtext_som.terms.stopwords import stop_list

CORPORA = ("20newsgroups", "r8", "bbc", "gnad_german", "sanad_arabic", "stackexchange20")

# A cold start is a new process, so both sides pay for their imports and for loading WordNet.
COLD_START = """
import pickle, sys
texts, stop_words = pickle.load(sys.stdin.buffer)
{}
print(f"{{X.shape[1]:,}} terms", end="")
"""
OUR_CONCEPTS = """
from torchtext_som import Vectorizer
from torchtext_som.terms import WordNetConcepts
X = Vectorizer(WordNetConcepts(), max_features=None).fit_transform(texts)
"""
NLTK_CONCEPTS = r"""
import functools, re
from nltk.corpus import wordnet
from sklearn.feature_extraction.text import TfidfVectorizer

@functools.cache
def concept(word):
    senses = [] if word in stop_words or word.isdigit() else wordnet.synsets(word)
    return senses[0].name() if senses else None

def concepts(text, words=re.compile(r"\w\w+").findall):
    return list(filter(None, map(concept, words(text.lower()))))

X = TfidfVectorizer(analyzer=concepts, sublinear_tf=True).fit_transform(texts)
"""


def cases() -> Iterator[Case]:
    for name in CORPORA:
        language = data.language(name)
        stop_words = sorted(stop_list("auto", language))
        yield _fitting("Words", name, 4, Words(language=language), stop_words=stop_words)
    for name in CORPORA:
        grams = {"analyzer": "char", "ngram_range": (4, 4)}
        yield _fitting("Character 4-grams", name, 10, CharNgrams(4), **grams)
    for name in ("r8", "20newsgroups", "stackexchange20"):
        yield _concepts(name)
    for name in ("r8", "stackexchange20"):
        yield _one_at_a_time(name)


def _peer(**options: Any) -> TfidfVectorizer:
    return TfidfVectorizer(sublinear_tf=True, dtype=np.float32, **options)


def _fitting(work: str, name: str, target: float, terms: Representation, **options: Any) -> Case:
    texts = data.documents(name).texts
    return Case(
        work,
        name,
        lambda: Vectorizer(terms, max_features=None).fit_transform(texts),
        {"TfidfVectorizer": lambda: _peer(**options).fit_transform(texts)},
        target,
        lambda X: f"{X.shape[1]:,} terms",
    )


def _concepts(name: str) -> Case:
    given = pickle.dumps((data.documents(name).texts, stop_list("auto", "english")))
    env = os.environ | {"NLTK_DATA": str(data.folder() / "nltk_data")}

    def run(script: str) -> bytes:
        command = [sys.executable, "-c", COLD_START.format(script)]
        return subprocess.check_output(command, input=given, env=env)

    peers = {"NLTK with a memo": lambda: run(NLTK_CONCEPTS)}
    return Case("WordNet, cold start", name, lambda: run(OUR_CONCEPTS), peers, 10, bytes.decode)


def _one_at_a_time(name: str) -> Case:
    texts = data.documents(name).texts[:5000]
    ours, peer = Vectorizer().fit(texts), _peer().fit(texts)
    return Case(
        "Words, 1,000 calls of one text",
        name,
        lambda: [ours.transform([text]) for text in texts[:1000]],
        {"TfidfVectorizer": lambda: [peer.transform([text]) for text in texts[:1000]]},
        1,
    )
