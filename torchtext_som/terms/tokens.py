"""Text -> word ids.

Texts are first cut into rough pieces at ASCII spaces and punctuation, which takes two Arrow
kernels. The Unicode-aware cleaning and splitting then runs once for each distinct piece.
"""

import string
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.cleaning import clean
from torchtext_som.errors import UserError
from torchtext_som.terms.arrays import (
    as_arrow,
    as_numpy,
    code_points,
    offsets_of,
    sorted_dictionary,
    string_array,
)
from torchtext_som.threads import spans, thread_map

_BATCH_TEXTS = 16_384
_BATCH_CHARACTERS = 1 << 21
_SENTENCE_ENDS = ".!?؟۔।。"
_KEPT = (string.ascii_letters + string.digits + ".!?").encode()
_ROUGH_CUT = bytes(byte if byte > 127 or byte in _KEPT else 32 for byte in range(256)).lower()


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
    batches = list(thread_map(_rough_pieces, text_batches(texts)))
    pieces = pa.concat_arrays([encoded.dictionary for encoded, _ in batches]).dictionary_encode()
    words, piece_words, piece_ends_sentence = _split(pieces.dictionary)
    piece_ids = np.split(
        as_numpy(pieces.indices), np.cumsum([len(encoded.dictionary) for encoded, _ in batches])
    )

    def expand(batch: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        encoded, documents = batches[batch]
        batches[batch] = None  # type: ignore[call-overload]  # frees it while the rest expand
        found = piece_ids[batch].take(as_numpy(encoded.indices))
        lists = piece_words.take(as_arrow(found))
        starts = as_numpy(lists.offsets)
        is_boundary = np.zeros(starts[-1] + 1, bool)
        is_boundary[starts[1:][piece_ends_sentence.take(found)]] = True
        is_boundary[starts[documents]] = True
        sentences = np.flatnonzero(is_boundary)
        return as_numpy(lists.values), np.diff(starts[documents]), np.diff(sentences)

    ids, documents, sentences = zip(*thread_map(expand, range(len(batches))), strict=True)
    return Tokens(
        words,
        np.concatenate(ids),
        offsets_of(np.concatenate(documents)),
        offsets_of(np.concatenate(sentences)),
    )


def text_batches(texts: Iterable[Any]) -> Iterator[list[str]]:
    """The texts, checked to be strings, in one or more batches of similar length."""
    if isinstance(texts, str | bytes) or hasattr(texts, "columns"):
        raise UserError(f"expected a list or a column of texts, not one {type(texts).__name__}")
    stream = iter(texts)
    group = list(islice(stream, _BATCH_TEXTS))
    while True:
        if set(map(type, group)) != {str}:
            group = [_as_text(value) for value in group]
        lengths = np.fromiter(map(len, group), np.int64, len(group))
        yield from (group[a:b] for a, b in spans(offsets_of(lengths), _BATCH_CHARACTERS))
        if not (group := list(islice(stream, _BATCH_TEXTS))):
            return


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or str(value) in ("nan", "<NA>"):  # an empty cell, as pandas reads it
        return ""
    raise UserError(f"documents must be strings, but one is {type(value).__name__} {value!r:.40}")


def _rough_pieces(texts: Sequence[str]) -> tuple[pa.DictionaryArray, np.ndarray]:
    lists = pc.ascii_split_whitespace(string_array(texts, _ROUGH_CUT))
    return lists.values.dictionary_encode(), as_numpy(lists.offsets)


def _split(pieces: pa.Array) -> tuple[list[str], pa.ListArray, np.ndarray]:
    """The sorted words, each piece's word ids, and whether the piece ends a sentence."""
    # A space follows every piece, so that an empty one has a last character too.
    text = clean(" " + "\n ".join(pieces.to_pylist()))
    codes = code_points(text + "\n")
    ends_sentence = np.isin(codes[np.flatnonzero(codes == 10) - 1], code_points(_SENTENCE_ENDS))
    spaced = text.translate(_Spacing()).split("\n")
    lists = pc.ascii_split_whitespace(string_array(spaced))
    words, ids = sorted_dictionary(lists.values)
    # The empty string, left by the leading spaces, sorts first.
    is_word = ids > 0
    offsets = offsets_of(is_word)[as_numpy(lists.offsets)].astype(np.int32)
    piece_words = pa.ListArray.from_arrays(as_arrow(offsets), as_arrow(ids[is_word] - 1))
    return words[1:], piece_words, ends_sentence


class _Spacing(dict[int, str]):
    """A `str.translate` table that leaves words between spaces, filled in as characters occur."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if is_ideograph(character):
            character = f" {character} "
        elif unicodedata.category(character)[0] not in "LMN" and character != "\n":
            character = " "
        self[code] = character
        return character


def is_ideograph(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff" or "\U00020000" <= character <= "\U000323af"
