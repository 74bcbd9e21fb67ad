"""The obvious column for each role, judged by names and by a sample of the cells."""

import re
from collections import Counter
from functools import cached_property
from random import Random
from typing import Any

from torchtext_som.corpus import cells
from torchtext_som.corpus.ids import can_identify
from torchtext_som.corpus.names import TITLES, USUAL, folded, is_usual
from torchtext_som.corpus.reading import Reading, choices, listing
from torchtext_som.corpus.targets import are_splits, split_of
from torchtext_som.errors import UserError

_SAMPLE = 500  # cells of a column: enough for a few dozen labels to recur
_CELL_START = 500  # characters: enough to tell prose, however long the documents
_REPEATING = 0.7  # distinct cells over all, at most; texts have duplicates too, but fewer
_CLASS_SIZE = 5  # cells for each value, on average, that leave no doubt of labels
LABEL_WORDS = 2  # labels have fewer words a row than this
_PROSE_WORDS = 3  # and prose at least so many
# Names and addresses have a few words too. Text has a third of the wordiest column's, or five.
_RIVAL_RATIO, _RIVAL_WORDS = 3, 5
_SOME_PROSE = 0.15  # of the cells: more than the rare classes of a wordy label make up
_NEAR_TIE = 0.75  # without prose, a column with this share of the most words could be the text
# Words, but not codes, paths or addresses; scripts without spaces count two characters a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{2}|(?<!\S)\W{0,3}[^\W\d_][^\s\d_/@]*+(?!\S)")


class ColumnSample:
    """What a sample of a column looks like."""

    def __init__(self, name: str, column: Any) -> None:
        self.name, self.column = name, column

    @cached_property
    def sample(self) -> list[str]:
        # At random, since labels may be sorted or take turns.
        size = len(self.column)
        values = [self.column[at] for at in Random(0).sample(range(size), min(size, _SAMPLE))]
        if not isinstance(self.column, list):
            values = [value.as_py() for value in values]
        # Nested records, such as a post's comments, are no text of this row's.
        flat = (v[0] if isinstance(v, list) and v and isinstance(v[0], dict) else v for v in values)
        return [cells.as_text(v).strip() for v in flat if not isinstance(v, dict | bytes)]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.sample))

    @cached_property
    def words(self) -> float:
        """Words a row, counting those at the start of each cell."""
        count = sum(len(_WORD.findall(cell[:_CELL_START])) for cell in self.filled)
        return count / (len(self.sample) or 1)

    @cached_property
    def identifies(self) -> bool:
        """Whether every cell so far is filled, and unlike the others."""
        return can_identify(self.column)

    @property
    def repeats(self) -> bool:
        return len(set(self.filled)) <= _REPEATING * len(self.filled) > 0

    @property
    def classes(self) -> bool:
        """Whether it holds labels beyond doubt."""
        few = len(set(self.filled)) <= len(self.filled) / _CLASS_SIZE > 0
        return few and self.words < LABEL_WORDS

    @property
    def prose(self) -> bool:
        return self.words >= _PROSE_WORDS and not self.repeats

    @property
    def some_prose(self) -> bool:
        """Whether sentences stand among recurring values, as a forum's titles do among "Reply"."""
        once = [cell for cell, count in Counter(self.filled).items() if count == 1]
        sentences = sum(len(_WORD.findall(cell[:_CELL_START])) >= _RIVAL_WORDS for cell in once)
        return sentences > _SOME_PROSE * len(self.filled)


def by_name(role: str, free: dict[str, ColumnSample]) -> str | None:
    columns = list(free.values())
    if role == "split":
        columns = [c for c in columns if not is_usual(c.name, "label") and are_splits(c.sample)]
        named = [c for c in columns if is_usual(c.name, role)]
        both = [c for c in columns if {"train"} < {split_of(cell) for cell in c.filled} - {""}]
        exact = [c for c in named if folded(c.name) == role]
        return next((c.name for c in exact or named or both), None)
    for found in (
        [c for c in columns if folded(c.name) in (role, f"{role}s")],
        [c for c in columns if folded(c.name) in USUAL[role] and not c.prose],
        [c for c in columns if is_usual(c.name, role) and (c.repeats or role == "id") and c.filled],
    ):
        if role == "id":
            found = [c for c in found if c.identifies][:1]
        if found:
            return found[0].name if len(found) == 1 else None
    return None


def fills_gaps(title: ColumnSample, text: ColumnSample) -> bool:
    """Whether a title is all the text that some rows have."""
    if folded(title.name) not in TITLES or not (title.prose or title.some_prose):
        return False
    titled, filled = (cells.lengths(cells.strings(c.column)) for c in (title, text))
    return bool(((titled > 0) & (filled == 0)).any())


def obvious_text(every: list[ColumnSample], names: list[str], name: str, reading: Reading) -> str:
    columns = [c for c in every if not c.classes or is_usual(c.name, "text")]
    if len(columns) == 1 and (columns[0].words or len(every) == 1):
        return columns[0].name
    usual = [c for c in columns if is_usual(c.name, "text") and (c.words or not c.filled)]
    found = [c for c in columns if (c in usual and c.words) or c.words >= _PROSE_WORDS]
    found = [c for c in found if not c.repeats or c in usual] or found
    most = max((c.words for c in found), default=0)
    found = [c for c in found if c in usual or c.words >= min(most / _RIVAL_RATIO, _RIVAL_WORDS)]
    if exact := [c for c in found if folded(c.name) == "text"]:
        if others := [c.name for c in found if c is not exact[0]]:
            reading.note(f"Also text, but not read unless corpus.text lists it: {listing(others)}")
        if len(exact) == 1:
            return exact[0].name
    if not found:
        most = max((c.words for c in columns), default=0)
        found = usual or [c for c in columns if c.words > most * _NEAR_TIE]
        found = [c for c in found if not c.repeats] or found
    if len(found) == 1:
        return found[0].name
    wordiest = [c.name for c in sorted(found or every, key=lambda c: -c.words)] or names
    if found:
        raise UserError(
            f"{name} has several columns of text: {choices('text', wordiest, names, 2)}"
        )
    raise UserError(
        f"{name} has no column that looks like text: {choices('text', wordiest, names)}"
    )


def obvious_label(columns: list[ColumnSample], reading: Reading) -> str | None:
    """The only column of a few recurring values."""
    classes = [
        c for c in columns if c.repeats and not c.some_prose and 2 * len(c.filled) > len(c.sample)
    ]
    # In a long file that is sorted by label, the sample may hold only the first.
    found = [
        c
        for c in classes
        if len(set(c.filled)) > 1 or (len(c.sample) >= _SAMPLE and len(columns) == 1)
    ]
    named = [c for c in columns if is_usual(c.name, "label")]
    if len(found) == 1 and len(named) < 2:
        return found[0].name
    if names := [c.name for c in named or found]:
        reading.note(f"No labels taken; corpus.label could be one of {listing(names)}")
    return None
