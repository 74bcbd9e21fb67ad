"""Character n-grams that slide across word boundaries, counted as integer keys."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.support.arrays import (
    as_arrow,
    as_numpy,
    even_spans,
    lengths_of,
    offsets_of,
)
from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import Rule, whole
from torchtext_som.support.threads import thread_map
from torchtext_som.terms.base import Representation
from torchtext_som.terms.counts import CHUNK, Counts, CsrChunk, count_in_rows, stack
from torchtext_som.terms.tokens import Tokens

_N = whole(1, 16)
_RANGE = Rule(
    "a range such as [2,5]",
    lambda v: (
        isinstance(v, list | tuple) and len(v) == 2 and all(map(_N.accepts, v)) and v[0] <= v[1]
    ),
)


@has_options
class CharNgrams(Representation):
    """Every run of `n` characters (one number, or a range) in the words joined by `_`."""

    n: int | Sequence[int] = option(4, _N | _RANGE)

    def count(self, tokens: Tokens) -> Counts:
        low, high = self.n if isinstance(self.n, Sequence) else (self.n, self.n)
        sizes, spelling = high - low + 1, _Spelling(tokens.words)

        def encoded(span: tuple[int, int]) -> tuple[np.ndarray, pa.Array, np.ndarray]:
            offsets = tokens.documents[span[0] : span[1] + 1]
            letters, starts = spelling.spell(tokens.ids[offsets[0] : offsets[-1]])
            documents = starts[offsets - offsets[0]]
            return *_distinct(_keys(letters, documents, low, high)), np.diff(documents) * sizes

        chunks = thread_map(encoded, even_spans(tokens.documents, CHUNK // (3 * sizes)))
        keys, found, lengths = map(list, zip(*chunks, strict=True))
        starts = offsets_of(lengths_of(keys))
        distinct, places = _distinct(np.concatenate(keys))
        order = distinct.argsort()
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(-1, len(order) - 1)  # key zero is not counted
        columns = as_arrow(ranks).take(places)

        def counted(chunk: int) -> CsrChunk:
            own = pc.take(columns[starts[chunk] :], found[chunk], boundscheck=False)
            found[chunk] = None  # frees it while the rest are counted
            return count_in_rows(as_numpy(own), lengths[chunk], len(order))

        entries = sum(map(len, found))
        terms = spelling.read(distinct[order[1:]], high)
        return Counts(stack(thread_map(counted, range(len(found))), len(terms), entries), terms)


class _Spelling:
    """Words as runs of small big-endian integers, whose bytes sort as the letters do."""

    def __init__(self, words: list[str]) -> None:
        codes = np.frombuffer("_".join([*words, ""]).encode("utf-32-le"), np.uint32)
        occurs = np.bincount(codes, minlength=1) > 0
        occurs[0] = True  # rank 0 pads the shorter n-grams of a range
        self.alphabet = np.flatnonzero(occurs).astype(np.uint32)
        self.dtype = np.min_scalar_type(len(self.alphabet)).newbyteorder(">")
        letters = (np.cumsum(occurs) - 1).astype(self.dtype).take(codes)
        ends = np.concatenate([[0], np.flatnonzero(codes == ord("_")) + 1]) * self.dtype.itemsize
        buffers = [None, pa.py_buffer(ends), pa.py_buffer(letters.tobytes())]
        self.words = pa.Array.from_buffers(pa.large_binary(), len(words), buffers)

    def spell(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The letters of these words in a row, and the offset of each word."""
        _, offsets, data = self.words.take(as_arrow(ids)).buffers()
        starts = np.frombuffer(offsets, np.int64, len(ids) + 1) // self.dtype.itemsize
        return np.frombuffer(data, self.dtype, starts[-1]), starts

    def read(self, keys: np.ndarray, n: int) -> list[str]:
        letters = keys.astype(keys.dtype.newbyteorder(">")).view(self.dtype)
        letters = letters.reshape(-1, keys.itemsize // self.dtype.itemsize)[:, :n]
        return self.alphabet.take(letters).view(f"U{n}").ravel().tolist()


def _keys(letters: np.ndarray, documents: np.ndarray, low: int, high: int) -> np.ndarray:
    """For each position in a chunk of documents, the key of its n-gram of each size."""
    sizes = range(low, high + 1)
    windows = [_windows(letters, n, high) for n in sizes]
    keys = np.stack(windows, axis=1) if high > low else windows[0][:, None]
    # A window must end before its document's last character, a trailing blank. The others get
    # the key zero, which no n-gram has, and which sorts first.
    for column, n in enumerate(sizes):
        tails = documents[1:, None] - np.arange(1, n + 1)
        keys[tails[tails >= documents[:-1, None]], column] = np.zeros((), keys.dtype)
    return keys.ravel()


def _windows(letters: np.ndarray, n: int, longest: int) -> np.ndarray:
    """The n letters from each position on, zero-padded: integers if they fit, else bytes."""
    step = letters.itemsize
    width = next(size for size in (4, 8, longest * step) if size >= longest * step)
    data = letters.tobytes() + bytes(width)
    if width > 8:
        return np.ndarray(len(letters), f"S{n * step}", data, strides=step).astype(f"S{width}")
    mask = (256 ** (n * step) - 1) << 8 * (width - n * step)
    return np.ndarray(len(letters), f">u{width}", data, strides=step) & mask


def _distinct(keys: np.ndarray) -> tuple[np.ndarray, pa.Array]:
    """The distinct keys and each key's place among them, by hashing, which beats sorting."""
    typed = pa.from_numpy_dtype(keys.dtype) if keys.dtype.kind == "u" else pa.binary(keys.itemsize)
    encoded = pc.dictionary_encode(
        pa.Array.from_buffers(typed, len(keys), [None, pa.py_buffer(keys)])
    )
    distinct = np.frombuffer(
        encoded.dictionary.buffers()[1] or b"", keys.dtype, len(encoded.dictionary)
    )
    return distinct, encoded.indices
