"""Tables of results: CSV, in which users' text must not run as a formula, and Parquet."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.support.arrays import EMPTY, as_arrow, bytes_of, string_array
from torchtext_som.support.atomic import atomic
from torchtext_som.support.threads import thread_map

Columns = Mapping[str, np.ndarray | pa.Array | Sequence[Any]]

_ROWS_AT_ONCE = 65_536
_FORMULA = r"^(\s*[-+=@＝＋－＠]|[\t\r\n])"
_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"
# Semicolons and tabs too: a spreadsheet that splits on them would start a cell inside the text.
_NEEDS_QUOTES = '[",;\t\r\n]'


def write_csv(
    target: str | os.PathLike[str] | None,
    chunks: Columns | Iterable[Columns],
    defused: set[str] | None = None,
) -> int:
    """Write a dict of columns, or a stream of such dicts, and return the number of rows.

    None or "-" is standard output. A file appears only once it is whole. None and NaN leave a cell
    empty, and tuples and lists are joined by "|". An apostrophe goes before a formula, and then the
    column's name is added to `defused`.
    """
    chunks = [chunks] if isinstance(chunks, Mapping) else chunks
    lines = partial(_lines, set() if defused is None else defused)
    if target is None or target == "-":
        sys.stdout.flush()
        return _write(sys.stdout.buffer, chunks, lines)
    with atomic(Path(target)) as draft, draft.open("wb") as file:
        file.write(b"\xef\xbb\xbf")  # without the byte order mark, Excel assumes a code page
        return _write(file, chunks, lines)


def write_parquet(target: Path, chunks: Iterable[Columns]) -> int:
    """Like `write_csv`, but every cell stays exactly as it is."""
    from pyarrow.parquet import ParquetWriter

    tables = (pa.Table.from_arrays([*map(_array, chunk.values())], list(chunk)) for chunk in chunks)
    first, rows = next(tables), 0
    with ParquetWriter(target, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
            rows += len(table)
    return rows


def defused_note(columns: set[str], file: str, exact: str) -> str:
    return (
        f"In {file}, an apostrophe stops some cells of {' and '.join(sorted(columns))} from "
        f"running as formulas. To join on exact values, use {exact}."
    )


def _write(file: BinaryIO, chunks: Iterable[Columns], lines: Callable[[Columns], Any]) -> int:
    names: list[str] = []
    rows = 0
    for chunk in chunks:
        if not names:
            names = list(chunk)
            file.write(lines({name: [name] for name in names}))
        (length,) = {len(chunk[name]) for name in names}
        starts = range(0, length, _ROWS_AT_ONCE)
        slices = ({name: chunk[name][at : at + _ROWS_AT_ONCE] for name in names} for at in starts)
        file.writelines(thread_map(lines, slices))
        rows += length
    file.flush()
    return rows


def _lines(defused: set[str], columns: Columns) -> memoryview:
    comma, newline, quotes = string_array([",", "\n", '""'])
    cells = [_cells(name, _array(values), defused) for name, values in columns.items()]
    if len(cells) == 1:  # readers skip a blank line
        cells[0] = pc.if_else(pc.equal(cells[0], EMPTY), quotes, cells[0])
    cells[-1] = pc.binary_join_element_wise(cells[-1], EMPTY, newline)
    return bytes_of(pc.binary_join_element_wise(*cells, comma))[0].data


def _array(values: Any) -> pa.Array:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "iuf":
            return as_arrow(values)
        values = values.tolist()
    kinds = set(map(type, values))
    if kinds == {tuple}:  # labels, of which few are distinct
        spelled = {labels: _spelled(labels) for labels in set(values)}
        return string_array(list(map(spelled.__getitem__, values)))
    return string_array(values if kinds == {str} else list(map(_spelled, values)))


def _spelled(value: Any) -> str:
    if isinstance(value, tuple | list):
        return "|".join(map(str, value))
    return "" if value is None or value != value else str(value)


def _cells(name: str, cells: pa.Array, defused: set[str]) -> pa.Array:
    if cells.type != pa.large_string():
        return pc.if_else(pc.is_nan(cells), EMPTY, cells.cast(pa.large_string()))
    apostrophe, quote = string_array(["'", '"'])
    if pc.any(formula := pc.match_substring_regex(cells, _FORMULA)).as_py():
        formula = pc.and_not(formula, pc.match_substring_regex(cells, _NUMBER))
        cells = pc.if_else(formula, pc.binary_join_element_wise(apostrophe, cells, EMPTY), cells)
        defused.update([name] if formula.true_count else [])
    if pc.any(special := pc.match_substring_regex(cells, _NEEDS_QUOTES)).as_py():
        doubled = pc.replace_substring(cells, '"', '""')
        cells = pc.if_else(
            special, pc.binary_join_element_wise(quote, doubled, quote, EMPTY), cells
        )
    return cells
