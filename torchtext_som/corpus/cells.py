"""From the cells of a table, of any type, to texts, labels and splits."""

import json
import re
from typing import Any

from torchtext_som.corpus.names import folded
from torchtext_som.corpus.reading import Reading, excerpt, listing
from torchtext_som.errors import UserError

SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test", "": ""}
NEITHER = {"dev", "val", "valid", "validation"}
_MAX_SPELLINGS = 10_000  # labels watched for look-alikes; a column of ids must not fill memory
_WHOLE = re.compile(r"(-?[0-9]+)\.0+")
_QUOTED = r"""(?:'[^'\\]*'|"[^"\\]*")"""
_LIST = re.compile(rf"\[(?:{_QUOTED}(?:, ?{_QUOTED})*)?\]")  # as pandas writes a list to CSV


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


def _is_arrow_text(column: Any) -> bool:
    kind = str(getattr(column, "type", ""))
    return kind in ("string", "large_string") and not column.null_count


def strings(column: Any) -> list[str]:
    cells = values(column)
    if _is_arrow_text(column) or set(map(type, cells)) == {str}:
        return cells
    return list(map(as_text, cells))


def labels(column: Any, reading: Reading) -> list[tuple[str, ...]]:
    if _is_arrow_text(column):  # no Python string of every cell, for a tenth of a CSV's time
        import numpy as np

        from torchtext_som.support.arrays import as_numpy

        encoded = column.combine_chunks().dictionary_encode()
        found = (_labels(cell, reading) for cell in encoded.dictionary.to_pylist())
        return np.fromiter(found, object).take(as_numpy(encoded.indices)).tolist()
    cells = values(column)
    if not set(map(type, cells)) <= {str, int}:
        cells = [
            tuple(map(as_text, c)) if isinstance(c, list | tuple) else as_text(c) for c in cells
        ]
    meanings = {cell: _labels(cell, reading) for cell in dict.fromkeys(cells)}
    return list(map(meanings.__getitem__, cells))


def _labels(cell: str | int | tuple[str, ...], reading: Reading) -> tuple[str, ...]:
    if isinstance(cell, tuple):
        parts = list(cell)
    elif _LIST.fullmatch(cell := str(cell).strip()):
        parts = [quoted[1:-1] for quoted in re.findall(_QUOTED, cell)]
    else:
        parts = cell.split("|")
    parts = [part.strip() for part in parts]
    if any(map(_WHOLE.fullmatch, parts)):
        reading.note("Labels such as 1.0 are read as whole numbers")
        parts = [found[1] if (found := _WHOLE.fullmatch(part)) else part for part in parts]
    for part in filter(None, parts) if len(reading.spellings) < _MAX_SPELLINGS else ():
        alike = reading.spellings.setdefault(folded(part).rstrip("."), [part])
        if part not in alike:
            alike.append(part)
            reading.tally("Labels kept apart, though alike", listing(alike))
    return tuple(dict.fromkeys(filter(None, parts)))


def is_split(cell: str) -> bool:
    return (word := cell.strip().lower()) in SPLITS or word in NEITHER


def splits(column: Any, name: str, before: int, reading: Reading) -> list[str]:
    cells = strings(column)
    meanings = {}
    for cell in dict.fromkeys(cells):
        if not is_split(cell):
            raise UserError(
                f"document {before + cells.index(cell) + 1:,} of {name} has the split "
                f"{excerpt(cell)}, not train or test: correct it, or set corpus.split=null"
            )
        if (word := cell.strip().lower()) in NEITHER:
            reading.note(f"Documents of the split {word!r} count as neither train nor test")
        meanings[cell] = SPLITS.get(word, "")
    return list(map(meanings.__getitem__, cells))
