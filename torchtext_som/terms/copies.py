"""Which documents have the same content words, whatever their case, punctuation and order."""

import zlib

import numpy as np

from torchtext_som.support.arrays import scrambled
from torchtext_som.support.threads import spans, thread_map
from torchtext_som.terms.counts import CHUNK
from torchtext_som.terms.stopwords import stop_list
from torchtext_som.terms.tokens import Tokens
from torchtext_som.terms.words import Words

# What mail programs of several languages put before a reply or a forward, and a retweet's "RT".
_PREFIXES = frozenset({"re", "fw", "fwd", "aw", "wg", "sv", "tr", "rv", "rt"})


def word_hashes(tokens: Tokens, language: str) -> np.ndarray:
    """For each document, the sum of its content words' hashes, the same in every process.

    One without content words is told from others by all its words, and one without any gets 0.
    """
    codes = np.fromiter(map(zlib.crc32, map(str.encode, tokens.words)), np.uint64) + np.uint64(1)
    codes = scrambled(scrambled(codes))  # a CRC is linear, so sums of plain ones would often meet
    content = Words(stop_words=stop_list("auto", language) | _PREFIXES)
    content_codes = np.where(content.is_content(tokens.words), codes, np.uint64(0))

    def summed(table: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        running = np.zeros(offsets[-1] - offsets[0] + 1, np.uint64)
        table.take(tokens.ids[offsets[0] : offsets[-1]]).cumsum(out=running[1:])
        return np.diff(running[offsets - offsets[0]])

    def hashed(span: tuple[int, int]) -> np.ndarray:
        offsets = tokens.documents[span[0] : span[1] + 1]
        sums = summed(content_codes, offsets)
        return sums if sums.all() else np.where(sums > 0, sums, summed(codes, offsets))

    return np.concatenate(list(thread_map(hashed, spans(tokens.documents, CHUNK))))


def first_copies(hashes: np.ndarray) -> np.ndarray:
    """Each document's first copy, which may be itself. One without words is a copy of none."""
    _, firsts, same_as = np.unique(hashes, return_index=True, return_inverse=True)
    return np.where(hashes > 0, firsts[same_as], np.arange(len(hashes)))
