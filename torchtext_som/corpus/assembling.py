"""From the chosen columns of each chunk to documents."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from torchtext_som.corpus import cells, ids, limits
from torchtext_som.corpus.base import Documents
from torchtext_som.corpus.columns import OTHER_ROLES, lookup, missing, text_names
from torchtext_som.corpus.names import folded, record_text
from torchtext_som.corpus.reading import Part, Reading, excerpt, listing
from torchtext_som.corpus.targets import LabelReader, read_splits
from torchtext_som.errors import UserError
from torchtext_som.support.arrays import EMPTY, as_mask, string_array


class Assembler:
    """`columns` were chosen from the `first` part, by the user's `options` or where those are
    "auto" by us. Unless `lenient`, labels or splits that one shard has, all must have."""

    def __init__(
        self,
        columns: Mapping[str, Any],
        options: Mapping[str, Any],
        first: Part,
        reading: Reading,
        lenient: bool,
    ) -> None:
        self.columns, self.reading, self.lenient = columns, reading, lenient
        self.automatic = {role for role, option in options.items() if option == "auto"}
        usual = record_text(first.chunk) or (["text"] if first.whole else None)
        # Each file of records may have its own names for the title and the abstract.
        self.by_record = "text" in self.automatic and columns["text"] == usual
        self.read_labels, self.seen_ids = LabelReader(reading), ids.SeenIds()
        self.file, self.keys = first, set(first.chunk)  # the file in hand, and its columns so far
        self.present: set[str] = set()  # of the roles that all shards must have, if one has
        self.absent: dict[str, Part] = {}
        # Later records and shards may have such a column where the first had none.
        late = {"label"} | ({"split"} - {folded(key) for key in first.chunk})
        self.late = set() if first.whole else late & self.automatic
        if list(first.chunk) != ["text"]:
            taken = (f"{role} from {listing(text_names(c))}" for role, c in columns.items() if c)
            reading.note(f"Columns: {'; '.join(taken)}")

    def documents(self, part: Part, keep: np.ndarray | None) -> Documents:
        if part.name != self.file.name:
            self.finish_file()
            self.file, self.keys = part, set()
        self.keys |= part.chunk.keys()
        text_keys = self._text_keys(part)
        keys = {role: self._key(role, part) for role in OTHER_ROLES}
        fields = (
            self._ids(keys["id"], part),
            self._texts(text_keys, part),
            self._labels(keys["label"], part),
            self._splits(keys["split"], part),
        )
        used = {*text_keys, *keys.values()}
        others = {key: column for key, column in part.chunk.items() if key not in used}
        if keep is None:
            return Documents(*fields, others)
        kept = {key: _kept(column, keep) for key, column in others.items()}
        return Documents(*(_kept(field, keep) for field in fields), kept)  # type: ignore[call-arg]

    def finish_file(self) -> None:
        """Fail if the file in hand lacked a column. JSON can bring one in at any row."""
        file = self.file
        named = {role: [self.columns[role]] for role in OTHER_ROLES if role not in self.automatic}
        for role, names in (
            named | ({} if self.by_record else {"text": self.columns["text"]})
        ).items():
            for name in filter(None, names):
                if not lookup(name, self.keys, numbers=False):
                    raise _absence(role, name, file)
        # One row is a record, not a shard. A test file may be there to be labelled.
        excused = (
            self.lenient or file.whole or len(file) == 1 or "test" in file.given.get("split", ())
        )
        for role in ("label", "split"):
            if lookup(self._name(role) or "", self.keys, numbers=False):
                self.present.add(role)
            elif not excused and role not in file.given:
                self.absent.setdefault(role, file)
            if role in self.present and role in self.absent:
                raise UserError(
                    f"{self.absent[role].name} has no column {excerpt(self._name(role))}, which "
                    f"other shards have: add it, leave that file out, or set corpus.{role}=null"
                )

    def _name(self, role: str) -> str | None:
        late = role in self.late and not lookup(role, self.columns["text"])
        return self.columns[role] or (role if late else None)

    def _key(self, role: str, part: Part) -> str | None:
        name = self._name(role)
        return name and lookup(name, part.chunk, numbers=False)

    def _text_keys(self, part: Part) -> list[str]:
        names = self.columns["text"]
        if self.by_record and not any(lookup(name, part.chunk, numbers=False) for name in names):
            names = record_text(part.chunk) or ["text"]
        keys = [key for name in names if (key := lookup(name, part.chunk, numbers=False))]
        if not keys and not part.before:
            raise _absence("text", self.columns["text"][0], part)
        return keys

    def _texts(self, keys: list[str], part: Part) -> pa.Array:
        # JSON records may all lack the key.
        texts, *more = [cells.strings(part.chunk[key]) for key in keys] or [[""] * len(part)]
        texts = cells.strings(texts)
        for field in more:
            both = as_mask((cells.lengths(texts) > 0) & (cells.lengths(field) > 0))
            breaks = pc.if_else(both, string_array(["\n"])[0], EMPTY)
            texts = pc.binary_join_element_wise(texts, field, breaks)
        sizes = cells.lengths(texts)
        number = part.before + int(sizes.argmax()) + 1
        limits.check_document(int(sizes.max()), f"document {number:,} of {part.name}")
        return texts

    def _ids(self, key: str | None, part: Part) -> pa.Array:
        if key is None:
            return ids.places(part)
        named = "id" not in self.automatic
        return ids.read_ids(part.chunk[key], part, self.seen_ids, named, self.reading)

    def _labels(self, key: str | None, part: Part) -> list[tuple[str, ...]]:
        if key is not None:
            return self.read_labels(part.chunk[key], part.name)
        if "label" in self.automatic and any(part.given.get("label", ())):
            self.reading.note("Labels are the names of subfolders (corpus.label=null overrides)")
            return part.given["label"]
        return [()] * len(part)

    def _splits(self, key: str | None, part: Part) -> list[str]:
        if key is not None:
            return read_splits(part.chunk[key], part, self.reading)
        if "split" in self.automatic and any(part.given.get("split", ())):
            self.reading.note("Train and test are taken from paths (corpus.split=null overrides)")
            return part.given["split"]
        return [""] * len(part)


def _kept(column: Any, keep: np.ndarray) -> Any:
    if isinstance(column, list):
        return list(compress(column, keep.tolist()))
    return column.filter(as_mask(keep))


def _absence(role: str, column: str, part: Part) -> UserError:
    if list(part.chunk) == ["text"] and part.whole:
        return UserError(f"{part.name} has a document a file, not columns: drop corpus.{role}")
    if part.shard and not column.isdecimal() and all(map(str.isdecimal, part.chunk)):
        return UserError(f"{part.name} has no header row with {excerpt(column)}: add it")
    return missing(role, column, part.chunk, part.name)
