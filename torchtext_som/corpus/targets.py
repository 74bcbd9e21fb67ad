"""What the cells of a label column and of a split column mean."""

import re
from collections import Counter
from typing import Any

import numpy as np

from torchtext_som.corpus import cells
from torchtext_som.corpus.names import folded
from torchtext_som.corpus.reading import Part, Reading, excerpt, listing
from torchtext_som.errors import UserError

SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("test", "testing"), "test"),
    **dict.fromkeys(("dev", "val", "valid", "validate", "validation"), "dev"),
    **dict.fromkeys(("eval", "evaluation", "held-out", "heldout", "holdout"), "dev"),
}
_MISSING = {"NA", "N/A", "NaN", "nan", "None", "NULL", "null"}
_MAX_SPELLINGS = 10_000  # labels watched for look-alikes; a column of ids must not fill memory
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_ITEM = r"""(?:'[^'\\]*'|"[^"\\]*"|\d+)"""
_LIST = re.compile(rf"\[(?:{_ITEM}(?:, ?{_ITEM})*)?\]")  # as pandas writes a list to CSV


class LabelReader:
    """How a column spells its labels is judged once, by the first rows that show it."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.has_lists: bool | None = None  # whether a bar parts labels, or belongs to one
        self.has_floats: dict[str, bool] = {}  # by file: whether 1.0 is how a program wrote 1
        self.spellings: dict[str, list[str]] = {}

    def __call__(self, column: Any, file: str) -> list[tuple[str, ...]]:
        kinds = () if cells.is_plain(column) else set(map(type, column := cells.values(column)))
        if list in kinds or tuple in kinds:
            rows = [
                tuple(map(cells.as_text, c)) if isinstance(c, list | tuple) else c for c in column
            ]
            rows = [c if isinstance(c, tuple) else cells.as_text(c) for c in rows]
            counts = Counter(rows)
            meanings = dict(zip(counts, self._meanings(counts, file), strict=True))
            return list(map(meanings.__getitem__, rows))
        found, places = cells.distinct(column)
        recurring = np.bincount(places).tolist()
        return cells.spread(self._meanings(dict(zip(found, recurring, strict=True)), file), places)

    def _meanings(self, counts: dict[Any, int], file: str) -> list[tuple[str, ...]]:
        typed = {cell.strip(): n for cell, n in counts.items() if isinstance(cell, str)}
        if self.has_lists is None and (barred := [cell for cell in typed if "|" in cell]):
            self.has_lists = _are_lists(typed, barred)
            how = "several labels" if self.has_lists else "one label"
            self.reading.note(f"A cell such as {excerpt(barred[0])} is read as {how}")
        if file not in self.has_floats and (numbers := list(filter(_NUMBER.fullmatch, typed))):
            self.has_floats[file] = all("." not in n or repr(float(n)) == n for n in numbers)
        return [self._labels(cell, self.has_floats.get(file, False)) for cell in counts]

    def _labels(self, cell: str | tuple[str, ...], floats: bool) -> tuple[str, ...]:
        if isinstance(cell, tuple):
            parts = list(cell)
        elif _LIST.fullmatch(cell := cell.strip()):
            parts = [item if item.isdigit() else item[1:-1] for item in re.findall(_ITEM, cell)]
        elif floats and cell.endswith(".0") and _NUMBER.fullmatch(cell):
            self.reading.note("Labels such as 1.0 are read as whole numbers")
            parts = [cell.removesuffix(".0")]
        else:
            parts = cell.split("|") if self.has_lists else [cell]
        labels = tuple(dict.fromkeys(filter(None, map(str.strip, parts))))
        for label in _MISSING.intersection(labels):
            self.reading.note(f"{label!r} is read as a label; for none, leave the cell empty")
        for label in labels if len(self.spellings) < _MAX_SPELLINGS else ():
            alike = self.spellings.setdefault(folded(label).rstrip("."), [label])
            if label not in alike:
                alike.append(label)
                self.reading.tally("Labels kept apart, though alike", listing(alike))
        return labels


def _are_lists(counts: dict[str, int], barred: list[str]) -> bool:
    """In a list a part also comes first, or alone; in a path such as News | Tech it never does.
    Nor do paths vary from row to row, so a bare bar in a rare cell makes a list too."""
    firsts = {cell.partition("|")[0].strip() for cell in counts}
    later = {part.strip() for cell in barred for part in cell.split("|")[1:]}
    rare = any(counts[cell] == 1 for cell in barred) and not any(" |" in cell for cell in barred)
    return bool(firsts & later - {""}) or rare


def split_of(cell: str) -> str:
    """The split that a cell names, as "Train", "test_a" and "dev set" do, or ""."""
    found = re.fullmatch(
        r"(held-out|[a-z]+)(?:[-_ ]?(?:set|data|\d+)|[-_]\w+)?", cell.strip().lower()
    )
    return SPLITS.get(found[1], "") if found else ""


def are_splits(sample: list[str]) -> bool:
    """Whether most of the filled cells name a split."""
    filled = list(filter(str.strip, sample))
    return 2 * sum(map(bool, map(split_of, filled))) > len(filled)


def read_splits(column: Any, part: Part, reading: Reading) -> list[str]:
    found, places = cells.distinct(column)
    rows = cells.spread(found, places)
    for cell in found:
        if cell.strip() and not split_of(cell):
            place = f"document {part.before + rows.index(cell) + 1:,} of {part.name}"
            if not part.before and not are_splits(rows):
                raise UserError(
                    f"{place} has the split {excerpt(cell)}, not train or test: correct it, or "
                    "set corpus.split=null"
                )
            what = "Splits that are neither train nor test"
            reading.tally(what, f"{excerpt(cell)} in {place}", rows.count(cell))
    return cells.spread(list(map(split_of, found)), places)
