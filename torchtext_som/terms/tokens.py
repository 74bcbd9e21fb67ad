"""Text -> word ids.

Texts are first cut into rough pieces at ASCII spaces and punctuation, which takes a few array
operations. The Unicode-aware cleaning and splitting then runs once for each distinct piece.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.errors import UserError
from torchtext_som.support.arrays import (
    EMPTY,
    SPACE,
    Packed,
    as_arrow,
    as_mask,
    as_numpy,
    bytes_of,
    concatenate,
    even_spans,
    from_bytes,
    lengths_of,
    offsets_of,
    sorted_dictionary,
    split_lines,
    string_array,
    windows,
)
from torchtext_som.support.cleaning import clean
from torchtext_som.support.threads import thread_map

_BATCH_TEXTS = 16_384
_BATCH_CHARACTERS = 1 << 21
_MANY_BATCHES = 32
_COMMA = "،".encode()
_SENTENCE_ENDS = ".!?؟۔।。"
# Most pieces hold only characters that need no cleaning: plain Latin, Cyrillic or Arabic letters.
_PLAIN = "".join(re.findall("[ß-öø-ÿа-яء-غف-ي]", "".join(map(chr, range(0x800)))))
# For each pair of bytes, whether a character that is neither ASCII nor plain starts with it.
_NEEDS_CLEANING = np.arange(1 << 16) >= 0xC000
_NEEDS_CLEANING[np.frombuffer(_PLAIN.encode(), ">u2")] = False
# A table of bytes: ASCII letters in lower case, "." for "!" and "?", a space for other ASCII marks.
_LOWER = re.sub(rb"[!?]", b".", bytes(range(256)).lower())
_ROUGH_CUT = as_arrow(np.frombuffer(re.sub(rb"[^.a-z0-9\x80-\xff]", b" ", _LOWER), np.uint8))


@dataclass(frozen=True)
class Tokens:
    """Tokenised documents. Document `d` is `ids[documents[d]:documents[d + 1]]`."""

    words: list[str]  # distinct, cleaned and sorted
    ids: np.ndarray  # int32, an index into `words` for each token
    documents: np.ndarray  # int64 offsets into `ids`, from 0 to len(ids)
    sentences: np.ndarray  # likewise; no sentence is empty or crosses a document

    def __len__(self) -> int:
        return len(self.documents) - 1


def tokenize(texts: Iterable[str]) -> Tokens:
    """Split texts into words: runs of letters, marks and digits, or single Han characters."""
    if isinstance(texts, Packed):
        return tokenize_arrays([texts.array])
    return tokenize_arrays(map(string_array, text_batches(texts)))


def tokenize_arrays(texts: Iterable[pa.Array]) -> Tokens:
    """`tokenize` for one or more Arrow arrays of texts."""
    spans = (
        array[a:b] for array in texts for a, b in even_spans(bytes_of(array)[1], _BATCH_CHARACTERS)
    )
    batches = thread_map(_rough_pieces, spans)
    distinct, places, offsets = map(list, zip(*batches, strict=True))
    firsts = offsets_of(lengths_of(distinct))
    pieces = pa.concat_arrays(distinct).dictionary_encode()
    del distinct
    if len(places) > _MANY_BATCHES:  # or Arrow would hold on to hundreds of megabytes
        pa.default_memory_pool().release_unused()
    words, piece_words, piece_ends_sentence = _split(_cleaned(pieces.dictionary))

    def expand(batch: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        found = as_numpy(pieces.indices)[firsts[batch] :].take(places[batch])
        places[batch] = None  # frees it while the rest expand
        lists = piece_words.take(as_arrow(found))
        starts = as_numpy(lists.offsets)
        documents = starts[offsets[batch]]
        is_boundary = np.zeros(starts[-1] + 1, bool)
        is_boundary[starts[1:][piece_ends_sentence.take(found)]] = True
        is_boundary[documents] = True
        return as_numpy(lists.values), np.diff(documents), np.diff(is_boundary.nonzero()[0])

    room = (2 * sum(map(len, places)), sum(map(len, offsets)), 0)
    ids, documents, sentences = concatenate(thread_map(expand, range(len(places))), room)
    return Tokens(words, ids, offsets_of(documents), offsets_of(sentences))


def text_batches(texts: Iterable[Any]) -> Iterator[list[str]]:
    """The texts, checked to be strings, in one or more batches of similar length."""
    if isinstance(texts, str | bytes | Mapping) or hasattr(texts, "columns"):
        raise UserError(f"expected a list or a column of texts, not one {type(texts).__name__}")
    stream = iter(texts)
    group = list(islice(stream, _BATCH_TEXTS))
    while True:
        if set(map(type, group)) != {str}:
            group = [_as_text(value) for value in group]
        offsets = offsets_of(lengths_of(group))
        yield from (group[a:b] for a, b in even_spans(offsets, _BATCH_CHARACTERS))
        if not (group := list(islice(stream, _BATCH_TEXTS))):
            return


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or str(value) in ("nan", "<NA>"):  # an empty cell, as pandas reads it
        return ""
    raise UserError(f"documents must be strings, but one is {type(value).__name__} {value!r:.40}")


class _Spacing(dict[int, str]):
    """A `str.translate` table that leaves only words, spaces and full stops for sentence ends.

    It is filled in as characters occur.
    """

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if is_ideograph(character):
            character = f" {character} "
        elif character in _SENTENCE_ENDS:
            character = "."
        elif unicodedata.category(character)[0] not in "LMN" and character != "\n":
            character = " "
        self[code] = character
        return character


def _rough_pieces(texts: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The distinct pieces, each piece's place among them, and each text's offset in the places."""
    spaced, offsets = bytes_of(pc.binary_join_element_wise(EMPTY, texts, SPACE))
    data = np.append(spaced, np.uint8(ord(" ")))
    # Arrow's take, unlike bytes.translate, lets the other threads run.
    cut = pc.take(_ROUGH_CUT, as_arrow(data), boundscheck=False)
    codes = as_numpy(cut)
    is_space = codes == ord(" ")
    if data.max() > 127:
        # Left on its word, the Arabic comma would add half as many distinct pieces again.
        commas = (codes[1:] == _COMMA[1]).nonzero()[0]
        commas = commas[codes.take(commas) == _COMMA[0]]
        is_space[commas] = is_space[commas + 1] = True
    edges = (is_space[1:] != is_space[:-1]).nonzero()[0]
    count = len(edges) // 2
    # Pieces and gaps alternate. With every gap marked as null, no piece has to be copied.
    valid = b"\x55" * (count // 4 + 1)
    buffers = [pa.py_buffer(valid), pa.py_buffer(edges), pa.py_buffer(codes[1:])]
    alternating = pa.Array.from_buffers(pa.large_string(), max(2 * count - 1, 0), buffers)
    encoded = alternating.dictionary_encode()
    places = np.ndarray(count, np.int32, encoded.indices.buffers()[1], strides=8).copy()
    return encoded.dictionary, places, edges[::2].searchsorted(offsets)


def _cleaned(pieces: pa.Array) -> pa.Array:
    """The pieces with nothing left but clean words, spaces and full stops."""
    codes, offsets = bytes_of(pieces)
    found = _NEEDS_CLEANING.take(windows(codes, 2)).nonzero()[0]
    if not len(found):
        return pieces
    needs_cleaning = as_mask(np.diff(found.searchsorted(offsets)) > 0)
    text = "\n".join(pieces.filter(needs_cleaning).to_pylist())
    # Lower-casing looks past a full stop to decide whether Σ ends a word, but not past a space.
    text = clean(text.replace(".", " .")).translate(_Spacing())
    return pc.replace_with_mask(pieces, needs_cleaning, split_lines(text))


def _split(pieces: pa.Array) -> tuple[list[str], pa.ListArray, np.ndarray]:
    """The sorted words, each clean piece's word ids, and whether the piece ends a sentence."""
    codes, offsets = bytes_of(pieces)
    is_letter = codes > ord(".")
    is_edge = np.ones(len(codes) + 1, bool)
    np.not_equal(is_letter[1:], is_letter[:-1], out=is_edge[1:-1])
    is_edge[offsets] = True
    edges = is_edge.nonzero()[0]
    word_runs = is_letter.take(edges[:-1]).nonzero()[0]
    starts = edges.take(word_runs)
    # Arrow sorts the words three times as fast once their first bytes are in order.
    order = windows(codes, 8)[starts].astype(np.uint64).argsort()
    ids = np.empty(len(order), np.int32)
    runs = from_bytes(codes, edges)
    words, ids[order] = sorted_dictionary(runs.take(as_arrow(word_runs.take(order))))
    firsts = starts.searchsorted(offsets).astype(np.int32)
    ends_sentence = np.diff(offsets) > 0
    ends_sentence[ends_sentence] = codes.take(offsets[1:][ends_sentence] - 1) == ord(".")
    return words, pa.ListArray.from_arrays(as_arrow(firsts), as_arrow(ids)), ends_sentence


def is_ideograph(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff" or "\U00020000" <= character <= "\U000323af"
