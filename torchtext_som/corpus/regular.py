"""The fast way through CSV, for blocks in which there is nothing to repair or report."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from torchtext_som.corpus.reading import Chunk

_QUOTE, _LF, _CR = b'"\n\r'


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
    quotes = np.flatnonzero(codes == _QUOTE) if _QUOTE in data else feeds[:0]
    closing = np.flatnonzero(np.searchsorted(quotes, feeds) % 2 == 0)  # the lines that end a row
    if not len(closing) or data.startswith(b"\xef\xbb\xbf"):  # Arrow would drop the mark
        return None
    feeds, ends = feeds[: closing[-1] + 1], feeds[closing]
    size = int(ends[-1]) + 1
    if (
        _has_stray_quote(codes[:size], quotes[quotes < size], delimiter)
        or _has_empty_row(data, ends, delimiter, len(names))
        or _hides_rows(codes, feeds, closing, delimiter, len(names), suspect_lines)
    ):
        return None
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data)[:size],
            pyarrow.csv.ReadOptions(column_names=names, block_size=size + 1, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:  # a row of another width
        return None
    if len(table) != len(ends):  # lines that end in a bare carriage return
        return None
    chunk = dict(zip(names, table.columns, strict=True))
    chunk[names[0]] = first = chunk[names[0]].to_pylist()
    if header and header[0] in first and header[-1] in table.columns[-1].to_pylist():
        return None  # the header again, as in files that were joined end to end
    return Regular(chunk, size, len(feeds))


def _has_stray_quote(codes: np.ndarray, quotes: np.ndarray, delimiter: str) -> bool:
    """By RFC 4180, a quote opens at the start of a cell and closes at its end, or is doubled."""
    beside = codes[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
    return not np.isin(beside, [ord(delimiter), _QUOTE, _LF, _CR]).all()


def _has_empty_row(data: bytes, ends: np.ndarray, delimiter: str, width: int) -> bool:
    lengths = np.diff(ends, prepend=-1)
    short = lengths <= 3 * width + 1  # delimiters, two quotes a cell, and a line end
    filler = f'{delimiter}" \t\r\n\x1a'.encode()
    spans = zip((ends + 1 - lengths)[short].tolist(), ends[short].tolist(), strict=True)
    return not all(data[start:end].strip(filler) for start, end in spans)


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
