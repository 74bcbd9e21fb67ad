"""Moves between Python strings, NumPy and Arrow.

These go through buffers because `pa.array` and `to_numpy` import pandas where it is installed,
which takes longer than vectorising a small corpus.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def as_arrow(values: np.ndarray) -> pa.Array:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def as_numpy(values: pa.Array) -> np.ndarray:
    return np.from_dlpack(values)


def string_array(strings: Sequence[str], byte_table: bytes | None = None) -> pa.Array:
    """`strings` in Arrow, their UTF-8 bytes passed through `byte_table`."""
    joined = "".join(strings)
    # A lone surrogate, which JSON and file names can hold, becomes a question mark.
    parts = strings if joined.isascii() else [s.encode(errors="replace") for s in strings]
    data = joined.encode() if parts is strings else b"".join(parts)  # type: ignore[arg-type]
    offsets = offsets_of(np.fromiter(map(len, parts), np.int64, len(parts)))
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data.translate(byte_table))]
    return pa.Array.from_buffers(pa.large_string(), len(parts), buffers)


def sorted_dictionary(values: pa.Array) -> tuple[list[str], np.ndarray]:
    """The distinct strings in order, and each value's index among them."""
    encoded = values.dictionary_encode()
    order = pc.sort_indices(encoded.dictionary)
    ranks = np.empty(len(order), np.int32)
    ranks[as_numpy(order)] = np.arange(len(order), dtype=np.int32)
    return encoded.dictionary.take(order).to_pylist(), ranks.take(as_numpy(encoded.indices))
