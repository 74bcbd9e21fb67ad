"""Representations: the ways to turn text into terms."""

from torchtext_som.terms.arabic import (
    ArabicFuzzy,
    ArabicHybrid,
    ArabicKhoja,
    ArabicLight,
    ArabicNgram,
    ArabicRoots,
)
from torchtext_som.terms.base import Representation, Vectors
from torchtext_som.terms.concepts import WordNetConcepts
from torchtext_som.terms.counts import Counts, count_ids, count_words
from torchtext_som.terms.embeddings import Embeddings
from torchtext_som.terms.fuzzy import Fuzzy
from torchtext_som.terms.ngrams import CharNgrams
from torchtext_som.terms.stems import Stems
from torchtext_som.terms.tokens import Tokens, tokenize
from torchtext_som.terms.words import Words

__all__ = [
    "ArabicFuzzy",
    "ArabicHybrid",
    "ArabicKhoja",
    "ArabicLight",
    "ArabicNgram",
    "ArabicRoots",
    "CharNgrams",
    "Counts",
    "Embeddings",
    "Fuzzy",
    "Representation",
    "Stems",
    "Tokens",
    "Vectors",
    "WordNetConcepts",
    "Words",
    "count_ids",
    "count_words",
    "tokenize",
]
