"""The user's table of word, representative and R, read and checked."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from torchtext_som.errors import UserError
from torchtext_som.support.cleaning import clean
from torchtext_som.terms.tokens import tokenize

Row = tuple[str, str, float]


def load_table(table: str | os.PathLike[str] | Sequence[Any]) -> list[Row]:
    """The rows of a file or a list, with the words cleaned as they are in documents."""
    if isinstance(table, str | os.PathLike):
        name, cells = f"the fuzzy table {table}", _read(table)
    else:
        name, cells = "the fuzzy table", list(table)
    first = 2 if cells and _is_header(cells[0]) else 1
    rows = [_row(row, f"row {n} of {name}") for n, row in enumerate(cells[first - 1 :], first)]
    if not rows:
        raise UserError(f"{name} has no rows; each should hold a word, its representative and R")
    tokens = tokenize(word for word, _, _ in rows)
    if len(wrong := (np.diff(tokens.documents) != 1).nonzero()[0]):
        raise UserError(
            f"row {first + wrong[0]} of {name}: {rows[wrong[0]][0]!r:.40} could never match, "
            "because a word is one run of letters and digits"
        )
    return [(tokens.words[i], *row[1:]) for i, row in zip(tokens.ids.tolist(), rows, strict=True)]


def _read(path: str | os.PathLike[str]) -> list[Any]:
    """Every row of a table in any format that a corpus can have, a header included."""
    from torchtext_som.corpus.cells import as_text, values
    from torchtext_som.corpus.formats.detect import read_table
    from torchtext_som.corpus.reading import Reading
    from torchtext_som.support.decoding import expanded

    if not (file := expanded(path)).is_file():
        raise UserError(
            f"the fuzzy table {path} is not a file: set representation.table to one, or to "
            "stems or wordnet"
        )
    chunks = read_table(file, Reading(header=False, named=("1", "2", "3")))
    return [
        row
        for chunk in chunks
        for row in zip(*(map(as_text, values(c)) for c in chunk.values()), strict=True)
    ]


def _is_header(cells: Any) -> bool:
    if not isinstance(cells, list | tuple) or len(cells) != 3:
        return False
    return isinstance(cells[2], str) and cells[2].strip()[:1].isalpha()


def _row(cells: Any, place: str) -> Row:
    if not isinstance(cells, list | tuple) or len(cells) != 3 or None in cells:
        raise UserError(f"{place} must hold a word, its representative and R, not {cells!r:.60}")
    word, representative, degree = (str(cell).strip() for cell in cells)
    try:
        # Spreadsheets in much of the world write a decimal comma.
        value = float(degree.replace(",", "."))
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise UserError(f"{place}: R must be a number from 0 to 1, not {degree!r:.40}")
    if not (representative := " ".join(clean(representative).split())):
        raise UserError(f"{place} has no representative")
    return word, representative, value
