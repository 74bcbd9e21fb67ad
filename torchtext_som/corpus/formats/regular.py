"""The fast way through CSV, for blocks in which there is nothing to repair or report."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from torchtext_som.corpus.reading import Chunk
from torchtext_som.support.arrays import string_array
from torchtext_som.support.threads import cores

_QUOTE, _LF, _CR = b'"\n\r'
_BLANK_START = 64  # bytes: nearly all rows show content sooner, and the rest get a closer look


class Regular(NamedTuple):
    chunk: Chunk
    size: int  # in bytes
    lines: int


def parse_regular(
    data: bytes, delimiter: str, names: list[str], header: list[str], suspect_lines: int
) -> Regular | None:
    """The whole rows that `data` starts with, or None if one of them needs a closer look."""
    codes = np.frombuffer(data, np.uint8)
    feeds = np.flatnonzero(codes == _LF)
    quotes = np.flatnonzero(codes == _QUOTE)
    closing = np.flatnonzero(np.searchsorted(quotes, feeds) % 2 == 0)  # the lines that end a row
    if not len(closing) or data.startswith(b"\xef\xbb\xbf"):  # Arrow would drop the mark
        return None
    feeds, ends = feeds[: closing[-1] + 1], feeds[closing]
    size = int(ends[-1]) + 1
    if (
        _has_stray_quote(codes[:size], quotes[quotes < size], delimiter)
        or np.count_nonzero(codes[:size] == _CR) > np.count_nonzero(codes[feeds - 1] == _CR)
        or _has_empty_row(codes, ends, delimiter)
        or _hides_rows(codes, feeds, closing, delimiter, len(names), suspect_lines)
    ):
        return None
    longest = int(np.diff(ends, prepend=-1).max())
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data)[:size],
            pyarrow.csv.ReadOptions(
                column_names=names, block_size=max(size // cores(), longest) + 1
            ),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=len(ends) < len(feeds),
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:  # a row of another width
        return None
    if header and all(map(_holds, table.columns, string_array(header))):
        return None  # the header again, as in files that were joined end to end
    return Regular(dict(zip(names, table.columns, strict=True)), size, len(feeds))


def _holds(column: pa.ChunkedArray, value: pa.Scalar) -> bool:
    return pc.any(pc.equal(column, value)).as_py()


def _has_stray_quote(codes: np.ndarray, quotes: np.ndarray, delimiter: str) -> bool:
    """By RFC 4180, a quote opens at the start of a cell and closes at its end, or is doubled."""
    beside = codes[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
    return not np.isin(beside, [ord(delimiter), _QUOTE, _LF, _CR]).all()


def _has_empty_row(codes: np.ndarray, ends: np.ndarray, delimiter: str) -> bool:
    filler = np.zeros(256, bool)
    filler[list(f'{delimiter}" \t\r\n\x1a'.encode())] = True
    at = np.concatenate([[0], ends[:-1] + 1])
    for _ in range(_BLANK_START):
        blank = filler[codes[at]]
        at, ends = at[blank], ends[blank]
        if not len(at) or (at == ends).any():
            break
        at += 1
    return len(at) > 0


def _hides_rows(
    codes: np.ndarray,
    feeds: np.ndarray,
    closing: np.ndarray,
    delimiter: str,
    width: int,
    lines: int,
) -> bool:
    """Whether a row spans so many `lines`, each of which could be a row by itself."""
    spans = np.diff(closing, prepend=-1)
    if width == 1 or spans.max() < lines:
        return False
    counts = np.diff(np.searchsorted(np.flatnonzero(codes == ord(delimiter)), feeds), prepend=0)
    full = np.add.reduceat(counts == width - 1, closing + 1 - spans, dtype=np.int64)
    return bool(((full == spans) & (spans >= lines)).any())
