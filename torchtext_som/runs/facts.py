"""What a run keeps of every document once its text is let go, as an entry of the cache."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.corpus import Corpus, Documents
from torchtext_som.corpus.typed import TypedColumns
from torchtext_som.errors import UserError
from torchtext_som.support.arrays import (
    EMPTY,
    Packed,
    as_mask,
    as_numpy,
    bytes_of,
    from_bytes,
    string_array,
)
from torchtext_som.support.cache import Entry

_EXCERPT = 300  # characters
_ELLIPSIS = string_array(["…"])[0]


class Facts:
    """Only the process that writes the results needs them `in_full`."""

    def __init__(self, corpus: Corpus, in_full: bool) -> None:
        self.corpus, self.in_full = corpus, in_full
        self.strings = {"id": [string_array([])], "excerpt": [string_array([])]}
        self.others = TypedColumns(getattr(corpus, "day_first", "auto"))
        self.kinds: dict[tuple[tuple[str, ...], str], int] = {}  # of labels and split
        self.kind_of: list[int] = []
        self.empty = 0

    def __len__(self) -> int:
        return len(self.kind_of)

    def add(self, batch: Documents) -> None:
        texts, pairs = batch.text_array, zip(batch.labels, batch.splits, strict=True)
        self.kind_of += [self.kinds.setdefault(pair, len(self.kinds)) for pair in pairs]
        self.empty += pc.utf8_is_space(texts).true_count + pc.equal(texts, EMPTY).true_count
        self.strings["id"].append(
            pa.concat_arrays([batch.id_array])
        )  # a slice would hold its block
        if self.in_full:
            cut = as_mask(as_numpy(pc.utf8_length(texts)) > _EXCERPT)
            starts, ends = (
                pc.utf8_slice_codeunits(texts, 0, _EXCERPT),
                pc.if_else(cut, _ELLIPSIS, EMPTY),
            )
            self.strings["excerpt"].append(pc.binary_join_element_wise(starts, ends, EMPTY))
            self.others.add(batch.others, len(batch))

    def entry(self) -> Entry:
        if self.empty == len(self):
            what = (
                f"all {self.empty:,} documents are empty" if self.empty else "it holds no documents"
            )
            causes = [f"nothing to learn from in the corpus: {what}", *self.corpus.notes]
            raise UserError(". ".join(causes))
        sizes, notes = np.bincount(self.kind_of), list(self.corpus.notes)
        unlabelled = sum(int(sizes[i]) for (labels, _), i in self.kinds.items() if not labels)
        splits = {split for _, split in self.kinds}
        if "dev" in splits:
            role = "neither trained nor tested on" if "test" in splits else "the test documents"
            notes.append(f"The documents marked for validation are {role}")
        table, file = self.others.table(notes), pa.BufferOutputStream()
        with pa.ipc.new_stream(file, table.schema) as writer:
            writer.write_table(table)
        counts = f"{self.empty:,} empty, {unlabelled:,} unlabelled"
        entry = {
            "kinds": list(self.kinds),
            "kind_of": np.array(self.kind_of, np.int32),
            "others": np.frombuffer(file.getvalue(), np.uint8),
            "columns": self.corpus.columns,
            "notes": notes,
            "summary": f"Read {len(self):,} documents: {counts}",
        }
        for name in list(self.strings):
            entry[name], entry[f"{name}_ends"] = bytes_of(pa.concat_arrays(self.strings.pop(name)))
        return entry


def unpacked(entry: Entry, name: str) -> Packed:
    return Packed(from_bytes(entry[name], entry[f"{name}_ends"]))


def unpacked_table(entry: Entry) -> pa.Table:
    return pa.ipc.open_stream(pa.py_buffer(entry["others"])).read_all()
