"""CSV files, in which users' text must stay text."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.support.arrays import as_arrow, as_numpy, string_array
from torchtext_som.support.atomic import atomic
from torchtext_som.support.threads import thread_map

Columns = Mapping[str, np.ndarray | Sequence[Any]]

_ROWS_AT_ONCE = 65_536
_FORMULA = r"^(\s*[-+=@＝＋－＠]|[\t\r\n])"
_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"
# Semicolons and tabs too: a spreadsheet that splits on them would start a cell inside the text.
_NEEDS_QUOTES = '[",;\t\r\n]'


def write_csv(target: str | os.PathLike[str] | None, chunks: Columns | Iterable[Columns]) -> int:
    """Write a dict of columns, or a stream of such dicts, and return the number of rows.

    None or "-" is standard output. A file appears only once it is whole. None and NaN leave a cell
    empty, tuples and lists are joined by "|", and an apostrophe goes before a formula.
    """
    chunks = [chunks] if isinstance(chunks, Mapping) else chunks
    if target is None or target == "-":
        sys.stdout.flush()
        return _write(sys.stdout.buffer, chunks)
    with atomic(Path(target)) as draft, draft.open("wb") as file:
        file.write(b"\xef\xbb\xbf")  # without the byte order mark, Excel assumes a code page
        return _write(file, chunks)


def _write(file: BinaryIO, chunks: Iterable[Columns]) -> int:
    names: list[str] = []
    rows = 0
    for chunk in chunks:
        if not names:
            names = list(chunk)
            file.write(_lines([[name] for name in names]))
        (length,) = {len(chunk[name]) for name in names}
        starts = range(0, length, _ROWS_AT_ONCE)
        slices = ([chunk[name][at : at + _ROWS_AT_ONCE] for name in names] for at in starts)
        file.writelines(thread_map(_lines, slices))
        rows += length
    file.flush()
    return rows


def _lines(columns: list[Any]) -> memoryview:
    nothing, comma, newline, quotes = string_array(["", ",", "\n", '""'])
    cells = [_cells(column).fill_null(nothing) for column in columns]
    if len(cells) == 1:  # readers skip a blank line
        cells[0] = pc.if_else(pc.equal(cells[0], nothing), quotes, cells[0])
    cells[-1] = pc.binary_join_element_wise(cells[-1], nothing, newline)
    lines = pc.binary_join_element_wise(*cells, comma)
    return memoryview(lines.buffers()[2])[: as_numpy(pc.binary_length(lines)).sum()]


def _cells(values: Any) -> pa.Array:
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "iuf":
            numbers = as_arrow(values)
            text = numbers.cast(pa.large_string())
            return pc.if_else(pc.is_nan(numbers), string_array([""])[0], text)
        values = values.tolist()
    kinds = set(map(type, values))
    if kinds == {str}:
        return _escaped(string_array(values))
    if kinds == {tuple}:  # labels, of which few are distinct
        spelled = {labels: _spelled(labels) for labels in set(values)}
        return _escaped(string_array(list(map(spelled.__getitem__, values))))
    return _escaped(string_array(list(map(_spelled, values))))


def _spelled(value: Any) -> str:
    if isinstance(value, tuple | list):
        return "|".join(map(str, value))
    return "" if value is None or value != value else str(value)


def _escaped(cells: pa.Array) -> pa.Array:
    nothing, apostrophe, quote = string_array(["", "'", '"'])
    if pc.any(formula := pc.match_substring_regex(cells, _FORMULA)).as_py():
        formula = pc.and_not(formula, pc.match_substring_regex(cells, _NUMBER))
        cells = pc.if_else(formula, pc.binary_join_element_wise(apostrophe, cells, nothing), cells)
    if pc.any(special := pc.match_substring_regex(cells, _NEEDS_QUOTES)).as_py():
        doubled = pc.replace_substring(cells, '"', '""')
        cells = pc.if_else(
            special, pc.binary_join_element_wise(quote, doubled, quote, nothing), cells
        )
    return cells
