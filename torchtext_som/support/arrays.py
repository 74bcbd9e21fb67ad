"""Moves between Python strings, NumPy and Arrow.

These go through buffers because `pa.array` and `to_numpy` import pandas where it is installed,
which takes longer than vectorising a small corpus.
"""

from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.support.threads import cores, spans


def lengths_of(items: Sequence[Sized]) -> np.ndarray:
    return np.fromiter(map(len, items), np.int64, len(items))


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


def even_spans(offsets: np.ndarray, size: int) -> list[tuple[int, int]]:
    """`spans` of one length, and so many that no core idles while another takes the last."""
    total = int(offsets[-1])
    count = total // size + 1
    if count > 2:  # one or two always share out evenly
        count += -count % min(count, cores())
    return spans(offsets, total // count + 1)


def concatenate(parts: Iterable[Sequence[np.ndarray]], room: Sequence[int]) -> list[np.ndarray]:
    """Join the parts' first arrays, their second ones and so on, each part as it arrives.

    So the parts and the whole are never in memory together. `room` guesses each joined length:
    too little costs a copy, too much nothing, because untouched pages are not allocated.
    """
    parts = iter(parts)
    wholes = list(next(parts))
    ends = [len(whole) for whole in wholes]
    for part in parts:
        for i, array in enumerate(part):
            if not len(array):  # the whole may still be the first part, which can be read-only
                continue
            start, ends[i] = ends[i], ends[i] + len(array)
            if ends[i] > len(wholes[i]):
                grown = np.empty(room[i] if room[i] >= ends[i] else 2 * ends[i], array.dtype)
                grown[:start] = wholes[i][:start]
                wholes[i] = grown
            wholes[i][start : ends[i]] = array
    for whole, end in zip(wholes, ends, strict=True):
        if end < len(whole):
            whole.resize(end, refcheck=False)
    return wholes


def as_arrow(values: np.ndarray) -> pa.Array:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def as_mask(values: np.ndarray) -> pa.Array:
    bits = np.packbits(values, bitorder="little")
    return pa.Array.from_buffers(pa.bool_(), len(values), [None, pa.py_buffer(bits)])


def as_numpy(values: pa.Array) -> np.ndarray:
    return np.from_dlpack(values)


def string_array(strings: Sequence[str]) -> pa.Array:
    try:
        parts = list(map(str.encode, strings))
    except UnicodeEncodeError:  # a lone surrogate, which JSON and file names can hold, becomes "?"
        parts = [string.encode(errors="replace") for string in strings]
    return from_bytes(b"".join(parts), offsets_of(lengths_of(parts)))


def string_hashes(strings: pa.Array) -> np.ndarray:
    """64 bits for each string, mixed in eight bytes at a time."""
    data, offsets = bytes_of(strings)
    words, left, at = windows(data, 8), np.diff(offsets), np.flatnonzero(np.diff(offsets))
    hashes, starts = left.astype(np.uint64), offsets[:-1].copy()
    while len(at):
        unused = (8 * (8 - left[at]).clip(0)).astype(np.uint64)
        hashes[at] = scrambled(scrambled(hashes[at]) ^ (words[starts[at]] >> unused))
        starts[at] += 8
        left[at] -= 8
        at = at[left[at] > 0]
    return hashes


def scrambled(keys: np.ndarray) -> np.ndarray:
    keys = keys * np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ divided by the golden ratio
    return keys ^ (keys >> np.uint64(32))


def from_bytes(data: bytes | np.ndarray, offsets: np.ndarray) -> pa.Array:
    """The strings between int64 `offsets` into UTF-8 `data`, which is not copied."""
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def bytes_of(strings: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of large strings, and their offsets from 0."""
    _, ends, data = strings.buffers()
    offsets = np.frombuffer(ends, np.int64, len(strings) + 1, 8 * strings.offset)
    return np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def windows(codes: np.ndarray, width: int) -> np.ndarray:
    """The `width` bytes from each position on, zero-padded, as a big-endian integer."""
    return np.ndarray(len(codes), f">u{width}", codes.tobytes() + bytes(width), strides=1)


def split_lines(text: str) -> pa.Array:
    """The lines of `text`, without making a Python string of each."""
    data = text.encode() + b"\n"
    ends = (np.frombuffer(data, np.uint8) == ord("\n")).nonzero()[0]
    return from_bytes(data.replace(b"\n", b""), np.append(0, ends - np.arange(len(ends))))


def sorted_dictionary(values: pa.Array) -> tuple[list[str], np.ndarray]:
    """The distinct strings in order, and each value's index among them."""
    encoded = values.dictionary_encode()
    order = pc.sort_indices(encoded.dictionary)
    ranks = np.empty(len(order), np.int32)
    ranks[as_numpy(order)] = np.arange(len(order), dtype=np.int32)
    return encoded.dictionary.take(order).to_pylist(), ranks.take(as_numpy(encoded.indices))


EMPTY, SPACE = string_array(["", " "])


class Packed(Sequence[str]):
    """An Arrow array that reads as a list of strings, and takes far less memory than one."""

    def __init__(self, array: pa.Array) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: Any) -> Any:
        return Packed(self.array[index]) if isinstance(index, slice) else self.array[index].as_py()

    def __iter__(self) -> Iterator[str]:
        return iter(self.array.to_pylist())
