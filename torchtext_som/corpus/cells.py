"""From the cells of a table, of any type, to text."""

import json
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.support.arrays import EMPTY, as_numpy, string_array


def as_text(value: Any) -> str:
    """A cell as text. Only a missing value is empty: NA and None are words like any other."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))  # spreadsheets store every number as a float
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | tuple):
        return "\n".join(map(as_text, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def values(column: Any) -> list[Any]:
    return column if isinstance(column, list) else column.to_pylist()


def is_plain(column: Any) -> bool:
    """Whether Arrow can spell every cell as `as_text` would."""
    kind = getattr(column, "type", pa.null())
    return kind in (pa.string(), pa.large_string(), pa.bool_()) or pa.types.is_integer(kind)


def strings(column: Any) -> pa.Array:
    """Every cell as text, in one Arrow array."""
    if is_plain(column):
        cells = column.cast(pa.large_string())
        cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
        return cells.fill_null(EMPTY) if cells.null_count else cells
    cells = values(column)
    return string_array(cells if set(map(type, cells)) == {str} else list(map(as_text, cells)))


def distinct(column: Any) -> tuple[list[str], np.ndarray]:
    """The different cells as text, in order of appearance, and each row's place among them."""
    encoded = strings(column).dictionary_encode()
    return encoded.dictionary.to_pylist(), as_numpy(encoded.indices)


def spread(meanings: list[Any], places: np.ndarray) -> list[Any]:
    return np.fromiter(meanings, object, len(meanings)).take(places).tolist()


def lengths(cells: pa.Array) -> np.ndarray:
    """In bytes."""
    return as_numpy(pc.binary_length(cells))
