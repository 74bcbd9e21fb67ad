"""The columns that come along with the documents, each as numbers, dates or a category.

A column is read in every way that all its cells so far allow, a batch at a time. One that is none
of these, such as more prose, is let go, so that it costs no memory.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.corpus import cells, dates
from torchtext_som.corpus.names import folded
from torchtext_som.corpus.reading import excerpt, listing
from torchtext_som.support.arrays import as_arrow, as_mask, as_numpy, string_array

_MOST_COLUMNS = 200  # more are data, such as a count for each word
_MOST_CATEGORIES, _LONGEST_CATEGORY = 10_000, 200  # values, and bytes in one
_FEW_VALUES = 0.5  # distinct values for each filled cell, at most, in a category
_BLANKS = string_array(
    ["", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "unknown", "-", "?", "0000-00-00"]
)
# No leading zero, and no more digits than a float holds: those are codes.
_WHOLE, _GROUPED = r"[-+]?(0|[1-9]\d{0,14})", r"[-+]?[1-9]\d{0,2}(@\d{3}){0,4}"


def _numbers(pattern: str, thousands: str, point: str, texts: pa.Array) -> np.ndarray | None:
    if not pc.all(pc.match_substring_regex(texts, f"^({pattern})$")).as_py():
        return None
    plain = pc.replace_substring(pc.replace_substring(texts, thousands, ""), point, ".")
    return as_numpy(pc.replace_substring_regex(plain, r"^\+", "").cast(pa.float64()))


def _grouped(thousands: str, point: str) -> Callable[[pa.Array], np.ndarray | None]:
    pattern = rf"({_WHOLE}|{_GROUPED.replace('@', f'[{thousands}]')})([{point}]\d+)?"
    return partial(_numbers, pattern, thousands, point)


# Each gives the values of distinct, filled cells, or None if one of them does not fit.
_READINGS: dict[str, Callable[[pa.Array], np.ndarray | None]] = {
    "numbers": partial(_numbers, rf"({_WHOLE}(\.\d+)?|[-+]?\.\d+)([eE][-+]?\d+)?", ",", "."),
    "numbers with commas between thousands": _grouped(",", "."),
    "numbers with a decimal comma": _grouped(".", ","),
    **dates.READINGS,
}


class _Column:
    def __init__(self, ruled_out: str | None) -> None:
        self.readings: dict[str, list[pa.Array]] = {k: [] for k in _READINGS if k != ruled_out}
        self.categories: dict[str, int] | None = {"": -1}
        self.codes: list[np.ndarray] = []
        self.rows, self.filled = 0, False

    def add(self, column: Any) -> None:
        self.rows += len(column)
        if not self.readings and self.categories is None:
            return
        if pa.types.is_date(getattr(column, "type", pa.null())):
            column = column.cast(pa.string())  # Python's dates end sooner than Arrow's
        encoded = pc.utf8_trim_whitespace(cells.strings(column)).dictionary_encode()
        texts, filled = (
            encoded.dictionary,
            pc.invert(pc.is_in(pc.ascii_lower(encoded.dictionary), _BLANKS)),
        )
        some = texts.filter(filled)
        self.filled |= len(some) > 0
        places = pc.index_in(texts, some).take(encoded.indices)  # null for a blank
        for kind in list(self.readings):
            if not len(some):
                self.readings[kind].append(pa.nulls(len(column)))
            # One cell rules out most readings, at far less cost than all.
            elif (read := _READINGS[kind])(some[:1]) is None or (values := read(some)) is None:
                del self.readings[kind]
            else:
                self.readings[kind].append(as_arrow(values).take(places))
        if len(texts) > _MOST_CATEGORIES or cells.lengths(texts).max() > _LONGEST_CATEGORY:
            self.categories = None
        if (known := self.categories) is not None:
            codes = [known.setdefault(text, len(known) - 1) for text in texts.to_pylist()]
            self.codes.append(np.array(codes, np.int16).take(as_numpy(encoded.indices)))
            self.categories = known if len(known) <= _MOST_CATEGORIES else None

    def typed(self, name: str, notes: list[str]) -> pa.Array | None:
        found = {
            kind: values for kind, parts in self.readings.items() if (values := _joined(parts))
        }
        first = next(iter(found.values()), None)
        if first is not None and all(map(first.equals, found.values())):
            return _narrowed(first)
        if found:
            option = "; set corpus.day_first=true or false" * (dates.DAY_FIRST in found)
            ways = " or ".join(found)
            notes.append(f"The column {excerpt(name)} could be {ways}, so it stays text{option}")
        if self.categories is None:
            return None
        codes, values = np.concatenate(self.codes), list(self.categories)[1:]
        if not values or (len(values) > _FEW_VALUES * (codes >= 0).sum() and not found):
            return None
        indices = pc.if_else(as_mask(codes >= 0), as_arrow(codes), pa.nulls(len(codes), pa.int16()))
        return pa.DictionaryArray.from_arrays(indices, string_array(values))


def _joined(parts: list[pa.Array]) -> pa.Array | None:
    kind = next((part.type for part in parts if part.type != pa.null()), None)
    return kind and pa.concat_arrays([part.cast(kind) for part in parts])


def _narrowed(values: pa.Array) -> pa.Array:
    """Whole numbers as integers."""
    try:
        return values.cast(pa.int64()) if pa.types.is_floating(values.type) else values
    except pa.ArrowInvalid:
        return values


class TypedColumns:
    """`day_first` settles dates such as 01/02/2024; with "auto" the other cells must."""

    def __init__(self, day_first: bool | str = "auto") -> None:
        self.ruled_out = {True: dates.MONTH_FIRST, False: dates.DAY_FIRST}.get(day_first)  # type: ignore[arg-type]
        self.columns: dict[str, _Column] = {}
        self.rows = 0

    def add(self, columns: Mapping[str, Any], rows: int) -> None:
        elsewhere = self.columns.keys() - columns.keys()  # shards may spell a name differently
        spellings = {folded(name): name for name in sorted(elsewhere)}
        for name, column in columns.items():
            name = name if name in self.columns else spellings.pop(folded(name), name)
            if name in self.columns or len(self.columns) < _MOST_COLUMNS:
                self._filled_up(self.columns.setdefault(name, _Column(self.ruled_out))).add(column)
        self.rows += rows

    def table(self, notes: list[str]) -> pa.Table:
        """Ambiguous columns and those let go are reported in `notes`."""
        typed = {name: self._filled_up(c).typed(name, notes) for name, c in self.columns.items()}
        kept = {name: values for name, values in typed.items() if values is not None}
        if lost := [name for name, c in self.columns.items() if name not in kept and c.filled]:
            notes.append(f"Not kept, as neither numbers, dates nor categories: {listing(lost)}")
        return pa.Table.from_arrays(list(kept.values()), string_array(list(kept)).to_pylist())

    def _filled_up(self, column: _Column) -> _Column:
        """For the rows of the shards and records that lacked it."""
        if column.rows < self.rows:
            column.add([""] * (self.rows - column.rows))
        return column
