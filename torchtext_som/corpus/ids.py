"""The documents' ids. One that repeats would multiply rows when results are joined back."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.corpus import cells
from torchtext_som.corpus.reading import Part, Reading, excerpt
from torchtext_som.support.arrays import as_arrow, as_mask, string_array, string_hashes

_SLOT_BITS = 23  # 8 MB, of which a million ids fill a ninth


def places(part: Part) -> pa.Array:
    """What names a row that has no id: its file's path, or its number, after its shard's name."""
    if "id" in part.given:
        return string_array(part.given["id"])
    numbers = as_arrow(np.arange(len(part)) + part.before + 1).cast(pa.large_string())
    shard, colon = string_array([part.shard, ":"])
    return pc.binary_join_element_wise(shard, numbers, colon) if part.shard else numbers


def can_identify(column: object) -> bool:
    ids = cells.strings(column)
    return bool(cells.lengths(ids).all()) and not SeenIds().repeats(ids).any()


class SeenIds:
    """Eight bytes for each id so far, in sorted runs that are merged as they grow."""

    def __init__(self) -> None:
        self.runs: list[np.ndarray] = []
        self.slots = np.zeros(2**_SLOT_BITS, bool)  # an id whose slot is free needs no search

    def repeats(self, ids: pa.Array) -> np.ndarray:
        """Which of `ids` came before, in this call or an earlier one."""
        hashes = string_hashes(ids)
        new, repeats = np.sort(hashes), np.zeros(len(ids), bool)
        slots = (new >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)
        maybe, self.slots[slots] = new[self.slots[slots]], True
        earlier = [maybe[r.take(r.searchsorted(maybe), mode="clip") == maybe] for r in self.runs]
        if (new[1:] == new[:-1]).any() or any(map(len, earlier)):
            repeats = np.isin(hashes, np.concatenate([new[:0], *earlier]), kind="sort")
            repeats[np.setdiff1d(np.arange(len(ids)), np.unique(hashes, True)[1])] = True
        while self.runs and len(self.runs[-1]) <= 2 * len(new):
            new = np.sort(np.concatenate([self.runs.pop(), new]))
        self.runs += [new] * bool(len(new))
        return repeats


def read_ids(column: object, part: Part, seen: SeenIds, named: bool, reading: Reading) -> pa.Array:
    """A column that we chose was unique and full in its first rows, and is kept so after them."""
    ids = cells.strings(column)
    if (empty := cells.lengths(ids) == 0).any():
        reading.tally("Empty ids filled with the document's number", part.name, int(empty.sum()))
        ids = pc.if_else(as_mask(empty), places(part), ids)
    if (repeats := seen.repeats(ids)).any():
        first = f"{excerpt(ids[int(repeats.argmax())])} in {part.name}"
        outcome = "so a join on them multiplies rows" if named else "so # and the place are added"
        reading.tally(f"Ids that repeat, {outcome}", first, int(repeats.sum()))
        if not named:
            marked = pc.binary_join_element_wise(ids, places(part), string_array(["#"])[0])
            ids = pc.if_else(as_mask(repeats), marked, ids)
    return ids
