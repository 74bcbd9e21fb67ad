"""Which documents have the same words, whatever their case, spacing, punctuation and order."""

import zlib

import numpy as np

from torchtext_som.support.arrays import scrambled
from torchtext_som.support.threads import spans, thread_map
from torchtext_som.terms.counts import CHUNK
from torchtext_som.terms.tokens import Tokens


def word_hashes(tokens: Tokens) -> np.ndarray:
    """For each document, the sum of its words' hashes: the same in every process, 0 for none."""
    codes = np.fromiter(map(zlib.crc32, map(str.encode, tokens.words)), np.uint64) + np.uint64(1)
    codes = scrambled(scrambled(codes))  # a CRC is linear, so sums of plain ones would often meet

    def summed(span: tuple[int, int]) -> np.ndarray:
        offsets = tokens.documents[span[0] : span[1] + 1]
        running = np.zeros(offsets[-1] - offsets[0] + 1, np.uint64)
        codes.take(tokens.ids[offsets[0] : offsets[-1]]).cumsum(out=running[1:])
        return np.diff(running[offsets - offsets[0]])

    return np.concatenate(list(thread_map(summed, spans(tokens.documents, CHUNK))))


def first_copies(hashes: np.ndarray) -> np.ndarray:
    """Each document's first copy, which may be itself. One without words is a copy of none."""
    _, firsts, same_as = np.unique(hashes, return_index=True, return_inverse=True)
    return np.where(hashes > 0, firsts[same_as], np.arange(len(hashes)))
